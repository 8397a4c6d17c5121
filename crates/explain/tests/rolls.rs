//! What the verdict says of a roll that does not wait for the ISR.

use std::rc::Rc;

use highwater_explain::{Tone, Verdict, verdict};
use highwater_replay::Run;
use highwater_scenario::Scenario;

/// The verdict at `until` on a roll that begins at 10 s.
fn rolled(cluster: &str, roll: &str, until: &str) -> Verdict {
    let text = format!(
        "duration = '90s'\n{cluster}
        topics = [{{ name = 't', replication_factor = 3, config.min.insync.replicas = 2 }}]
        producers = [{{ name = 'p', topic = 't' }}]
        events = [{{ at = '10s', do = 'roll', {roll} }}]"
    );
    let mut run = Run::new(Rc::new(Scenario::parse(&text).unwrap().plan().unwrap()));
    assert!(run.advance(until.parse().unwrap(), &mut { u64::MAX }));
    verdict(run.plan(), &run.judge())
}

#[test]
fn it_is_a_warning_although_the_run_loses_nothing() {
    for (cluster, roll, risk) in [
        ("", "wait = 'started', wipe = true", "lose records"),
        ("cluster.ephemeral = true", "wait = 'started', gap = '5s'", "lose records"),
        ("", "wait = 'started'", "stop writes"),
    ] {
        let Verdict { tone, headline, detail } = rolled(cluster, roll, "90s");
        assert_eq!(headline, format!("On a real cluster, this roll can {risk}."));
        assert!(tone == Tone::Warning && detail.contains("This run lost nothing."), "{detail}");
    }
}

#[test]
fn it_follows_a_warning_about_the_run_itself() {
    let group = "consumers = [{ name = 'c', topic = 't', config.group.id = 'g' }]";
    let Verdict { headline, detail, .. } = rolled(group, "wait = 'started', wipe = true", "90s");
    assert!(headline.starts_with("Group g missed the first"), "{headline}");
    assert!(detail.ends_with("this roll can lose records."), "{detail}");
}

#[test]
fn a_roll_that_cannot_outrun_a_replica_is_good_news() {
    let zones = "cluster = { brokers = 6, racks = ['a', 'a', 'b', 'b', 'c', 'c'] }";
    for (cluster, roll, until) in [
        ("", "wait = 'in_sync', wipe = true", "90s"),
        ("", "wait = 'started', wipe = true", "9s"),
        ("", "wait = 'started', wipe = true, target = 'broker:2'", "90s"),
        (zones, "wait = 'started', wipe = true, target = 'rack:a'", "90s"),
    ] {
        assert_eq!(rolled(cluster, roll, until).tone, Tone::Good, "{roll}");
    }
}
