//! Operations and incidents in the file: what they plan to, and how bad ones are refused.

use highwater_scenario::{Instant, Node, Scenario, Span};

const BASE: &str = r#"
topics = [{ name = "orders", replication_factor = 3 }]
producers = [{ name = "checkout", topic = "orders" }]
consumers = [{ name = "billing", topic = "orders", config = { "group.id" = "billing" } }]
"#;

fn parse(lines: &str) -> Scenario {
    Scenario::parse(&format!("{lines}{BASE}")).unwrap()
}

/// The fault is on the last of the lines.
#[track_caller]
fn refused(lines: &str, path: &str, words: &str) {
    let error = Scenario::parse(&format!("{lines}{BASE}")).unwrap_err();
    assert_eq!((error.path.as_str(), error.line), (path, Some(lines.lines().count() as u32)));
    assert!(error.to_string().contains(words), "{error}");
    assert!(error.remedy.ends_with(['.', '?']), "{error}");
}

#[track_caller]
fn refused_event(fields: &str, field: &str, words: &str) {
    refused(&format!("events = [{{ at = '1s', {fields} }}]"), &format!("events[0].{field}"), words);
}

#[test]
fn every_new_field_survives_being_written() {
    let scenario = parse(
        r#"starts_at = "2026-03-01 23:59:30"
cluster = { racks = ["a", "b", "c"], controllers = 3, controller_racks = ["a", "b", "d"], ephemeral = true }
events = [
  { at = "23:59:40.25", do = "roll", wait = "started", gap = "1s", down = "2s", wipe = false, note = "a\n\"b\"" },
  { at = "2026-03-02 00:00:05", do = "reassign", target = "topic:orders", assignment = [[3, 1]] },
  { at = "3s", do = "fill_disk", target = "leader:orders/0", for = "1s" },
  { at = "4s", do = "set", target = "producer:checkout", rate = "1/3s", config = { "linger.ms" = 9 } },
  { at = "5s", do = "set", target = "consumer:billing", processing = "20ms" },
  { at = "6s", do = "send", target = "producer:checkout", key = "k", tombstone = true },
  { at = "6s", note = "The pager fires" },
  { at = "7s", do = "cut", target = "active_controller", peers = ["controller:2", "rack:d"] },
]"#,
    );
    let written = scenario.to_toml();
    assert_eq!(Scenario::parse(&written).unwrap(), scenario);
    assert!(written.contains(r#"at = "23:59:33""#) && written.contains("2026-03-02 00:00:05"));
}

#[test]
fn clock_times_read_as_people_write_them() {
    for (start, at) in [
        ("'14:00'", "'14:01:30'"),
        ("14:00:00", "14:01:30"),
        ("'9:00'", "'9:01:30'"),
        ("2026-03-01T14:00:00Z", "2026-03-01T14:01:30Z"),
        ("'2026-03-01 14:00:00,000'", "'14:01:30,000'"),
        ("'2026-03-01 23:59'", "'2026-03-02 00:00:30'"),
    ] {
        let scenario =
            parse(&format!("starts_at = {start}\nevents = [{{ at = {at}, do = 'heal' }}]"));
        assert_eq!(scenario.events[0].at, Instant::ZERO + Span::seconds(90), "{start} {at}");
    }
}

#[test]
fn a_time_past_midnight_with_no_date_is_written_as_a_length() {
    let scenario = parse("starts_at = '23:59'\nevents = [{ at = '2m', do = 'heal' }]");
    assert!(scenario.to_toml().contains(r#"at = "2m""#));
}

#[test]
fn bad_clock_times() {
    let at = |time| format!("starts_at = '14:00'\nevents = [{{ at = '{time}', do = 'heal' }}]");
    refused(&at("13:59:59"), "events[0].at", "before the run starts, at 14:00:00");
    refused(&at("2026-03-01 14:05"), "events[0].at", "`starts_at` has none");
    refused(&at("2:05 pm"), "events[0].at", "24-hour clock");
    refused(&at("14:05:00+02:00"), "events[0].at", "no time zone");
    refused("events = [{ at = '14:05', do = 'heal' }]", "events[0].at", "no `starts_at`");
    refused("starts_at = '25:00'", "starts_at", "not a clock time");
}

#[test]
fn bad_quorums() {
    let cluster = |fields| format!("cluster = {{ {fields} }}");
    refused(&cluster("controllers = 0"), "cluster.controllers", "no controllers");
    refused(&cluster("controllers = 100"), "cluster.controllers", "over the limit");
    refused(&cluster("controllers = 5, combined = true"), "cluster.controllers", "need 5 brokers");
    let racks = cluster("controllers = 3, controller_racks = ['a']");
    refused(&racks, "cluster.controller_racks", "for 3 controllers");
    refused("kafka = '3.0'\ncluster = { combined = true }", "cluster.combined", "ZooKeeper");
    let twin = cluster("racks = ['a', 'b', 'c'], controller_racks = ['A']");
    refused(&twin, "cluster.controller_racks[0]", "letter case");
    refused_event("do = 'crash', target = 'controller:2'", "target", "no controller 2");
}

#[test]
fn bad_events() {
    let moved = |to| format!("do = 'reassign', target = 'topic:orders', assignment = {to}");
    refused_event(&moved("[[1, 2, 7]]"), "assignment[0]", "there is no broker 7");
    refused_event(&moved("[[1, 1]]"), "assignment[0]", "listed twice");
    refused_event(&moved("[[]]"), "assignment[0]", "no replica");
    refused_event(&moved("[[1], [2]]"), "assignment", "2 partitions of 1");
    refused_event("do = 'roll', wait = 'ready'", "wait", "in_sync");
    refused_event("do = 'roll', target = 'topic:orders'", "target", "does not apply");
    refused_event("do = 'crash', target = 'broker:1', wipe = true", "wipe", "only `roll`");
    refused_event("do = 'fill_disk', target = 'producer:checkout'", "target", "Name a broker");
    refused_event("do = 'set', target = 'broker:1', rate = 5", "rate", "only a producer");
    refused_event(
        "do = 'set', target = 'producer:checkout', config.rate = 5",
        "config.rate",
        "beside",
    );
    refused_event(
        "do = 'send', target = 'producer:checkout', tombstone = true",
        "tombstone",
        "no key",
    );
}

#[test]
fn controllers_are_in_racks_only_when_they_are_asked_for() {
    let racks = |fields| {
        let cluster = format!("cluster = {{ racks = ['a', 'a', 'b']{fields} }}");
        parse(&cluster).plan().unwrap().voter_racks
    };
    assert_eq!(racks(""), [""; 0]);
    assert_eq!(racks(", controllers = 3"), ["a", "b", "a"]);
    assert_eq!(racks(", controllers = 3, combined = true"), ["a", "a", "b"]);
    assert_eq!(parse("cluster = { controllers = 1 }").plan().unwrap().voters, [Node::Controller]);
}

#[test]
fn records_fall_due_at_the_rate_in_force() {
    let spike = "{ at = '1s', do = 'set', target = 'producer:checkout', rate = 100, for = '1s' }";
    let plan = parse(&format!("events = [{spike}]")).plan().unwrap();
    let due = [9, 10, 11, 109, 110, 111].map(|index| plan.producers[0].due(index).0 / 1_000);
    assert_eq!(due, [900, 1_000, 1_010, 1_990, 2_000, 2_100]);
}
