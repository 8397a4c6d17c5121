//! The answer: a headline, what was read, the table, and then the findings and what was tried.

use std::rc::Rc;

use highwater_explain::plural;
use highwater_messages::{Finding, Grounds, Outcome, Progress, Remedy, Report, Section, Verdict};
use yew::prelude::*;

use super::asides::AsideCard;
use super::assumptions::Assumptions;
use super::drills::Drills;
use super::finding::FindingCard;
use super::more::use_more;
use super::provider::use_check;
use super::spotlight::{ANSWER, Alert, DRILLS, INPUTS, WARNINGS};
use super::state::{Action, Phase, State};
use super::table::{Table, badge, tone};
use super::{change, saved};
use crate::host::use_host;
use crate::share::CopyButton;
use crate::widgets::{Icon, Prose};

/// Of a repository's findings that would not fail its gate.
const FIRST_OPTIONAL: usize = 5;
/// All the changes together are folded if they are to more files than this.
const FIRST_DIFFS: usize = 2;

#[component]
pub fn Answer() -> Html {
    let ((state, act), host) = (use_check(), use_host());
    let (outcome, lead, rest) = headline(&state);
    let button = |label: &'static str, onclick: Callback<MouseEvent>| {
        // The key keeps a press that began on one button from ending as a click on its successor.
        html! { <button key={label} class="button" {onclick}>{ label }</button> }
    };
    let next = match (&state.phase, state.report.clone()) {
        (Phase::Searching(_), _) => button("Cancel", act.reform(|_| Action::Cancel)),
        (Phase::Done, Some(report)) => {
            let account = state.account.clone().unwrap_or_default();
            let text = move || saved::text(&report, &account);
            let save = move |_| host.download("highwater-check.txt", "text/plain", &text());
            button("Save report", save.into())
        }
        _ => button("Check again", act.reform(|_| Action::Check)),
    };
    let edit = button("Edit settings", act.reform(|_| Action::GoTo(INPUTS.into())));
    html! {
        <section class="stack" aria-label="Verdicts">
            <div class="card stack check-answer" aria-busy={state.is_searching().to_string()}>
                <div class="check-top">
                    <h3 id={ANSWER} class="check-headline" tabindex="-1" aria-live="polite">
                        <strong class={outcome.map(tone)}>{ lead }</strong>{ " " }<span>{ rest }</span>
                    </h3>
                    { facts(&state, &act) }
                    <div class="row">{ edit }{ next }</div>
                </div>
                if state.shows_assumptions {
                    <Assumptions class="callout" />
                }
                if let Phase::Failed(why) = &state.phase {
                    <Alert text={why.clone()} />
                }
                if let Phase::Searching(Progress { status, done }) = &state.phase {
                    <div class="check-progress">
                        <progress aria-label="Searching" value={done.map(|it| it.0.to_string())} max={done.map(|it| it.1.to_string())} />
                        // A screen reader is told the outcome, and not ten counts a second.
                        <p class="muted small" role="status" aria-live="off">{ status }</p>
                    </div>
                }
                if let Some(report) = &state.report {
                    <Table report={report.clone()} />
                    { footnote(report) }
                }
            </div>
            if let Some(report) = &state.report {
                <Details report={report.clone()} />
            }
        </section>
    }
}

/// Only a finished check can lead with good news.
fn headline(state: &State) -> (Option<Outcome>, String, String) {
    let report = state.report.as_deref();
    if let Some(Report { headline: Some(headline), findings, asides, .. }) = report {
        // Good news about loss is no all-clear while anything else is amiss.
        let is_whole_story =
            headline.outcome > Outcome::NoneFound || findings.is_empty() && asides.is_empty();
        let outcome = is_whole_story.then_some(headline.outcome);
        return (outcome, headline.lead.clone(), headline.rest.clone());
    }
    let (progress, meaning) = match state.phase {
        Phase::Searching(_) => ("The check is still running.", ""),
        Phase::Refused => ("Nothing was checked.", "One of your choices cannot be used."),
        Phase::Cancelled => ("The check was cancelled.", "This answer is incomplete."),
        _ => ("The check stopped early.", "This answer is incomplete."),
    };
    let mut findings = report.into_iter().flat_map(|it| &it.findings);
    match findings.find(|it| it.outcome == Outcome::Broken && it.waiver.is_none()) {
        Some(it) => (Some(it.outcome), format!("{}.", it.title), format!("{progress} {meaning}")),
        None if state.is_searching() => (None, "Checking your settings…".into(), String::new()),
        None => (Some(Outcome::NotJudged), progress.into(), meaning.into()),
    }
}

fn facts(state: &State, act: &Callback<Action>) -> Html {
    let assumptions = state.account.iter().flat_map(|it| &it.assumptions);
    let assumed = assumptions.clone().filter(|it| !it.is_from_file).count();
    let warnings = state.current_account().map_or(0, |it| it.warnings.len());
    html! {
        <ul class="check-facts muted" aria-label="What was read">
            for fact in state.report.iter().flat_map(|it| &it.facts) {
                <li>{ fact }</li>
            }
            for aside in state.report.iter().flat_map(|it| &it.asides).filter(|it| it.fact.is_some()) {
                <li>
                    <button class="link warn" onclick={act.reform({ let id = aside.id.clone(); move |_| Action::GoTo(id.clone()) })}>
                        { aside.fact.clone() }
                    </button>
                </li>
            }
            if state.report.is_some() {
                <li><button class="link" onclick={act.reform(|_| Action::GoTo(DRILLS.into()))}>{ "Drills" }</button></li>
            }
            if warnings > 0 {
                <li>
                    <button class="link" onclick={act.reform(|_| Action::GoTo(WARNINGS.into()))}>
                        { plural(warnings as u64, "warning") }
                    </button>
                </li>
            }
            if assumptions.count() > 0 {
                <li>
                    <button class="link check-fold" aria-expanded={state.shows_assumptions.to_string()}
                        onclick={act.reform(|_| Action::ToggleAssumptions)}>
                        { plural(assumed as u64, "assumption") }{ Icon::FORWARD.draw() }
                    </button>
                </li>
            }
        </ul>
    }
}

fn footnote(report: &Report) -> Html {
    let rows = report.environments.iter().flat_map(|it| &it.rows);
    let is_bounded =
        rows.flat_map(|it| &it.verdicts).flatten().any(|it| it.outcome == Outcome::NoneFound);
    html! {
        if is_bounded || report.ending.is_some() {
            <p class="muted small">
                if let Some(ending) = &report.ending {
                    <span class="strong" data-ending="">{ ending }</span>{ " " }
                }
                { is_bounded.then_some(&report.bounds) }
            </p>
        }
    }
}

#[derive(PartialEq, Properties)]
struct DetailsProps {
    report: Rc<Report>,
}

#[component]
fn Details(DetailsProps { report }: &DetailsProps) -> Html {
    let (state, act) = use_check();
    // Only the urgent come before the drills, and all of those are shown.
    let findings = report.findings.iter().enumerate();
    let (urgent, others): (Vec<_>, Vec<_>) = findings.partition(|it| it.1.is_urgent);
    let is_repository = !state.folders.held.is_empty();
    let has_optional = is_repository && !others.is_empty();
    let first = if is_repository { FIRST_OPTIONAL } else { usize::MAX };
    let (shown, more) = use_more(others.len(), first, "finding");
    let card = |&(index, finding): &(usize, &Finding)| {
        let is_open =
            state.folds.get(&finding.id).copied().unwrap_or(index == 0 && finding.waiver.is_none());
        html! { <FindingCard key={finding.id.as_str()} report={report.clone()} {index} {is_open} /> }
    };
    // A cell of the table may lead to any of them.
    let others = others
        .iter()
        .enumerate()
        .filter(|(at, it)| *at < shown || state.folds.contains_key(&it.1.id));
    html! {
        <>
            <>{ for urgent.iter().map(card) }</>
            for aside in &report.asides {
                <AsideCard key={aside.id.as_str()} aside={aside.clone()} />
            }
            <Drills report={report.clone()} />
            if has_optional {
                <h3 class="eyebrow check-divider">{ "These would not fail the check" }</h3>
            }
            <>{ for others.map(|it| card(it.1)) }</>
            { more }
            if let Some(remedy) = &report.remedy {
                { together(remedy, report) }
            }
            { report.queues.as_ref().map(queues) }
            { tried(report, state.is_searching(), &act) }
        </>
    }
}

fn together(Remedy { change, summary }: &Remedy, report: &Report) -> Html {
    let is_told = report.findings.iter().flat_map(|it| &it.fix).map(|it| &it.change).eq([change]);
    html! {
        <section class="card stack" aria-label="All the changes together">
            <h3 class="check-title">{ "All the changes together" }</h3>
            <p>{ summary }</p>
            if !is_told {
                if change.diffs.len() > FIRST_DIFFS {
                    <details>
                        <summary>{ format!("The changes to {}", plural(change.diffs.len() as u64, "file")) }</summary>
                        <div class="stack">{ change::view(change) }</div>
                    </details>
                } else {
                    { change::view(change) }
                }
                <CopyButton subject="all the changes" class="button" text={change::text(change)} />
            }
        </section>
    }
}

fn queues(Section { title, lines }: &Section) -> Html {
    html! {
        <section class="card stack" aria-label={title.clone()}>
            <h3 class="check-title">{ title }</h3>
            for line in lines {
                <p><Prose text={line.clone()} /></p>
            }
        </section>
    }
}

/// Each guarantee's worst verdict, with the bounds of a search that found nothing.
fn tried(report: &Report, is_searching: bool, act: &Callback<Action>) -> Html {
    html! {
        <section class="card stack" aria-label="What was tried">
            <h3 class="check-title">{ "What was tried" }</h3>
            <ul class="check-tried check-plain">
                for guarantee in &report.guarantees {
                    <li data-guarantee={guarantee.name.clone()}>
                        <div><Prose text={guarantee.promise.clone()} /></div>
                        <div>{ badge(guarantee.worst.as_ref(), is_searching, act) }</div>
                        if let Some(Verdict { grounds: Grounds::Sentence(sentence), .. }) = &guarantee.worst {
                            <p class="muted">{ sentence }</p>
                        }
                    </li>
                }
            </ul>
            for note in &report.notes {
                <p class="muted small">{ note }</p>
            }
        </section>
    }
}
