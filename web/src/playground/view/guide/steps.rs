//! A lesson's card: the question and a guess, then one step at a time.

use gloo::utils::document;
use highwater_explain::{list, plural};
use highwater_lesson::Variant;
use highwater_scenario::teaching::Guess;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::conclusion::Conclusion;
use super::{CourseListing, scroll_back, text, use_finish};
use crate::playground::model::command::Command;
use crate::playground::model::differences::differences;
use crate::playground::model::direction::Direction;
use crate::playground::model::document::Setup;
use crate::playground::model::reading::Reading;
use crate::playground::view::buttons::CommandButton;
use crate::widgets::{Icon, reveal};

const MAX_DIFFERENCES: usize = 3;
const LIT: &str = ".main .node.lit, .lit-committed .main .open [data-mark=committed]";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub reading: Reading,
    pub step: usize,
    pub listing: Option<CourseListing>,
}

#[component]
pub fn Steps(Props { reading, step, listing }: &Props) -> Html {
    let (lesson, step) = (&reading.taught.lesson, (*step).min(reading.steps()));
    let is_last = step == reading.steps();
    use_finish(listing.as_ref(), is_last && reading.bears_out_takeaway());

    // Earlier steps give way to the one in hand and to what follows it.
    let (story, current) = (use_node_ref(), use_node_ref());
    use_effect_with((story.clone(), current.clone(), step, reading.telling.variant), |it| {
        if let Some((story, current)) = it.0.cast::<HtmlElement>().zip(it.1.cast::<HtmlElement>()) {
            story.set_scroll_top(current.offset_top());
        }
        // A phone's picture may have to scroll to what the step speaks of.
        document().query_selector(LIT).ok().flatten().inspect(reveal);
    });
    let question =
        html! { <p class="question" lang={lesson.language.clone()}>{ text(&lesson.question) }</p> };
    html! {
        <>
            <div ref={story} class="story" tabindex="0" role="group" aria-label="What happens">
                if step > 0 {
                    <div class="earlier">
                        { question.clone() }
                        <ol lang={lesson.language.clone()}>
                            for line in &reading.telling.lines[..step - 1] {
                                <li>{ Icon::CHECK.draw() }<span>{ text(&line.text) }</span></li>
                            }
                        </ol>
                    </div>
                }
                <div ref={current} class={classes!("current", (step > 0).then_some("step"))} aria-live="polite">
                    if let Some(line) = reading.line(step) {
                        <p lang={lesson.language.clone()}>{ text(&line.text) }</p>
                    } else {
                        { question }
                    }
                </div>
                if step == 0 {
                    { lesson.guess.as_ref().map(|guess| guesses(reading, guess)) }
                }
                if reading.is_own {
                    { remark(reading) }
                }
                if is_last {
                    <Conclusion reading={reading.clone()} listing={listing.clone()} />
                } else if let Some(guessed) = guessed(reading).filter(|_| step > 0) {
                    <p class="muted">{ text(&format!("You guessed: “{guessed}”")) }</p>
                }
            </div>
            <div class="row turns" onclick={scroll_back}>
                { turns(reading, step) }
                if let Some(listing) = listing.as_ref().filter(|_| is_last && reading.bears_out_takeaway()) {
                    { listing.onward.clone() }
                }
            </div>
        </>
    }
}

/// Previous and Next, and how far the reader has come.
pub fn turns(reading: &Reading, step: usize) -> Html {
    let turn = |direction, is_possible: bool| is_possible.then_some(Command::Turn(direction));
    html! {
        <>
            <CommandButton class="button" label="Previous step" command={turn(Direction::Back, step > 0)}>
                { Icon::BACK.draw() }<span>{ "Previous" }</span>
            </CommandButton>
            <CommandButton class="button primary" label="Next step"
                command={turn(Direction::Forward, step < reading.steps())}>
                <span>{ "Next" }</span>{ Icon::FORWARD.draw() }
            </CommandButton>
            <span class="muted progress">{ format!("{step} of {}", reading.steps()) }</span>
        </>
    }
}

fn guesses(reading: &Reading, guess: &Guess) -> Html {
    html! {
        <div class="guesses" role="group" aria-label="Your guess">
            <p class="muted">{ "Make a guess, then press Next to see what happens." }</p>
            for (place, option) in guess.options.iter().enumerate() {
                <CommandButton class="button" command={Command::Guess(place)}
                    pressed={reading.guess == Some(place)}>
                    // A definition that opens under the pointer would hide the next answer.
                    <span lang={reading.taught.lesson.language.clone()}>{ option.replace('`', "") }</span>
                </CommandButton>
            }
        </div>
    }
}

/// The guess is about the run as it is written.
fn guessed(reading: &Reading) -> Option<&String> {
    let option = reading.taught.lesson.guess.as_ref()?.options.get(reading.guess?);
    option.filter(|_| reading.telling.variant == Variant::Broken)
}

/// Owns up to words that were written for another run.
fn remark(reading: &Reading) -> Html {
    let missed = &reading.telling.missed;
    let left_out = (!missed.is_empty()).then(|| {
        format!(
            " This run has no moment for {} of the lesson.",
            plural(missed.len() as u64, "step")
        )
    });
    html! {
        <p class="callout warn small own-run">
            { text(&own_run(reading)) }{ left_out }{ " " }
            <CommandButton class="link" command={Command::Reset}>{ "Back to the lesson" }</CommandButton>
        </p>
    }
}

pub fn own_run(reading: &Reading) -> String {
    let own = &reading.telling;
    let written = &reading.taught.tellings[own.variant as usize];
    let [a, b] = [written, own]
        .map(|it| Setup { scenario: it.scenario.clone().into(), plan: it.plan.clone() });
    // A topic or a client that only one run has is no setting to name.
    let changed = differences(&a, &b).into_iter().filter(|it| it.is_setting).take(MAX_DIFFERENCES);
    let mut changed: Vec<_> =
        changed.map(|it| format!("`{}` at “{}”", it.label, it.values[0])).collect();
    changed.extend(
        (a.scenario.events != b.scenario.events).then(|| "the lesson's own faults".to_owned()),
    );
    let run = if changed.is_empty() { "another run".to_owned() } else { list(&changed) };
    format!("The numbers are from this run, but the words were written for {run}.")
}
