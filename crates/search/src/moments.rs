//! The moments worth aiming a fault at, read from a run without faults.

use highwater_history::{Entry, Fact, Offset};
use highwater_scenario::{Instant, Node, Span};

use crate::bounded::{BoundedRun, Doubt, RunResult};
use crate::moves::Move;
use crate::schedule::Schedule;
use crate::testbed::Testbed;

/// Faults fire before anything else at their instant, so "just after" is the next one.
const JUST_AFTER: Span = Span(1);

/// They hold for one workload and one seed.
#[derive(Clone)]
pub(crate) struct Moments {
    calm: Schedule,
    until: Instant,
    /// Nothing in particular is happening.
    pub quiet: Instant,
    /// A write is on its way; on the leader only; on a follower too, and not yet acknowledged.
    writing: Vec<Instant>,
    /// By consumer: it has a record in hand; has just finished one; has committed one in hand; has
    /// nearly finished the one that was committed nearest the middle of its handling.
    reading: Vec<Vec<Instant>>,
}

impl RunResult for Moments {
    fn until(&self) -> Instant {
        self.until
    }
}

impl Moments {
    pub fn schedule(&self, fault: &Move, at: Instant) -> Schedule {
        self.calm.with(vec![fault.at(at)])
    }

    /// The fault at each moment that matters to its target.
    pub fn aimed(&self, fault: &Move) -> Vec<Schedule> {
        let moments = match fault.node {
            Node::Consumer(consumer) => &self.reading[consumer.index()][..],
            Node::Controller => &[],
            _ => &self.writing,
        };
        moments.iter().map(|&moment| self.schedule(fault, moment)).collect()
    }
}

impl Testbed {
    /// Those from `quiet` on, in the run of `calm`.
    pub(crate) fn moments(&self, calm: &Schedule, quiet: Instant) -> Result<Moments, Doubt> {
        // Long enough for the auto-commit timer to fire at every stage of a record's way.
        let until = quiet + self.beat() * 4 + self.timers.auto_commit * 12;
        let mut run = BoundedRun::new(&self.scenario(calm, until, until))?;
        run.watch(quiet, &mut |_, _| {})?;
        let reading = vec![Reader::default(); run.plan.consumers.len()];
        let mut finder = MomentFinder { writing: [None; 3], reading };
        run.watch(until, &mut |at, fact| finder.observe(at + JUST_AFTER, fact))?;
        run.judge()?;

        let found = |moments: &[Option<Instant>]| moments.iter().flatten().copied().collect();
        let reading = finder.reading.iter().map(|reader| found(&reader.moments)).collect();
        Ok(Moments { calm: calm.clone(), until, quiet, writing: found(&finder.writing), reading })
    }
}

struct MomentFinder {
    writing: [Option<Instant>; 3],
    reading: Vec<Reader>,
}

#[derive(Clone, Default)]
struct Reader {
    /// With the moment of its delivery.
    in_hand: Option<(Offset, Instant)>,
    /// When the record in hand was committed.
    committed: Option<Instant>,
    /// How far the most central commit was from either end of its record's handling. A commit
    /// timer runs from the client's start, so other seeds move it by tens of milliseconds.
    margin: Span,
    moments: [Option<Instant>; 4],
}

impl MomentFinder {
    fn observe(&mut self, moment: Instant, fact: &Fact) {
        match *fact {
            Fact::Dispatched { .. } => _ = self.writing[0].get_or_insert(moment),
            Fact::Appended { entry: Entry::Record { .. }, .. } if self.writing[0].is_some() => {
                if let Some(stage) = self.writing.iter_mut().find(|stage| stage.is_none()) {
                    *stage = Some(moment);
                }
            }
            Fact::Delivered { consumer, offset, .. } => {
                let reader = &mut self.reading[consumer.index()];
                (reader.in_hand, reader.committed) = (Some((offset, moment)), None);
                reader.moments[0].get_or_insert(moment);
            }
            Fact::Processed { consumer, offset, .. } => {
                let reader = &mut self.reading[consumer.index()];
                reader.moments[1].get_or_insert(moment);
                let finished = reader.in_hand.take_if(|(held, _)| *held == offset);
                if let Some(((_, delivered), committed)) = finished.zip(reader.committed) {
                    let margin = (committed - delivered).min(moment - committed);
                    if margin > reader.margin {
                        reader.margin = margin;
                        reader.moments[3] = Some(committed + (moment - committed) * 3 / 4);
                    }
                }
            }
            Fact::Committed { consumer, offset, .. } => {
                let reader = &mut self.reading[consumer.index()];
                if reader.in_hand.is_some_and(|(held, _)| held < offset) {
                    reader.committed.get_or_insert(moment);
                    reader.moments[2].get_or_insert(moment);
                }
            }
            _ => {}
        }
    }
}
