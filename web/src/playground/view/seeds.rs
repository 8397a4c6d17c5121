//! The button that runs other seeds, and the ranges that they give.

use std::rc::Rc;

use highwater_messages::{Ranges, SeedsReply};
use highwater_scenario::{Instant, Scenario};
use web_sys::Element;
use yew::prelude::*;

use super::buttons::{CommandButton, tool};
use crate::playground::model::command::Command;
use crate::playground::model::labels::clock;
use crate::playground::model::seeds::{RUNS, Seeds, open};
use crate::widgets::{Icon, Prose, focus};

const PURPOSE: &str = "Runs the same settings and faults with other random timing, to show how \
    much of this result is chance.";

#[component]
pub fn SeedsButton() -> Html {
    // In the counts' fold, which would otherwise stay open over the picture.
    let onclick = |event: MouseEvent| {
        if let Ok(Some(fold)) = event.target_unchecked_into::<Element>().closest("details") {
            _ = fold.remove_attribute("open");
            focus(fold.first_element_child());
        }
    };
    html! {
        <span class="run-seeds" {onclick}>
            <CommandButton command={Command::RunSeeds} title={PURPOSE}>
                { format!("Run {RUNS} seeds") }
            </CommandButton>
        </span>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub seeds: Rc<Seeds>,
    /// Of the run on show.
    pub seed: u64,
}

#[component]
pub fn SeedRanges(Props { seeds, seed }: &Props) -> Html {
    let opener = |label: &'static str, other: u64| {
        html! {
            <CommandButton command={open(other)} pressed={other == *seed} title={format!("Seed {other}")}>
                { label }
            </CommandButton>
        }
    };
    html! {
        <div class="seeds" role="group" aria-label="Other seeds">
            // It may have to be scrolled. Progress is too frequent to be read aloud.
            <div class="ranges" tabindex="0" role="status" aria-busy={seeds.is_running().to_string()}>
                { match &seeds.latest {
                    SeedsReply::Working(done) => html! {
                        <p>
                            <progress aria-label="Runs made" max={RUNS.to_string()} value={done.to_string()} />
                            { format!(" {done} of {RUNS} runs are done.") }
                        </p>
                    },
                    SeedsReply::Done(ranges) => sentences(ranges, *seed, &seeds.asked),
                    SeedsReply::Failed(why) => html! { <p class="bad"><Prose text={why.clone()} code=true /></p> },
                } }
            </div>
            <div class="row tight">
                if let SeedsReply::Done(Ranges { best_and_worst: Some((best, worst)), .. }) = seeds.latest {
                    { opener("Best run", best) }
                    { opener("Worst run", worst) }
                }
                if seeds.is_running() {
                    <CommandButton command={Command::DropSeeds}>{ "Cancel" }</CommandButton>
                } else {
                    { tool(Icon::CLOSE, "Close the ranges", Some(Command::DropSeeds)) }
                }
            </div>
        </div>
    }
}

fn sentences(ranges: &Ranges, seed: u64, asked: &Scenario) -> Html {
    let end = clock(asked.starts_at, Instant::ZERO + asked.duration);
    let harms = ranges.harms.iter().filter(|(of, _)| *of == seed).flat_map(|(_, harms)| harms);
    html! {
        <>
            <p>
                <strong class={ranges.is_harmed.then_some("bad")}>{ &ranges.headline }</strong>
                // The counts above are at the playhead, and so may differ.
                { format!(" {} Runs are counted at {end}.", ranges.detail) }
            </p>
            for harm in harms {
                <p>{ harm }</p>
            }
        </>
    }
}
