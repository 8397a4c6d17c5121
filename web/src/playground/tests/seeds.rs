//! How long the ranges over other seeds stay on show.

use highwater_messages::SeedsReply;
use highwater_scenario::Scenario;

use super::*;
use crate::playground::model::seeds::{RUNS, open};

/// With the scenario's first seed.
fn asked() -> (Page, u64) {
    let mut page = Page::crashed_at(8_000);
    page.send(Command::RunSeeds);
    let first = page.state.scenario().seed;
    (page, first)
}

#[test]
fn opening_one_of_the_runs_is_an_edit_that_keeps_the_ranges() {
    let (mut page, first) = asked();
    let last = first + RUNS - 1;
    page.send(open(last));
    assert!(page.work().text.contains(&format!("seed = {last}\n")) && page.state.seeds.is_some());
    page.send(Command::Undo);
    assert!(page.state.scenario().seed == first && page.state.seeds.is_some());
}

#[test]
fn any_other_edit_drops_them() {
    let edits: [fn(&mut Page, u64); 6] = [
        |page, first| page.send(open(first + RUNS)),
        |page, first| page.send(open(first - 1)),
        |page, _| page.set(PRODUCER, "acks", "all"),
        |page, _| page.set(Owner::Cluster, "duration", "2m"),
        |page, _| page.act(CRASH, broker(2)),
        |page, _| page.send(Command::Undo),
    ];
    for (place, edit) in edits.into_iter().enumerate() {
        let (mut page, first) = asked();
        edit(&mut page, first);
        assert_eq!(page.state.seeds, None, "edit {place}");
    }
}

#[test]
fn they_outlast_a_run_that_grows_as_it_plays() {
    let (mut page, first) = asked();
    page.send(Command::Extend);
    page.send(open(first + 1));
    let seeds = page.state.seeds.as_ref().unwrap();
    assert!(seeds.asked.duration < page.state.scenario().duration);
}

#[test]
fn only_the_latest_request_is_heard() {
    let (mut page, _) = asked();
    let seeds = |page: &Page| page.state.seeds.clone().unwrap();
    let earlier = seeds(&page).serial;
    page.send(Command::RunSeeds);
    page.send(Command::HearOfSeeds(seeds(&page).serial, SeedsReply::Working(3)));
    page.send(Command::HearOfSeeds(earlier, SeedsReply::Working(20)));
    assert_eq!(seeds(&page).latest, SeedsReply::Working(3));
    assert_eq!(Scenario::parse(&seeds(&page).request().scenario).unwrap(), **page.state.scenario());
}
