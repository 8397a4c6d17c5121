//! Makes the searches that a check will need, on its other threads, before it asks for them.
//!
//! They only fill the memo of runs. The check still makes each search itself, in order, so its
//! result cannot depend on the threads, nor on whether the right searches were foreseen.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Once};

use highwater_scenario::Scenario;
use highwater_search::{Memo, Options, Progress, Share, check_scaled, scale_down};

pub struct Job {
    /// How many flows are judged before the one that needs it.
    turn: usize,
    /// A scenario cannot move between threads, and its text can.
    scenario: String,
    options: Options,
    done: Once,
}

impl Job {
    pub fn new(turn: usize, scenario: &Scenario, options: Options) -> Self {
        Self { turn, scenario: scenario.to_toml(), options, done: Once::new() }
    }
}

/// Once it is dropped, no further job is begun.
#[derive(Default)]
pub struct Ahead(Arc<Jobs>);

#[derive(Default)]
struct Jobs {
    /// In order of their turns.
    all: Vec<Job>,
    next: AtomicUsize,
    memo: Arc<Memo>,
}

impl Ahead {
    pub fn start(all: Vec<Job>, memo: Arc<Memo>, threads: usize) -> Self {
        let jobs = Arc::new(Jobs { all, next: AtomicUsize::new(0), memo });
        for _ in 1..threads.min(jobs.all.len()) {
            let jobs = jobs.clone();
            // Where a thread cannot be had, the check's own does the work.
            _ = std::thread::Builder::new().spawn(move || while jobs.do_next(&mut |_| {}) {});
        }
        Self(jobs)
    }

    /// Returns once this turn's jobs are done, and does later ones rather than wait.
    pub fn reach(&self, turn: usize, progress: &mut dyn FnMut(Progress)) {
        for job in self.0.all.iter().filter(|it| it.turn == turn) {
            while !job.done.is_completed() && self.0.do_next(progress) {}
            self.0.finish(job, progress);
        }
    }
}

impl Drop for Ahead {
    fn drop(&mut self) {
        self.0.next.store(self.0.all.len(), Relaxed);
    }
}

impl Jobs {
    /// False if none is left.
    fn do_next(&self, progress: &mut dyn FnMut(Progress)) -> bool {
        let job = self.all.get(self.next.fetch_add(1, Relaxed));
        job.inspect(|job| self.finish(job, progress)).is_some()
    }

    /// Waits if another thread is at it.
    fn finish(&self, job: &Job, progress: &mut dyn FnMut(Progress)) {
        job.done.call_once(|| {
            if let Ok(scenario) = Scenario::parse(&job.scenario) {
                let (scaled, options) = (scale_down(&scenario), job.options.clone());
                check_scaled(&scaled, options, &self.memo, &Share::whole(), progress);
            }
        });
    }
}
