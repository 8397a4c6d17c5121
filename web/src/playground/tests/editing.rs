//! Controls, pins and comparisons.

use highwater_audit::Count;
use highwater_scenario::LinkFault;

use super::*;
use crate::playground::model::differences::differences;
use crate::playground::model::drafts::DraftCommand;
use crate::playground::model::edit;
use crate::playground::model::event_form::EventPart;
use crate::playground::model::side_bar::SideBar;
use crate::playground::model::ui::{Overlay, Selection};

#[test]
fn no_value_that_a_control_offers_is_a_dead_end() {
    let mut page = Page::crashed_at(8_000);
    page.act_on_links(Action::Link(LinkFault::Cut), broker(2), vec![broker(3)]);
    let (scenario, plan) = (page.state.scenario(), &page.state.document.main.plan);
    let mut refused = Vec::new();
    for knob in scenario.owners().into_iter().flat_map(|it| knobs(scenario, plan, it)) {
        for value in offered(&knob) {
            let edited = edit::apply(scenario, &page.setting(knob.owner, knob.name, &value));
            if let Err(why) = edited.and_then(|edited| edited.scenario.plan()) {
                refused.push(format!("{}={value}: {why}", knob.name));
            }
        }
    }
    // These are the brokers' bounds on what clients may ask for: refusing is what they do.
    refused
        .retain(|it| !(it.starts_with("group.") && (it.contains(".min.") || it.contains(".max."))));
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn fewer_brokers_lower_the_replication_factor_until_the_drag_returns() {
    let mut page = Page::opening();
    page.act(Action::Pause, broker(3));
    let before = page.state.scenario().clone();
    page.send(Command::Drag(page.setting(Owner::Cluster, "brokers", "2")));
    assert_eq!(page.knob(TOPIC, "replication_factor").value, "2");
    assert!(page.state.scenario().events.is_empty());
    assert!(page.notice().1.contains("Dropped “Broker 3 pauses”"), "{}", page.notice().1);

    page.send(Command::Drag(page.setting(Owner::Cluster, "brokers", "4")));
    assert_eq!(page.knob(TOPIC, "replication_factor").value, "3");
    assert_eq!(page.state.scenario().events, before.events);
    page.send(Command::Release);
    page.send(Command::Undo);
    assert_eq!(page.state.scenario(), &before, "the whole drag is one step");
    page.send(Command::Redo);
    assert_eq!(page.state.scenario().cluster.brokers, 4);
}

#[test]
fn one_broker_and_back_keeps_the_racks() {
    let mut page = Page::opening();
    let before = page.state.scenario().clone();
    for brokers in ["1", "3"] {
        page.send(Command::Drag(page.setting(Owner::Cluster, "brokers", brokers)));
        page.send(Command::Release);
    }
    assert_eq!(page.state.scenario(), &before);
}

#[test]
fn the_newest_choice_wins_a_conflict() {
    let mut page = Page::opening();
    page.set(PRODUCER, "enable.idempotence", "true");
    assert_eq!(page.knob(PRODUCER, "acks").value, "all");
    page.set(PRODUCER, "acks", "1");
    assert_eq!(page.notice().1, "Unset enable.idempotence: idempotence needs acks=all.");

    page.set(CONSUMER, "members", "2");
    page.set(CONSUMER, "group.protocol", "consumer");
    page.set(Owner::Cluster, "eligible_leader_replicas", "true");
    page.set(Owner::Cluster, "kafka", "3.9");
    assert_eq!(page.knob(Owner::Cluster, "kafka").value, "3.9");
    assert_eq!(page.knob(Owner::Consumer(1), "group.protocol").value, "classic");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut page = Page::opening();
    let before = page.state.scenario().clone();
    for (owner, name, value, cause) in [
        (TOPIC, "replication_factor", "4", "not possible with 3 brokers"),
        (PRODUCER, "linger.ms", "soon", "not a whole number"),
        (Owner::Cluster, "brokers", "0", "no brokers"),
        (CONSUMER, "members", "100000", "members"),
    ] {
        page.set(owner, name, value);
        let (tone, text) = page.notice();
        assert!(tone == Tone::Bad && text.contains(cause), "{text}");
    }
    page.send(Command::Draft(DraftCommand::Type("brokers =".into())));
    page.send(Command::RunDraft);
    assert!(page.notice().1.starts_with("line 1") && page.state.drafts.open.is_some());
    assert!(Rc::ptr_eq(page.state.scenario(), &before) && !page.state.history.can_undo());
}

#[test]
fn what_an_edit_removes_is_no_longer_selected_or_open() {
    let mut page = Page::crashed_at(8_000);
    let lost = page.scene().picture.judgement.records(Count::Lost, None)[0];
    page.send(Command::Inspect(Selection::Record(lost, None)));
    page.send(Command::Open(Overlay::Settings(PRODUCER)));
    page.send(Command::Edit(Edit::Remove(TOPIC)));
    assert_eq!((page.state.ui.selection, &page.state.ui.overlay), (None, &None));
    page.send(Command::Edit(Edit::Remove(PRODUCER)));
    assert_eq!(page.report().sent, 0);
}

#[test]
fn a_setting_that_was_once_unusual_keeps_its_control() {
    let (mut page, mut side_bar) = (Page::opening(), SideBar::default());
    let mut is_shown = |page: &Page| {
        let knobs = side_bar.knobs(&page.state.document.main, CONSUMER, false);
        knobs.iter().any(|knob| knob.name == "deduplicate")
    };
    assert!(!is_shown(&page));
    for value in ["true", "false"] {
        page.set(CONSUMER, "deduplicate", value);
        assert!(is_shown(&page));
    }
}

#[test]
fn a_pin_takes_times_as_people_type_them() {
    let mut page = Page::crashed_at(8_000);
    let mut retime = |text: &str| {
        page.send(Command::Edit(Edit::ChangeEvent(0, EventPart::At, text.into())));
        (page.state.scenario().events[0].at, page.state.ui.notice.clone().map(|it| it.text))
    };
    for (text, millis) in
        [("25", 25_000), ("00:26.5", 26_500), (" 900 ms", 900), ("0.5min", 30_000)]
    {
        assert_eq!(retime(text), (at(millis), None), "{text}");
    }
    let (kept, refusal) = retime("soon");
    assert!(kept == at(30_000) && refusal.unwrap().contains("not a time"));
    let (late, remark) = retime("500s");
    assert!(late == at(500_000) && remark.unwrap().starts_with("The run now ends at 09:20"));
}

#[test]
fn an_endless_run_grows_and_another_stops_at_its_end() {
    for endless in [true, false] {
        let state = Rc::new(State::open(
            &Work::opening(),
            PlaygroundOptions { endless, ..PlaygroundOptions::default() },
        ));
        let mut page = Page { player: Player::new(&state), state };
        page.seek(40_000);
        page.send(Command::ReachEnd);
        assert_eq!((page.state.transport.playing, page.player.is_held()), (endless, !endless));
        assert!(!page.state.history.can_undo());
    }
}

#[test]
fn a_comparison_shares_events_and_keeps_its_own_settings() {
    let mut page = Page::crashed_at(8_000);
    page.send(Command::Compare(None));
    page.set(PRODUCER, "acks", "all");
    page.act(Action::Start, broker(1));
    assert_eq!(page.report().lost, 0);
    assert!(page.player.baseline.as_mut().unwrap().picture().judgement.report.lost > 0);
    let (a, b) = (page.state.document.baseline.as_ref().unwrap(), &page.state.document.main);
    assert_eq!(a.scenario.events, b.scenario.events);
    let labels: Vec<String> = differences(a, b).into_iter().map(|it| it.label).collect();
    assert_eq!(labels, ["acks", "enable.idempotence"]);
}

#[test]
fn node_timing_is_written_to_the_file() {
    let mut page = Page::opening();
    page.set(Owner::Cluster, "timing", "instant");
    assert!(page.work().text.contains("timing = \"instant\""));
    assert_eq!(page.knob(Owner::Cluster, "timing").value, "instant");
}
