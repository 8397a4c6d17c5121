//! The search's controls and progress, and a card for each guarantee.

use highwater_messages::{Failure, Fix, Outcome, Verdict};
use yew::prelude::*;

use super::provider::use_check;
use super::state::{Action, Phase};
use crate::share::CopyButton;
use crate::widgets::{Icon, Prose, Segments};

const METHOD: &str = "The check simulates these settings under crashes, pauses, network cuts and at \
    most one power or disk loss, fewest faults first. Finding nothing is no proof.";

/// A failure that the user has asked to see.
#[derive(Clone, PartialEq)]
pub struct Showing {
    pub title: String,
    pub link: String,
    /// The id of the button that asked.
    pub opener: String,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub on_show: Callback<Showing>,
}

#[component]
pub fn Verdicts(Props { on_show }: &Props) -> Html {
    let (state, act) = use_check();
    let is_searching = state.phase == Phase::Searching;
    let (class, icon, verb, action) = match is_searching {
        true => ("button", Icon::CLOSE, "Cancel", Action::Cancel),
        false => ("button primary", Icon::BOLT, "Check", Action::Check),
    };
    html! {
        <section class="stack check-verdicts" aria-label="Verdicts">
            <div class="card stack">
                <div class="row">
                    <button {class} disabled={!state.has_input()}
                        onclick={act.reform(move |_| action.clone())}>
                        { icon.draw() }{ verb }
                    </button>
                    <span class="muted">{ "with up to" }</span>
                    <Segments label="Most faults at once" names={Vec::from(["1", "2", "3"].map(String::from))}
                        chosen={usize::from(state.faults) - 1}
                        on_pick={act.reform(|place| Action::Faults(place as u8 + 1))} />
                    <span class="muted">{ "faults" }</span>
                    // A screen reader is told the outcome, and not ten counts a second.
                    <p class="check-status" role="status" aria-live={is_searching.then_some("off")}>
                        { &state.status }
                    </p>
                </div>
                if is_searching {
                    <progress aria-label="Searching" />
                }
                if let Some(error) = &state.error {
                    <p class="callout bad" role="alert">{ error }</p>
                }
                <p class="muted small">{ METHOD }</p>
            </div>
            <>{ for state.verdicts.iter().map(|verdict| card(verdict, is_searching, on_show)) }</>
        </section>
    }
}

fn card(verdict: &Verdict, is_searching: bool, on_show: &Callback<Showing>) -> Html {
    let (tone, badge, body) = match &verdict.outcome {
        Outcome::Open if is_searching => ("muted", "Searching".into(), Html::default()),
        Outcome::Open => ("muted", "Not finished".into(), Html::default()),
        Outcome::NoneFound(sentence) => {
            ("good", "None found".into(), html! { <p class="muted">{ sentence }</p> })
        }
        Outcome::NotApplicable(why) => ("muted", "Not applicable".into(), html! { <p>{ why }</p> }),
        Outcome::NotJudged(why) => ("warn", "Not judged".into(), html! { <p>{ why }</p> }),
        Outcome::Broken(it) => {
            ("bad", format!("Broken by {}", it.faults), failure(verdict, it, is_searching, on_show))
        }
    };
    html! {
        <article key={verdict.name.as_str()}
            class={classes!("card", "stack", "check-verdict", (tone == "bad").then_some("broken"))}
            aria-label={verdict.promise.clone()} data-guarantee={verdict.name.clone()}>
            <div class="row">
                <h3><Prose text={verdict.promise.clone()} /></h3>
                <span class={classes!("badge", "push", tone)}>{ badge }</span>
            </div>
            { body }
        </article>
    }
}

fn failure(
    verdict: &Verdict,
    failure: &Failure,
    is_searching: bool,
    on_show: &Callback<Showing>,
) -> Html {
    let button = |icon: Icon, label: &'static str, what: &str, link: &str| {
        let opener = format!("{label} {}", verdict.name).replace(' ', "-");
        let showing =
            Showing { title: format!("{what}: {}", verdict.promise), link: link.into(), opener };
        html! {
            <button id={showing.opener.clone()} class="button"
                onclick={on_show.reform(move |_| showing.clone())}>
                { icon.draw() }{ label }
            </button>
        }
    };
    html! {
        <>
            <p><Prose text={failure.sentence.clone()} /></p>
            if !failure.steps.is_empty() {
                <ol class="check-list">
                    for step in &failure.steps { <li><Prose text={step.clone()} /></li> }
                </ol>
            }
            { failure.fix.as_ref().map(remedy) }
            if let Some(advice) = &failure.advice {
                <p class="callout"><Prose text={advice.clone()} /></p>
            }
            <div class="row">
                { button(Icon::PLAY, "Play the failure", "Broken", &failure.link) }
                if let Some(fix) = &failure.fix {
                    { button(Icon::COMPARE, "Compare with the fix", "With and without the fix", &fix.link) }
                } else if is_searching {
                    <span class="muted small">{ "A fix comes when the search ends." }</span>
                }
            </div>
        </>
    }
}

fn remedy(fix: &Fix) -> Html {
    html! {
        <div class="callout good stack">
            <strong><Prose text={fix.summary.clone()} /></strong>
            <p><Prose text={fix.price.clone()} /></p>
            for (file, lines) in &fix.snippets {
                <div class="check-snippet">
                    <span class="muted small">{ "In " }{ file }</span>
                    <pre>{ lines }</pre>
                    <CopyButton subject="the fix" class="button small" text={lines.clone()} />
                </div>
            }
        </div>
    }
}
