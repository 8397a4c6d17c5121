//! A challenge's card: the goal, the rules and how the attempt stands.

use std::rc::Rc;

use highwater_lesson::{Standing, judge, solution};
use highwater_scenario::Scenario;
use highwater_scenario::teaching::Challenge;
use yew::prelude::*;

use crate::playground::{Command, CommandButton, Progress};
use crate::widgets::Prose;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub start: Rc<Scenario>,
    pub rules: Rc<Challenge>,
}

#[component]
pub fn ChallengeCard(Props { start, rules }: &Props) -> Html {
    let attempt = use_context::<Progress>().map_or(start.clone(), |progress| progress.scenario);
    let ruling = use_memo(attempt, |attempt| judge(start, rules, attempt));
    let solved = use_memo((), |()| solution(start, rules).ok().map(Rc::new));
    let (class, standing) = match &ruling.standing {
        Standing::Solved => ("callout good", format!("Solved. {}", rules.takeaway)),
        Standing::Foul(why) => ("callout warn", format!("Against the rules. {why}")),
        Standing::Open(unmet) => {
            ("callout", format!("Not yet. At the end of the run, {}.", unmet.join("; ")))
        }
    };
    let moves = match rules.faults.is_empty() {
        true => "A move is one changed setting.".to_owned(),
        false => format!(
            "A move is one fault: `{}`. Use the menu on a broker or a client. Recovering is free.",
            rules.faults.join("`, `")
        ),
    };
    html! {
        <div class="stack">
            <p class="question"><Prose text={rules.goal.clone()} code=true /></p>
            <p class="muted"><Prose text={moves} code=true /></p>
            <p {class} role="status"><Prose text={standing} code=true /></p>
            <div class="row">
                <span class="badge">{ format!("Moves: {} of {}", ruling.moves, rules.moves) }</span>
                <CommandButton command={Command::Switch(start.clone())}>
                    { "Start again" }
                </CommandButton>
                if let Some(solved) = &*solved {
                    <CommandButton command={Command::Switch(solved.clone())}>
                        { "Show a solution" }
                    </CommandButton>
                }
            </div>
            <details class="small">
                <summary class="muted">{ "Hint" }</summary>
                <p><Prose text={rules.hint.clone()} code=true /></p>
            </details>
        </div>
    }
}
