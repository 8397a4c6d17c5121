//! A figure's narration: the step in hand, what to try after the last, and a switch between the
//! lesson's run and its fix.

use std::rc::Rc;

use highwater_explain::list;
use highwater_lesson::{Variant, fix_labels};
use highwater_scenario::Error;
use yew::prelude::*;

use super::challenge::{self, status, use_ruling};
use super::steps::own_run;
use super::{text, untold};
use crate::playground::model::command::Command;
use crate::playground::model::document::Document;
use crate::playground::model::edit::Edit;
use crate::playground::model::fields::UNSET;
use crate::playground::model::figure::is_told;
use crate::playground::model::options::Excerpt;
use crate::playground::model::reading::{Reading, Taught};
use crate::playground::view::buttons::{CommandButton, use_readonly};

const VARIANTS: [Variant; 2] = [Variant::Broken, Variant::Fixed];
/// In characters. Two longer settings would leave the bar no room for the playhead.
const LONGEST_CHOICE: usize = 14;
/// A fix with more changes than this is not spelled out in the caption.
const MOST_NAMED: usize = 2;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub document: Rc<Document>,
    pub lesson: Option<Result<Reading, Error>>,
    /// Of A and B, in a comparison.
    pub runs: Option<Rc<[Reading; 2]>>,
    pub step: usize,
    pub excerpt: Excerpt,
    /// By the reader, since the figure was opened.
    pub is_changed: bool,
    /// What the reader has to change the run with.
    pub has_cards: bool,
    pub has_controls: bool,
}

#[component]
pub fn Caption(props: &Props) -> Html {
    let is_readonly = use_readonly();
    let Document { published: Some(published), main, .. } = &*props.document else {
        return Html::default();
    };
    html! {
        <div class="figure-caption" data-panel="narration">
            // A very long caption scrolls, which the keyboard must be able to do.
            <div class="telling" tabindex="0" role="group" aria-label="What happens">
                { match (&props.lesson, &published.challenge) {
                    (Some(Ok(reading)), _) => narration(props, reading, is_readonly),
                    (Some(Err(error)), _) => untold(error),
                    (None, Some(rules)) => html! {
                        <>
                            <Goal start={published.clone()} rules={rules.clone()} attempt={main.scenario.clone()} />
                            if is_readonly || !rules.settings.is_empty() && !props.has_controls {
                                <p class="aside good">{ "Open it in the playground to have every move." }</p>
                            }
                        </>
                    },
                    (None, None) => Html::default(),
                } }
            </div>
        </div>
    }
}

fn narration(props: &Props, reading: &Reading, is_readonly: bool) -> Html {
    let (lesson, step) = (&reading.taught.lesson, props.step.min(reading.steps()));
    let words = match (reading.line(step), props.runs.as_deref()) {
        (None, _) => html! { <p>{ text(&lesson.question) }</p> },
        (Some(line), None) if reading.step.is_some() => html! { <p>{ text(&line.text) }</p> },
        // Playing cannot pause between the steps of one moment.
        (Some(line), None) => html! {
            <p>for line in reading.said_by(line.at) { { text(&line.text) }{ " " } }</p>
        },
        (Some(line), Some(runs)) => html! {
            for (run, tag) in ["A", "B"].into_iter().enumerate().filter(|it| is_told(runs, it.0)) {
                { of_run(tag, &runs[run], line) }
            }
        },
    };
    let is_own = props.runs.as_ref().map_or(reading.is_own, |runs| runs.iter().all(|it| it.is_own));
    // Only a step that the reader turned to is read out, so figures that play do not chatter.
    let live = if reading.step.is_some() { "polite" } else { "off" };
    html! {
        <>
            <div class="words" aria-live={live} lang={lesson.language.clone()}>{ words }</div>
            if is_own {
                <p class="aside warn">
                    { text(&own_run(reading)) }
                    { (props.is_changed && step == reading.steps()).then_some(" Press Reset to start again.") }
                </p>
            } else {
                for error in reading.telling.missed.iter().filter(|_| !reading.is_own) {
                    <p class="aside bad" role="alert">{ text(&format!("A step is left out: {error}")) }</p>
                }
                if step == reading.steps() {
                    { ending(props, reading, is_readonly) }
                }
            }
        </>
    }
}

/// What was last said of one run of a comparison. It is dimmed once the other has moved on.
fn of_run(tag: &'static str, reading: &Reading, now: &highwater_lesson::Line) -> Html {
    let said = reading.said_by(now.at);
    let is_past = said.iter().any(|line| line.at < now.at);
    html! {
        <p class={classes!("of-run", (tag == "B").then_some("second"), is_past.then_some("muted"))}>
            <span class="tag">{ tag }</span>
            for line in said {
                { " " }{ text(&line.text) }
            }
        </p>
    }
}

/// The takeaway, if what was played bears it out, and what to try next.
fn ending(
    Props { runs, excerpt, has_cards, .. }: &Props,
    reading: &Reading,
    is_readonly: bool,
) -> Html {
    let (taught, variant) = (&reading.taught, reading.telling.variant);
    let last = taught.tellings[variant as usize].lines.last();
    let is_whole = last.is_none_or(|line| excerpt.end(line.at) == line.at);
    let fix = taught.lesson.fix.as_ref().filter(|_| variant == Variant::Broken && runs.is_none());
    let fix = fix.map(|fix| fix_labels(fix).iter().map(|it| format!("`{it}`")).collect::<Vec<_>>());
    let fix = fix
        .map(|it| if it.len() > MOST_NAMED { format!("{} changes", it.len()) } else { list(&it) });
    let next = match (fix, settings(taught)) {
        _ if !is_whole => "The run goes on in the playground.".to_owned(),
        (Some(fix), _) if is_readonly => format!("Open it in the playground to try {fix}."),
        (None, _) if is_readonly || !has_cards => {
            "Open it in the playground to change the run.".to_owned()
        }
        (Some(_), Some([_, fixed])) => format!("Now press `{fixed}` to see the run with the fix."),
        (Some(fix), None) => format!("Now press “With the fix” to see the run with {fix}."),
        (None, _) => "Now go back, and crash something yourself.".to_owned(),
    };
    html! {
        <p class="aside">
            if is_whole && !reading.is_own && reading.bears_out_takeaway() {
                <b lang={taught.lesson.language.clone()}>{ text(&taught.lesson.takeaway) }</b>{ " " }
            }
            <span class="good">{ text(&next) }</span>
        </p>
    }
}

/// Such as `acks=1` and `acks=all`, if the fix is one short setting.
fn settings(taught: &Taught) -> Option<[String; 2]> {
    let [broken, fixed] = VARIANTS.map(|variant| {
        let [knob] = &taught.fix_knobs(&taught.telling(variant)?.scenario)[..] else { return None };
        let has_value = !knob.value.is_empty() && knob.value != UNSET;
        let setting = format!("{}={}", knob.name, knob.value);
        (has_value && setting.len() <= LONGEST_CHOICE).then_some(setting)
    });
    Some([broken?, fixed?]).filter(|[broken, fixed]| broken != fixed)
}

#[derive(PartialEq, Properties)]
pub struct SwitchProps {
    pub reading: Reading,
}

#[component]
pub fn FixSwitch(SwitchProps { reading }: &SwitchProps) -> Html {
    let taught = &reading.taught;
    let Some(fix) = &taught.lesson.fix else { return Html::default() };
    let labels = settings(taught).unwrap_or(["As it was", "With the fix"].map(String::from));
    html! {
        <div class="fix-switch" role="group" aria-label="Run">
            for (variant, label) in VARIANTS.into_iter().zip(labels) {
                <CommandButton command={reading.turned_to(variant).map(|it| Command::Edit(Edit::Replace(it)))}
                    title={(variant == Variant::Fixed).then(|| AttrValue::from(fix_labels(fix).join(", ")))}
                    pressed={reading.is_at(variant)}>
                    { label }
                </CommandButton>
            }
        </div>
    }
}

#[component]
fn Goal(props: &challenge::Props) -> Html {
    let (tone, sentence) = status(props, &use_ruling(props));
    html! {
        <p class="words">
            <b>{ text(&props.rules.goal) }</b>{ " " }
            <span class={tone} role="status">{ text(&sentence) }</span>
        </p>
    }
}
