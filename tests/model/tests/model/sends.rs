//! Records that a `send` event makes a producer's application hand over.

use highwater_audit::Count;
use highwater_history::{RecordId, RecordSource};
use highwater_scenario::{ConsumerId, Instant, ProducerId, Span};

use crate::case::Case;

const TRANSACTIONAL: &str = "transactional.id = 't'";

fn by_hand(config: &str) -> Case {
    Case::new().producer("count = 0", config)
}

fn record(index: u32) -> RecordId {
    RecordId { source: RecordSource::Producer(ProducerId(0)), index }
}

/// The index of each record that was sent, and the millisecond in which it was.
fn sent(case: &Case) -> Vec<(u32, u64)> {
    let run = case.run_to("120s");
    let records = run.judge().records(Count::Sent, None).into_iter();
    records.map(|it| (it.index, run.audit().sent_at(it).unwrap().0 / 1_000)).collect()
}

#[test]
fn a_producer_with_no_schedule_sends_only_by_hand() {
    let case = by_hand("").consumer("", "");
    case.expect("sent = 0");
    let case = case.at("5s", "send producer:p;count = 3").at("9s", "send producer:p");
    case.expect("acked = 4;groups.g.processed = 4");
    assert_eq!(sent(&case), [(0, 5_000), (1, 5_000), (2, 5_000), (3, 9_000)]);
}

#[test]
fn a_healthy_run_keeps_its_order_with_sends_amid_the_schedule() {
    for config in ["", "acks = 1", TRANSACTIONAL] {
        let mut case =
            Case::new().partitions(3).producer("count = 100;keys = 4", config).consumer("", "");
        for time in ["0s", "5s", "5s", "7050ms", "30s"] {
            case = case.at(time, "send producer:p;count = 2;key = 'key-3'");
            case = case.at(time, "send producer:p;count = 3").at(time, "send producer:p;key = 'a'");
        }
        case.expect("acked = 130;reordered = 0;groups.g = { processed = 130, out_of_order = 0 }");
    }
}

#[test]
fn a_given_key_is_hashed_as_its_client_hashes_it() {
    let ends = |fields: &str, key: &str| {
        let case = Case::new().partitions(3).producer(fields, "");
        let sends = ["1s", "2s", "3s", "4s", "5s", "6s"].iter();
        let case = sends.fold(case, |it, at| it.at(at, &format!("send producer:p;key = {key}")));
        let report = case.expect("acked = 6");
        report.partitions[..3].iter().map(|it| it.high_watermark.0).collect::<Vec<_>>()
    };
    let (java, librdkafka) = ("count = 0", "count = 0;client = 'librdkafka'");
    // Masked, murmur2 gives 28543940, 1173551340 and 275646681. The CRC-32 is 0xcbf43926.
    assert_eq!(ends(java, "'key1'"), [0, 0, 6]);
    assert_eq!(ends(java, "21"), [6, 0, 0]);
    assert_eq!(ends(java, "''"), [6, 0, 0]);
    assert_eq!(ends(librdkafka, "123456789"), [0, 0, 6]);
    assert!(!ends(librdkafka, "''").contains(&6));
}

#[test]
fn a_key_adds_to_the_size_of_its_record() {
    let send = |key: &str| {
        by_hand("max.request.size = 500").at("1s", &format!("send producer:p;key = '{key}'"))
    };
    send("short").expect("acked = 1");
    send(&"long".repeat(100)).expect("causes.too_large = 1");
}

#[test]
fn a_consumers_output_keeps_the_given_key() {
    let case = by_hand("").topic_named("out").consumer("output = 'out'", "");
    let run = case.at("5s", "send producer:p;key = 'customer-7'").run_to("20s");
    for it in [record(0), RecordId { source: RecordSource::Consumer(ConsumerId(0)), index: 0 }] {
        assert_eq!(run.plan().key_name(run.audit().key(it).unwrap()), "customer-7");
    }
}

#[test]
fn a_given_key_that_moves_is_found_out_of_order() {
    let case = by_hand("metadata.max.age.ms = 1000")
        .consumer("start = '30s';processing = '10ms'", "max.partition.fetch.bytes = 1")
        .at("1s", "send producer:p;key = 'key1'")
        .at("2s", "send producer:p;key = 'key1'")
        .at("3s", "send producer:p;key = 'key1'")
        .at("10s", "send producer:p;key = 'key1'");
    case.expect("groups.g.out_of_order = 0");
    case.at("5s", "add_partitions topic:orders;to = 3").expect("causes.added_partitions = '> 0'");
}

#[test]
fn a_producer_that_is_not_running_sends_nothing_then_or_later() {
    let late = Case::new().producer("count = 1;start = '10s'", "").at("5s", "send producer:p");
    assert!(matches!(sent(&late)[..], [(1, 10_026..=10_098)]));
    for outage in ["crash", "stop"] {
        let case = by_hand("").at("2s", &format!("{outage} producer:p;for = '5s'"));
        let case = case.at("5s", "send producer:p;count = 2").at("9s", "send producer:p");
        assert_eq!(sent(&case), [(2, 9_000)]);
    }
}

#[test]
fn events_at_one_instant_act_in_file_order() {
    let down = by_hand("").at("1s", "crash producer:p");
    assert_eq!(sent(&down.at("5s", "send producer:p").at("5s", "start producer:p")), []);
    assert_eq!(sent(&down.at("5s", "start producer:p").at("5s", "send producer:p")), [(0, 5_000)]);
    let sending = Case::new().producer("rate = 1", "").at("5s", "send producer:p;count = 2");
    sending.at("5s", "crash producer:p").expect("sent = 7;causes.sender_exited = 2");
    sending.at("5s", "stop producer:p").expect("sent = 7;acked = 7");
}

#[test]
fn a_paused_producer_sends_when_it_resumes() {
    let case = Case::new().producer("count = 3;rate = '1/4s'", "").at("2s", "pause producer:p");
    let case = case.at("5s", "send producer:p").at("8s", "resume").at("8s", "send producer:p");
    assert_eq!(sent(&case)[1..], [(1, 8_000), (2, 8_000), (3, 8_000), (4, 8_000)]);
    case.expect("acked = 5;reordered = 0");
    case.at("6s", "crash producer:p;for = '1s'").expect("sent = 3");
}

#[test]
fn a_blocked_producer_sends_when_it_can() {
    let case = by_hand("").at("0s", "cut producer:p;for = '8s'");
    let case = case.at("1s", "send producer:p").at("2s", "send producer:p;count = 2");
    case.expect("acked = 3;reordered = 0");
    assert!(matches!(sent(&case)[..], [(0, 1_000), (1, 8_000..), (2, 8_000..)]));
}

#[test]
fn a_transaction_does_not_wait_for_a_send_that_is_yet_to_come() {
    let case = by_hand(TRANSACTIONAL).at("5s", "send producer:p;count = 13");
    let case = case.at("100s", "send producer:p");
    assert_eq!(case.run_to("6s").report().acked, 13);
    // Three markers follow the records.
    case.expect("acked = 14;partitions.'orders/0'.high_watermark = 17");
}

#[test]
fn an_application_that_resends_does_so_with_the_given_key() {
    let case = Case::new()
        .partitions(3)
        .producer("count = 0;resend = true", "linger.ms = 5000")
        .at("5s", "send producer:p;count = 3;key = 'key1'")
        .at("6s", "crash producer:p;for = '1s'");
    case.expect("acked = 3;reordered = 0;partitions.'orders/2'.high_watermark = 3");
    case.with("resend = true", "").expect("acked = 0;causes.sender_exited = 3");
}

#[test]
fn a_send_changes_nothing_before_its_instant() {
    for (fields, config) in [("keys = 3", ""), ("count = 25", TRANSACTIONAL)] {
        let case = Case::new().partitions(3).producer(fields, config).consumer("", "");
        let case = case.at("1s", "send producer:p;key = 'z'");
        let later = case.at("20s", "send producer:p;count = 5;key = 'a'");
        let [without, with] = [case, later].map(|it| it.run_to("19999ms"));
        assert_eq!(with.now(), Instant::ZERO + Span::millis(19_999));
        assert_eq!(with.audit().digest(), without.audit().digest());
    }
}
