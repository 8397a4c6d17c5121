//! What the verdict says while a partition cannot take writes, and afterwards.

use std::rc::Rc;

use highwater_explain::{Tone, downtime, price, verdict};
use highwater_replay::Run;
use highwater_scenario::Scenario;

/// Two lines of the page.
const ROOM: usize = 220;

const ORDERS: &str =
    "topics = [{ name = 'orders', replication_factor = 3, config.min.insync.replicas = 2 }]";

/// Runs up to `until`. Each event is a time, an action and a target, and then any further fields.
fn run(cluster: &str, config: &str, events: &[&str], until: &str) -> Run {
    let event = |text: &&str| {
        let words: Vec<_> = text.splitn(4, ' ').collect();
        let rest = words.get(3).map(|rest| format!(", {rest}")).unwrap_or_default();
        format!("{{ at = '{}', do = '{}', target = '{}'{rest} }}", words[0], words[1], words[2])
    };
    let events = events.iter().map(event).collect::<Vec<_>>().join(", ");
    let text = format!(
        "duration = '{until}'\n{cluster}\nevents = [{events}]
        producers = [{{ name = 'checkout', topic = 'orders', config = {{ {config} }} }}]"
    );
    Run::complete(Rc::new(Scenario::parse(&text).unwrap().plan().unwrap())).unwrap()
}

#[track_caller]
fn said(run: &Run, tone: Tone) -> String {
    let verdict = verdict(run.plan(), &run.judge());
    let text = format!("{} {}", verdict.headline, verdict.detail);
    assert!(verdict.tone == tone && text.len() <= ROOM && !text.contains("stall"), "{verdict:?}");
    text
}

#[test]
fn an_outage_is_named_with_its_cause_before_any_write_fails() {
    for (events, words) in [
        (&["5s crash broker:1"][..], "cannot take writes. Its leader, Broker 1, is down."),
        (&["5s pause broker:1"], "cannot take writes. Its leader, Broker 1, is frozen."),
        (
            &["5s crash broker:1 for = '1s'"],
            "cannot take writes. Its leader, Broker 1, has restarted",
        ),
        (
            &["5s cut broker:2 peers = ['controller']", "6s stop broker:1"],
            "cannot take writes. Its leader, Broker 2, is elected but not yet in office.",
        ),
        (
            &["5s cut producer:checkout"],
            "cannot take writes from checkout. Its leader, Broker 1, is cut off from checkout.",
        ),
        (
            &["5s drop_replies broker:1 peers = ['producer:checkout']"],
            "cannot acknowledge writes. Its leader, Broker 1, has its replies to checkout held.",
        ),
        (
            &["5s crash broker:3"],
            "cannot acknowledge writes. Broker 3 is down, and acks=all waits until it leaves the ISR.",
        ),
        (
            &["4s stop broker:2", "5s stop broker:3"],
            "refuses writes. Only 1 replica is in sync, and min.insync.replicas is 2.",
        ),
    ] {
        let run = run(ORDERS, "", events, "8s");
        let text = said(&run, Tone::Warning);
        assert!(text.starts_with(&format!("orders/0 {words}")), "{text}");
        assert_eq!(run.report().failed, 0);
    }
}

#[test]
fn an_ordinary_change_of_leader_at_the_end_does_not_hide_what_came_before() {
    // Broker 1 gets its partition back at the very end.
    let run = run(ORDERS, "", &["60s pause broker:1 for = '30s'"], "300s");
    let text = said(&run, Tone::Good);
    assert!(text.starts_with("Nothing is lost.") && text.contains("were unavailable"), "{text}");
    let last = *run.report().outages.last().unwrap();
    assert_eq!(
        downtime(run.plan(), &last, run.now()),
        "orders/0 has just stopped taking writes, at 300.0 s: a change of leader."
    );
}

#[test]
fn a_fault_leads_from_its_first_instant_until_the_new_leader_has_taken_over() {
    let crash = ["5s crash broker:1"];
    let end = run(ORDERS, "", &crash, "30s").report().outages[0].until.unwrap();
    for (until, words) in
        [(5_000_000, "is down."), (end.0 - 1, "is elected but not yet in office.")]
    {
        let text = said(&run(ORDERS, "", &crash, &format!("{until}us")), Tone::Warning);
        assert!(text.starts_with("orders/0 cannot take writes.") && text.contains(words), "{text}");
    }
}

#[test]
fn a_follower_that_is_awaited_outside_the_isr_is_named() {
    let events = ["5s crash broker:3 for = '12s'", "6s cut broker:3 peers = ['broker:1']"];
    assert_eq!(
        said(&run(ORDERS, "", &events, "25s"), Tone::Warning),
        "orders/0 cannot acknowledge writes. Broker 3 is cut off from the leader, and acks=all \
         waits for it to rejoin the ISR."
    );
}

#[test]
fn a_minimum_above_the_replication_factor_is_given_with_its_cap() {
    let text =
        said(&run(&ORDERS.replace("= 2", "= 5"), "", &["4s stop broker:3"], "8s"), Tone::Warning);
    assert!(text.ends_with("min.insync.replicas is 5, which Kafka caps at 3."), "{text}");
}

#[test]
fn a_dead_leader_is_never_good_news() {
    for acks in ["acks = 0", "acks = 1"] {
        let text = said(&run(ORDERS, acks, &["0s crash broker:1"], "5s"), Tone::Warning);
        assert_eq!(text, "orders/0 cannot take writes. Its leader, Broker 1, is down.");
    }
    let text = said(&run(ORDERS, "acks = 1", &["5s crash broker:1"], "8s"), Tone::Warning);
    assert!(text.ends_with("is down. 50 acknowledged records cannot be read."), "{text}");
}

#[test]
fn what_does_not_exist_is_named() {
    let no_log = format!("{ORDERS}\ncluster.config.transaction.state.log.replication.factor = 4");
    for (cluster, config, words) in [
        (
            "cluster.config.auto.create.topics.enable = false",
            "",
            "orders cannot take writes. It does not exist, and no broker can create it.",
        ),
        (
            &no_log,
            "transactional.id = 't'",
            "checkout cannot write without its coordinator. __transaction_state cannot be created \
             with more replicas than there are brokers.",
        ),
    ] {
        assert_eq!(said(&run(cluster, config, &[], "8s"), Tone::Warning), words);
    }
}

#[test]
fn further_partitions_are_counted() {
    let topic = ORDERS.replace("replication_factor", "partitions = 3, replication_factor");
    let text = said(&run(&topic, "", &["5s crash broker:1"], "8s"), Tone::Warning);
    assert!(text.contains("is down. 2 other partitions are unavailable too."), "{text}");
}

#[test]
fn an_outage_goes_before_a_mild_harm_and_after_a_loss() {
    let retrying = "enable.idempotence = false, request.timeout.ms = 1000";
    let held = "2s drop_replies broker:1 peers = ['producer:checkout'], for = '3s'";
    let short = ["40s stop broker:2", "41s stop broker:3"];
    let text = said(&run(ORDERS, retrying, &[held, short[0], short[1]], "45s"), Tone::Warning);
    assert!(text.starts_with("orders/0 refuses writes.") && text.contains("duplicates"), "{text}");

    let deposed = "2s cut broker:1 peers = ['broker:2', 'broker:3', 'controller'], for = '15s'";
    let text = said(&run(ORDERS, "acks = 1", &[deposed, "40s crash broker:2"], "45s"), Tone::Bad);
    assert!(text.contains("records are gone. Broker 1 kept taking writes"), "{text}");
    assert!(
        text.ends_with("orders/0 cannot take writes. Its leader, Broker 2, is down."),
        "{text}"
    );
}

#[test]
fn afterwards_the_outage_and_the_latency_are_told_apart() {
    let paused = run(ORDERS, "", &["5s pause broker:1 for = '3s'"], "20s");
    let text = said(&paused, Tone::Good);
    assert!(text.contains("Writes were unavailable for 3 s. Latency is typically"), "{text}");
    assert!(price(&paused.report()).ends_with("writes are unavailable for 3 s."));

    let slow = run(&format!("{ORDERS}\ncluster.latency = '700ms'"), "", &[], "60s");
    let text = said(&slow, Tone::Good);
    assert!(text.contains("Latency is typically") && !text.contains("unavailable"), "{text}");
    assert!(price(&slow.report()).ends_with("writes are never unavailable."));
}
