//! Rewriting changes only what was edited, in each style that people write.

use highwater_scenario::scenario::{Producer, Topic};
use highwater_scenario::{Action, Event, Instant, Scenario, Span};

/// Lines that start with `-` are only in the earlier file, and those with `+` only in the later.
/// Every line has a margin of one character.
#[track_caller]
fn check(diff: &str, edit: fn(&mut Scenario)) {
    let without = |sign: char| -> String {
        let lines = diff.lines().skip(1).filter(|line| !line.starts_with(sign));
        lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
    };
    let (earlier, later) = (without('+'), without('-'));
    let mut scenario = Scenario::parse(&earlier).unwrap();
    assert_eq!(scenario.rewrite(&earlier), earlier);
    edit(&mut scenario);
    let rewritten = scenario.rewrite(&earlier);
    assert!(rewritten == later, "got:\n{rewritten}");
    assert_eq!(Scenario::parse(&rewritten), Ok(scenario));
}

fn at(seconds: u64) -> Instant {
    Instant::ZERO + Span::seconds(seconds)
}

fn heal(seconds: u64) -> Event {
    Event::new(at(seconds), Action::Heal, None)
}

#[test]
fn a_changed_value_keeps_its_comments_and_the_rest_its_spelling() {
    let diff = r##"
 title = 'Not a # comment'
 duration = "1.5m"
 seed = 18446744073709551615

 [cluster]  # Small.
   latency = "2ms"
   # Why so few?
-  brokers  =  "3"   # Money.
+  brokers  =  5   # Money.
+  writeback = "1s"
"##;
    check(diff, |it| (it.cluster.brokers, it.cluster.writeback) = (5, Span::seconds(1)));
}

#[test]
fn what_is_added_stays_clear_of_the_comments_around_it() {
    let diff = r#"
 # About the file.

+duration = "2m"
+
 # About orders.
 [[topics]]
 name = "orders"
+partitions = 2
 # replication_factor = 3
+
+[[topics]]
+name = "refunds"
+
+[[events]]
+at = "5s"
+do = "heal"

 # What must hold.
 [expect]
 lost = 0

 # The end.
"#;
    check(diff, |it| {
        it.duration = Span::seconds(120);
        it.topics[0].partitions = Some(2);
        it.topics.push(Topic::new("refunds"));
        it.events.push(heal(5));
    });
}

#[test]
fn settings_are_edited_in_the_style_that_they_are_written() {
    let diff = r#"
 cluster.racks = ["a", "b", "c"] # Three.
-cluster.config.log.retention.ms = 5000 # Short.
+cluster.config.log.retention.ms = 9000 # Short.
+cluster.config.log.retention.bytes = 100000

 [[topics]]
 name = "orders"
-config."min.insync.replicas" = 1 # Risky.
+config."min.insync.replicas" = 2 # Risky.

 [[producers]]
 name = "inline"
 topic = "orders"
-config = { retries = 5, acks = "1" } # Fast.
+config = { acks = "1", "linger.ms" = 1 } # Fast.

 [[producers]]
 name = "dotted"
 topic = "orders"
 config.acks = 1
+config."linger.ms" = 1

 [[producers]]
 name = "header"
 topic = "orders"

 [producers.config]
 # Patient.
-retries = 5 # Enough.
+# Enough.
 acks = 1
+"linger.ms" = 1
"#;
    check(diff, |it| {
        it.cluster.config.set("log.retention.ms", "9000");
        it.cluster.config.set("log.retention.bytes", "100000");
        it.topics[0].config.set("min.insync.replicas", "2");
        for producer in &mut it.producers {
            producer.config.remove("retries");
            producer.config.set("linger.ms", "1");
        }
    });
}

#[test]
fn settings_that_change_order_keep_their_comments() {
    let diff = r#"
 [cluster.config]
-"num.partitions" = 2 # Two.
 "log.retention.ms" = 5000 # Short.
+"min.insync.replicas" = 1
+"num.partitions" = 2 # Two.
"#;
    check(diff, |it| {
        it.cluster.config.set("min.insync.replicas", "1");
        it.cluster.config.0.rotate_left(1);
    });
}

#[test]
fn nesting_that_would_force_another_order_is_undone() {
    let diff = r#"
 [cluster.config]
-log.retention.ms = 5000 # Short.
-log.retention.bytes = 100000 # Small.
+"log.retention.ms" = 5000 # Short.
+"num.partitions" = 2
+"log.retention.bytes" = 100000 # Small.
"#;
    check(diff, |it| it.cluster.config.0.insert(1, ("num.partitions".into(), "2".into())));
}

#[test]
fn dotted_keys_that_are_gathered_keep_their_comments() {
    let diff = r#"
 cluster.brokers = 4 # Four.
-seed = 2
 cluster.latency = "5ms" # Far.
+seed = 3
"#;
    check(diff, |it| it.seed = 3);
}

#[test]
fn a_key_that_is_in_the_way_is_removed() {
    let diff = r#"
 [[consumers]]
 name = "billing-1"
-topics = ["orders"] # Only one.
+# Only one.
+topic = "refunds"
 config.group.id = "billing"
"#;
    check(diff, |it| it.consumers[0].topics[0] = "refunds".into());
}

#[test]
fn clients_keep_their_own_comments_when_one_goes_and_the_rest_change() {
    let diff = r#"
+[[producers]]
+name = "new"
+topic = "other"
+rate = 10
+
 # The first.
 [[producers]]
 name = "a"
-topic = "orders"
+topic = "sales"

 # The second.
-[[producers]] # Doomed.
-name = "b"
-topic = "orders"
-[producers.config]
-acks = 0 # Careless.
+# Doomed.
+
+# Careless.

 # The third.
 [[producers]]
 name = "c"
-topic = "orders" # Too.
+topic = "sales" # Too.
"#;
    check(diff, |it| {
        it.producers.remove(1);
        it.producers.iter_mut().for_each(|producer| producer.topic = "sales".into());
        it.producers.insert(0, Producer::new("new", "other"));
    });
}

#[test]
fn events_in_brackets_keep_their_own_comments() {
    let diff = r#"
 events = [ # The plot.
     { at = "1s", do = "heal" }, # One.
     # Before two.
-    { at = "2s", do = "crash", target = "broker:1" }, # Two.
+    # Two.

     # Before three.
-    { at = "3s", do = "resume" }, # Three.
-    { at = "4s", do = "start" } # Four.
+    { at = "30s", do = "resume" }, # Three.
+    { at = "4s", do = "start" }, # Four.
+    { at = "5s", do = "heal" }
     # No more.
 ] # Done.
"#;
    check(diff, |it| {
        it.events[2].at = at(30);
        it.events.remove(1);
        it.events.push(heal(5));
    });
}

#[test]
fn events_that_move_take_their_comments_along() {
    let diff = r#"
 seed = 2
-
-# One.
-[[events]]
-at = "1s"
-do = "heal"

 # Two.
 [[events]]
 at = "2s"
 do = "start"
+
+# One.
+[[events]]
+at = "1s"
+do = "heal"
"#;
    check(diff, |it| it.events.reverse());
}

#[test]
fn a_list_in_brackets_stays_so_when_emptied_and_filled() {
    let emptied = r#"
 events = [
-  { at = "1s", do = "heal" }, # One.
+  # One.
 ]
"#;
    check(emptied, |it| it.events.clear());
    let filled = r#"
-events = []
+events = [
+  { at = "1s", do = "heal" },
+]
"#;
    check(filled, |it| it.events.push(heal(1)));
}

#[test]
fn the_comments_of_removed_tables_stay() {
    let diff = r#"
-title = "Gone" # A title.
+# A title.
 seed = 2

-[expect] # Checks.
-partitions."orders/0".isr = [
-  1, # The leader.
-]
+# Checks.
+# The leader.

-[lesson]
-question = "Why # not?"
-takeaway = "So." # Deep.
-fix.set = {}
+# Deep.
 # The end.
"#;
    check(diff, |it| *it = Scenario { seed: 2, ..Scenario::default() });
}

#[test]
fn windows_line_endings_stay() {
    let scenario = Scenario { seed: 3, ..Scenario::default() };
    assert_eq!(scenario.rewrite("# A\r\nseed = 2 # B\r\n"), "# A\r\nseed = 3 # B\r\n");
}

#[test]
fn json_stays_until_it_differs() {
    let json = r##"{ "seed": 2, "title": "# 1" }"##;
    let mut scenario = Scenario::parse(json).unwrap();
    assert_eq!(scenario.rewrite(json), json);
    scenario.seed = 3;
    assert_eq!(scenario.rewrite(json), scenario.to_toml());
}

#[test]
fn a_file_that_cannot_be_edited_still_gives_its_comments() {
    let scenario = Scenario::default();
    let rewritten = scenario.rewrite("# One.\u{7}\nseed = = 2 # Two.\ntitle = '# no'");
    assert_eq!(rewritten, format!("# One.\n# Two.\n\n{}", scenario.to_toml()));
    assert_eq!(Scenario::parse(&rewritten).as_ref(), Ok(&scenario));
    assert_eq!(scenario.rewrite(&"#".repeat(5 << 20)), scenario.to_toml());
}

#[test]
fn the_most_events_keep_their_own_comments_when_all_change() {
    let file = |numbers: &[u64], action: &str| -> String {
        let event = |n| format!("\n[[events]]\nat = \"{n}us\" # Event {n}.\ndo = \"{action}\"\n");
        numbers.iter().map(event).collect()
    };
    let mut numbers: Vec<u64> = (1..=2_000).collect();
    let earlier = format!("seed = 2\n{}", file(&numbers, "heal"));
    numbers.reverse();
    let later = format!("seed = 2\n{}", file(&numbers, "start"));
    assert!(Scenario::parse(&later).unwrap().rewrite(&earlier) == later);
}
