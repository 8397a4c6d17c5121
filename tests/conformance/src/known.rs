//! Where the model is known to differ from a written scenario's recording. A test keeps this exact.

use crate::case::{Case, Set};
use crate::compare::Comparison;
use crate::table;

pub struct Difference {
    pub scenario: &'static str,
    /// As the table gives it.
    pub verdict: &'static str,
    pub why: &'static str,
}

pub const DIFFERENCES: &[Difference] = &[];

pub fn difference(scenario: &str) -> Option<&'static Difference> {
    DIFFERENCES.iter().find(|it| it.scenario == scenario)
}

/// The other sets are samples. Their misses are the measurement, and the table pins each.
pub fn is_surprise(case: &Case, comparison: &Comparison) -> bool {
    let known = difference(&case.name).map_or("agrees", |it| it.verdict);
    case.set() == Set::Written && table::verdict(comparison) != known
}
