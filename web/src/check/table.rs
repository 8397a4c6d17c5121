//! The table of applications and topics against guarantees.

use std::rc::Rc;

use highwater_explain::number;
use highwater_messages::{Grounds, Outcome, Report, Row, Verdict};
use yew::prelude::*;

use super::more::use_more;
use super::provider::use_check;
use super::state::Action;
use crate::widgets::{Icon, value_of};

/// As many rows as leave the first finding in sight on a small laptop.
const FIRST_ROWS: usize = 6;
const NAMED_TOPICS: usize = 2;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub report: Rc<Report>,
    #[prop_or_default]
    pub of_drills: bool,
}

#[component]
pub fn Table(&Props { ref report, of_drills }: &Props) -> Html {
    let ((columns, all), label) = match of_drills {
        true => ((&report.drills, &report.drill_rows), "Drills by application and topic"),
        false => ((&report.guarantees, &report.rows), "Verdicts by application and topic"),
    };
    let ((state, act), filter) = (use_check(), use_state(String::new));
    let rows = use_memo((report.clone(), filter.trim().to_lowercase()), |(_, sought)| {
        Vec::from_iter(all.iter().filter_map(|row| matching(row, sought)))
    });
    let (shown, more) = use_more(rows.len(), FIRST_ROWS, "row");
    let is_long = all.iter().map(|row| row.topics.len()).sum::<usize>() > FIRST_ROWS;
    let mut verdicts = all.iter().flat_map(|row| &row.verdicts).flatten();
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
                        for guarantee in columns {
                            <th scope="col">
                                <span class="term" data-definition={format!("The guarantee: {}.", guarantee.promise)}>
                                    { &guarantee.heading }
                                </span>
                            </th>
                        }
                    </tr>
                </thead>
                <tbody>
                    for row in &rows[..shown] {
                        <tr>
                            <th scope="row">
                                if let Some(application) = &row.application {
                                    { application }{ " " }<span class="muted">{ &row.library }</span>
                                } else {
                                    <span class="muted">{ "Default clients" }</span>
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
                        </tr>
                    }
                </tbody>
            </table>
            if rows.is_empty() && is_long {
                <p role="status">{ "No application or topic has that in its name." }</p>
            }
            { more }
            if !of_drills && verdicts.any(|it| it.outcome == Outcome::NoneFound) {
                <p class="muted small">{ &report.bounds }</p>
            }
        </>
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
    let Some(Verdict { outcome, grounds, .. }) = verdict else {
        let label = if is_searching { "searching" } else { "not finished" };
        return html! { <span class="badge check-outcome open muted">{ label }</span> };
    };
    let class = classes!("badge", "check-outcome", tone(*outcome));
    let name = outcome.label().replace(' ', "_");
    match grounds.clone() {
        Grounds::Finding(id) => html! {
            <button {class} data-outcome={name} onclick={act.reform(move |_| Action::GoTo(id.clone()))}>
                { words(*outcome) }
            </button>
        },
        Grounds::Sentence(sentence) => html! {
            <span {class} data-outcome={name} data-definition={sentence}>{ words(*outcome) }</span>
        },
    }
}
