//! Runs the search, once for all flows of one shape.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use highwater_scenario::{Scenario, Span};
use highwater_search::{
    Check, Guarantee, Memo, Options, Progress, Queue, Share, Verdict, check_scaled, queue,
    scale_down,
};

use crate::ahead::{Ahead, Job};
use crate::shape::{Retention, Shape};
use crate::wording;

/// The most flows that differ, fixed ones and those with supposed values included.
pub const MAX_SEARCHES: usize = 2_000;

pub struct Searches<'a> {
    options: &'a Options,
    memo: Arc<Memo>,
    share: &'a Share,
    /// How many more searches may skip trials before the rest are put off to the next round.
    guesses_left: usize,
    /// By the plain shape.
    done: BTreeMap<String, Vec<Done>>,
    queues: BTreeMap<String, Vec<Measured>>,
    pub runs: u64,
}

pub struct Request<'a> {
    pub scenario: &'a Scenario,
    pub guarantees: Vec<Guarantee>,
    pub fixes: bool,
}

struct Done {
    check: Check,
    has_fixes: bool,
    shape: Shape,
}

struct Measured {
    queue: Result<Queue, String>,
    retention: Retention,
}

impl Done {
    fn stands_for(&self, shape: &Shape) -> bool {
        let horizon = self.check.horizon;
        self.shape.retention.within(horizon) == shape.retention.within(horizon)
    }
}

impl<'a> Searches<'a> {
    pub fn new(options: &'a Options, memo: Arc<Memo>, share: &'a Share, guesses: usize) -> Self {
        let (done, queues) = Default::default();
        Self { options, memo, share, guesses_left: guesses, done, queues, runs: 0 }
    }

    /// Sets the other threads to work on requests that are likely to come, each at its turn.
    pub fn look_ahead<'b>(&self, requests: impl Iterator<Item = (usize, Request<'b>)>) -> Ahead {
        let mut foreseen = BTreeSet::new();
        let job = |(turn, request): (usize, Request)| {
            let shape = Shape::of(&scale_down(request.scenario));
            let (mut options, shape) = (self.missing(&shape, &request), shape.rough());
            options.guarantees.retain(|&it| {
                let layout = it.depends_on_layout().then_some(&shape.layout);
                let key = |fixes| {
                    (shape.plain.clone(), layout.cloned(), shape.retention.clone(), it, fixes)
                };
                !foreseen.contains(&key(true)) && foreseen.insert(key(request.fixes))
            });
            (!options.guarantees.is_empty()).then(|| Job::new(turn, request.scenario, options))
        };
        let room = MAX_SEARCHES - self.done.len();
        let jobs: Vec<_> = requests.filter_map(job).take(room).collect();
        match jobs.len() {
            // One search can use all the threads by itself.
            0 | 1 => Ahead::default(),
            _ => Ahead::start(jobs, self.memo.clone(), self.options.threads),
        }
    }

    /// Has a verdict on each of the guarantees. `None` past [`MAX_SEARCHES`], or once a round has
    /// no guesses left. Progress counts the runs of all searches.
    pub fn search(
        &mut self,
        request: &Request,
        partitions: &[u32],
        progress: &mut dyn FnMut(Progress),
    ) -> Option<Check> {
        if self.guesses_left == 0 {
            return None;
        }
        let scaled = scale_down(request.scenario);
        let shape = Shape::of(&scaled);
        if self.done.len() == MAX_SEARCHES && !self.done.contains_key(&shape.plain) {
            return None;
        }
        let options = self.missing(&shape, request);
        if !options.guarantees.is_empty() || self.alike(&shape).next().is_none() {
            let skipped = self.share.skipped();
            let check =
                check_scaled(&scaled, options, &self.memo, self.share, &mut |it| match it {
                    Progress::Working { stage, runs } => {
                        progress(Progress::Working { stage, runs: self.runs + runs })
                    }
                    found => progress(found),
                });
            self.runs += check.runs;
            self.guesses_left -= usize::from(self.share.skipped() > skipped);
            let done = Done { check, has_fixes: request.fixes, shape: shape.clone() };
            self.done.entry(shape.plain.clone()).or_default().push(done);
        }
        // A counterexample keeps the names and the retention of the first such flow, but the rest
        // is for this one.
        let known = |&guarantee: &Guarantee| self.known(&shape, guarantee, request.fixes).cloned();
        let mut verdicts: Vec<_> = request.guarantees.iter().filter_map(known).collect();
        verdicts.iter_mut().for_each(|it| scaled.name(it, partitions));
        let first = &self.alike(&shape).next()?.check;
        Some(Check { verdicts, notes: [&scaled.notes[..], &first.notes].concat(), ..*first })
    }

    fn alike<'b>(&'b self, shape: &'b Shape) -> impl Iterator<Item = &'b Done> {
        self.done.get(&shape.plain).into_iter().flatten().filter(|it| it.stands_for(shape))
    }

    fn known<'b>(
        &'b self,
        shape: &'b Shape,
        guarantee: Guarantee,
        fixes: bool,
    ) -> Option<&'b Verdict> {
        let serves = |it: &&Done| {
            (it.has_fixes || !fixes)
                && (!guarantee.depends_on_layout() || it.shape.layout == shape.layout)
        };
        let mut verdicts = self.alike(shape).filter(serves).flat_map(|it| &it.check.verdicts);
        verdicts.find(|it| it.guarantee == guarantee)
    }

    /// The search for what is not known yet.
    fn missing(&self, shape: &Shape, &Request { ref guarantees, fixes, .. }: &Request) -> Options {
        let missing = guarantees.iter().filter(|&&it| self.known(shape, it, fixes).is_none());
        Options { guarantees: missing.copied().collect(), fixes, ..self.options.clone() }
    }

    /// What the producer of that name can drop.
    pub fn queue(&mut self, scenario: &Scenario, name: &str) -> Result<Queue, String> {
        if self.share.skipped() > 0 {
            return Err("It is put off to the next round.".to_owned());
        }
        let mut alone = Scenario { consumers: Vec::new(), ..scenario.clone() };
        alone.producers.retain(|it| it.name == name);
        let scaled = scale_down(&alone);
        let Shape { plain, retention, .. } = Shape::of(&scaled);
        if self.queues.len() == MAX_SEARCHES && !self.queues.contains_key(&plain) {
            return Err(wording::too_many_flows(MAX_SEARCHES));
        }
        let measured = self.queues.entry(plain).or_default();
        let stands_for_it = |it: &&Measured| {
            let horizon = it.queue.as_ref().map_or(Span::FOREVER, |it| it.horizon);
            it.retention.within(horizon) == retention.within(horizon)
        };
        if let Some(known) = measured.iter().find(stands_for_it) {
            return known.queue.clone();
        }
        let queue = queue(&scaled, &mut self.runs);
        measured.push(Measured { queue: queue.clone(), retention });
        queue
    }
}
