//! Lessons and challenges, from a file that the site does not list.

use std::rc::Rc;

use highwater_lesson::{Focus, Variant, is_shown_solution, solution};
use highwater_scenario::{Action, BrokerId, Instant, Node, Outage, Owner, Scenario, Span};

use super::{CONSUMER, CRASH, PRODUCER, Page, TOPIC, at, broker};
use crate::playground::Work;
use crate::playground::model::command::Command;
use crate::playground::model::direction::Direction::{Back, Forward};
use crate::playground::model::drafts::DraftCommand;
use crate::playground::model::edit::Edit;
use crate::playground::model::knob::knobs;
use crate::playground::model::reading::Reading;
use crate::playground::scene::outcomes::outcomes;

const RUN: &str = r#"title = "Mine"
duration = "30s"
topics = [{ name = "orders", replication_factor = 3 }]
producers = [{ name = "checkout", topic = "orders", count = 100, config.acks = 1 }]
events = [
  { at = "6s", do = "cut", target = "broker:1", peers = ["broker:2", "broker:3"] },
  { at = "8s", do = "crash", target = "broker:1" },
]
expect.lost = "> 0"
"#;
const LESSON: &str = r#"
[lesson]
question = "Is it safe?"
guess = { options = ["Yes", "No"], answer = 2 }
takeaway = "Use acks=all."
controls = ["latency"]
steps = [
  { when = "start", say = "It starts." },
  { when = "event 2", say = "{who} crashes." },
  { when = "elected", say = "{who} leads." },
  { when = "end", say = "Lost: {lost}." },
]

[lesson.fix]
set."producer:checkout".acks = "all"
steps = [{ when = "event 1", say = "It waits." }, { when = "end", say = "Fixed, lost: {lost}." }]
expect.lost = 0
"#;
const CHALLENGE: &str = r#"
[challenge]
goal = "Lose nothing."
hint = ""
takeaway = ""
moves = 1
settings = ["acks"]
win.lost = 0
solution.set."producer:checkout".acks = "all"
"#;

impl Page {
    fn lesson() -> Self {
        let mut page = Self::opening();
        page.send(Command::OpenFile(format!("{RUN}{LESSON}")));
        page
    }

    fn reading(&self) -> &Reading {
        self.state.reading().expect("a lesson")
    }

    fn said(&mut self) -> String {
        let step = self.scene().step;
        self.reading().line(step).map_or("the question".into(), |line| line.text.clone())
    }

    /// Lets real time pass until the run stops by itself, and gives how long that took.
    fn play_out(&mut self) -> Span {
        let (frame, mut passed) = (Span::millis(16), Span::ZERO);
        while self.state.is_clock_running() {
            while self.player.work() {}
            if self.player.is_held() {
                self.send(Command::ReachEnd);
            } else {
                self.player.advance(self.state.transport.pace, frame);
                passed = passed + frame;
            }
        }
        passed
    }
}

#[test]
fn a_lesson_from_a_file_waits_at_its_question_and_at_each_step() {
    let mut page = Page::lesson();
    assert_eq!((page.said(), page.work().playing), ("the question".into(), false));
    page.send(Command::Turn(Forward));
    assert_eq!((page.said(), page.work().playing), ("It starts.".into(), false));

    page.send(Command::Turn(Forward));
    assert_eq!((page.said(), page.work().at), ("Broker 1 crashes.".into(), Instant::ZERO));
    assert!(page.play_out() < Span::seconds(2));
    assert_eq!(page.work().at, at(8_000));
    assert_eq!(*page.scene().lit.0, [Focus::Node(Node::Broker(BrokerId(1)))]);

    page.send(Command::Play);
    page.play_out();
    assert_eq!(
        (page.said(), page.work().at),
        ("Broker 2 leads.".into(), page.reading().time_of(3))
    );
    page.send(Command::Turn(Back));
    assert_eq!((page.said(), page.work().at), ("Broker 1 crashes.".into(), at(8_000)));
    page.seek(7_999);
    assert_eq!(page.said(), "It starts.");
}

#[test]
fn the_takeaway_waits_for_a_run_that_bears_it_out() {
    let mut page = Page::lesson();
    page.send(Command::GoToStep(4));
    assert_eq!(page.said(), format!("Lost: {}.", page.report().lost));
    assert!(!page.reading().bears_out_takeaway());

    page.set(PRODUCER, "acks", "all");
    assert_eq!(page.said(), "Fixed, lost: 0.");
    assert!(page.reading().bears_out_takeaway() && !page.reading().is_own);

    page.set(TOPIC, "replication_factor", "1");
    page.seek(7_000);
    page.act(Action::Down(Outage::Wipe), broker(1));
    page.send(Command::Edit(Edit::RemoveEvent(1)));
    page.seek(9_000);
    page.act(Action::Start, broker(1));
    assert!(page.reading().telling.report.lost > 0);
    assert_eq!(page.reading().telling.variant, Variant::Fixed);
    assert!(!page.reading().bears_out_takeaway());
}

#[test]
fn a_changed_run_keeps_the_steps_whose_cues_still_come() {
    let mut page = Page::lesson();
    page.send(Command::GoToStep(3));
    let elected = page.work().at;
    page.set(Owner::Cluster, "broker.session.timeout.ms", "12000");
    assert_eq!(page.said(), "Broker 2 leads.");
    assert!(page.work().at > elected && page.reading().is_own);

    page.send(Command::Edit(Edit::RemoveEvent(0)));
    page.send(Command::GoToStep(2));
    assert_eq!(page.said(), "Broker 1 crashes.");
    page.send(Command::Edit(Edit::RemoveEvent(0)));
    assert_eq!((page.reading().steps(), page.reading().telling.missed.len()), (2, 2));

    page.send(Command::Extend);
    page.play_out();
    assert_eq!((page.said(), page.work().at), ("Lost: 0.".into(), at(90_000)));
}

#[test]
fn a_run_that_ends_well_by_another_way_is_not_told_as_the_fix() {
    let mut page = Page::opening();
    let lesson = LESSON.replace("It starts.", "With {acks} the leader answers, {linger.ms}.");
    page.send(Command::OpenFile(format!("{RUN}{lesson}")));
    page.set(PRODUCER, "acks", "0");
    page.set(PRODUCER, "linger.ms", "7");
    page.send(Command::Edit(Edit::ClearEvents));
    page.send(Command::GoToStep(1));
    assert_eq!(page.said(), "With 1 the leader answers, 7 ms.");
    assert_eq!(page.reading().telling.report.lost, 0);
    assert!(!page.reading().bears_out_takeaway());
}

#[test]
fn a_slider_can_make_the_fix_at_another_value() {
    let file = include_str!("../../../../static/lessons/delivery-timeout.toml");
    let mut page = Page::open(&Work::from_text(file).unwrap());
    for (timeout, is_mended) in [("60000", true), ("3500", false)] {
        page.set(PRODUCER, "delivery.timeout.ms", timeout);
        assert!(page.reading().is_own);
        assert_eq!(page.reading().bears_out_takeaway(), is_mended);
    }
}

#[test]
fn the_price_of_a_fix_has_its_gain_and_no_jitter() {
    let file = include_str!("../../../../static/lessons/too-few-partitions.toml");
    let page = Page::open(&Work::from_text(file).unwrap());
    let tellings = &page.reading().taught.tellings;
    let all = outcomes([&tellings[0].report, &tellings[1].report]);
    let marked = all.iter().filter(|it| it.is_marked).map(|it| (it.label, it.worse));
    assert_eq!(marked.collect::<Vec<_>>(), [("lag", Some(0))]);
}

#[test]
fn the_takeaway_is_not_earned_without_the_faults_or_by_a_slider_moved_the_wrong_way() {
    let mut page = Page::lesson();
    page.set(PRODUCER, "acks", "all");
    page.send(Command::Edit(Edit::RemoveEvent(1)));
    assert!(page.reading().telling.ends_as_expected() && !page.reading().bears_out_takeaway());

    let file = include_str!("../../../../static/lessons/slow-consumer.toml");
    let mut page = Page::open(&Work::from_text(file).unwrap());
    page.set(CONSUMER, "max.poll.records", "1000");
    page.set(CONSUMER, "processing", "10ms");
    assert_eq!(page.reading().telling.report.groups[0].lag, 0);
    assert!(!page.reading().bears_out_takeaway());
}

#[test]
fn play_skips_no_step_of_a_shared_moment() {
    let twice = r#"{ when = "then", say = "Again." }, { when = "elected""#;
    let text = format!("{RUN}{LESSON}").replace(r#"{ when = "elected""#, twice);
    let mut page = Page::open(&Work::from_text(&text).unwrap());
    let said = [(); 3].map(|()| (page.send(Command::Play), page.play_out(), page.said()).2);
    assert_eq!(said, ["Broker 1 crashes.", "Again.", "Broker 2 leads."]);
}

#[test]
fn a_lessons_view_goes_with_it_and_undo_brings_it_back_as_written() {
    let text = format!("{RUN}{LESSON}").replace("controls =", "view = ['plain']\ncontrols =");
    let mut page = Page::open(&Work::from_text(&text).unwrap());
    page.send(Command::OpenFile(RUN.replace("30s", "60s")));
    assert!(!page.state.ui.display.is_plain);
    page.seek(50_000);
    page.send(Command::Undo);
    assert!(page.state.ui.display.is_plain && !page.reading().is_own);
}

#[test]
fn a_fix_has_a_control_for_each_group() {
    let consumers = [("a1", "a"), ("a2", "a"), ("b1", "b")];
    let declared = consumers.map(|(name, group)| {
        format!("{{ name = '{name}', topic = 'orders', config.'group.id' = '{group}' }}")
    });
    let set = consumers.map(|(name, _)| format!("set.'consumer:{name}'.commit = 'sync'\n"));
    let text = format!("consumers = [{}]\n{RUN}{LESSON}{}", declared.join(","), set.concat());
    let page = Page::open(&Work::from_text(&text).unwrap());
    assert_eq!(
        *page.reading().taught.controls(),
        ["producer:checkout:acks", "consumer:a1:commit", "consumer:b1:commit", "latency"]
    );
}

#[test]
fn a_clicker_goes_on_from_the_broken_run_to_the_fixed_one() {
    let mut page = Page::lesson();
    let mut click = |direction| (page.send(Command::Click(direction)), page.said()).1;
    let said = [Forward; 7].map(&mut click);
    assert_eq!(said[4..], ["It waits.", "Fixed, lost: 0.", "Fixed, lost: 0."]);
    assert_eq!([Back; 2].map(click), ["It waits.", &said[3]]);
}

#[test]
fn turning_to_the_fix_keeps_the_readers_faults() {
    let mut page = Page::lesson();
    page.seek(20_000);
    page.act(CRASH, broker(3));
    let before = page.state.scenario().clone();
    for (variant, acks) in [(Variant::Fixed, "all"), (Variant::Broken, "1")] {
        page.send(Command::Edit(Edit::Replace(page.reading().turned_to(variant).unwrap())));
        assert_eq!(page.state.scenario().events, before.events);
        assert_eq!(page.knob(PRODUCER, "acks").value, acks);
        assert!(page.reading().is_own && page.reading().is_at(variant));
    }
    let compared = page.work().compared(&[]).unwrap();
    assert_eq!(
        [&compared.baseline.unwrap().events, &compared.scenario.events],
        [&before.events; 2]
    );
}

#[test]
fn a_fix_can_change_how_an_operation_is_done() {
    for file in [
        include_str!("../../../../static/lessons/rolling-restart.toml"),
        include_str!("../../../../static/lessons/reassignment.toml"),
    ] {
        let mut page = Page::open(&Work::from_text(file).unwrap());
        assert!(page.reading().taught.controls().iter().all(|it| !it.starts_with("event")));
        for is_own in [false, true] {
            for variant in [Variant::Fixed, Variant::Broken] {
                page.send(Command::Edit(Edit::Replace(page.reading().turned_to(variant).unwrap())));
                let reading = page.reading();
                assert_eq!((reading.telling.variant, reading.is_own), (variant, is_own));
                assert_eq!(reading.bears_out_takeaway(), variant == Variant::Fixed);
            }
            page.seek(page.state.scenario().duration.0 / 1_000 - 100);
            page.act(CRASH, broker(3));
        }
    }
}

#[test]
fn the_clusters_controls_make_the_fix_for_a_zone_and_for_the_quorum() {
    for (file, control) in [
        (include_str!("../../../../static/lessons/losing-a-zone.toml"), "racks"),
        (include_str!("../../../../static/lessons/two-controllers.toml"), "controllers"),
    ] {
        let mut page = Page::open(&Work::from_text(file).unwrap());
        page.set(Owner::Cluster, control, "3");
        assert!(page.reading().bears_out_takeaway() && !page.reading().is_own, "{control}");
    }
}

#[test]
fn the_lesson_can_be_saved_as_it_was_written() {
    let text = format!("# Mine.\n{RUN}{LESSON}");
    let mut page = Page::open(&Work::from_text(&text).unwrap());
    assert_eq!(page.state.document.as_written(), None);
    page.set(PRODUCER, "acks", "all");
    assert_eq!(page.state.document.as_written().unwrap(), text);

    let file = Rc::new(Scenario::parse(&text).unwrap());
    let listed = Page::open(&Work::reading(file.clone(), &file));
    assert_eq!(Scenario::parse(&listed.state.document.as_written().unwrap()).unwrap(), *file);
}

#[test]
fn reset_returns_to_what_the_author_published() {
    let mut page = Page::lesson();
    page.send(Command::GoToStep(2));
    page.set(PRODUCER, "acks", "0");
    page.act(CRASH, broker(2));
    page.send(Command::Compare(None));
    page.send(Command::Reset);
    let work = page.work();
    assert_eq!((Some(work.scenario), work.baseline), (work.published, None));
    assert_eq!((page.said(), &*work.text), ("the question".into(), &*format!("{RUN}{LESSON}")));
}

#[test]
fn a_link_holds_the_lesson_and_the_readers_changes() {
    let mut page = Page::lesson();
    assert_eq!(Page::open(&Work::from_link(&page.work().link()).unwrap()).said(), "the question");
    page.send(Command::GoToStep(4));
    page.set(PRODUCER, "acks", "all");

    let mut theirs = Page::open(&Work::from_link(&page.work().link()).unwrap());
    assert_eq!(theirs.said(), "Fixed, lost: 0.");
    theirs.send(Command::Reset);
    assert_eq!(theirs.knob(PRODUCER, "acks").value, "1");
}

#[test]
fn an_author_who_edits_the_text_publishes_it_anew() {
    let mut page = Page::lesson();
    let mut write = |text: String| {
        page.send(Command::Draft(DraftCommand::Type(text)));
        page.send(Command::RunDraft);
        page.state.reading().map(|it| (it.is_own, it.time_of(2), it.telling.missed.len()))
    };
    assert_eq!(write(format!("{RUN}{LESSON}").replace("8s", "9s")), Some((false, at(9_000), 0)));
    let nonsense = LESSON.replace("{who} leads", "{nonsense}");
    assert_eq!(write(format!("{RUN}{nonsense}")), Some((false, at(8_000), 1)));
    assert_eq!(write(RUN.into()), None);
}

#[test]
fn a_challenge_starts_again_from_the_start_and_knows_a_shown_solution() {
    let file = Rc::new(Scenario::parse(&format!("{RUN}{CHALLENGE}")).unwrap());
    let mut page = Page::open(&Work::reading(file.clone(), &file));
    assert!(!page.work().text.contains("solution"));
    page.seek(30_000);
    page.send(Command::Switch(solution(&file, file.challenge.as_ref().unwrap()).unwrap().into()));
    assert!(is_shown_solution(&Work::from_link(&page.work().link()).unwrap().scenario));

    page.send(Command::Reset);
    assert_eq!((page.work().at, page.work().scenario.events.len()), (Instant::ZERO, 2));
    page.set(PRODUCER, "acks", "all");
    assert!(!is_shown_solution(page.state.scenario()));
}

#[test]
fn an_author_may_name_just_the_controls_that_exist() {
    let reader =
        "consumers = [{ name = 'a', topic = 'orders', output = 'b', config.group.id = 'a' }]";
    let scenario = Scenario::parse(&format!("{RUN}{reader}")).unwrap();
    let plan = scenario.plan().unwrap();
    for owner in scenario.owners() {
        let offered = Vec::from_iter(knobs(&scenario, &plan, owner).iter().map(|it| it.name));
        assert_eq!(highwater_lesson::controls(&scenario, owner), offered);
    }
}
