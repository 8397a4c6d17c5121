//! Nothing that the user typed or set up is lost.

use super::*;
use crate::playground::model::drafts::DraftCommand;

fn typed(page: &mut Page, text: &str) {
    page.send(Command::Draft(DraftCommand::Type(text.into())));
}

#[test]
fn comments_outlast_running_controls_faults_and_undo() {
    let text = Work::opening().text.replace("brokers = 3", "# Ours.\nbrokers = 3 # For now.");
    let (mut typing, mut opening) = (Page::opening(), Page::opening());
    typed(&mut typing, &text);
    typing.send(Command::RunDraft);
    opening.send(Command::OpenFile(text.clone()));
    for mut page in [typing, opening] {
        assert_eq!(*page.work().text, text);
        page.set(Owner::Cluster, "brokers", "5");
        page.act(CRASH, broker(5));
        let edited = page.work().text;
        assert!(edited.contains("# Ours.\nbrokers = 5 # For now.") && edited.contains("broker:5"));
        page.send(Command::Undo);
        page.send(Command::Undo);
        assert_eq!(*page.work().text, text);
    }
}

#[test]
fn a_stale_draft_is_set_aside_and_does_not_replace_a_newer_scenario() {
    let (mut page, draft) = (Page::opening(), Work::opening().text.replace("keys = 4", "keys = 7"));
    typed(&mut page, &draft);
    page.set(PRODUCER, "acks", "all");
    page.send(Command::RunDraft);
    assert_eq!(page.knob(PRODUCER, "acks").value, "all");
    page.send(Command::Draft(DraftCommand::BringBack(0)));
    assert_eq!(page.state.drafts.open, Some(draft));
}

#[test]
fn a_refused_draft_outlasts_a_reload_and_another_file() {
    let mut page = Page::opening();
    typed(&mut page, "brokers =");
    page.send(Command::RunDraft);
    let mut page = Page::open(&page.work());
    assert_eq!(page.state.drafts.open.as_deref(), Some("brokers ="));
    page.send(Command::OpenFile("version = 1\nseed = 3".into()));
    assert_eq!(page.state.scenario().seed, 3);
    assert_eq!(page.state.drafts.set_aside, ["brokers ="]);
}

#[test]
fn another_file_is_other_work_and_leaves_run_a_its_faults() {
    let mut page = Page::crashed_at(8_000);
    page.send(Command::Compare(None));
    let revised = page.work().text.replace("keys = 4", "keys = 7 # More.");
    for (text, file) in [(&*revised, 0), ("title = 'Other'", 1)] {
        typed(&mut page, text);
        page.send(Command::RunDraft);
        assert_eq!((page.work().file, page.work().baseline.unwrap().events.len()), (file, 1));
    }
    page.send(Command::OpenFile("seed = 3".into()));
    assert_eq!(page.work().file, 2);
    page.send(Command::Undo);
    assert_eq!(page.work().file, 1);
}

#[test]
fn reset_says_what_it_dropped() {
    let mut page = Page::crashed_at(8_000);
    page.send(Command::Reset);
    assert_eq!(page.notice().1, "Reset dropped 1 event. Undo reverses that.");
}

#[test]
fn fewer_brokers_in_b_leave_a_its_fault() {
    let mut page = Page::opening();
    page.act(CRASH, broker(3));
    page.send(Command::Compare(None));
    page.set(Owner::Cluster, "brokers", "2");
    assert!(page.notice().1.contains("Only run A has “Broker 3 crashes”"), "{}", page.notice().1);
    page.act(CRASH, broker(1));
    let work = Work::from_link(&page.work().link()).unwrap();
    assert_eq!((work.baseline.unwrap().events.len(), work.scenario.events.len()), (2, 1));
}

#[test]
fn run_a_does_not_take_a_fault_that_only_b_had() {
    let mut page = Page::opening();
    page.send(Command::Compare(None));
    typed(&mut page, "[[events]]\nat = '5s'\ndo = 'crash'\ntarget = 'broker:2'");
    page.send(Command::RunDraft);
    page.send(Command::Extend);
    page.act(CRASH, broker(1));
    let work = page.work();
    assert_eq!((work.baseline.unwrap().events.len(), work.scenario.events.len()), (1, 2));
}
