//! Compaction and tombstones, judged by each key's final state.

use crate::case::Case;

/// Three keys written over and over for 100 s. The cleaner comes every 15 s.
fn compacted() -> Case {
    let case = Case::new().topic("cleanup.policy = 'compact';segment.ms = 2000");
    case.producer("count = 1000;keys = 3", "")
}

/// A fourth key is written at 5 s and deleted at 12 s.
fn with_deletion(retention_ms: u32) -> Case {
    let case = compacted().topic(&format!("delete.retention.ms = {retention_ms}"));
    let case = case.at("5s", "send producer:p;key = 'gone'");
    case.at("12s", "send producer:p;key = 'gone';tombstone = true")
}

#[test]
fn a_superseded_record_is_neither_lost_nor_skipped() {
    compacted().consumer("start = '110s'", "").expect(
        "acked = 1000;lost = 0;compacted = '> 950';\
         [expect.groups.g];skipped = 0;stale_keys = 0;lag = 0;processed = '3..50'",
    );
}

#[test]
fn the_active_segment_and_young_ones_are_left_alone() {
    compacted().with(";segment.ms = 2000", "").expect("compacted = 0");
    compacted().topic("min.compaction.lag.ms = 80000").expect("compacted = '200..400'");
    let capped = compacted().with("segment.ms = 2000", "max.compaction.lag.ms = 5000");
    capped.expect("compacted = '> 900'");
}

#[test]
fn a_log_that_is_not_dirty_enough_is_left_alone() {
    compacted().topic("min.cleanable.dirty.ratio = 1").expect("compacted = 0");
}

#[test]
fn a_compacted_topic_refuses_records_with_no_key() {
    compacted()
        .with(";keys = 3", "")
        .expect("failed = 1000;causes.invalid_record = 1000;errors.INVALID_RECORD = '> 0'");
}

#[test]
fn the_cleaner_drops_keyless_records_from_before_the_topic_was_compacted() {
    let case = Case::new().topic("segment.ms = 2000").producer("count = 100", "");
    let case = case.at("20s", "set topic:orders;config.'cleanup.policy' = 'compact'");
    case.expect("lost = '80..99';causes.compacted_without_key = '80..99'");
}

#[test]
fn a_reader_that_is_away_longer_than_delete_retention_keeps_a_deleted_key() {
    let away = |retention_ms| {
        with_deletion(retention_ms).consumer("", "").at("8s", "stop consumer:c1;for = '80s'")
    };
    away(10_000)
        .expect("groups.g.stale_keys = 1;groups.g.skipped = 1;causes.tombstone_expired = 1");
    away(600_000).expect("groups.g.stale_keys = 0;groups.g.skipped = 0");
}

#[test]
fn a_reader_that_never_saw_the_key_misses_nothing() {
    let late = with_deletion(10_000).consumer("start = '100s'", "");
    late.expect("groups.g.stale_keys = 0;groups.g.skipped = 0;lost = 0");
}

#[test]
fn a_replica_that_is_away_that_long_brings_the_key_back_when_it_leads() {
    let away = |retention_ms| {
        let case = with_deletion(retention_ms).at("8s", "stop broker:1;for = '80s'");
        case.at("110s", "elect topic:orders")
    };
    away(10_000).expect("lost = 1;causes.deleted_key_returned = 1");
    away(600_000).expect("lost = 0;partitions.'orders/0'.leader = 1");
}
