//! Runs a scenario and gives each step of its narration a time, its numbers and its focus.

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_audit::Report;
use highwater_history::Fact;
use highwater_replay::Run;
use highwater_scenario::teaching::Step;
use highwater_scenario::text::one_line;
use highwater_scenario::{Error, Event, Instant, Plan, Scenario, Span};

use crate::cue::{Cue, Sighting};
use crate::focus::{self, Focus};
use crate::placeholder::Moment;
use crate::{MAX_EVENTS, MAX_STEPS};

/// A step as it happened. The text is plain, with Kafka's names between backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Its place among the file's steps.
    pub step: usize,
    pub at: Instant,
    pub text: String,
    pub focus: Vec<Focus>,
}

/// What a narration is told from.
pub(crate) struct Script<'a> {
    pub steps: &'a [Step],
    pub words: &'a [(String, String)],
    /// The scenario that the steps were written for. The cues count its events.
    pub written: &'a Scenario,
}

pub(crate) struct Narrated {
    pub lines: Vec<Line>,
    /// Why each other step could not be told.
    pub missed: Vec<Error>,
    /// At the end of the run.
    pub report: Report,
}

/// Each step takes the first fact that meets its cue after the step before. One whose cue never
/// comes is left out, and the next is sought from the same place.
pub(crate) fn narrate(
    scenario: &Scenario,
    plan: &Rc<Plan>,
    script: &Script,
) -> Result<Narrated, Error> {
    if script.steps.len() > MAX_STEPS {
        let cause = format!("there are more than {MAX_STEPS} steps");
        return Err(Error::new(cause, "Split the lesson in two.").under("steps"));
    }
    let mut place = Place { run: Run::new(plan.clone()), unseen: VecDeque::new() };
    let (mut lines, mut missed, mut budget) = (Vec::<Line>::new(), Vec::new(), MAX_EVENTS);
    let (mut came, &Script { steps, words, written }) = (true, script);
    for (index, step) in steps.iter().enumerate() {
        let mut ahead = place.clone();
        let met = cue(step, &written.events, &scenario.events).and_then(|cue| match cue.word {
            // It goes on from the step before, so it would speak of something that did not happen.
            "then" if !came => Err(Error::new("the step before is missed", "Mend that first.")),
            _ => Ok((ahead.find(&cue, &mut budget).ok_or_else(|| never(step))?, cue)),
        });
        came = met.is_ok();
        let told = met.map_err(|error| error.under("when")).and_then(|(sighting, cue)| {
            place = ahead;
            place.wait(step.wait, &mut budget);
            let (at, report) = (place.run.now(), &place.run.report());
            let since = at - lines.last().map_or(Instant::ZERO, |line| line.at);
            let moment =
                Moment { scenario, written, plan, report, sighting: &sighting, at, since, words };
            let text = moment.fill(&step.say).map_err(|error| error.under("say"))?;
            Ok(Line { step: index, at, text, focus: focus::of(step, &cue, &sighting, &place.run)? })
        });
        match told {
            Ok(line) => lines.push(line),
            Err(error) => missed.push(error.under(&format!("steps[{index}]"))),
        }
    }
    match place.run.advance(plan.end(), &mut budget) {
        true => Ok(Narrated { lines, missed, report: place.run.report() }),
        false => Err(Error::new("the run is too long to narrate", "Shorten it.")),
    }
}

/// With the number of an event changed to that which the same event has in `present`.
fn cue<'a>(step: &'a Step, written: &[Event], present: &[Event]) -> Result<Cue<'a>, Error> {
    let mut cue = Cue::parse(&step.when)?;
    if let ("event" | "undo", Some(number)) = (cue.word, &cue.detail)
        && written != present
    {
        let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let place = index.and_then(|index| place_of(index, written, present));
        let place = place.ok_or_else(|| never(step))?;
        cue.detail = Some((place + 1).to_string());
    }
    Ok(cue)
}

/// Where a written event now is. Moved events that differ only in their times keep their order.
fn place_of(index: usize, written: &[Event], present: &[Event]) -> Option<usize> {
    let event = written.get(index)?;
    let is_alike = |it: &Event| *it == Event { at: it.at, lasts: it.lasts, ..event.clone() };
    present.iter().position(|it| it == event).or_else(|| {
        let earlier = written[..index].iter().filter(|it| is_alike(it) && !present.contains(it));
        let is_moved =
            |place: &usize| is_alike(&present[*place]) && !written.contains(&present[*place]);
        (0..present.len()).filter(is_moved).nth(earlier.count())
    })
}

fn never(step: &Step) -> Error {
    let cause = format!("`{}` does not happen after the step before", one_line(&step.when));
    Error::new(cause, "Change the cue, or the scenario.")
}

/// A run, stopped just after a fact.
#[derive(Clone)]
struct Place {
    run: Run,
    /// The later facts of the same simulated event.
    unseen: VecDeque<Fact>,
}

impl Place {
    fn find(&mut self, cue: &Cue, budget: &mut u64) -> Option<Sighting> {
        let plan = self.run.plan().clone();
        match cue.word {
            "start" => return (self.run.now() == Instant::ZERO).then(Sighting::default),
            "then" => return Some(Sighting::default()),
            "end" => {
                self.unseen.clear();
                return self.run.advance(plan.end(), budget).then(Sighting::default);
            }
            _ => {}
        }
        let mut has_ended = false;
        loop {
            while let Some(fact) = self.unseen.pop_front() {
                if let Some(sighting) = cue.spot(&plan, self.run.now(), &fact) {
                    return Some(sighting);
                }
            }
            if has_ended || self.run.over_budget().is_some() {
                return None;
            }
            *budget = budget.checked_sub(1)?;
            // One event at a time, so that a step's numbers are those of its own moment.
            let unseen = &mut self.unseen;
            has_ended =
                self.run.watch(plan.end(), &mut 1, &mut |_, it| unseen.push_back(it.clone()));
        }
    }

    fn wait(&mut self, span: Span, budget: &mut u64) {
        if span > Span::ZERO {
            self.unseen.clear();
            self.run.advance(self.run.now() + span, budget);
        }
    }
}
