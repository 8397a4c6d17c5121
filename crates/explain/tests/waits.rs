//! What runs are said to wait for, and whether that is what then happens.

use std::rc::Rc;

use highwater_explain::{Wait, note, waiting};
use highwater_replay::Timeline;
use highwater_scenario::{Instant, Scenario, Span};

/// Broker 1 leads `orders/0` and coordinates the group.
const BASE: &str = r#"
duration = "100s"

[[topics]]
name = "orders"
replication_factor = 3

[[producers]]
name = "checkout"
topic = "orders"

[[consumers]]
name = "billing-1"
topic = "orders"
config = { "group.id" = "billing" }
"#;

struct Story(Timeline);

/// Each edit is a piece of `BASE` and what to put after it.
fn story(edits: &[(&str, &str)], events: &[&str]) -> Story {
    let mut text = BASE.to_owned();
    for (after, more) in edits {
        assert!(text.contains(after), "{after}");
        text = text.replacen(after, &format!("{after}{more}"), 1);
    }
    let events: Vec<_> = events.iter().map(|event| format!("{{ {event} }}")).collect();
    Story::of(&Scenario::parse(&format!("events = [{}]{text}", events.join(", "))).unwrap())
}

const TOP: &str = "\"100s\"\n";
const TOPIC: &str = "replication_factor = 3\n";
const PRODUCER: &str = "name = \"checkout\"\n";
const CONSUMER: &str = "name = \"billing-1\"\n";
const CONSUMER_CONFIG: &str = "= \"billing\"";

impl Story {
    fn of(scenario: &Scenario) -> Self {
        let mut timeline = Timeline::new(Rc::new(scenario.plan().unwrap()));
        assert!(timeline.survey(u64::MAX));
        Self(timeline)
    }

    fn wait_at(&mut self, at: Instant) -> Option<Wait> {
        self.0.seek(at, u64::MAX);
        waiting(&self.0, &self.0.current().world().snapshot())
    }

    /// `then` is part of the event log's line at the end of the wait, or empty if it has none.
    #[track_caller]
    fn says(&mut self, second: u64, words: &str, then: &str) -> &mut Self {
        let wait = self.wait_at(Instant::ZERO + Span::seconds(second)).expect("a wait");
        assert!(wait.sentence.contains(words), "{wait:?}");
        let ending = self.0.notes().iter().filter(|it| Some(it.at) == wait.until);
        let lines: Vec<_> = ending.map(|it| note(self.0.plan(), it)).collect();
        let fits = match then {
            "" => wait.until.is_none(),
            _ => lines.iter().any(|line| line.contains(then)),
        };
        assert!(fits, "{wait:?} ends with {lines:?}");
        self
    }

    #[track_caller]
    fn is_silent(&mut self, second: u64) -> &mut Self {
        assert_eq!(self.wait_at(Instant::ZERO + Span::seconds(second)), None);
        self
    }

    #[track_caller]
    fn never(&mut self, words: &str) {
        let lines = self.0.notes().iter().map(|it| note(self.0.plan(), it));
        assert_eq!(lines.filter(|line| line.contains(words)).collect::<Vec<_>>(), [""; 0]);
    }

    fn moments(&self) -> impl Iterator<Item = Instant> + use<> {
        let duration = self.0.plan().duration;
        (0..=307).map(move |step| Instant::ZERO + duration / 307 * step)
    }
}

#[test]
fn a_healthy_run_waits_for_nothing() {
    for edit in [
        (TOP, ""),
        (TOP, "cluster.latency = \"900ms\"\n"),
        (CONSUMER, "processing = \"20s\"\n"),
        (CONSUMER_CONFIG, ", \"group.protocol\" = \"consumer\""),
        (PRODUCER, "transaction_records = 400\nconfig = { \"transactional.id\" = \"tx\" }\n"),
    ] {
        let mut story = story(&[edit], &[]);
        for at in story.moments() {
            assert_eq!(story.wait_at(at), None, "{edit:?} at {at:?}");
        }
    }
}

#[test]
fn a_silent_broker_keeps_its_session() {
    let session = "gives it up only after `broker.session.timeout.ms` (9 s)";
    for (fault, state) in [
        ("'crash'", "is down"),
        ("'pause'", "is paused"),
        ("'cut'", "is cut off from the controller"),
        ("'slow', by = '20s'", "has a slow link to the controller"),
    ] {
        let words = format!("Broker 1 {state}, yet still leads orders/0. The controller {session}");
        story(&[], &[&format!("at = '10s', target = 'broker:1', do = {fault}")]).says(
            11,
            &words,
            "fences Broker 1",
        );
    }
    story(&[(TOP, "kafka = '2.8'\n")], &["at = '10s', do = 'crash', target = 'broker:2'"]).says(
        11,
        "`zookeeper.session.timeout.ms` (18 s)",
        "session of Broker 2 ends",
    );
}

#[test]
fn a_restarted_broker_waits_for_its_old_session_and_then_for_its_lead() {
    let check = "cluster.config = { 'leader.imbalance.check.interval.seconds' = 60 }\n";
    story(&[(TOP, check)], &["at = '10s', do = 'crash', target = 'broker:1', for = '1s'"])
        .says(10, "Broker 1 is down", "fences Broker 1")
        .says(13, "cannot rejoin until its old session ends", "fences Broker 1")
        .says(40, "`leader.imbalance.check.interval.seconds` (60 s)", "as its preferred leader")
        .is_silent(61);
}

#[test]
fn a_follower_stays_in_the_isr_for_the_lag_time() {
    let cut = "at = '10s', do = 'cut', target = 'broker:3', peers = ['broker:1']";
    let dropped = "The ISR of orders/0 is now 1, 2";
    story(&[], &[cut]).says(11, "behind for `replica.lag.time.max.ms` (30 s)", dropped);
    story(&[(PRODUCER, "count = 5\n")], &[cut]).says(20, "With no new record", "").never(dropped);
    story(&[], &["at = '10s', do = 'slow', by = '300ms', target = 'broker:3'"])
        .says(50, "Broker 3 has a slow link to Broker 1, but the leader keeps it", "")
        .never("ISR");
    let lag = "cluster.config = { 'replica.lag.time.max.ms' = 2000 }\n";
    story(&[(TOP, lag)], &["at = '10s', do = 'crash', target = 'broker:3'"]).says(
        11,
        "Broker 3 is down, but the leader keeps it",
        dropped,
    );
}

#[test]
fn a_producer_waits_for_a_reply_and_then_keeps_trying() {
    let cut = "at = '10s', do = 'cut', target = 'producer:checkout'";
    story(&[(PRODUCER, "config = { 'delivery.timeout.ms' = 80000 }\n")], &[cut])
        .says(11, "at least `request.timeout.ms` (30 s)", "REQUEST_TIMED_OUT")
        .says(75, "`delivery.timeout.ms` (80 s)", "TimeoutException");
    story(&[(PRODUCER, "client = 'librdkafka'\n")], &[cut]).says(
        11,
        "`socket.timeout.ms` (60 s)",
        "REQUEST_TIMED_OUT",
    );
    story(&[(PRODUCER, "config = { acks = 0 }\n")], &[cut])
        .says(11, "`acks` (0)", "")
        .never("gets R");
    story(&[(PRODUCER, "start = '15s'\n")], &[cut]).says(
        20,
        "`max.block.ms` (60 s)",
        "TimeoutException",
    );
    story(&[], &["at = '10s', do = 'power_off', target = 'broker:1'"]).says(
        25,
        "checkout gets no answer from Broker 1",
        "checkout gets REQUEST_TIMED_OUT",
    );
    story(&[], &["at = '10s', do = 'cut', target = 'broker:1', peers = ['controller', 'broker:2', 'broker:3']"])
        .says(25, "Broker 1, a replaced leader", "checkout gets REQUEST_TIMED_OUT");
}

#[test]
fn a_held_request_is_blamed_on_the_broker_that_holds_it() {
    let two_leaders = [(TOPIC, "partitions = 2\n"), (PRODUCER, "keys = 8\n")];
    let cuts = [
        "at = '10s', do = 'cut', target = 'producer:checkout', peers = ['broker:2']",
        "at = '15s', do = 'slow', target = 'producer:checkout', peers = ['broker:1'], by = '5ms'",
    ];
    story(&two_leaders, &cuts).says(20, "cut off from Broker 2. It waits", "REQUEST_TIMED_OUT");
}

#[test]
fn a_slow_link_is_blamed_only_if_it_is_slow_enough_for_the_timeout() {
    let slow = |by| format!("at = '5s', do = 'slow', target = 'producer:checkout', by = '{by}'");
    let deposed = "at = '10s', do = 'cut', target = 'broker:1', peers = ['controller', 'broker:2', 'broker:3']";
    story(&[], &[&slow("5ms"), deposed]).says(25, "a replaced leader", "REQUEST_TIMED_OUT");
    story(&[], &[&slow("20s")]).says(15, "a slow link to Broker 1", "REQUEST_TIMED_OUT");
}

#[test]
fn a_short_fault_is_said_to_be_too_short_before_and_after_it_ends() {
    for (fault, timer, ending, spared) in [
        (
            "do = 'cut', target = 'producer:checkout', for = '15s'",
            "`request.timeout.ms` (30 s)",
            "links",
            "checkout gets",
        ),
        (
            "do = 'drop_replies', target = 'broker:1', peers = ['producer:checkout'], for = '15s'",
            "`request.timeout.ms` (30 s)",
            "links",
            "checkout gets",
        ),
        (
            "do = 'pause', target = 'broker:1', for = '5s'",
            "`broker.session.timeout.ms` (9 s)",
            "runs again",
            "fences",
        ),
        (
            "do = 'cut', target = 'broker:2', peers = ['broker:1'], for = '15s'",
            "`replica.lag.time.max.ms` (30 s)",
            "links",
            "ISR",
        ),
        (
            "do = 'pause', target = 'consumer:billing-1', for = '15s'",
            "`session.timeout.ms` (45 s)",
            "runs again",
            "evicted",
        ),
        (
            "do = 'cut', target = 'consumer:billing-1', for = '15s'",
            "`session.timeout.ms` (45 s)",
            "links",
            "evicted",
        ),
    ] {
        let mut story = story(&[], &[&format!("at = '10s', {fault}")]);
        let lasts = story.0.plan().events[0].lasts.unwrap().0 / 1_000_000;
        story
            .says(12, &format!("ends before {timer} runs out"), ending)
            .says(12 + lasts, &format!("lasted {lasts} s, less than {timer}"), "")
            .is_silent(22 + lasts)
            .never(spared);
    }
    let healed =
        ["at = '10s', do = 'cut', target = 'producer:checkout'", "at = '25s', do = 'heal'"];
    story(&[], &healed).says(12, "Held messages then arrive", "links").says(27, "lasted 15 s", "");
}

#[test]
fn a_fault_that_is_noticed_is_never_called_too_short() {
    // The last heartbeat came before the pause, so the session has less than 9 s left.
    let pause = "at = '11900ms', do = 'pause', target = 'broker:2', for = '8900ms'";
    story(&[], &[pause]).says(13, "gives it up only after", "fences Broker 2").is_silent(23);
    let overlapping = [
        "at = '10s', do = 'pause', target = 'broker:2', for = '3s'",
        "at = '10s', do = 'cut', target = 'broker:2'",
    ];
    story(&[], &overlapping).says(11, "gives it up only after", "runs again");
}

#[test]
fn a_cut_ends_although_its_link_stays_slow() {
    let events = [
        "at = '5s', do = 'slow', by = '10ms', target = 'producer:checkout'",
        "at = '10s', do = 'cut', target = 'producer:checkout', for = '15s'",
    ];
    let wait = story(&[], &events).wait_at(Instant(12_000_000)).unwrap();
    assert!(wait.sentence.contains("ends before"), "{wait:?}");
    assert_eq!(wait.until, Some(Instant(25_000_000)));
}

#[test]
fn a_silent_consumer_keeps_its_partitions() {
    let crash = "at = '10s', do = 'crash', target = 'consumer:billing-1', for = '5s'";
    story(&[], &[crash])
        .says(11, "is down, but group billing waits up to `session.timeout.ms` (45 s)", "evicted")
        .says(20, "billing-1 has restarted", "evicted")
        .is_silent(70);
    story(&[(CONSUMER_CONFIG, ", 'group.protocol' = 'consumer'")], &[crash]).says(
        20,
        "`group.consumer.session.timeout.ms` (45 s)",
        "evicted",
    );
    story(&[(CONSUMER_CONFIG, ", 'group.instance.id' = 'one'")], &[crash])
        .says(11, "so it keeps its place", "billing-1 starts")
        .is_silent(20)
        .never("evicted");
    story(&[(TOP, "cluster.config = { 'group.initial.rebalance.delay.ms' = 20000 }\n")], &[]).says(
        5,
        "`group.initial.rebalance.delay.ms` (20 s)",
        "rebalances",
    );
}

#[test]
fn retention_waits_for_a_segment_and_for_a_check() {
    let (set, deleted) = ("at = '20s', do = 'set', target = 'topic:orders'", "Retention deletes");
    story(&[], &[&format!("{set}, config = {{ 'retention.ms' = 10000 }}")])
        .is_silent(19)
        .says(21, "until `segment.ms` (7 days) starts another", "")
        .never(deleted);
    story(&[(TOPIC, "config = { 'retention.ms' = 10000 }\n"), (PRODUCER, "count = 50\n")], &[])
        .says(8, "only once its newest record is that old", deleted)
        .says(20, "`log.initial.task.delay.ms` (30 s) after it starts", deleted)
        .is_silent(31);
    let rolling = (TOPIC, "config = { 'retention.ms' = 10000, 'segment.ms' = 2000 }\n");
    story(&[rolling, (TOP, "kafka = '3.7'\n")], &[])
        .says(20, "segments 30 s after it starts", deleted)
        .is_silent(31)
        .says(60, "only every `log.retention.check.interval.ms` (5 min)", "");
    story(&[], &[&format!("{set}, config = {{ 'retention.bytes' = 3000 }}")])
        .says(21, "`retention.bytes` (3,000) deletes only whole segments", "")
        .never(deleted);
    story(&[(TOPIC, "config = { 'retention.bytes' = 20000, 'segment.ms' = 10000 }\n")], &[]).says(
        15,
        "only once that many bytes would be left",
        deleted,
    );
}

#[test]
fn nothing_is_elected_without_the_controller() {
    let crash = "at = '12s', do = 'crash', target = 'broker:1'";
    story(&[], &["at = '10s', do = 'crash', target = 'controller', for = '30s'", crash])
        .says(30, "The controller is down", "The controller starts")
        .says(41, "Broker 1 is down", "fences Broker 1");
    story(&[], &["at = '10s', do = 'cut', target = 'controller', for = '30s'"]).says(
        30,
        "The controller is out of reach",
        "links",
    );
}

#[test]
fn a_partition_waits_for_a_replica_that_it_can_trust() {
    let mut events = vec![
        "at = '5s', do = 'stop', target = 'broker:2', for = '20s'",
        "at = '6s', do = 'stop', target = 'broker:3'",
        "at = '10s', do = 'stop', target = 'broker:1', for = '70s'",
    ];
    let words =
        "waits for Broker 1, which was in sync. With `unclean.leader.election.enable` (false)";
    story(&[], &events).says(40, words, "elects Broker 1 for orders/0");
    events.push("at = '30s', do = 'set', config = { 'unclean.leader.election.enable' = true }");
    story(
        &[(TOP, "cluster.config = { 'unclean.leader.election.interval.ms' = 50000 }\n")],
        &events,
    )
    .says(40, "`unclean.leader.election.interval.ms` (50 s)", "elects Broker 2 for orders/0");
    story(&[(TOP, "kafka = '3.8'\n")], &events).says(40, "release ignores", "elects Broker 1");
}

#[test]
fn writes_wait_for_enough_replicas() {
    let min_isr = (TOPIC, "config = { 'min.insync.replicas' = 3 }\n");
    let stop = "at = '10s', do = 'stop', target = 'broker:3', for = '20s'";
    let back = "The ISR of orders/0 is now 1, 2, 3";
    story(&[min_isr], &[stop])
        .says(15, "the 3 that `min.insync.replicas` requires, so checkout retries", back)
        .is_silent(35);
    story(&[min_isr, (PRODUCER, "config = { retries = 2 }\n")], &[stop]).says(
        15,
        "`retries` (2)",
        back,
    );
    story(&[min_isr, (PRODUCER, "config = { acks = 1 }\n")], &[stop]).says(
        15,
        "cannot be read",
        back,
    );
}

#[test]
fn an_abandoned_transaction_waits_for_its_timeout() {
    let config = (PRODUCER, "config = { 'transactional.id' = 'tx' }\n");
    story(&[config], &["at = '10500ms', do = 'crash', target = 'producer:checkout'"])
        .says(20, "`transaction.timeout.ms` (60 s)", "times out and is aborted")
        .is_silent(90);
}

#[test]
fn a_poison_waits_for_a_record() {
    let poison = "at = '10s', do = 'poison', target = 'consumer:billing-1'";
    story(&[(PRODUCER, "start = '30s'\n"), (CONSUMER, "on_error = 'skip'\n")], &[poison])
        .says(20, "the next record that billing-1 handles", "billing-1 throws")
        .is_silent(31);
    story(&[], &[poison]).is_silent(10);
}

#[test]
fn a_fault_on_an_unused_link_delays_nothing() {
    story(&[], &["at = '10s', do = 'cut', target = 'broker:2', peers = ['broker:3'], for = '50s'"])
        .says(20, "No records or heartbeats travel between Broker 2 and Broker 3", "links")
        .is_silent(61)
        .never("ISR");
    story(&[], &["at = '10s', do = 'drop_replies', target = 'broker:2'"])
        .says(20, "goes from any other node to Broker 2", "")
        .never("ISR");
}

#[test]
fn added_partitions_wait_for_fresh_metadata() {
    let add = "at = '10s', do = 'add_partitions', target = 'topic:orders', to = 2";
    story(&[(CONSUMER_CONFIG, ", 'metadata.max.age.ms' = 30000")], &[add])
        .says(15, "Group billing does not know", "billing-1 reads orders/1")
        .says(50, "checkout has not used the new partitions", "");
    story(&[(CONSUMER, "client = 'librdkafka'\n")], &[add]).says(
        15,
        "`topic.metadata.refresh.interval.ms` (5 min)",
        "",
    );
}

#[test]
fn the_latest_change_goes_before_older_trouble() {
    let events = [
        "at = '10s', do = 'crash', target = 'consumer:billing-1'",
        "at = '20s', do = 'set', target = 'topic:orders', config = { 'retention.ms' = 5000 }",
    ];
    story(&[], &events).says(21, "`retention.ms` (5 s)", "").says(
        35,
        "billing-1 is down",
        "evicted",
    );
}

#[test]
fn nothing_is_foretold_before_the_survey() {
    let surveyed = story(&[], &["at = '10s', do = 'pause', target = 'broker:1', for = '5s'"]);
    Story(Timeline::new(surveyed.0.plan().clone())).says(12, "gives it up only after", "");
}

#[test]
fn a_tombstone_in_the_only_segment_waits_for_another() {
    let delete =
        "at = '5s', do = 'send', target = 'producer:checkout', key = 'k', tombstone = true";
    let wait = |segment_ms: u32| {
        let topic =
            format!("config = {{ cleanup.policy = 'compact', segment.ms = {segment_ms} }}\n");
        let mut story = story(&[(TOPIC, &topic), (PRODUCER, "keys = 3\n")], &[delete]);
        story.wait_at(Instant::ZERO + Span::seconds(30)).map(|wait| wait.sentence)
    };
    assert!(wait(600_000).unwrap().contains("until `segment.ms` (10 min) starts another"));
    assert_eq!(wait(2_000), None);
}

#[test]
fn every_wait_of_every_shipped_scenario_is_short_and_ends_when_it_says() {
    let mut said = 0;
    for folder in ["tests/scenarios/core", "tests/scenarios/full", "static/lessons"] {
        let files = std::fs::read_dir(format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR")));
        let paths = files.unwrap().map(|file| file.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|it| it == "toml")) {
            let mut story =
                Story::of(&Scenario::from_bytes(&std::fs::read(&path).unwrap()).unwrap());
            let mut waits = Vec::new();
            for at in story.moments() {
                let Some(wait) = story.wait_at(at) else { continue };
                let is_ahead =
                    wait.until.is_none_or(|until| at < until && until <= story.0.plan().end());
                assert!(is_ahead && wait.sentence.len() <= 165, "{path:?} at {at:?}: {wait:?}");
                waits.push(wait);
            }
            waits.dedup();
            said += waits.len();
            for wait in waits {
                let after = wait.until.and_then(|until| story.wait_at(until));
                assert_ne!(after, Some(wait), "{path:?}");
            }
        }
    }
    assert!(said > 100, "{said}");
}
