//! The results of runs that have been made, since a run is a pure function of its plan.
//!
//! The search for a fix and the second check often make the same runs, and so do flows that differ
//! in little. A result that is recalled counts as a run, so a memo changes the speed and nothing else.

use std::any::Any;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

/// At about 200 bytes each. The memo then starts afresh.
const MOST_RUNS: usize = 1_000_000;

/// Searches on any threads can share one.
#[derive(Default)]
pub struct Memo {
    results: Mutex<HashMap<Fingerprint, Box<dyn Any + Send>>>,
    /// How many searches are using it now. They divide the threads between them.
    pub(crate) searches: AtomicUsize,
}

/// Stands for a value. It has 128 bits, so that no two meet by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Fingerprint([u64; 2]);

impl Fingerprint {
    pub fn of(value: impl Debug) -> Self {
        let text = format!("{value:?}");
        Self([0_u8, 1].map(|half| {
            let mut hasher = DefaultHasher::new();
            (half, &text).hash(&mut hasher);
            hasher.finish()
        }))
    }

    /// Spreads values evenly over `0..buckets`.
    pub fn bucket(self, buckets: u8) -> u8 {
        (self.0[0] % u64::from(buckets)) as u8
    }
}

impl Memo {
    pub(crate) fn recall<R: Clone + 'static>(&self, run: Fingerprint) -> Option<R> {
        self.results().get(&run)?.downcast_ref().cloned()
    }

    pub(crate) fn has(&self, run: Fingerprint) -> bool {
        self.results().contains_key(&run)
    }

    pub(crate) fn len(&self) -> usize {
        self.results().len()
    }

    pub(crate) fn keep<R: Send + 'static>(&self, run: Fingerprint, result: R) {
        let mut results = self.results();
        if results.len() == MOST_RUNS {
            results.clear();
        }
        results.insert(run, Box::new(result));
    }

    fn results(&self) -> MutexGuard<'_, HashMap<Fingerprint, Box<dyn Any + Send>>> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
