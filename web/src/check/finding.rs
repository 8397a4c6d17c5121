//! The card for one change to make, or one doubt to settle.

use std::rc::Rc;

use highwater_messages::{Assumption, Finding, Fix, FixPatch, Outcome, Report};
use yew::prelude::*;

use super::asides;
use super::assumptions::control;
use super::change;
use super::facts::FactsForm;
use super::player::{self, ShareFailure};
use super::provider::use_check;
use super::state::{Action, Phase, Showing, State};
use super::table::{tone, words};
use crate::playground::Work;
use crate::share::CopyButton;
use crate::widgets::{Icon, Prose, TextField};

const NAMED_PLACES: usize = 2;
const FOLDED_QUESTIONS: usize = 4;
const OPTIONAL: &str = "This would not fail the check in CI. `require` in highwater.toml names the \
    guarantees that do.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Rc<Report>,
    /// The finding's place in the report.
    pub index: usize,
    pub is_open: bool,
}

#[component]
pub fn FindingCard(Props { report, index, is_open }: &Props) -> Html {
    let (state, act) = use_check();
    let (finding, is_open) = (&report.findings[*index], *is_open);
    let Finding { id, title, outcome, fix, waiver, .. } = finding;
    let tone = if waiver.is_some() { "accepted" } else { tone(*outcome) };
    let asked = match waiver {
        _ if is_open => usize::MAX,
        Some(_) => 0,
        None if finding.is_optional => 0,
        None => FOLDED_QUESTIONS,
    };
    let (typed, picked): (Vec<_>, Vec<_>) = finding
        .questions
        .iter()
        .take(asked)
        .cloned()
        .partition(|it| it.hint.is_some() && it.options.is_empty());
    let fold = Action::Fold(id.clone(), !is_open);
    html! {
        <article id={id.clone()} class={classes!("card", "stack", "check-finding", format!("is-{tone}"))}
            tabindex="-1" aria-label={title.clone()} data-finding={finding.guarantees.join(" ")}>
            <div class="row">
                <h3 class="check-title">
                    <button class="check-fold" aria-expanded={is_open.to_string()}
                        onclick={act.reform(move |_| fold.clone())}>
                        { title }{ Icon::FORWARD.draw() }
                    </button>
                </h3>
                <span class={classes!("badge", "check-outcome", tone)}>{ words(*outcome) }</span>
                if waiver.is_some() {
                    <span class="muted small">{ "accepted" }</span>
                } else if finding.is_optional {
                    <span class="muted small term" data-definition={OPTIONAL}>{ "not required" }</span>
                }
                if !finding.places.is_empty() {
                    <code class="muted push">{ places(&finding.places) }</code>
                }
            </div>
            if let Some(waiver) = waiver {
                <p class="muted">{ waiver }</p>
            }
            if is_open {
                { body(finding, size(finding, report, &state, &act), state.is_searching(), &act) }
            } else if let Some(fix) = fix.as_ref().filter(|_| waiver.is_none()) {
                <p class="muted">{ &fix.summary }</p>
            }
            for assumption in &picked {
                { question(assumption, &act) }
            }
            if !typed.is_empty() {
                <FactsForm questions={typed} />
            }
            if let Some(settle) = finding.settle.as_ref().filter(|_| is_open) {
                { asides::lines(settle) }
            }
        </article>
    }
}

fn places(places: &[String]) -> String {
    match places.split_at_checked(NAMED_PLACES) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => places.join(", "),
    }
}

/// The rate is asked for only once the search has ended, so that typing it loses no work.
fn size(finding: &Finding, report: &Report, state: &State, act: &Callback<Action>) -> Html {
    if report.headline.is_none() || !finding.counts_records && finding.size.is_none() {
        return Html::default();
    }
    let value = match report.rate.value {
        Some(rate) if state.rate.trim().is_empty() => rate.to_string(),
        _ => state.rate.clone(),
    };
    html! {
        <div class="row check-size">
            <span>{ "How many records? At" }</span>
            <TextField label="Records a second" placeholder="your rate" {value} on_change={act.reform(Action::Rate)} />
            <span aria-hidden="true">{ "a second" }</span>
            <p class="grow" aria-live="polite">
                if let Some(refusal) = &report.rate.refusal {
                    <span class="bad">{ refusal }</span>
                } else if let Some(size) = &finding.size {
                    { size }
                } else if state.is_searching() {
                    <span class="muted">{ "Playing it at that rate…" }</span>
                } else if report.rate.value.is_some() && state.phase == Phase::Done {
                    <span class="muted">{ "This failure could not be measured in records." }</span>
                }
            </p>
        </div>
    }
}

fn body(finding: &Finding, size: Html, is_searching: bool, act: &Callback<Action>) -> Html {
    let Finding { sentence, faults, remarks, fix, advice, .. } = finding;
    html! {
        <>
            <p><Prose text={sentence.clone()} /></p>
            if !faults.is_empty() {
                <ul class="check-list" aria-label="Faults">
                    for fault in faults { <li><Prose text={fault.clone()} /></li> }
                </ul>
            }
            { size }
            if let Some(fix) = fix {
                { remedy(fix, is_searching) }
            }
            if let Some(advice) = advice {
                <p class="callout"><Prose text={advice.clone()} /></p>
            }
            if let Some(link) = &finding.link {
                { buttons(finding, link, act) }
                if fix.is_none() && advice.is_none() {
                    <p class="muted">
                        { if is_searching { "The search for a fix is still to come." } else { "The check ended before it found a fix." } }
                    </p>
                }
            }
            if let Some(fix) = fix {
                <p class="muted small"><Prose text={format!("The price of the fix: {}", fix.price)} /></p>
            }
            if !remarks.is_empty() {
                <p class="muted small">{ remarks.join(" ") }</p>
            }
        </>
    }
}

fn remedy(Fix { summary, change, proof, .. }: &Fix, is_searching: bool) -> Html {
    let (class, proof) = match proof {
        Some(it) if it.outcome <= Outcome::NoneFound => (classes!("good"), it.sentence.as_str()),
        Some(it) => (classes!("callout", tone(it.outcome)), it.sentence.as_str()),
        None if is_searching => (classes!("muted"), "It has yet to be tried on your files."),
        None => (classes!("warn"), "It was not tried on your files."),
    };
    html! {
        <>
            <p class="strong"><Prose text={summary.clone()} /></p>
            { change::view(change) }
            <p {class}>{ proof }</p>
        </>
    }
}

fn buttons(Finding { id, title, fix, .. }: &Finding, link: &str, act: &Callback<Action>) -> Html {
    let button = |class, icon, label, title, link: &str| {
        play_button(id, class, icon, label, title, link, act)
    };
    let (compared, shared) = (format!("With and without the fix: {title}"), link.to_owned());
    html! {
        <div class="row check-actions">
            { button("button primary", Icon::PLAY, "Play the failure", title.clone(), link) }
            if let Some(fix) = fix {
                { button("button", Icon::COMPARE, "Compare with the fix", compared, &fix.link) }
                if fix.change != FixPatch::default() {
                    <CopyButton subject="the change" class="button" text={change::text(&fix.change)} />
                }
            }
            <ShareFailure class="button" work={move |()| Work::from_link(&shared).ok()} />
        </div>
    }
}

/// `owner` tells it from others of its label, so that Back can return to it.
pub fn play_button(
    owner: &str,
    class: &'static str,
    icon: Icon,
    label: &'static str,
    title: String,
    link: &str,
    act: &Callback<Action>,
) -> Html {
    let opener = format!("{owner} {label}").replace(' ', "-");
    let (showing, act) = (Showing { title, link: link.into(), opener }, act.clone());
    html! {
        <button id={showing.opener.clone()} {class} onclick={move |_| player::open(showing.clone(), &act)}>
            { icon.draw() }{ label }
        </button>
    }
}

/// The values that were tried are a click away, and the control takes any other.
pub fn question(assumption: &Assumption, act: &Callback<Action>) -> Html {
    let name = assumption.name.clone();
    let answer = act.reform(move |value| Action::Answer(name.clone(), value));
    let label = &assumption.label;
    let asked = if label.ends_with('?') { label.clone() } else { format!("{label} is") };
    let is_typed = assumption.options.is_empty();
    html! {
        <div class="row check-question" role="group" aria-label={assumption.label.clone()}>
            <span aria-hidden="true">{ &asked }</span>
            if is_typed && !assumption.tries.is_empty() {
                for value in assumption.tries.clone() {
                    <button class="button small" onclick={answer.reform({ let value = value.clone(); move |_| value.clone() })}>
                        { value }
                    </button>
                }
                <span aria-hidden="true">{ "or" }</span>
            }
            { control(assumption, &asked, None, answer) }
            <span class="muted small">{ "Your answer checks again." }</span>
        </div>
    }
}
