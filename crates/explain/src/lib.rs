//! Every sentence about a run, for the page and the command line alike. All of it is plain text:
//! names come from the user, so whoever shows it must not read it as markup.

mod advice;
mod cause;
mod csv;
mod downtime;
mod internal;
mod note;
mod spread;
mod story;
mod verdict;
mod wait;
mod words;

pub use advice::{advice, price};
pub use cause::cause;
pub use csv::csv;
pub use downtime::{downtime, operation, outage_cause};
pub use internal::{Contents, internal};
pub use note::{note, pin};
pub use spread::{seeds, spread_harms, spread_verdict};
pub use story::{Step, Story, story};
pub use verdict::{Tone, Verdict, verdict, verdict_on};
pub use wait::{Wait, waiting};
pub use words::{count_label, list, moment, node_name, number, plural, record_name, span, time};
