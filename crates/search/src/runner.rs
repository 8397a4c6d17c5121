//! Runs batches of trials, on several threads where there are any, and reports progress.

use std::any::type_name;
use std::fmt::Debug;
use std::sync::atomic::Ordering::Relaxed;

use highwater_scenario::Instant;

use crate::bounded::{Doubt, RUN_EVENTS, RunResult};
use crate::memo::{Fingerprint, Memo};
use crate::schedule::Schedule;
use crate::system::System;
use crate::testbed::Testbed;
use crate::trial::Trial;
use crate::{Options, Progress, Share, Stage};

pub(crate) struct Runner<'a> {
    pub options: Options,
    pub stage: Stage,
    pub runs: u64,
    /// Simulated in all trials so far.
    pub events: u64,
    /// One for each run so far that gave no verdict.
    pub doubts: Vec<Doubt>,
    /// No run that gave a verdict went further.
    pub until: Instant,
    pub progress: &'a mut dyn FnMut(Progress),
    memo: &'a Memo,
    share: &'a Share,
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.memo.searches.fetch_sub(1, Relaxed);
    }
}

impl<'a> Runner<'a> {
    /// Searches stop only between batches. The size is fixed, so that where they stop does not
    /// depend on the number of threads.
    pub const BATCH: usize = 32;

    pub fn new(
        options: Options,
        memo: &'a Memo,
        share: &'a Share,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        memo.searches.fetch_add(1, Relaxed);
        let (stage, until) = (Stage::Searching { faults: 0 }, Instant::ZERO);
        Self {
            options,
            stage,
            runs: 0,
            events: 0,
            doubts: Vec::new(),
            until,
            progress,
            memo,
            share,
        }
    }

    /// Whether another worker will run this trial. See [`Share`].
    pub fn skips(&self, system: &System, schedule: &Schedule) -> bool {
        self.share
            .skips(self.memo, || key::<Trial>(system.testbed(schedule.workload), schedule, ()))
    }

    pub fn trials(&mut self, system: &System, schedules: &[Schedule]) -> Vec<Option<Trial>> {
        let trials = self.map(system, schedules, |_| (), |testbed, it, ()| testbed.trial(it));
        self.events +=
            trials.iter().map(|it| it.as_ref().map_or(RUN_EVENTS, |it| it.events)).sum::<u64>();
        trials
    }

    pub fn trial(&mut self, system: &System, schedule: &Schedule) -> Option<Trial> {
        self.trials(system, std::slice::from_ref(schedule)).pop()?
    }

    /// One run for each schedule, with the results in their order. `None` is a run in doubt.
    /// `run` is no closure, so that the memo knows all that a result depends on.
    pub fn map<A: Copy + Debug + Sync, R: RunResult>(
        &mut self,
        system: &System,
        schedules: &[Schedule],
        argument: impl Fn(&Schedule) -> A,
        run: fn(&Testbed, &Schedule, A) -> Result<R, Doubt>,
    ) -> Vec<Option<R>> {
        let (memo, mut recalled, mut jobs) = (self.memo, Vec::new(), Vec::new());
        for schedule in schedules {
            let (testbed, argument) = (system.testbed(schedule.workload), argument(schedule));
            let key = key::<R>(testbed, schedule, argument);
            let result = memo.recall(key);
            jobs.extend(result.is_none().then_some((key, testbed, schedule, argument)));
            recalled.push(result);
        }
        let run = |&(key, testbed, schedule, argument): &_| {
            run(testbed, schedule, argument).inspect(|it| memo.keep(key, it.clone()))
        };
        let threads = self.options.threads.div_ceil(memo.searches.load(Relaxed));
        let made: Vec<_> = match threads.min(jobs.len()) {
            #[cfg(not(target_family = "wasm"))]
            threads @ 2.. => in_parallel(threads, &jobs, &run),
            _ => jobs.iter().map(run).collect(),
        };
        let mut made = made.into_iter();
        let results = recalled.into_iter().filter_map(|it| it.map(Ok).or_else(|| made.next()));
        let results: Vec<_> = results.map(|result| self.count(result)).collect();
        self.until = results.iter().flatten().map(R::until).fold(self.until, Instant::max);
        (self.progress)(Progress::Working { stage: self.stage, runs: self.runs });
        results
    }

    /// Takes note of one run.
    pub fn count<R>(&mut self, result: Result<R, Doubt>) -> Option<R> {
        self.runs += 1;
        result.map_err(|doubt| self.doubts.push(doubt)).ok()
    }
}

/// Stands for all that a result of type `R` depends on.
fn key<R>(testbed: &Testbed, schedule: &Schedule, argument: impl Debug) -> Fingerprint {
    Fingerprint::of((type_name::<R>(), testbed.run_of(schedule), argument))
}

#[cfg(not(target_family = "wasm"))]
fn in_parallel<J: Sync, R: Send>(
    threads: usize,
    jobs: &[J],
    run: &(dyn Fn(&J) -> R + Sync),
) -> Vec<R> {
    use std::sync::atomic::AtomicUsize;

    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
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
