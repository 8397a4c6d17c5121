//! Fencing, markers, the last stable offset, and how far exactly-once reaches.

use crate::case::Case;

const COMMITTED: &str = "isolation.level = 'read_committed'";

/// One record a second, ten to a transaction.
fn transactional(count: u32) -> Case {
    Case::new().producer(&format!("rate = 1;count = {count}"), "transactional.id = 't'")
}

/// 200 records pass from `orders` to `out`, 50 to a poll, and the consumer dies in its second.
fn pipeline(commit: &str) -> Case {
    Case::new()
        .topic_named("out")
        .producer("rate = 100;count = 200", "")
        .consumer("commit = 'sync'", COMMITTED)
        .with("['orders']", "['out']")
        .with("'g'", "'downstream'")
        .consumer(
            &format!("start = '5s';processing = '100ms';output = 'out';commit = '{commit}'"),
            "max.poll.records = 50",
        )
        .at("15150ms", "crash consumer:c2;for = '1s'")
}

#[test]
fn each_transaction_ends_with_a_marker_that_takes_an_offset() {
    for release in ["2.7", "3.9", "4.3"] {
        let case = transactional(25).kafka(release).consumer("commit = 'sync'", COMMITTED);
        case.expect("acked = 25;groups.g.processed = 25;partitions.'orders/0'.high_watermark = 28");
    }
}

#[test]
fn an_open_transaction_holds_back_everyones_records_until_it_times_out() {
    let case = transactional(5).with("count = 5", "count = 50").at("4500ms", "crash producer:p");
    let case = case.producer("start = '1s';count = 100", "").consumer("commit = 'sync'", COMMITTED);
    // It times out after 60 s, and the coordinator looks every 10 s.
    case.lasting("59s").expect("acked = 100;groups.g.processed = 0");
    case.lasting("71s").expect("groups.g = { processed = 100, phantom = 0, skipped = 0 }");
    case.with("read_committed", "read_uncommitted")
        .expect("groups.g.processed = 105;causes.read_uncommitted = 5");
}

#[test]
fn a_restart_aborts_the_open_transaction_at_once() {
    let case = transactional(30)
        .consumer("commit = 'sync'", COMMITTED)
        .at("4500ms", "crash producer:p;for = '1s'");
    case.lasting("40s").expect("sent = 29;acked = 24;groups.g = { processed = 24, phantom = 0 }");
}

#[test]
fn a_second_producer_with_the_same_id_fences_the_first() {
    let case = transactional(30).producer("start = '4500ms';count = 20", "transactional.id = 't'");
    for release in ["3.9", "4.3"] {
        case.kafka(release).expect(
            "acked = 20;failed = 6;errors.PRODUCER_FENCED = 1;errors.INVALID_PRODUCER_EPOCH = 1",
        );
    }
    case.with(
        "count = 20;[producers.config];transactional.id = 't'",
        "count = 20;[producers.config];transactional.id = 'u'",
    )
    .expect("acked = 50");
}

#[test]
fn a_producer_whose_transaction_timed_out_is_fenced_before_4_0() {
    let case = transactional(100).at("4500ms", "pause producer:p;for = '70s'");
    case.kafka("3.9").expect("acked = 0;errors.PRODUCER_FENCED = 1");
    case.expect("acked = 90;failed = 10");
}

#[test]
fn transactions_survive_their_coordinator() {
    let case = transactional(50)
        .consumer("commit = 'sync'", COMMITTED)
        .at("15s", "crash transaction_coordinator:t");
    case.expect("acked = 50;duplicated = 0;groups.g.processed = 50");
    let single = case
        .brokers("transaction.state.log.replication.factor = 1;transaction.state.log.min.isr = 1");
    single.expect("acked = 10;groups.g.processed = 10");
}

#[test]
fn the_transaction_log_has_its_own_min_isr() {
    let case = transactional(50).at("15s", "stop broker:3");
    case.expect("acked = 50");
    case.brokers("transaction.state.log.min.isr = 3")
        .expect("acked = 10;errors.COORDINATOR_NOT_AVAILABLE = '> 0'");
}

#[test]
fn a_transaction_makes_the_output_exactly_once_but_not_the_handlers_side_effects() {
    pipeline("sync")
        .expect("causes.reprocessed_input = '19..21';groups.downstream.processed = '219..221'");
    pipeline("transaction")
        .expect("duplicated = 0;groups.downstream.processed = 200;groups.g.reprocessed = '19..21'");
}

#[test]
fn an_evicted_member_cannot_commit_its_transaction() {
    // c2 joins once c1 is at work on the only partition.
    let member = "processing = '100ms';output = 'out';commit = 'transaction'";
    let case = Case::new().topic_named("out").producer("rate = 100;count = 100", "");
    let case = case
        .consumer(&format!("start = '5s';{member}"), "session.timeout.ms = 10000")
        .consumer(&format!("start = '9s';{member}"), "session.timeout.ms = 10000");
    let case = case.at("12s", "pause consumer:c1;for = '30s'");
    case.expect("duplicated = 0;acked = 200;failed = 100;errors.UNKNOWN_MEMBER_ID = '> 0'");
    case.with("'transaction'", "'sync'").expect("duplicated = 100");
}

#[test]
fn a_changed_timeout_applies_from_the_next_transaction() {
    let case = Case::new().producer("rate = 0.4;count = 20", "transactional.id = 't'");
    case.expect("acked = 20");
    case.at("1s", "set producer:p;config = { transaction.timeout.ms = 2000 }")
        .expect("acked = '10..19';failed = '> 0'");
}

#[test]
fn a_commit_is_undone_if_its_decision_is_lost_before_any_marker_is_written() {
    // The coordinator is broker 2. The transaction's start reaches its disk, and the commit at 9 s
    // does not, so it comes back to an open transaction and times it out.
    let case = transactional(10)
        .with("replication_factor = 3", "assignment = [[1, 3]]")
        .cluster("writeback = '5s'")
        .brokers("transaction.state.log.replication.factor = 1;transaction.state.log.min.isr = 1")
        .at("8s", "cut broker:2;peers = ['broker:1'];for = '7s'")
        .at("10s", "power_off transaction_coordinator:t;for = '10s'");
    case.expect("acked = 10;lost = 10;causes.commit_undone = 10");
    case.with("'power_off'", "'crash'")
        .expect("acked = 10;lost = 0;partitions.'orders/0'.high_watermark = 11");
}

#[test]
fn an_abort_repeats_the_handler_but_not_the_output() {
    // `out` refuses writes from 4 s to 25 s.
    let fields = "start = '5s';output = 'out';commit = 'transaction';\
                  output_config = { request.timeout.ms = 2000, delivery.timeout.ms = 10000 }";
    let case = Case::new()
        .topic_named("out")
        .with("#topic out", "min.insync.replicas = 3")
        .producer("rate = 100;count = 100", "")
        .consumer(fields, "")
        .at("4s", "stop broker:3;for = '20s'");
    case.expect(
        "duplicated = 0;groups.g = { reprocessed = 100, lag = 0 };causes.aborted_transaction = 100",
    );
    case.with("= 10000", "= 30000")
        .expect("groups.g = { processed = 100, reprocessed = 0, lag = 0 }");
}

#[test]
fn an_aborted_copy_is_no_duplicate_but_is_processed_when_read_uncommitted() {
    let case = Case::new()
        .producer("count = 100;transaction_records = 100;resend = true", "transactional.id = 't'")
        .consumer("commit = 'sync'", "isolation.level = 'read_uncommitted'")
        .at("4950ms", "crash producer:p;for = '1s'");
    case.expect("duplicated = 0;groups.g.reprocessed = 50;causes.duplicate_in_log = 0");
    case.with("read_uncommitted", "read_committed").expect("groups.g.reprocessed = 0");
}
