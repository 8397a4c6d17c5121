//! The questions that are answered by running the scenario again, a slice at a time: what
//! happened to one record, and which setting would have spared it.

use std::rc::Rc;

use highwater_audit::{Count, Harm, Judgement};
use highwater_explain as explain;
use highwater_history::RecordId;
use highwater_replay::{Adviser, Note, Trace};
use highwater_scenario::Scenario;

use super::side::{SLICE, Side};

#[derive(Default)]
pub struct Reruns {
    story: Option<Story>,
    /// For the gravest harm that lasts.
    pub headline: Option<FixSearch>,
    /// For the selected record.
    pub selected: Option<FixSearch>,
}

struct Story {
    record: RecordId,
    trace: Trace,
    done: bool,
}

pub struct FixSearch {
    record: RecordId,
    count: Count,
    adviser: Adviser,
    pub done: bool,
    pub fix: Option<Rc<Fix>>,
}

/// A change that spared the record when the scenario was run again with it.
#[derive(Debug, PartialEq, Eq)]
pub struct Fix {
    /// Such as `acks=all`.
    pub label: String,
    /// What it buys and what it costs.
    pub effect: String,
    pub scenario: Rc<Scenario>,
}

impl FixSearch {
    fn work(&mut self) {
        self.done = self.adviser.advance(SLICE);
        self.fix = self.adviser.advice().filter(|_| self.done).map(|advice| {
            let (label, effect) = (advice.change.label(), explain::advice(advice, self.count));
            Rc::new(Fix { label, effect, scenario: Rc::new(advice.scenario.clone()) })
        });
    }
}

impl Reruns {
    /// Starts what the picture and the selection call for, and drops the rest.
    pub fn start(&mut self, side: &mut Side, selected: Option<RecordId>) {
        let plan = side.setup.plan.clone();
        if self.story.as_ref().map(|story| story.record) != selected {
            self.story = selected.map(|record| {
                let trace = Trace::new(plan.clone(), record, plan.end());
                Story { record, trace, done: false }
            });
        }
        let picture = side.picture();
        let harms = &picture.judgement.harms;
        let headline = worst(&mut harms.iter());
        let own = worst(&mut harms.iter().filter(|harm| Some(harm.record) == selected));
        for (search, harm) in [(&mut self.headline, headline), (&mut self.selected, own)] {
            let asked = search.as_ref().map(|search| (search.record, search.count));
            if asked == harm.map(|harm| (harm.record, harm.count)) {
                continue;
            }
            *search = harm.filter(|_| side.is_surveyed()).map(|harm| {
                // A fix must hold to the end, not merely put the harm off.
                let lasts = side.timeline.outcome().is_some_and(|end| suffers(end, harm));
                let until = if lasts { plan.end() } else { picture.now };
                let adviser = Adviser::new(&side.setup.scenario, harm.record, harm.count, until);
                FixSearch {
                    record: harm.record,
                    count: harm.count,
                    adviser,
                    done: false,
                    fix: None,
                }
            });
        }
    }

    /// Does one slice of the first unanswered question. False if there is none.
    pub fn work(&mut self) -> bool {
        if let Some(story) = self.story.as_mut().filter(|story| !story.done) {
            story.done = story.trace.advance(SLICE);
            return true;
        }
        let mut searches = [&mut self.selected, &mut self.headline].into_iter().flatten();
        let Some(search) = searches.find(|search| !search.done) else { return false };
        search.work();
        true
    }

    pub fn is_open(&self) -> bool {
        self.story.as_ref().is_some_and(|story| !story.done)
            || [&self.selected, &self.headline].into_iter().flatten().any(|search| !search.done)
    }

    /// The selected record's facts over the whole run, as far as they are known.
    pub fn story(&self) -> &[Note] {
        self.story.as_ref().map_or(&[], |story| story.trace.notes())
    }
}

fn worst<'a>(harms: &mut dyn Iterator<Item = &'a Harm>) -> Option<&'a Harm> {
    // These two pass by themselves, and would start a search at every frame.
    let passes = |count| matches!(count, Count::Stranded | Count::FailedButWritten);
    let lasting = harms.filter(|harm| harm.count.is_harm() && !passes(harm.count));
    lasting.min_by_key(|harm| Count::HARMS.iter().position(|count| *count == harm.count))
}

fn suffers(judgement: &Judgement, harm: &Harm) -> bool {
    judgement.harms_of(harm.record).any(|other| other.count == harm.count)
}
