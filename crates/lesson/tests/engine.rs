//! Cues, placeholders and the rules of challenges, on one small scenario.

use highwater_audit::{Count, Report};
use highwater_lesson::recorded::{self, Recorded};
use highwater_lesson::{AttemptStatus, Line, Telling, judge, shortened_timers};
use highwater_scenario::{Error, Instant, Scenario};

const BASE: &str = "duration = '30s'
cluster.racks = ['a', 'b', 'a']
topics = [{ name = 'orders', replication_factor = 3 }]
producers = [{ name = 'checkout', topic = 'orders', rate = 1, count = 20, config.acks = 1 }]
";
const CRASH: &str = "{ at = '4500ms', do = 'crash', target = 'leader:orders/0' }";
const SEND: &str = "{ at = '2s', do = 'send', target = 'producer:checkout', count = 3 }";

fn narrate(steps: &[(&str, &str)]) -> Result<Vec<Line>, Error> {
    let steps: Vec<_> =
        steps.iter().map(|(when, say)| format!("{{ when = '{when}', say = '{say}' }}")).collect();
    let lesson = format!("question = ''\ntakeaway = ''\nsteps = [{}]", steps.join(","));
    let file = Scenario::parse(&format!("{BASE}events = [{CRASH}]\n[lesson]\n{lesson}"))?;
    let telling = Telling::all(&file, file.lesson.as_ref().unwrap())?.remove(0);
    telling.missed.into_iter().next().map_or(Ok(telling.lines), Err)
}

#[test]
fn steps_take_the_time_and_numbers_of_their_moment() {
    let lines = narrate(&[
        ("start", "{sent:record}, {broker.session.timeout.ms}, {acks}, {min.insync.replicas:copy}"),
        ("event 1", "{who} after {since}, {acked:record}"),
        ("elected", "{who}"),
        ("end", "{sent}, {partitions.orders/0.leader}"),
    ])
    .unwrap();
    let texts: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
    assert_eq!(
        texts,
        ["0 records, 9 s, 1, 1 copy", "Broker 1 after 4.5 s, 5 records", "Broker 2", "20, 2"]
    );
    assert_eq!([lines[1].at, lines[3].at], [Instant(4_500_000), Instant(30_000_000)]);
}

#[test]
fn cues_follow_one_record_from_its_producer_to_the_high_watermark() {
    let lines = narrate(&[
        ("acked 1", "{who} {offset}"),
        ("sent checkout", "{who}"),
        ("appended", "{who} {offset}"),
        ("appended Broker 3", "{offset}"),
        ("readable", "{who} {offset}"),
    ])
    .unwrap();
    let texts: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
    assert_eq!(texts, ["checkout 1", "checkout", "Broker 1 2", "2", "Broker 1 3"]);
}

#[test]
fn narration_that_the_run_does_not_bear_out_is_an_error() {
    for (steps, words) in [
        (&[("elected", ""), ("event 1", "")][..], "steps[1].when: `event 1` does not happen"),
        (&[("elected Broker 3", "")], "does not happen"),
        (&[("electd", "")], "Did you mean `elected`?"),
        (&[("end", "{lots}")], "`lots`"),
        (&[("end", "{who}")], "`who`"),
        (&[("end", "{lost")], "`lost`"),
    ] {
        let error = narrate(steps).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn only_timers_below_their_default_are_owned_up_to() {
    let with = |config| {
        Scenario::parse(&format!("topics = [{{ name = 'a', config = {{ {config} }} }}]")).unwrap()
    };
    let shortened = shortened_timers(&with("retention.ms = 10000"));
    assert_eq!(shortened.unwrap(), "`retention.ms` is 10 s (default 7 days).");
    assert_eq!(shortened_timers(&with("retention.ms = -1, segment.ms = 999999999999")), None);
}

#[test]
fn an_attempt_is_held_to_the_rules() {
    let rules = "[challenge]\ngoal = ''\nhint = ''\ntakeaway = ''\nmoves = 1\nfaults = ['crash']
        settings = ['acks']\nwin.partitions.'orders/0'.leader = 2\nsolution = {}";
    let start = Scenario::parse(&format!("{BASE}{rules}")).unwrap();
    let ruling = |base: &str, events: &str| {
        let attempt = Scenario::parse(&format!("{base}events = [{events}]")).unwrap();
        match judge(&start, start.challenge.as_ref().unwrap(), &attempt).status {
            AttemptStatus::Solved => "solved".to_owned(),
            AttemptStatus::Open(unmet) => unmet.join(""),
            AttemptStatus::Foul(why) => why,
        }
    };
    assert_eq!(ruling(BASE, CRASH), "solved");
    assert_eq!(ruling(BASE, &format!("{CRASH}, {{ at = '20s', do = 'start' }}")), "solved");
    assert_eq!(
        ruling(&BASE.replace("acks = 1", "acks = '1', config.batch.size = 16384"), CRASH),
        "solved"
    );
    assert_eq!(ruling(&BASE.replace("'30s'", "'9s'"), CRASH), "solved");
    for (base, events, words) in [
        (BASE, "", "The leader of orders/0 is 1, and must be 2."),
        (BASE, &CRASH.replace("4500ms", "30s"), "must come before the end"),
        (BASE, &CRASH.replace("crash", "stop"), "only faults allowed are `crash`"),
        (BASE, &CRASH.replace("leader:orders/0", "rack:a"), "more than 1 move"),
        (&BASE.replace("acks = 1", "acks = 0"), CRASH, "more than 1 move"),
        (&BASE.replace("count = 20", "count = 2"), CRASH, "Only `acks` may change"),
        (BASE, &format!("{CRASH}, {SEND}"), "allows no extra records"),
    ] {
        assert!(ruling(base, events).contains(words), "{}", ruling(base, events));
    }
}

#[test]
fn a_send_is_one_move_where_a_challenge_allows_it() {
    let rules = "[challenge]\ngoal = ''\nhint = ''\ntakeaway = ''\nmoves = 1\nfaults = ['send']
        win.acked = 23\nsolution = {}";
    let start = Scenario::parse(&format!("{BASE}{rules}")).unwrap();
    let attempt = Scenario::parse(&format!("{BASE}events = [{SEND}]")).unwrap();
    let ruling = judge(&start, start.challenge.as_ref().unwrap(), &attempt);
    assert_eq!((ruling.moves, ruling.status), (1, AttemptStatus::Solved));
}

#[test]
fn real_runs_are_compared_as_a_range() {
    let run = |name, lost| {
        recorded::line(name, "4.3.1", &|count| if count == Count::Lost { lost } else { 0 })
    };
    let text = [run("a", 7), run("ab", 99), run("a", 0)].concat();
    let (simulated, other) =
        (Report { failed: 2, ..Report::default() }, Report { stranded: 1, ..Report::default() });
    let rows = Recorded::find(&text, "a").unwrap().compare(&simulated, &other);
    let rows: Vec<_> = rows.iter().map(|row| (row.count, row.simulated, row.real)).collect();
    assert_eq!(
        rows,
        [(Count::Failed, 2, (0, 0)), (Count::Lost, 0, (0, 7)), (Count::Stranded, 0, (0, 0))]
    );
    assert_eq!(Recorded::find(&text, "b"), None);
}

#[test]
fn a_file_with_too_many_steps_opens_and_is_not_narrated() {
    let error = narrate(&[("then", "Again."); 501]).unwrap_err();
    assert_eq!((&*error.path, &*error.cause), ("lesson.steps", "there are more than 500 steps"));
}
