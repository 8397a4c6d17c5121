//! Runs a scenario and gives each step of its narration a time and its numbers.

use std::rc::Rc;

use highwater_audit::Report;
use highwater_replay::Run;
use highwater_scenario::teaching::Step;
use highwater_scenario::{Error, Instant, Plan, Scenario};

use crate::MAX_EVENTS;
use crate::cue::{Cue, Sighting};
use crate::placeholder::Moment;

/// A step as it happened. The text is plain, with Kafka's names between backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub at: Instant,
    pub text: String,
}

/// Each step takes the first fact that meets its cue after the fact of the step before.
/// Fails if a cue is never met. Also gives the report at the end.
pub(crate) fn narrate(
    scenario: &Scenario,
    plan: &Rc<Plan>,
    steps: &[Step],
) -> Result<(Vec<Line>, Report), Error> {
    let cues = steps.iter().enumerate().map(|(index, step)| at(index, Cue::parse(&step.when)));
    let cues = cues.collect::<Result<Vec<_>, _>>()?;
    let mut narrator = Narrator { scenario, steps, run: Run::new(plan.clone()), lines: Vec::new() };

    narrator.say_all("start", &cues)?;
    let mut ended = false;
    while !ended {
        let (said, mut sightings) = (narrator.lines.len(), Vec::new());
        // One event at a time, so that a step's numbers are those of its own moment.
        ended = narrator.run.watch(plan.end(), &mut 1, &mut |now, fact| {
            sightings
                .extend(cues.get(said + sightings.len()).and_then(|cue| cue.spot(plan, now, fact)));
        });
        sightings.iter().try_for_each(|sighting| narrator.say(sighting))?;
        if narrator.run.events() > MAX_EVENTS || narrator.run.over_budget().is_some() {
            return Err(Error::new("the run is too long for a lesson", "Shorten it."));
        }
    }
    narrator.say_all("end", &cues)?;

    if let Some(step) = steps.get(narrator.lines.len()) {
        let cause = format!("`{}` does not happen after the step before", step.when);
        at(narrator.lines.len(), Err(Error::new(cause, "Change the cue, or the scenario.")))?;
    }
    Ok((narrator.lines, narrator.run.report()))
}

fn at<T>(step: usize, result: Result<T, Error>) -> Result<T, Error> {
    result.map_err(|error| error.under(&format!("steps[{step}]")))
}

struct Narrator<'a> {
    scenario: &'a Scenario,
    steps: &'a [Step],
    run: Run,
    lines: Vec<Line>,
}

impl Narrator<'_> {
    /// Says the next steps for as long as they wait for `word`.
    fn say_all(&mut self, word: &str, cues: &[Cue]) -> Result<(), Error> {
        while cues.get(self.lines.len()).is_some_and(|cue| cue.word == word) {
            self.say(&Sighting::default())?;
        }
        Ok(())
    }

    fn say(&mut self, sighting: &Sighting) -> Result<(), Error> {
        let (index, now) = (self.lines.len(), self.run.now());
        let moment = Moment {
            scenario: self.scenario,
            plan: self.run.plan(),
            report: &self.run.report(),
            sighting,
            since: now - self.lines.last().map_or(Instant::ZERO, |line| line.at),
        };
        let text = at(index, moment.fill(&self.steps[index].say))?;
        self.lines.push(Line { at: now, text });
        Ok(())
    }
}
