//! What a check tells its caller while it works.

use highwater_search::Stage;

use crate::report::Report;

pub enum Progress<'a> {
    /// After each small batch of runs. `flow` counts from 0 to `flows`, and is unset once the fixes
    /// are checked.
    Working { flow: Option<usize>, flows: usize, stage: Stage, runs: u64 },
    /// The flows, as far as they are judged. No fix has been checked against the files yet.
    Partial(&'a Report),
}
