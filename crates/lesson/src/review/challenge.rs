//! A challenge starts open, and its solution wins with every move.

use highwater_explain::plural;
use highwater_scenario::teaching::Challenge;
use highwater_scenario::{Error, Scenario};

use super::{Findings, controls};
use crate::{AttemptStatus, Ruling, judge, solution};

impl Findings {
    /// Returns the rulings on the start and on the solution, as far as they can be judged.
    pub(super) fn challenge(&mut self, file: &Scenario, challenge: &Challenge) -> Vec<Ruling> {
        self.plain_text(&challenge.goal, "challenge.goal");
        self.plain_text(&challenge.hint, "challenge.hint");
        self.plain_text(&challenge.takeaway, "challenge.takeaway");
        self.settings(file, challenge);
        let solved = self.solution(file, challenge);
        let Ok(plan) = file.plan() else { return Vec::new() };
        if self.expectations(&plan, &challenge.win, "challenge.win") != challenge.win {
            return Vec::new();
        }

        let start = judge(file, challenge, file);
        let error = match &start.status {
            AttemptStatus::Open(_) => None,
            AttemptStatus::Foul(why) => Some(Error::new("the challenge cannot be judged", why)),
            AttemptStatus::Solved => Some(Error::new(
                "the challenge is won with no move",
                "Ask for something that the run does not do by itself.",
            )),
        };
        self.unmet.extend(error.map(|it| it.under("challenge.win")));

        let solved = solved.map(|it| judge(file, challenge, &it));
        let error = solved.as_ref().and_then(|Ruling { moves, status }| match status {
            AttemptStatus::Foul(why) => Some(Error::new("the solution breaks the rules", why)),
            AttemptStatus::Open(lacks) => {
                Some(Error::new("the solution does not win", lacks.join(" ")))
            }
            AttemptStatus::Solved => (*moves < challenge.moves.into()).then(|| {
                let (used, allowed) = (plural(*moves as u64, "move"), challenge.moves);
                let cause = format!("the solution uses {used} of {allowed}");
                Error::new(cause, format!("Set `moves` to {moves}, or make the goal harder."))
            }),
        });
        self.unmet.extend(error.map(|it| it.under("challenge.solution")));
        [start].into_iter().chain(solved).collect()
    }

    fn settings(&mut self, file: &Scenario, challenge: &Challenge) {
        let all = file.owners().into_iter().flat_map(|it| file.effective(it).unwrap_or_default());
        let known: Vec<&str> = all.map(|it| it.entry.name).collect();
        for (index, name) in challenge.settings.iter().enumerate() {
            if !known.contains(&name.as_str()) {
                let mut error = Error::unknown("setting", name, &known);
                if file.owners().into_iter().any(|it| controls(file, it).contains(&name.as_str())) {
                    error.remedy =
                        "It is a field, and a player can change only Kafka's settings.".into();
                }
                self.invalid.push(error.under(&format!("challenge.settings[{index}]")));
            }
        }
    }

    /// The solution's scenario, if it can be run.
    fn solution(&mut self, file: &Scenario, challenge: &Challenge) -> Option<Scenario> {
        let changes = &challenge.solution.changes;
        self.changes(&file.without_teaching(), changes, "challenge.solution.set")?;
        let solved = solution(file, challenge).ok()?;
        let Err(mut error) = solved.plan() else { return Some(solved) };
        // The solution's events follow the file's own.
        let event = error.path.strip_prefix("events[").and_then(|path| path.split_once(']'));
        let own = |index: &str| index.parse::<usize>().ok()?.checked_sub(file.events.len());
        let path = event.and_then(|(index, rest)| Some(format!("events[{}]{rest}", own(index)?)));
        error.path = path.unwrap_or_default();
        self.invalid.push(error.under("challenge.solution"));
        None
    }
}
