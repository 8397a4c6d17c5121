//! Divides a search's trials among workers that have no memory in common, as in a browser.
//!
//! Each worker makes the same search, and skips the missing trials that belong to another. A search
//! that has skipped any is only a guess at which trials are needed, and its verdicts are worthless.
//! The workers then exchange their results, and make the search again.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use highwater_audit::{Cause, Count};
use highwater_scenario::Instant;
use serde::{Deserialize, Serialize};

use crate::memo::{Fingerprint, Memo};
use crate::trial::Trial;

/// One worker's part of the trials.
pub struct Share {
    index: u8,
    workers: u8,
    /// Its own trials that this round has met, and that the other workers have yet to hear of.
    unsent: RefCell<BTreeSet<Fingerprint>>,
    sent: BTreeSet<Fingerprint>,
    skipped: Cell<u64>,
}

impl Share {
    /// Until a memo has this many runs, nothing is skipped. That covers the single faults of a
    /// usual flow, so the plainest counterexamples need not wait for an exchange.
    const FIRST_RUNS: usize = 400;

    /// `index` counts from 0.
    pub fn new(index: u8, workers: u8) -> Self {
        let (unsent, sent, skipped) = Default::default();
        Self { index, workers, unsent, sent, skipped }
    }

    /// It skips nothing.
    pub fn whole() -> Self {
        Self::new(0, 1)
    }

    /// How many trials it has left to others in this round.
    pub fn skipped(&self) -> u64 {
        self.skipped.get()
    }

    pub(crate) fn skips(&self, memo: &Memo, trial: impl FnOnce() -> Fingerprint) -> bool {
        if self.workers < 2 || memo.len() < Self::FIRST_RUNS {
            return false;
        }
        let trial = trial();
        if trial.bucket(self.workers) == self.index {
            // The others wait for it even if this worker knows it, as it may from shrinking.
            if !self.sent.contains(&trial) {
                self.unsent.borrow_mut().insert(trial);
            }
            return false;
        }
        if memo.has(trial) {
            return false;
        }
        self.skipped.set(self.skipped() + 1);
        true
    }

    /// Gives the trials that the other workers have left to this one.
    pub fn end_round(&mut self, memo: &Memo) -> Vec<SharedTrial> {
        let trials = self.unsent.take();
        self.sent.extend(&trials);
        self.skipped.set(0);
        let shared = |key| SharedTrial { key, result: memo.recall(key).and_then(PlainTrial::of) };
        trials.into_iter().map(shared).collect()
    }
}

/// Only workers of one build can read each other's.
#[derive(Clone, Serialize, Deserialize)]
pub struct SharedTrial {
    key: Fingerprint,
    /// Unset if the trial gave no verdict.
    result: Option<PlainTrial>,
}

impl SharedTrial {
    pub fn keep_in(self, memo: &Memo) {
        match self.result.and_then(PlainTrial::into_trial) {
            Some(trial) => memo.keep(self.key, trial),
            // No trial is recalled from this, and none is skipped, so each worker runs it itself.
            None => memo.keep(self.key, ()),
        }
    }
}

/// A [`Trial`] in plain numbers. A harm is its places in [`Count::ALL`] and [`Cause::ALL`].
#[derive(Clone, Serialize, Deserialize)]
struct PlainTrial {
    harms: Vec<(usize, usize)>,
    unpaired: Vec<(usize, usize)>,
    events: u64,
    settled_at: u64,
    last_turn: Option<u64>,
    signature: u64,
    smallest_isr: usize,
}

impl PlainTrial {
    fn of(trial: Trial) -> Option<Self> {
        let places = |(count, cause)| {
            let count = Count::ALL.iter().position(|&it| it == count)?;
            Some((count, Cause::ALL.iter().position(|&it| it == cause)?))
        };
        Some(Self {
            harms: trial.harms.into_iter().map(places).collect::<Option<_>>()?,
            unpaired: trial.unpaired.into_iter().map(places).collect::<Option<_>>()?,
            events: trial.events,
            settled_at: trial.settled_at.0,
            last_turn: trial.last_turn.map(|it| it.0),
            signature: trial.signature,
            smallest_isr: trial.smallest_isr,
        })
    }

    fn into_trial(self) -> Option<Trial> {
        let harm = |(count, cause): (usize, usize)| {
            Some((*Count::ALL.get(count)?, *Cause::ALL.get(cause)?))
        };
        Some(Trial {
            harms: self.harms.into_iter().map(harm).collect::<Option<_>>()?,
            unpaired: self.unpaired.into_iter().map(harm).collect::<Option<_>>()?,
            events: self.events,
            settled_at: Instant(self.settled_at),
            last_turn: self.last_turn.map(Instant),
            signature: self.signature,
            smallest_isr: self.smallest_isr,
        })
    }
}
