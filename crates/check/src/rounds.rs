//! One check on several workers that have no memory in common, as in a browser.
//!
//! The work goes in rounds. In each, every worker runs the check from its start, and recalls the
//! trials that it knows. Of the missing ones it runs only its [`Share`], and guesses that the rest
//! find nothing. Between rounds the workers exchange what they ran.
//!
//! Until it skips a trial, a round is exactly the check that one worker would make alone. Nothing
//! is reported after that point, so no result depends on the number of workers.

use std::sync::Arc;

use highwater_search::{Memo, Options, Share, SharedTrial};

use crate::judge::Judge;
use crate::searches::Searches;
use crate::{Gate, Progress, Report, System, check_with};

/// How many searches may skip trials in the first round. It doubles with each round, so the first
/// verdicts come early and the rounds are few.
const FIRST_GUESSES: usize = 4;
/// After these, a worker runs whatever is still missing itself.
const MOST_ROUNDS: u32 = 20;

/// One of the workers. The check is over when the first of them has a report.
pub struct Teammate {
    share: Share,
    memo: Arc<Memo>,
    rounds: u32,
    /// How many partial reports earlier rounds have given, which later ones need not repeat.
    announced: usize,
    /// The highest count of runs that has been shown, so that progress never goes back.
    runs: u64,
}

pub struct RoundEnd {
    /// Unset if a trial was skipped.
    pub report: Option<Report>,
    /// For every other worker to [learn](Teammate::learn).
    pub trials: Vec<SharedTrial>,
}

impl Teammate {
    /// `index` counts from 0.
    pub fn new(index: u8, workers: u8) -> Self {
        let share = Share::new(index, workers);
        Self { share, memo: Arc::default(), rounds: 0, announced: 0, runs: 0 }
    }

    /// Every round of every worker must be given the same system, options and gate.
    pub fn round(
        &mut self,
        system: &System,
        options: &Options,
        gate: &Gate,
        progress: &mut dyn FnMut(Progress),
    ) -> RoundEnd {
        if self.rounds == MOST_ROUNDS {
            self.go_on_alone();
        }
        let share = &self.share;
        let searches =
            Searches::new(options, self.memo.clone(), share, FIRST_GUESSES << self.rounds);
        let mut seen = 0;
        let mut tell = |it: Progress| match it {
            Progress::Partial(_) if share.skipped() > 0 => {}
            Progress::Partial(_) => {
                seen += 1;
                if seen > self.announced {
                    self.announced = seen;
                    progress(it);
                }
            }
            Progress::Working { .. } if seen < self.announced => {}
            Progress::Working { flow, flows, stage, runs } => {
                self.runs = self.runs.max(runs);
                progress(Progress::Working { flow, flows, stage, runs: self.runs });
            }
        };
        let report = check_with(Judge::new(options, gate, searches, &mut tell), system, gate);
        self.rounds = MOST_ROUNDS.min(self.rounds + 1);
        let report = (share.skipped() == 0).then_some(report);
        RoundEnd { report, trials: self.share.end_round(&self.memo) }
    }

    pub fn learn(&mut self, trials: Vec<SharedTrial>) {
        trials.into_iter().for_each(|it| it.keep_in(&self.memo));
    }

    /// Its next round skips nothing, and so gives the report.
    pub fn go_on_alone(&mut self) {
        self.share = Share::whole();
    }
}
