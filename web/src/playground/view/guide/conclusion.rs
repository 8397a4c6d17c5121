//! What follows a lesson's last step: the answer, the fix to make, its price and the takeaway.

use std::rc::Rc;

use highwater_explain::list;
use highwater_lesson::{Variant, fix_labels};
use highwater_scenario::Scenario;
use highwater_scenario::teaching::Fix;
use yew::prelude::*;

use super::evidence::About;
use super::{CourseListing, scroll_back, text};
use crate::playground::model::command::Command;
use crate::playground::model::edit::Edit;
use crate::playground::model::reading::Reading;
use crate::playground::scene::outcomes::outcomes;
use crate::playground::view::buttons::{CommandButton, use_send};
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub reading: Reading,
    pub listing: Option<CourseListing>,
}

#[component]
pub fn Conclusion(Props { reading, listing }: &Props) -> Html {
    let (send, taught, telling) = (use_send(), &reading.taught, &reading.telling);
    let (lesson, is_fixed) = (&taught.lesson, telling.variant == Variant::Fixed);
    let [broken, fixed] = [Variant::Broken, Variant::Fixed].map(|it| reading.turned_to(it));
    let compare = {
        let commands = [broken.clone().map(replace), Some(Command::Compare(fixed.clone()))];
        move |_| commands.iter().flatten().for_each(|command| send.emit(command.clone()))
    };
    let is_as_written = !is_fixed && !reading.is_own && telling.ends_as_expected();
    let is_other_end = !is_fixed && reading.is_own && !telling.ends_as_expected();
    html! {
        <div class="stack conclusion">
            if is_as_written {
                { answer(reading) }
                if let Some(myth) = &lesson.myth {
                    <p><b>{ "This run refutes a myth: " }</b>{ own_words(reading, &format!("“{myth}”")) }</p>
                }
            }
            if reading.bears_out_takeaway() {
                <p class="callout good"><b>{ "Takeaway. " }</b>{ own_words(reading, &lesson.takeaway) }</p>
            } else if is_fixed || lesson.fix.is_none() {
                <p class="callout warn">
                    { "The takeaway is shown only beside a run that meets the lesson's own faults and ends as \
                       its author expects." }
                </p>
            }
            if let Some(fix) = &lesson.fix {
                if is_fixed || is_other_end {
                    { price(reading) }
                }
                if !is_fixed {
                    <p class="callout task">
                        if is_other_end {
                            { "Your change ends the run differently, but it is not the fix that this lesson \
                               is about, and it may have a price that this run does not show. " }
                        }
                        { text(&task(reading, fix)) }
                    </p>
                }
                <div class="row tight" onclick={scroll_back}>
                    // One button applies and removes the fix, so that it keeps the focus.
                    <CommandButton command={if is_fixed { broken } else { fixed }.map(replace)}>
                        { if is_fixed { "Remove the fix" } else { "Apply the fix" } }
                    </CommandButton>
                    if is_fixed {
                        <CommandButton command={Command::GoToStep(1)}>{ "Watch this run" }</CommandButton>
                    }
                    <button class="button small quiet" onclick={compare}>
                        { Icon::COMPARE.draw() }{ "Side by side" }
                    </button>
                </div>
            }
            <About reading={reading.clone()} listing={listing.clone()} />
        </div>
    }
}

fn replace(scenario: Rc<Scenario>) -> Command {
    Command::Edit(Edit::Replace(scenario))
}

fn own_words(reading: &Reading, words: &str) -> Html {
    html! { <span lang={reading.taught.lesson.language.clone()}>{ text(words) }</span> }
}

fn answer(reading: &Reading) -> Option<Html> {
    let guess = reading.taught.lesson.guess.as_ref()?;
    let opening = match reading.guess {
        Some(guessed) if guessed == guess.answer => "You guessed right: ",
        Some(_) => "Your guess was wrong. The answer: ",
        None => "The answer: ",
    };
    Some(html! { <p><b>{ opening }</b>{ own_words(reading, &guess.options[guess.answer]) }</p> })
}

/// The controls that the reader has yet to move, as the controls themselves put it.
fn task(reading: &Reading, fix: &Fix) -> String {
    let taught = &reading.taught;
    let present = taught.fix_knobs(&reading.telling.scenario);
    let wanted = taught.telling(Variant::Fixed).map(|it| taught.fix_knobs(&it.scenario));
    let wanted = wanted.unwrap_or_default();
    // The reader may have chosen a library that has other controls.
    let can_be_made =
        wanted.len() == present.len() && wanted.iter().zip(&present).all(|(a, b)| a.name == b.name);
    let wanted = wanted.into_iter().zip(present).filter(|(a, b)| can_be_made && a.value != b.value);
    let moves: Vec<String> = wanted
        .map(|(knob, _)| match knob.value.as_str() {
            "true" => format!("switch `{}` on", knob.label),
            "false" => format!("switch `{}` off", knob.label),
            _ => format!("set `{}` to “{}”", knob.label, knob.shown()),
        })
        .collect();
    match moves.is_empty() {
        true => format!("Now apply the fix, `{}`.", fix_labels(fix).join("`, `")),
        false => format!("Now make the fix with the settings below: {}.", list(&moves)),
    }
}

/// What the fix changes at the end of the run, for better and for worse.
fn price(reading: &Reading) -> Html {
    let all = outcomes([&reading.taught.tellings[0].report, &reading.telling.report]);
    let changed: Vec<_> = all.iter().filter(|it| it.is_marked).collect();
    // The reader's other changes would be charged to the fix.
    let names = match reading.is_own {
        true => ["At the end", "As written", "Your run"],
        false => ["Gain and price", "Before", "Now"],
    };
    html! {
        if !changed.is_empty() {
            <table class="table small price">
                <thead>
                    <tr>
                        for name in names {
                            <th scope="col">{ name }</th>
                        }
                    </tr>
                </thead>
                <tbody>
                    for it in changed {
                        <tr>
                            <th scope="row"><span class="term" data-definition={it.definition}>{ it.label }</span></th>
                            for (run, value) in it.values.iter().enumerate() {
                                <td class={(it.worse == Some(run)).then_some("bad strong")}>{ value }</td>
                            }
                        </tr>
                    }
                </tbody>
            </table>
        }
    }
}
