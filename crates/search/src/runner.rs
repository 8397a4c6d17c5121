//! Runs batches of trials, on several threads where there are any, and reports progress.

use crate::bounded::{Doubt, RUN_EVENTS};
use crate::rig::{Schedule, System};
use crate::trial::Trial;
use crate::{Counterexample, Guarantee, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Trying schedules of this many faults.
    Searching {
        faults: u8,
    },
    /// Trying handlers that throw.
    Throwing,
    Drilling(Guarantee),
    Shrinking(Guarantee),
    Fixing(Guarantee),
}

pub enum Progress<'a> {
    /// After each small batch of runs.
    Working { stage: Stage, runs: u64 },
    /// As soon as it is shrunk, before its fix is looked for.
    Found(Guarantee, &'a Counterexample),
}

pub(crate) struct Runner<'a> {
    pub options: Options,
    pub stage: Stage,
    pub runs: u64,
    /// Simulated in all trials so far.
    pub events: u64,
    /// One for each run so far that gave no verdict.
    pub doubts: Vec<Doubt>,
    pub progress: &'a mut dyn FnMut(Progress),
}

impl<'a> Runner<'a> {
    /// Searches stop only between batches. The size is fixed, so that where they stop does not
    /// depend on the number of threads.
    pub const BATCH: usize = 32;

    pub fn new(options: Options, progress: &'a mut dyn FnMut(Progress)) -> Self {
        let stage = Stage::Searching { faults: 0 };
        Self { options, stage, runs: 0, events: 0, doubts: Vec::new(), progress }
    }

    pub fn trials(&mut self, system: &System, schedules: &[Schedule]) -> Vec<Option<Trial>> {
        let trials = self.map(schedules, &|it| system.rig(it.workload).trial(it));
        self.events +=
            trials.iter().map(|it| it.as_ref().map_or(RUN_EVENTS, |it| it.events)).sum::<u64>();
        trials
    }

    pub fn trial(&mut self, system: &System, schedule: &Schedule) -> Option<Trial> {
        self.trials(system, std::slice::from_ref(schedule)).pop()?
    }

    /// One run for each job, with the results in the jobs' order. `None` is a run in doubt.
    pub fn map<J: Sync, R: Send>(
        &mut self,
        jobs: &[J],
        run: &(dyn Fn(&J) -> Result<R, Doubt> + Sync),
    ) -> Vec<Option<R>> {
        let results: Vec<_> = match self.options.threads.min(jobs.len()) {
            #[cfg(not(target_family = "wasm"))]
            threads @ 2.. => in_parallel(threads, jobs, run),
            _ => jobs.iter().map(run).collect(),
        };
        let results = results.into_iter().map(|result| self.count(result)).collect();
        (self.progress)(Progress::Working { stage: self.stage, runs: self.runs });
        results
    }

    /// Takes note of one run.
    pub fn count<R>(&mut self, result: Result<R, Doubt>) -> Option<R> {
        self.runs += 1;
        result.map_err(|doubt| self.doubts.push(doubt)).ok()
    }
}

#[cfg(not(target_family = "wasm"))]
fn in_parallel<J: Sync, R: Send>(
    threads: usize,
    jobs: &[J],
    run: &(dyn Fn(&J) -> R + Sync),
) -> Vec<R> {
    use std::sync::atomic::{AtomicUsize, Ordering};

    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        taken.map_while(|index| Some((index, run(jobs.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let mut results = work();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
