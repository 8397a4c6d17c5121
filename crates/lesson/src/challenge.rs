//! Judges an attempt at a challenge: first its moves by the rules, then its run by the audit.

use std::rc::Rc;

use highwater_audit::expect;
use highwater_explain::{list, plural};
use highwater_replay::Run;
use highwater_scenario::teaching::Challenge;
use highwater_scenario::{
    Action, Error, Event, Instant, Outage, Owner, Plan, Roll, Scenario, catalogue,
};

use crate::MAX_EVENTS;
use crate::goal::shortfall;

/// Ends the title of the file's own solution, so that undo, reloads and links all keep the mark.
const SHOWN: &str = " (a solution)";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub moves: usize,
    pub status: AttemptStatus,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AttemptStatus {
    /// The attempt breaks a rule, as the sentence says.
    Foul(String),
    /// What the end of the run still lacks, in sentences.
    Open(Vec<String>),
    Solved,
}

/// The scenario that the file's own solution gives.
pub fn solution(file: &Scenario, challenge: &Challenge) -> Result<Scenario, Error> {
    let mut solved = file.without_teaching().changed(&challenge.solution.changes)?;
    solved.events.extend(challenge.solution.events.iter().cloned());
    solved.title += SHOWN;
    Ok(solved)
}

/// Whether an attempt began as the file's own solution, and so is not the player's.
pub fn is_shown_solution(attempt: &Scenario) -> bool {
    attempt.title.ends_with(SHOWN)
}

/// `attempt` is `start` with the player's edits. It is judged at the challenge's own end, however
/// long the player has let it run.
pub fn judge(start: &Scenario, challenge: &Challenge, attempt: &Scenario) -> Ruling {
    let attempt = &Scenario { duration: start.duration, ..attempt.clone() };
    let moves = faults_added(start, challenge, attempt)
        .and_then(|faults| Ok(faults + settings_changed(start, challenge, attempt)?));
    let status = moves.clone().and_then(|moves| {
        if moves > challenge.moves.into() {
            let allowed = plural(challenge.moves.into(), "move");
            return Err(format!("That is more than {allowed}. Take one back."));
        }
        play(challenge, attempt)
    });
    Ruling { moves: moves.unwrap_or(0), status: status.unwrap_or_else(AttemptStatus::Foul) }
}

fn play(challenge: &Challenge, attempt: &Scenario) -> Result<AttemptStatus, String> {
    let plan = Rc::new(attempt.plan().map_err(|error| error.to_string())?);
    let mut run = Run::new(plan.clone());
    run.finish(MAX_EVENTS, &mut |_| {}, &mut |_, _| {}).map_err(|error| error.to_string())?;
    let unmet = expect::check(&plan, &run.report(), &challenge.win);
    Ok(match unmet.is_empty() {
        true => AttemptStatus::Solved,
        false => AttemptStatus::Open(unmet.iter().map(shortfall).collect()),
    })
}

/// A fault is a move for each process that it strikes, and its recovery is free.
fn faults_added(
    start: &Scenario,
    challenge: &Challenge,
    attempt: &Scenario,
) -> Result<usize, String> {
    let plan = attempt.plan().map_err(|error| error.to_string())?;
    let struck =
        |place| plan.events.iter().find(|it| it.source == place).map(|it| it.targets.len());
    let allows = |action: &Action| challenge.faults.iter().any(|name| name == action.name());
    let mut added: Vec<(u32, &Event)> = (0..).zip(&attempt.events).collect();
    for given in &start.events {
        let place = added.iter().position(|(_, event)| *event == given);
        added.remove(place.ok_or("The challenge's own faults must stay as they are.")?);
    }
    let cost = |&(place, event): &(u32, &Event)| match &event.action {
        _ if challenge.faults.is_empty() => Err("This challenge allows no events.".to_owned()),
        Action::Start | Action::Resume | Action::Heal => Ok(0),
        _ if event.at >= Instant::ZERO + start.duration => {
            Err("A move must come before the end of the run. Drag it earlier, or start again."
                .into())
        }
        action if !allows(action) => Err(match action {
            Action::Send { .. } => "This challenge allows no extra records.".to_owned(),
            _ => format!("The only faults allowed are {}.", names(&challenge.faults)),
        }),
        Action::Roll(Roll { wipe: Some(true), .. })
            if !start.cluster.ephemeral && !allows(&Action::Down(Outage::Wipe)) =>
        {
            Err("This challenge allows no `wipe`, so a roll must keep the disks.".to_owned())
        }
        Action::Roll(Roll { wipe: Some(false), .. }) if start.cluster.ephemeral => {
            Err("This cluster's storage is ephemeral, so a roll cannot keep the disks.".to_owned())
        }
        _ => Ok(struck(place).unwrap_or(0).max(1)),
    };
    added.iter().map(cost).sum()
}

fn settings_changed(
    start: &Scenario,
    challenge: &Challenge,
    attempt: &Scenario,
) -> Result<usize, String> {
    let same_owners = start.owners() == attempt.owners();
    if !same_owners || fixed_part(start, challenge) != fixed_part(attempt, challenge) {
        return Err(match challenge.settings.is_empty() {
            true => "The set-up and the settings must stay as they are.".to_owned(),
            false => format!("Only {} may change.", names(&challenge.settings)),
        });
    }
    let running = |scenario: &Scenario, owner, name: &str| {
        let all = scenario.effective(owner).unwrap_or_default();
        all.into_iter().find(|it| it.entry.name == name).map(|it| it.value)
    };
    // Writing out a default is no move, and neither is what Kafka adjusts by itself.
    let moved = |owner: Owner, name: &str| {
        let entry = catalogue::find(name, owner.scope(), start.platform(owner).client);
        let [before, after] =
            [start, attempt].map(|it| entry.and_then(|entry| it.name_in(owner, entry.setting)));
        before != after && running(start, owner, name) != running(attempt, owner, name)
    };
    let count = |owner| challenge.settings.iter().filter(|name| moved(owner, name)).count();
    Ok(start.owners().into_iter().map(count).sum())
}

/// The plan of everything that the player may not touch.
fn fixed_part(scenario: &Scenario, challenge: &Challenge) -> Result<Plan, Error> {
    let mut rest = Scenario { events: Vec::new(), ..scenario.clone() };
    for owner in rest.owners() {
        let client = rest.platform(owner).client;
        let is_allowed = |name: &str| {
            let entry = catalogue::find(name, owner.scope(), client);
            challenge.settings.iter().any(|it| it == entry.map_or(name, |entry| entry.name))
        };
        rest.config_mut(owner).0.retain(|(name, _)| !is_allowed(name));
    }
    rest.plan()
}

fn names(names: &[String]) -> String {
    list(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
}
