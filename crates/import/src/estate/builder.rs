//! The state of building an estate. The other files of this folder add their steps to it.

use highwater_scenario::catalogue::Platform;

use crate::choices::AssumptionLog;
use crate::facts::dependencies::Dependency;
use crate::merge::Merger;
use crate::{Caveat, CaveatKind, Place};

pub struct Builder<'a> {
    pub assumptions: AssumptionLog<'a>,
    pub merger: Merger,
    pub dependencies: Vec<Dependency>,
    /// The brokers' release and mode.
    pub platform: Platform,
}

impl Builder<'_> {
    /// Warns of it too, since `import` shows only warnings.
    pub fn cannot_start(&mut self, at: &Place, key: &str, message: &str) -> Caveat {
        self.merger.warnings.add(at, key, message);
        let colon = if key.is_empty() { "" } else { ": " };
        Caveat::new(CaveatKind::CannotStart, at, format!("{key}{colon}{message}"))
    }
}
