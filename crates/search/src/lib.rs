//! What could go wrong: fault search, shrinking and fixes.
//!
//! [`check`] gives a scenario's settings a workload, and tries schedules of faults against each
//! guarantee, fewest faults first. Every verdict comes from simulation, and the result is the same
//! whatever the number of threads. `docs/search.md` describes the method.
//!
//! | Step | Files |
//! |---|---|
//! | Build the system to test | `scale`, `layout`, `workload`, `timers`, `system`, `testbed` |
//! | Choose schedules | `service`, `moves`, `moments`, `probes`, `explore`, `availability`, `handler_errors`, `drill` |
//! | Run them | `runner`, `run_trial`, `trial`, `bounded`, `memo`, `share` |
//! | Make a counterexample | `seeds`, `shrink`, `counterexample` |
//! | Find a fix | `repair`, `fix_search`, `price` |

mod availability;
mod bounded;
mod check;
mod counterexample;
mod drill;
mod explore;
mod fix_search;
mod guarantee;
mod handler_errors;
mod layout;
mod memo;
mod moments;
mod moves;
mod options;
mod pipeline;
mod price;
mod probes;
mod progress;
mod queue;
mod repair;
mod run_trial;
mod runner;
mod scale;
mod schedule;
mod seeds;
mod service;
mod share;
mod shrink;
mod system;
mod testbed;
mod timers;
mod trial;
mod verdict;
mod wording;
mod workload;

pub use check::{check, check_scaled};
pub use guarantee::Guarantee;
pub use memo::Memo;
pub use options::Options;
pub use progress::{Progress, Stage};
pub use queue::{Queue, queue};
pub use scale::{EVENTS_LEFT_OUT, Scaled, scale_down};
pub use seeds::OTHER_SEEDS;
pub use share::{Share, SharedTrial};
pub use verdict::{
    Check, Counterexample, Drill, DrillHarm, Fix, FixSetting, Missing, Outcome, Verdict,
};
