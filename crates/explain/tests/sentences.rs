//! What is said about simulated runs.

use std::rc::Rc;

use highwater_audit::{Cause, Count};
use highwater_explain::{Story, Tone, advice, cause, note, pin, story, verdict};
use highwater_history::Fact;
use highwater_replay::{Adviser, Run, Timeline, Trace};
use highwater_scenario::{
    Action, BrokerId, Commit, Event, Instant, Outage, Plan, Scenario, Span, Target,
};

fn load(name: &str) -> (Scenario, Rc<Plan>) {
    let path = format!("{}/../../tests/scenarios/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let scenario = Scenario::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    let plan = Rc::new(scenario.plan().unwrap());
    (scenario, plan)
}

#[test]
fn the_manual_describes_every_cause_in_the_same_words() {
    let manual = include_str!("../../../docs/report.md").replace('`', "");
    for &it in Cause::ALL {
        let row = manual.lines().find(|line| line.starts_with(&format!("| {} |", it.id())));
        assert!(row.is_some_and(|row| row.contains(&cause(it))), "{}: {}", it.id(), cause(it));
    }
}

#[test]
fn the_verdict_names_the_harm_and_its_cause() {
    for (name, tone, headline, detail) in [
        ("core/healthy", Tone::Good, "Nothing is lost.", "100 of 100 acknowledged"),
        ("core/cut-off-leader-acks-1", Tone::Bad, "records are gone.", "Broker 1 kept taking"),
        ("core/cut-off-leader-acks-all", Tone::Good, "Nothing is lost.", "Writes were unavailable"),
        ("core/unclean-election-on", Tone::Bad, "are gone.", "Broker 3 was elected from outside"),
        (
            "core/unclean-election-off",
            Tone::Warning,
            "cannot take writes.",
            "no leader. 150 acknowledged records cannot be read.",
        ),
        (
            "core/min-isr-refuses",
            Tone::Warning,
            "refuses writes.",
            "min.insync.replicas is 2. 140 writes failed.",
        ),
        ("core/commit-before", Tone::Bad, "never processed.", "billing-1 committed before"),
        ("core/commit-after", Tone::Warning, "Processing was repeated", "before committing"),
        ("full/power-loss-one-rack", Tone::Bad, "100 acknowledged records are gone.", "lost power"),
        ("full/lost-reply-duplicates", Tone::Warning, "duplicate", "retried"),
        ("full/retention-reset-earliest", Tone::Bad, "never processed.", "Retention deleted"),
        (
            "full/offsets-topic-one-replica",
            Tone::Warning,
            "Group billing is stuck",
            "The group's partition of __consumer_offsets",
        ),
        ("full/slow-batch-loop", Tone::Warning, "repeated", "max.poll.interval.ms"),
        ("full/aborted-read-uncommitted", Tone::Bad, "were aborted or lost.", "aborted"),
    ] {
        let (_, plan) = load(name);
        let said = verdict(&plan, &Run::complete(plan.clone()).unwrap().judge());
        let fits =
            said.tone == tone && said.headline.contains(headline) && said.detail.contains(detail);
        assert!(fits, "{name}: {said:?}");
    }
}

#[test]
fn a_lost_record_has_a_story_and_a_setting_that_would_have_saved_it() {
    let (scenario, plan) = load("core/cut-off-leader-acks-1");
    let judgement = Run::complete(plan.clone()).unwrap().judge();
    let record = judgement.records(Count::Lost, None)[5];
    let mut trace = Trace::new(plan.clone(), record, plan.end());
    while !trace.advance(1_000) {}
    let told = story(&plan, record, trace.notes(), &judgement);
    assert_eq!(told.title, "Acknowledged, then lost");
    let mut steps = told.steps.iter();
    for expected in [
        "Broker 1 is cut off from the other brokers and the controller.",
        "checkout sends the record.",
        "Broker 1 appends it at offset",
        "One replica has it.",
        "The controller elects Broker 2",
        "The last copy is gone.",
    ] {
        assert!(steps.any(|step| step.text.contains(expected)), "{expected}: {:#?}", told.steps);
    }
    assert_eq!(steps.next(), None);

    let mut adviser = Adviser::new(&scenario, record, Count::Lost, plan.end());
    while !adviser.advance(1_000) {}
    let found = adviser.advice().unwrap();
    assert_eq!(found.change.label(), "acks=all");
    assert!(advice(found, Count::Lost).starts_with("The same faults lose nothing. The slowest"));
}

/// The stories of the records behind a count.
fn stories(text: &str, count: Count) -> Vec<Story> {
    let plan = Rc::new(Scenario::parse(text).unwrap().plan().unwrap());
    let judgement = Run::complete(plan.clone()).unwrap().judge();
    let tell = |record| {
        let mut trace = Trace::new(plan.clone(), record, plan.end());
        while !trace.advance(1_000) {}
        story(&plan, record, trace.notes(), &judgement)
    };
    judgement.records(count, None).into_iter().map(tell).collect()
}

fn has_step(story: &Story, text: &str) -> bool {
    story.steps.iter().any(|step| step.text.starts_with(text))
}

#[test]
fn a_record_that_one_follower_copied_is_lost_by_the_election_of_another() {
    let text = "duration = '20s'
        topics = [{ name = 't', replication_factor = 3 }]
        producers = [{ name = 'p', topic = 't', rate = 1, count = 5, config.acks = 1 }]
        events = [
            { at = '3500ms', do = 'cut', target = 'broker:2', peers = ['broker:1'] },
            { at = '4500ms', do = 'crash', target = 'broker:1' }]";
    let [told] = &stories(text, Count::Lost)[..] else { panic!("one record is lost") };
    assert!(has_step(told, "Broker 3 copies it."), "{told:#?}");
    let why = "Broker 1 died, and a replica without its last writes, Broker 2, was elected.";
    assert_eq!(told.why, [why]);
}

#[test]
fn a_new_leader_does_not_copy_the_retry_that_it_appends() {
    let text = "duration = '40s'
        topics = [{ name = 't', replication_factor = 3 }]
        producers = [{ name = 'p', topic = 't', start = '5s', count = 1 }]
        events = [
            { at = '4s', do = 'cut', target = 'broker:1', peers = ['broker:2', 'broker:3'] },
            { at = '6s', do = 'crash', target = 'broker:1' }]";
    let told = &stories(text, Count::Acked)[0];
    for step in ["Broker 1 appends it at offset 0", "Broker 2 appends it at offset 0"] {
        assert!(has_step(told, step), "{told:#?}");
    }
    assert!(has_step(told, "Broker 3 copies it."), "{told:#?}");
}

#[test]
fn an_aborted_record_is_never_called_readable() {
    let text = "topics = [{ name = 't' }]
        producers = [{ name = 'p', topic = 't', config.transactional.id = 'x' }]
        events = [{ at = '10.55s', do = 'crash', target = 'producer:p', for = '10s' }]";
    let told = &stories(text, Count::Unsettled)[0];
    let passed = told.steps.iter().find(|step| step.text.contains("high watermark")).unwrap();
    assert!(told.title == "Aborted" && passed.text.contains("read_committed"), "{told:#?}");
}

/// `acks=all` shifts the timing, and with the crash at 30 s happens to spare every record.
#[test]
fn advice_bears_on_the_cause_and_is_no_matter_of_luck() {
    for crash in [30_000, 30_500] {
        let opening = include_str!("../../../static/opening.toml");
        let mut scenario = Scenario::parse(opening).unwrap();
        let target = Some(Target::Consumer(scenario.consumers[0].name.clone()));
        scenario.events = vec![Event::new(
            Instant::ZERO + Span::millis(crash),
            Action::Down(Outage::Crash),
            target,
        )];
        scenario.consumers[0].commit = Some(Commit::Before);
        let plan = Rc::new(scenario.plan().unwrap());
        let record = Run::complete(plan.clone()).unwrap().judge().records(Count::Skipped, None)[0];
        let mut adviser = Adviser::new(&scenario, record, Count::Skipped, plan.end());
        while !adviser.advance(10_000) {}
        assert_eq!(adviser.advice().unwrap().change.label(), "commit=sync");
    }
}

#[test]
fn a_true_remedy_survives_the_moved_faults() {
    let mut scenario = Scenario::parse(include_str!("../../../static/opening.toml")).unwrap();
    let leader = Some(Target::Broker(BrokerId(1)));
    scenario.events =
        vec![Event::new(Instant::ZERO + Span::seconds(8), Action::Down(Outage::Crash), leader)];
    let plan = Rc::new(scenario.plan().unwrap());
    let record = Run::complete(plan.clone()).unwrap().judge().records(Count::Lost, None)[0];
    let mut adviser = Adviser::new(&scenario, record, Count::Lost, plan.end());
    while !adviser.advance(10_000) {}
    assert_eq!(adviser.advice().unwrap().change.label(), "acks=all");
}

#[test]
fn a_missed_tombstone_is_mended_by_keeping_it_longer() {
    let lesson = include_str!("../../../static/lessons/compaction.toml");
    let scenario = Scenario::parse(lesson).unwrap();
    let plan = Rc::new(scenario.plan().unwrap());
    let record = Run::complete(plan.clone()).unwrap().judge().records(Count::Skipped, None)[0];
    let mut adviser = Adviser::new(&scenario, record, Count::Skipped, plan.end());
    while !adviser.advance(10_000) {}
    assert!(adviser.advice().unwrap().change.label().starts_with("delete.retention.ms="));
}

#[test]
fn the_verdict_tells_of_an_unfinished_roll_and_of_a_lost_quorum() {
    let said = |events: &str| {
        let text = format!(
            "cluster.controllers = 2\nproducers = [{{ name = 'p', topic = 't' }}]\n\
            topics = [{{ name = 't', replication_factor = 3 }}]\nevents = [{events}]"
        );
        let plan = Rc::new(Scenario::parse(&text).unwrap().plan().unwrap());
        let verdict = verdict(&plan, &Run::complete(plan.clone()).unwrap().judge());
        format!("{} {}", verdict.headline, verdict.detail)
    };
    let unfinished = "The rolling restart has not finished.";
    assert!(said("{ at = '50s', do = 'roll', down = '1m' }").ends_with(unfinished));
    assert!(!said("{ at = '10s', do = 'roll' }").contains(unfinished));
    let stuck = "{ at = '1s', do = 'stop', target = 'broker:1' }, { at = '5s', do = 'roll' }";
    assert_eq!(said(stuck).matches(unfinished).count(), 1);
    let lost = said("{ at = '10s', do = 'crash', target = 'controller:2' }");
    assert!(lost.starts_with("No controller is active."), "{lost}");
}

#[test]
fn an_unharmed_record_gets_no_advice() {
    let (scenario, plan) = load("core/cut-off-leader-acks-1");
    let record = Run::complete(plan.clone()).unwrap().judge().records(Count::Acked, None)[0];
    let mut adviser = Adviser::new(&scenario, record, Count::Lost, plan.end());
    assert!(adviser.advance(u64::MAX));
    assert_eq!(adviser.advice(), None);
}

#[test]
fn the_notes_and_pins_tell_what_happened() {
    let cases: [(&str, &[&str], &[&str]); 3] = [
        (
            "core/isr-of-one",
            &[
                "Broker 1 is cut off from the other brokers.",
                "checkout gets REQUEST_TIMED_OUT.",
                "The ISR of orders/0 is now 1.",
                "Broker 1 crashes.",
                "Broker 1 has its links to the other brokers back.",
                "The controller fences Broker 1.",
                "The controller elects Broker 2 for orders/0, from outside the ISR: an unclean election.",
                "The ISR of orders/0 is now 2, 3.",
            ],
            &[
                "Broker 1 cut off",
                "Broker 1 crashed",
                "Everything healed",
                "Broker 2 elected",
                "N lost",
            ],
        ),
        (
            "full/aborted-read-committed",
            &[
                "Group billing rebalances, with 1 member.",
                "billing-1 reads orders/0 from offset 0: no committed offset, so it resets to earliest.",
                "checkout crashes.",
                "The transaction of checkout times out and is aborted.",
            ],
            &["billing rebalances", "checkout crashed"],
        ),
        (
            "full/retention-reset-latest",
            &[
                "Group billing rebalances, with 1 member.",
                "billing-1 reads orders/0 from offset 4: no committed offset, so it resets to latest.",
                "billing-1 begins to shut down.",
                "billing-1 leaves its group.",
                "billing-1 has shut down.",
                "Retention deletes orders/0 below offset N.",
                "billing-1 starts.",
                "billing-1 reads orders/0 from offset N, the committed offset.",
                "billing-1 gets OFFSET_OUT_OF_RANGE.",
                "billing-1 reads orders/0 from offset N: it was out of range, so it resets to latest.",
            ],
            &["billing rebalances", "billing-1 stopped", "billing-1 started", "N skipped"],
        ),
    ];
    for (name, notes, pins) in cases {
        let (_, plan) = load(name);
        let mut timeline = Timeline::new(plan.clone());
        assert!(timeline.survey(u64::MAX));
        assert_eq!(outline(timeline.notes().iter().map(|it| note(&plan, it))), notes, "{name}");
        assert_eq!(outline(timeline.pins().iter().map(|it| pin(&plan, it))), pins, "{name}");
    }
}

/// The lines without repeats. Offsets and counts depend on timing, so each long number becomes N.
fn outline(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut outline = Vec::new();
    for line in lines {
        let mut masked = line.clone();
        for number in line.split(|it: char| !it.is_ascii_digit()).filter(|it| it.len() > 1) {
            masked = masked.replacen(number, "N", 1);
        }
        if !outline.contains(&masked) {
            outline.push(masked);
        }
    }
    outline
}

#[test]
fn the_verdict_does_not_call_a_stalled_run_good() {
    let topic = "topics = [{ name = 't', replication_factor = 3";
    let unread = ", config = { retention.ms = 5000, segment.ms = 2000 } }]
        cluster.config.log.retention.check.interval.ms = 1000
        producers = [{ name = 'p', topic = 't' }]
        consumers = [{ name = 'c', topic = 't', config.group.id = 'g' }]
        events = [{ at = '10s', do = 'stop', target = 'consumer:c' }]";
    let unreadable = "}]
        producers = [{ name = 'p', topic = 't', config.acks = 1 }]
        events = [{ at = '5s', do = 'cut', target = 'controller' }, { at = '5s', do = 'crash', target = 'broker:3' }]";
    let a_little_behind = "}]
        producers = [{ name = 'p', topic = 't', rate = 1 }]
        consumers = [{ name = 'c', topic = 't', config.group.id = 'g' }]
        events = [{ at = '10s', do = 'pause', target = 'consumer:c' }]";
    for (rest, headline) in [
        (unread, "Retention has overtaken"),
        (unreadable, "cannot be read"),
        (a_little_behind, "Group g is stuck"),
    ] {
        let plan = Rc::new(Scenario::parse(&format!("{topic}{rest}")).unwrap().plan().unwrap());
        let said = verdict(&plan, &Run::complete(plan.clone()).unwrap().judge());
        assert!(said.tone == Tone::Warning && said.headline.contains(headline), "{said:?}");
    }
}

#[test]
fn a_link_is_said_to_be_back_only_when_its_last_fault_ends() {
    let text = "events = [
        { at = '5s', do = 'cut', target = 'broker:1', peers = ['broker:2'], for = '10s' },
        { at = '9s', do = 'cut', target = 'broker:2', peers = ['broker:1'], for = '10s' },
        { at = '30s', do = 'cut', target = 'broker:3', peers = ['broker:3'] }]";
    let plan = Rc::new(Scenario::parse(text).unwrap().plan().unwrap());
    let mut changes = Vec::new();
    let mut watch = |at: Instant, fact: &Fact| {
        if matches!(fact, Fact::LinksBroken { .. } | Fact::LinksHealed { .. }) {
            changes.push(at.0 / 1_000_000);
        }
    };
    Run::new(plan).finish(u64::MAX, &mut |_| {}, &mut watch).unwrap();
    assert_eq!(changes, [5, 9, 19]);
}
