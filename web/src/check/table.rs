//! The table of applications and topics against guarantees.

use std::rc::Rc;

use highwater_explain::number;
use highwater_messages::{Grounds, Guarantee, Outcome, Report, Row, Verdict};
use yew::prelude::*;

use super::more::use_more;
use super::provider::use_check;
use super::state::Action;
use crate::widgets::{Icon, value_of};

/// As many rows as leave the first finding in sight on a small laptop.
const FIRST_ROWS: usize = 6;
/// The same where there are several environments.
const FIRST_ROWS_OF_EACH: usize = 2;
const NAMED_TOPICS: usize = 2;
const ALSO: &str = "Also broken";
const UNUSED: &str = "No application in the files uses these topics, so they are checked with Java's \
    default producer and consumer.";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Rc<Report>,
    #[prop_or_default]
    pub of_drills: bool,
}

#[component]
pub fn Table(&Props { ref report, of_drills }: &Props) -> Html {
    let label = if of_drills {
        "Drills by application and topic"
    } else {
        "Verdicts by application and topic"
    };
    let filter = use_state(String::new);
    let sought = filter.trim().to_lowercase();
    let all = || (0..report.environments.len()).flat_map(|it| part(report, it, of_drills).1);
    let is_long = all().map(|row| row.topics.len()).sum::<usize>() > FIRST_ROWS;
    let has_others = all().any(|row| !row.also_broken.is_empty());
    let set_filter = filter.setter();
    html! {
        <>
            if is_long {
                <input class="field check-filter" type="search" aria-label="Find an application or a topic"
                    placeholder="Find an application or a topic" autocomplete="off" spellcheck="false"
                    value={(*filter).clone()} oninput={move |event: InputEvent| set_filter.set(value_of(&event))} />
            }
            <table class="table check-table" aria-label={label}>
                <thead>
                    <tr>
                        <th scope="col">{ "Application" }</th>
                        <th scope="col">{ "Topic" }</th>
                        for guarantee in part(report, 0, of_drills).0 {
                            <th scope="col">
                                <span class="term" data-definition={format!("The guarantee: {}.", guarantee.promise)}>
                                    { &guarantee.heading }
                                </span>
                            </th>
                        }
                        if has_others {
                            <th scope="col">{ ALSO }</th>
                        }
                    </tr>
                </thead>
                for environment in 0..report.environments.len() {
                    <Rows report={report.clone()} {environment} {of_drills} {has_others} sought={sought.clone()} />
                }
            </table>
            if is_long && all().all(|row| matching(row, &sought).is_none()) {
                <p role="status">{ "No application or topic has that in its name." }</p>
            }
        </>
    }
}

/// The columns, and one environment's rows.
fn part(report: &Report, environment: usize, of_drills: bool) -> (&[Guarantee], &[Row]) {
    match report.environments.get(environment) {
        Some(it) if of_drills => (&it.drills, &it.drill_rows),
        Some(it) => (&report.columns, &it.rows),
        None => (&[], &[]),
    }
}

#[derive(PartialEq, Properties)]
struct RowsProps {
    report: Rc<Report>,
    environment: usize,
    of_drills: bool,
    has_others: bool,
    sought: String,
}

/// One environment's, so that each shows its own worst.
#[component]
fn Rows(
    &RowsProps { ref report, environment, of_drills, has_others, ref sought }: &RowsProps,
) -> Html {
    let ((state, act), (columns, all)) = (use_check(), part(report, environment, of_drills));
    let rows = use_memo((report.clone(), sought.clone()), |(_, sought)| {
        Vec::from_iter(all.iter().filter_map(|row| matching(row, sought)))
    });
    let first = if report.environments.len() > 1 { FIRST_ROWS_OF_EACH } else { FIRST_ROWS };
    let (shown, more) = use_more(rows.len(), first, "row");
    let title = report.environments[environment].title.as_ref().filter(|_| !rows.is_empty());
    let width = (columns.len() + 2 + usize::from(has_others)).to_string();
    html! {
        <tbody data-environment={title.map(|it| it.0.clone())}>
            if let Some((name, about)) = title {
                <tr class="check-wide check-environment">
                    <th scope="rowgroup" colspan={width.clone()}>
                        <strong>{ name }</strong>{ " " }<span class="muted small">{ about }</span>
                    </th>
                </tr>
            }
            for row in &rows[..shown] {
                <tr>
                    <th scope="row">
                        if let Some(application) = &row.application {
                            { application }{ " " }<span class="muted">{ &row.library }</span>
                        } else {
                            <span class="muted term" data-definition={UNUSED}>{ "Default clients" }</span>
                        }
                    </th>
                    <th scope="row">{ topics(&row.topics) }</th>
                    for (guarantee, verdict) in columns.iter().zip(&row.verdicts) {
                        <td data-heading={guarantee.heading.clone()}>
                            { badge(verdict.as_ref(), state.is_searching(), &act) }
                            if let Some(downtime) = verdict.as_ref().and_then(|it| it.downtime.as_ref()) {
                                <div class="muted small">{ downtime }</div>
                            }
                        </td>
                    }
                    if has_others {
                        <td class="check-also small" data-heading={ALSO}>{ others(&row.also_broken, &act) }</td>
                    }
                </tr>
            }
            if shown < rows.len() {
                <tr class="check-wide"><td colspan={width}>{ more }</td></tr>
            }
        </tbody>
    }
}

fn others(broken: &[(String, String)], act: &Callback<Action>) -> Html {
    let link = |(heading, id): &(String, String)| {
        let go = Action::GoTo(id.clone());
        html! { <button class="link" onclick={act.reform(move |_| go.clone())}>{ heading }</button> }
    };
    html! {
        if broken.len() > 1 {
            <details>
                <summary>{ format!("{} others", broken.len()) }</summary>
                { for broken.iter().map(link) }
            </details>
        } else {
            { for broken.iter().map(link) }
        }
    }
}

/// The part of a row that a filter, in lower case, leaves.
fn matching(row: &Row, sought: &str) -> Option<Row> {
    let has = |name: &String| name.to_lowercase().contains(sought);
    let mut row = row.clone();
    if !row.application.iter().any(has) {
        row.topics.retain(has);
    }
    (!row.topics.is_empty()).then_some(row)
}

fn topics(names: &[String]) -> Html {
    if names.len() <= NAMED_TOPICS {
        return names.join(", ").into();
    }
    html! {
        <details>
            <summary>{ format!("{} topics", number(names.len() as u64)) }</summary>
            <p class="check-topics small" tabindex="0">{ names.join(", ") }</p>
        </details>
    }
}

pub fn tone(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Broken => "bad",
        Outcome::NotJudged => "warn",
        Outcome::NoneFound => "good",
        Outcome::NotApplicable => "muted",
    }
}

/// An outcome in words, and with a sign if it needs attention.
pub fn words(outcome: Outcome) -> Html {
    let sign = match outcome {
        Outcome::Broken => Some(Icon::CLOSE),
        Outcome::NotJudged => Some(Icon::QUESTION),
        Outcome::NoneFound | Outcome::NotApplicable => None,
    };
    html! { <>{ sign.map(Icon::draw) }{ outcome.label() }</> }
}

/// A verdict that has a finding leads to it, and any other says what was tried when pointed at.
pub fn badge(verdict: Option<&Verdict>, is_searching: bool, act: &Callback<Action>) -> Html {
    let Some(Verdict { outcome, is_accepted, grounds, .. }) = verdict else {
        let label = if is_searching { "searching" } else { "not finished" };
        return html! { <span class="badge check-outcome open muted">{ label }</span> };
    };
    let class =
        classes!("badge", "check-outcome", if *is_accepted { "accepted" } else { tone(*outcome) });
    let words = if *is_accepted { "accepted".into() } else { words(*outcome) };
    let name = outcome.label().replace(' ', "_");
    match grounds.clone() {
        Grounds::Finding(id) => html! {
            <button {class} data-outcome={name} onclick={act.reform(move |_| Action::GoTo(id.clone()))}>
                { words }
            </button>
        },
        Grounds::Sentence(sentence) => html! {
            <span {class} data-outcome={name} data-definition={sentence}>{ words }</span>
        },
    }
}
