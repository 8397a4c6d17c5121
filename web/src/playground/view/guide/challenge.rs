//! A challenge's card: the goal, the rules and how the attempt stands.

use std::rc::Rc;

use highwater_lesson::{AttemptStatus, Ruling, is_shown_solution, judge, solution};
use highwater_scenario::Scenario;
use highwater_scenario::teaching::Challenge;
use yew::prelude::*;

use super::{CourseListing, text, use_finish};
use crate::playground::model::command::Command;
use crate::playground::view::buttons::CommandButton;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub start: Rc<Scenario>,
    pub rules: Rc<Challenge>,
    pub attempt: Rc<Scenario>,
    #[prop_or_default]
    pub listing: Option<CourseListing>,
}

#[hook]
pub fn use_ruling(props: &Props) -> Rc<Ruling> {
    let Props { start, rules, attempt, .. } = props;
    use_memo((start.clone(), attempt.clone()), |(start, attempt)| judge(start, rules, attempt))
}

/// A tone, and how the attempt stands.
pub fn status(
    Props { rules, attempt, .. }: &Props,
    ruling: &Ruling,
) -> (Option<&'static str>, String) {
    match &ruling.status {
        AttemptStatus::Solved if is_shown_solution(attempt) => {
            (None, "This is the author's solution. Start again to win it yourself.".to_owned())
        }
        AttemptStatus::Solved => {
            let sentence = "Solved. Played to its end, this run meets the goal.";
            (Some("good"), format!("{sentence} {}", rules.takeaway))
        }
        AttemptStatus::Foul(why) => (Some("warn"), format!("Against the rules. {why}")),
        AttemptStatus::Open(unmet) => {
            (None, format!("Not yet. Played to its end, this run falls short. {}", unmet.join(" ")))
        }
    }
}

#[component]
pub fn ChallengeCard(props: &Props) -> Html {
    let Props { start, rules, attempt, listing } = props;
    let ruling = use_ruling(props);
    let is_won = ruling.status == AttemptStatus::Solved && !is_shown_solution(attempt);
    use_finish(listing.as_ref(), is_won);
    let solved = use_memo(start.clone(), |start| solution(start, rules).ok().map(Rc::new));
    let (tone, sentence) = status(props, &ruling);
    let faults: Vec<String> = rules.faults.iter().map(|it| it.replace('_', " ")).collect();
    let moves = match (faults.join(", "), rules.settings.is_empty()) {
        (faults, _) if faults.is_empty() => "A move is one changed setting.".to_owned(),
        (faults, has_no_settings) => format!(
            "A move is {}one fault ({faults}), from the ⋯ menu of a broker or a client. It happens \
             at the playhead. Recovering is free.",
            if has_no_settings { "" } else { "one changed setting or " }
        ),
    };
    html! {
        <>
            <div class="story" tabindex="0" role="group" aria-label="The challenge">
                <p class="question">{ text(&rules.goal) }</p>
                <p class={classes!("callout", tone)} role="status">{ text(&sentence) }</p>
                <p class="muted">{ moves }</p>
                <details class="small">
                    <summary class="muted">{ "Hint" }</summary>
                    <p>{ text(&rules.hint) }</p>
                </details>
            </div>
            <div class="row tight turns">
                <span class="badge">{ format!("Moves: {} of {}", ruling.moves, rules.moves) }</span>
                <CommandButton command={Command::Reset}>{ "Start again" }</CommandButton>
                if let Some(listing) = listing.as_ref().filter(|_| is_won) {
                    { listing.onward.clone() }
                } else {
                    <CommandButton command={(*solved).clone().map(Command::Switch)}>
                        { "Show a solution" }
                    </CommandButton>
                }
            </div>
        </>
    }
}
