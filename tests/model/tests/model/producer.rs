//! Retries, timeouts, idempotence and the buffer.

use highwater_history::Fact;

use crate::case::{Case, verify};

/// Writes are refused from 5 s to 45 s. The record of 5 s may be appended before the leader knows.
fn refused(fields: &str, config: &str) -> Case {
    let case = Case::new()
        .topic("min.insync.replicas = 3")
        .producer(&format!("count = 100;{fields}"), config);
    case.at("4950ms", "stop broker:3;for = '39s'")
}

/// The leader's replies to the producer are held from 5 s to 12 s.
fn unanswered(fields: &str, config: &str) -> Case {
    let case = Case::new().producer(&format!("count = 100;{fields}"), config);
    case.at("4950ms", "drop_replies broker:1;peers = ['producer:p'];for = '7s'")
}

#[test]
fn retries_end_at_their_count_or_at_the_delivery_timeout() {
    refused("", "").expect("acked = 100;duplicated = 0;reordered = 0");
    let counted = refused("", "enable.idempotence = false;retries = 2;batch.size = 1");
    counted
        .expect("failed = 50;errors.NOT_ENOUGH_REPLICAS = '149..150';errors.TimeoutException = 0");
    let timed = refused("", "request.timeout.ms = 5000;delivery.timeout.ms = 10000");
    timed.expect("failed = 50;errors.TimeoutException = '> 0';failed_but_written = '0..1'");
}

#[test]
fn waiting_for_a_leader_uses_no_attempt() {
    let case =
        Case::new().producer("rate = 1;count = 30", "retries = 0").at("4500ms", "crash broker:1");
    case.expect("acked = 30");
}

#[test]
fn a_lost_reply_duplicates_each_batch_in_flight() {
    let case = unanswered("", "request.timeout.ms = 3000;enable.idempotence = false");
    case.expect("causes.producer_retry = 5;duplicated = 5");
    case.with("= false", "= true").expect("duplicated = 0;acked = 100");
    case.with("= false", "= false;retries = 0").expect("duplicated = 0;failed_but_written = 5");
}

#[test]
fn a_conflict_turns_an_unset_idempotence_off_without_a_word() {
    let case =
        unanswered("", "request.timeout.ms = 3000;max.in.flight.requests.per.connection = 6")
            .kafka("3.9");
    case.expect("duplicated = 6");
    case.with("= 6", "= 5").expect("duplicated = 0");
    case.with("= 6", "= 5").with("'3.9'", "'3.0.0'").expect("duplicated = 5");
}

#[test]
fn idempotence_does_not_cover_the_applications_own_resend() {
    let case = unanswered("resend = true", "request.timeout.ms = 2000;delivery.timeout.ms = 3000");
    case.expect("acked = 100;causes.application_resend = 5");
    case.with("resend = true", "").expect("duplicated = 0;failed_but_written = 5");
}

#[test]
fn a_record_that_is_resent_to_another_partition_is_out_of_order_whichever_that_is() {
    for silent in 0..2 {
        let text = format!(
            "duration = '90s'
            cluster = {{ timing = 'instant', config = {{ 'broker.session.timeout.ms' = 60000 }} }}
            topics = [{{ name = 't', assignment = [[1], [2]] }}]
            events = [{{ at = '10s', do = 'drop_replies', target = 'leader:t/{silent}', \
                peers = ['producer:p'], for = '8s' }}]
            [[producers]]
            name = 'p'
            topic = 't'
            client = 'librdkafka'
            count = 400
            resend = true
            config = {{ acks = 1, 'request.timeout.ms' = 1500, 'delivery.timeout.ms' = 5000 }}
            [expect]
            reordered = '> 0'"
        );
        verify(&text, 1);
    }
}

#[test]
fn a_backlog_is_resent_at_a_bounded_pace_and_drains_once_writes_succeed() {
    let case = Case::new()
        .lasting("65s")
        .topic("min.insync.replicas = 3")
        .producer("rate = 1000;count = 20000;start = '15s';resend = true", "retries = 0")
        .at("1s", "crash broker:3;for = '59s'");
    let (mut run, mut sends) = (case.run_to("40s"), 0);
    let mut count = |_, fact: &Fact| sends += u32::from(matches!(fact, Fact::Sent { .. }));
    assert!(run.watch("50s".parse().unwrap(), &mut { u64::MAX }, &mut count));
    assert_eq!(sends, 10 * 5_000);
    case.expect("acked = 20000;duplicated = 0");
}

#[test]
fn idempotence_does_not_survive_a_restart() {
    let case = unanswered("resend = true", "").at("8s", "crash producer:p;for = '10s'");
    case.expect("sent = 80;acked = 80;duplicated = 5");
    case.with("resend = true", "").expect("sent = 80;acked = 50;unsettled = 30;duplicated = 0");
}

#[test]
fn deduplication_survives_a_failover() {
    let case = unanswered("", "").at("6s", "crash broker:1");
    case.expect("acked = 100;duplicated = 0;partitions.'orders/0'.high_watermark = 100");
}

#[test]
fn java_resends_in_reverse_and_librdkafka_in_order() {
    let case = |fields, config| {
        Case::new().producer(fields, config).at("4950ms", "cut producer:p;for = '15s'")
    };
    case("count = 100", "enable.idempotence = false;request.timeout.ms = 5000")
        .expect("causes.retry_overtaken = 4");
    case("count = 100", "request.timeout.ms = 5000").expect("reordered = 0;acked = 100");
    case("count = 100;client = 'librdkafka'", "socket.timeout.ms = 5000")
        .expect("reordered = 0;acked = 100");
}

#[test]
fn a_full_buffer_blocks_and_then_fails() {
    // Two batches fit, and each takes one record.
    let case = refused("", "batch.size = 200;buffer.memory = 400;max.block.ms = 100");
    case.expect("acked = 52;failed = 48;errors.BufferExhaustedException = 48");
    case.with("max.block.ms = 100", "").expect("acked = 100");
    let librdkafka = refused("client = 'librdkafka'", "queue.buffering.max.messages = 10");
    librdkafka.expect("acked = 60;errors.BufferExhaustedException = 40");
}

#[test]
fn one_stuck_partition_holds_up_the_others_only_through_memory() {
    let case = Case::new()
        .with("partitions = 1;replication_factor = 3", "assignment = [[1], [2]]")
        .producer(
            "count = 200",
            "partitioner.class = 'org.apache.kafka.clients.producer.RoundRobinPartitioner'",
        )
        .at("4950ms", "crash broker:2")
        .lasting("30s");
    case.expect("sent = 200;acked = '> 120'");
    case.with("[producers.config];", "[producers.config];buffer.memory = 16384;")
        .expect("sent = '< 60'");
}

#[test]
fn a_batch_that_is_too_large_is_split_but_a_record_is_not() {
    let case =
        Case::new().topic("max.message.bytes = 400").producer("count = 50", "linger.ms = 1000");
    case.expect("acked = 50;errors.MESSAGE_TOO_LARGE = '> 0'");
    case.with("count = 50", "count = 50;record_bytes = 400").expect("failed = 50");
    case.with("linger.ms = 1000", "max.request.size = 100")
        .expect("errors.RecordTooLargeException = 50");
}

#[test]
fn a_clean_stop_flushes_and_a_crash_does_not() {
    let case =
        Case::new().producer("count = 100", "linger.ms = 20000").at("5050ms", "stop producer:p");
    case.expect("sent = 51;acked = 51");
    case.with("'stop'", "'crash'")
        .expect("sent = 51;unsettled = 51;partitions.'orders/0'.high_watermark = 0");
}

#[test]
fn a_setting_can_change_from_now_on() {
    let case = refused("", "").lasting("40s");
    case.expect("acked = 50");
    case.at("20s", "set producer:p;config = { acks = 1 }").expect("acked = 100;duplicated = 0");
    case.at("20s", "set topic:orders;config = { min.insync.replicas = 2 }").expect("acked = 100");
}

#[test]
fn librdkafka_backs_off_further_whatever_the_brokers_release() {
    let case = refused("client = 'librdkafka'", "retry.backoff.max.ms = 10000;max.in.flight = 1")
        .kafka("3.6");
    // 100 ms doubles seven times to the limit, and then 40 s hold about three more attempts.
    case.expect("acked = 100;errors.NOT_ENOUGH_REPLICAS = '8..12'");
}

#[test]
fn a_write_that_times_out_may_be_in_the_log() {
    let case = unanswered("", "retries = 0;request.timeout.ms = 3000");
    case.expect("failed = 5;causes.unanswered_write = 5");
    case.with("= 3000", "= 8000").expect("acked = 100;failed_but_written = 0");
}

#[test]
fn an_error_does_not_undo_the_append() {
    // The write waits for broker 3, and the ISR shrinks under it.
    let case = Case::new()
        .kafka("3.6")
        .topic("min.insync.replicas = 3")
        .producer("count = 1;start = '6s'", "retries = 0")
        .at("5s", "crash broker:3");
    case.expect("failed = 1;causes.error_after_append = 1");
    // Once it has shrunk, the leader refuses before it appends.
    case.with("'6s'", "'20s'").expect("failed = 1;failed_but_written = 0");
}

#[test]
fn the_applications_resend_queues_behind_later_records() {
    // The record of 10 s expires at 25 s, when the one of 20 s is already waiting.
    let case = Case::new()
        .producer(
            "rate = '1/10s';count = 3;keys = 1;resend = true",
            "request.timeout.ms = 2000;delivery.timeout.ms = 15000",
        )
        .consumer("commit = 'sync'", "")
        .at("5s", "cut producer:p;for = '23s'");
    case.expect("acked = 3;reordered = 1;groups.g.out_of_order = 1;causes.resend_overtaken = 1");
    case.with("= 15000", "= 30000").expect("acked = 3;reordered = 0;groups.g.out_of_order = 0");
}

#[test]
fn a_consumer_processes_each_copy_that_a_retry_left() {
    let case = unanswered("", "request.timeout.ms = 3000;enable.idempotence = false")
        .consumer("commit = 'sync'", "");
    case.expect("groups.g = { processed = 100, reprocessed = 5 };causes.duplicate_in_log = 5");
    case.with("= false", "= true").expect("groups.g = { processed = 100, reprocessed = 0 }");
}
