//! Narrating operations, mending them, and counting them as a challenge's moves.

use highwater_lesson::{AttemptStatus, Focus, Line, Ruling, Telling, fix_labels, judge, review};
use highwater_scenario::{BrokerId, Node, Scenario, VoterId};

const BASE: &str = "duration = '40s'
starts_at = '14:00:00'
cluster = { brokers = 4, controllers = 3, racks = ['a', 'b', 'c', 'c'] }
topics = [{ name = 'orders', assignment = [[1, 2, 3]] }]
producers = [{ name = 'checkout', topic = 'orders', rate = 1, timestamp_age = '2h' }]
consumers = [{ name = 'billing', topic = 'orders', processing = '5ms', config.group.id = 'g' }]
";
const MOVE: &str = "{ at = '2s', do = 'reassign', target = 'topic:orders', assignment = [[4, 2]] }";

fn file(events: &str, lesson: &str) -> Scenario {
    let lesson = format!("[lesson]\nquestion = ''\ntakeaway = ''\n{lesson}");
    Scenario::parse(&format!("{BASE}events = [{events}]\n{lesson}")).unwrap()
}

fn lines(events: &str, steps: &str) -> Vec<Line> {
    let file = file(events, &format!("steps = [{steps}]"));
    let telling = Telling::all(&file, file.lesson.as_ref().unwrap()).unwrap().remove(0);
    assert_eq!(telling.missed, []);
    telling.lines
}

fn texts(lines: &[Line]) -> Vec<&str> {
    lines.iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn cues_follow_a_roll_and_a_full_disk() {
    let lines = lines(
        "{ at = '2s', do = 'roll', target = 'rack:c' },
        { at = '30500ms', do = 'fill_disk', target = 'broker:2' }",
        "{ when = 'rolling', say = '{who}' }, { when = 'rolling', say = '{who}' },
        { when = 'rolled', say = '{unfinished}' }, { when = 'filled', say = '{who}' },
        { when = 'halted', say = '{who}' }",
    );
    assert_eq!(texts(&lines), ["Broker 3", "Broker 4", "0", "Broker 2", "Broker 2"]);
    assert!(lines[3].at < lines[4].at);
}

#[test]
fn a_step_shows_the_replicas_and_the_controller_of_its_moment() {
    let lines = lines(
        &format!("{MOVE}, {{ at = '20s', do = 'crash', target = 'controller:1' }}"),
        "{ when = 'moving', say = '{unfinished}', show = ['controller'] },
        { when = 'moved', wait = '1s', say = '{unfinished}', show = ['followers:orders/0'] },
        { when = 'no_controller', say = '{time}', show = ['active_controller', 'controller:1'] },
        { when = 'controller', say = '{who}', show = ['active_controller', 'who'] }",
    );
    let voter = |id| Focus::Node(Node::Voter(VoterId(id)));
    assert_eq!(texts(&lines)[..3], ["1", "0", "14:00:20.0"]);
    assert_eq!(lines[0].focus, [1, 2, 3].map(voter));
    assert_eq!(lines[1].focus, [Focus::Node(Node::Broker(BrokerId(2)))]);
    assert_eq!(lines[2].focus, [voter(1)]);
    let elected = if lines[3].text == "Controller 2" { 2 } else { 3 };
    assert_eq!(lines[3].focus, [voter(elected); 2]);
}

#[test]
fn placeholders_follow_a_spike_and_a_slow_database() {
    let say = "say = '{rate}, {processing}, {timestamp_age}'";
    let lines = lines(
        "{ at = '14:00:05', do = 'set', target = 'producer:checkout', rate = 4, for = '5s' },
        { at = '14:00:08', do = 'set', target = 'consumer:billing', processing = '2s' }",
        &format!("{{ when = 'event 1', {say} }}, {{ when = 'undo 1', {say} }}"),
    );
    assert_eq!(texts(&lines), ["4, 5 ms, 2 h", "1, 2 s, 2 h"]);
    assert_eq!(lines[1].at.0, 10_000_000);
}

#[test]
fn a_fix_sets_placement_and_operations_and_survives_being_written() {
    let file = file(
        &format!("{MOVE}, {{ at = '9s', do = 'roll' }}"),
        "[lesson.fix.set]
        cluster = { controller_racks = ['a', 'a', 'b'], ephemeral = true }
        'topic:orders'.assignment = [[3, 2, 1]]
        'event:1'.assignment = [[4, 2, 3]]
        'event:2' = { wait = 'started', wipe = false }",
    );
    assert_eq!(Scenario::parse(&file.to_toml()).unwrap().lesson, file.lesson);
    let fix = file.lesson.as_ref().unwrap().fix.as_ref().unwrap();
    assert!(fix_labels(fix).contains(&"assignment=[[4, 2, 3]]".to_owned()));
    let base = BASE.replace("[[1, 2, 3]]", "[[3, 2, 1]]").replace(
        "brokers = 4",
        "brokers = 4, controller_racks = ['a', 'a', 'b'], ephemeral = true",
    );
    let events = MOVE.replace("[[4, 2]]", "[[4, 2, 3]]")
        + ", { at = '9s', do = 'roll', wait = 'started', wipe = false }";
    let wanted = Scenario::parse(&format!("{base}events = [{events}]")).unwrap();
    assert_eq!(file.without_teaching().changed(&fix.changes).unwrap(), wanted);
}

#[test]
fn a_fix_to_an_event_that_cannot_be_made_says_where_and_why() {
    for (change, words) in [
        ("'event:2'.wait = 'started'", "there is no such event"),
        ("'event:0'.wait = 'started'", "there is no such event"),
        ("'event:1'.at = '1h'", "unknown field `at`"),
        ("'event:1'.wait = 'started'", "only `roll` takes it"),
        ("'event:1'.assignment = '[['", "this is not an assignment"),
        ("'event:1'.assignment = [[9]]", "there is no broker 9"),
    ] {
        let found = review(&file(MOVE, &format!("fix.set.{change}"))).findings.invalid;
        let error = found.iter().find(|it| it.cause.contains(words));
        assert!(error.is_some_and(|it| it.path.starts_with("lesson.fix.set.event")), "{found:?}");
    }
}

#[test]
fn a_move_is_counted_for_each_process_that_an_operation_strikes() {
    let rules = "[challenge]\ngoal = ''\nhint = ''\ntakeaway = ''\nmoves = 0
        faults = ['roll', 'crash', 'reassign', 'fill_disk']\nwin.lost = 1\nsolution = {}";
    let ruling = |base: &str, event: &str| {
        let start = Scenario::parse(&format!("{base}{rules}")).unwrap();
        let attempt = Scenario::parse(&format!("{base}events = [{{ at = '2s', {event} }}]"));
        judge(&start, start.challenge.as_ref().unwrap(), &attempt.unwrap())
    };
    for (event, moves) in [
        ("do = 'roll'", 4),
        ("do = 'roll', target = 'rack:c'", 2),
        ("do = 'fill_disk', target = 'rack:c', for = '1s'", 2),
        ("do = 'crash', target = 'rack:c'", 3),
        ("do = 'crash', target = 'controller'", 3),
        ("do = 'crash', target = 'active_controller'", 1),
        ("do = 'reassign', target = 'topic:orders', assignment = [[4]]", 1),
    ] {
        assert_eq!(ruling(BASE, event).moves, moves, "{event}");
    }
    let ephemeral = BASE.replace("brokers = 4", "brokers = 4, ephemeral = true");
    for (base, event, words) in [
        (BASE, "do = 'roll', wipe = true", "allows no `wipe`"),
        (&ephemeral, "do = 'roll', wipe = false", "cannot keep the disks"),
    ] {
        let Ruling { status, .. } = ruling(base, event);
        assert!(matches!(&status, AttemptStatus::Foul(why) if why.contains(words)), "{status:?}");
    }
}
