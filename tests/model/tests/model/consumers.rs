//! Commit modes, auto-commit, and handlers that throw.

use highwater_history::{Abandonment, Fact};

use crate::case::Case;

/// 200 records are waiting. The consumer starts on them at about 8.1 s, and takes 100 ms over each.
fn backlog(fields: &str, config: &str) -> Case {
    let case = Case::new().producer("rate = 100;count = 200", "");
    case.consumer(&format!("start = '5s';processing = '100ms';{fields}"), config)
}

/// It dies with 69 or 70 finished and the next begun.
fn crashing(fields: &str, config: &str) -> Case {
    backlog(fields, config).at("15100ms", "crash consumer:c1;for = '1s'")
}

/// Its handler throws on the 20th or 21st record, for good.
fn poisoned(fields: &str) -> Case {
    backlog(fields, "").at("10100ms", "poison consumer:c1")
}

#[test]
fn a_record_in_hand_is_blamed_on_a_commit_only_if_one_passed_it() {
    let case = Case::new()
        .producer("start = '10s';rate = '1/45s';count = 3", "")
        .consumer("client = 'librdkafka';processing = '8s'", "session.timeout.ms = 6000")
        .with("'earliest'", "'latest'")
        .at("16s", "crash consumer:c1;for = '1s'");
    case.expect("groups.g.skipped = 1;causes = { offset_stored_early = 1, reset_to_latest = 0 }");
    let by_reset = "groups.g.skipped = 1;causes.reset_to_latest = 1";
    case.with("processing", "commit = 'sync';processing").expect(by_reset);
    for commits_early in ["client = 'librdkafka'", "threads = 2"] {
        let case = case.with("client = 'librdkafka'", commits_early).with("'8s'", "'20s'");
        case.with("6000", "6000;auto.commit.interval.ms = 60000").expect(by_reset);
    }
}

#[test]
fn each_commit_mode_has_its_own_price_for_a_crash() {
    let mode = |commit: &str| crashing(&format!("commit = '{commit}'"), "max.poll.records = 50");
    mode("sync").expect("groups.g = { reprocessed = '18..20', skipped = 0, lag = 0 };causes.crash_before_commit = '18..20'");
    mode("async").expect("groups.g = { reprocessed = '18..20', skipped = 0, lag = 0 }");
    mode("each").expect("groups.g = { reprocessed = '0..1', skipped = 0, lag = 0 }");
    mode("before").expect("groups.g = { reprocessed = 0, skipped = '30..32' };causes.commit_before_processing = '30..32'");
    mode("none").expect("groups.g = { reprocessed = '69..70', skipped = 0, lag = 200 }");
    mode("external").expect("groups.g = { reprocessed = 0, skipped = 0, processed = 200 }");
}

#[test]
fn a_handler_that_deduplicates_repeats_nothing() {
    crashing("commit = 'sync'", "").expect("groups.g.reprocessed = '69..70'");
    crashing("commit = 'sync';deduplicate = true", "")
        .expect("groups.g = { reprocessed = 0, processed = 200 }");
}

#[test]
fn javas_auto_commit_never_runs_ahead_of_the_polling_thread() {
    crashing("", "").expect("groups.g = { skipped = 0, reprocessed = '69..70' }");
    // The poll at 14 s is the first after the interval, and commits the 60 before it.
    crashing("", "max.poll.records = 20")
        .expect("groups.g = { skipped = 0, reprocessed = '9..10' }");
}

#[test]
fn auto_commit_loses_what_other_threads_have_not_finished() {
    let case = crashing("threads = 1", "");
    case.expect("groups.g.reprocessed = 0;causes.commit_ahead_of_threads = '127..133'");
    case.with("'crash'", "'stop'").expect("groups.g = { skipped = 0, processed = 200 }");
}

#[test]
fn librdkafka_commits_the_record_in_progress_unless_told_not_to_store_it() {
    // At this pace the crash falls in the middle of a record, long after the timer's next commit.
    let case = crashing("client = 'librdkafka'", "auto.commit.interval.ms = 10")
        .with("'100ms'", "'400ms'");
    case.expect("causes.offset_stored_early = 1");
    case.with("= 10;[[events", "= 10;enable.auto.offset.store = false;[[events")
        .expect("groups.g.skipped = 0");
}

#[test]
fn what_a_throwing_handler_costs_depends_on_who_catches_it() {
    let caught = |on_error: &str| poisoned(&format!("on_error = '{on_error}'"));
    caught("crash").expect("groups.g = { processed = '19..20', skipped = 0, lag = 200 }");
    caught("close").expect("groups.g.processed = '19..20';causes.closed_mid_batch = '180..181'");
    caught("skip").expect("groups.g.processed = 199;causes.swallowed_exception = 1");
    caught("skip_batch").expect("groups.g = { processed = '19..20', skipped = '180..181' }");
    caught("retry")
        .expect("groups.g = { processed = '19..20', skipped = 0, reprocessed = '> 500' }");
    let cured = caught("retry").with("'consumer:c1';", "'consumer:c1';for = '1s';");
    cured.expect("groups.g = { processed = 200, skipped = 0 };causes.retried_batch = '19..20'");
}

#[test]
fn commit_sync_outlasts_a_coordinator_failover_and_commit_async_does_not() {
    // The only commit falls at 28 s, while the coordinator is dead.
    let case = backlog("commit = 'sync'", "").at("27s", "crash coordinator:g");
    case.expect("groups.g = { lag = 0, rebalances = 1, reprocessed = 0 }");
    let case = case.with("'sync'", "'async'");
    case.expect("groups.g = { lag = 200, processed = 200 }");
}

#[test]
fn spring_commits_its_first_position_so_that_a_restart_skips_nothing() {
    let case = Case::new()
        .producer("start = '10s';count = 100", "")
        .consumer("commit = 'sync'", "")
        .with("'earliest'", "'latest'")
        .at("8s", "stop consumer:c1;for = '20s'");
    case.expect("groups.g.skipped = 100");
    case.with("'sync'", "'sync';commit_first_position = true").expect("groups.g.processed = 100");
}

#[test]
fn groups_and_topics_are_independent() {
    let case = Case::new()
        .topic_named("refunds")
        .producer("count = 30", "")
        .with("topic = 'orders'", "topic = 'refunds'")
        .producer("count = 100", "")
        .consumer("commit = 'sync'", "")
        .with("['orders']", "['orders', 'refunds']")
        .with("'g'", "'h'")
        .consumer("commit = 'sync'", "")
        .at("5s", "crash consumer:c2");
    case.expect("groups.h = { processed = 130, lag = 0 };groups.g = { processed = '49..50', lag = '50..51' }");
}

#[test]
fn a_first_position_is_committed_for_its_own_partition_alone() {
    // The new partition is placed while a poll of the old one is being handled.
    let fields = "commit = 'sync';processing = '200ms';commit_first_position = true";
    let case = Case::new().lasting("200s").producer("start = '8s';rate = 1000;count = 200", "");
    let case = case
        .consumer(fields, "group.protocol = 'consumer';max.poll.records = 100")
        .with("'earliest'", "'latest'");
    let case = case
        .at("10s", "add_partitions topic:orders;to = 2")
        .at("35s", "crash consumer:c1;for = '1s'");
    case.expect("groups.g = { processed = 200, skipped = 0 }");
}

#[test]
fn a_consumer_that_never_commits_starts_over_even_after_a_clean_stop() {
    let case = backlog("commit = 'none'", "").at("40s", "stop consumer:c1;for = '5s'");
    case.expect("groups.g.reprocessed = 200;causes.never_commits = 200");
    case.with("'none'", "'sync'").expect("groups.g = { processed = 200, reprocessed = 0 }");
}

#[test]
fn a_handler_that_has_retried_for_a_minute_rests_between_attempts() {
    let case = Case::new()
        .producer("count = 100", "")
        .consumer("commit = 'sync';on_error = 'retry'", "max.poll.records = 1")
        .at("5s", "poison consumer:c1;for = '100s'");
    let attempts = |from, until: &str| {
        let (mut run, mut throws) = (case.run_to(from), 0);
        assert!(run.watch(until.parse().unwrap(), &mut { u64::MAX }, &mut |_, fact| {
            throws +=
                u32::from(matches!(fact, Fact::Abandoned { why: Abandonment::HandlerThrew, .. }));
        }));
        throws
    };
    assert!(attempts("50s", "60s") > 1_000);
    assert!((38..=40).contains(&attempts("70s", "80s")));
    case.expect("groups.g = { processed = 100, lag = 0, rebalances = 1 }");
}

#[test]
fn closing_commits_nothing_without_auto_commit() {
    let case = backlog("commit = 'sync';on_error = 'close'", "")
        .at("10100ms", "poison consumer:c1;for = '1s'")
        .at("20s", "start");
    case.expect(
        "groups.g = { processed = 200, reprocessed = '19..20' };causes.closed_before_commit = '19..20'",
    );
    case.with("'sync'", "'each'").expect("groups.g = { processed = 200, reprocessed = 0 }");
}

#[test]
fn a_failed_commit_costs_its_records_at_the_next_assignment() {
    // The only commit falls at 28 s, while the coordinator is dead.
    let case = backlog("commit = 'async'", "")
        .at("27s", "crash coordinator:g")
        .at("60s", "stop consumer:c1;for = '5s'");
    case.expect("groups.g.reprocessed = 200;causes.failed_commit = 200");
    case.with("'async'", "'sync'").expect("groups.g = { processed = 200, reprocessed = 0 }");
}

#[test]
fn several_threads_break_the_order_of_a_key_and_one_does_not() {
    let case = backlog("threads = 4", "").with("count = 200", "count = 200;keys = 1");
    case.expect("reordered = 0;groups.g.processed = 200;causes.worker_threads = '> 0'");
    case.with("threads = 4", "threads = 1")
        .expect("groups.g = { processed = 200, out_of_order = 0 }");
}
