//! Every sentence about a run, for the page and the command line alike. All of it is plain text:
//! names come from the user, so whoever shows it must not read it as markup.

mod advice;
mod cause;
mod csv;
mod downtime;
mod event;
mod format;
mod internal;
mod names;
mod note;
mod spread;
mod story;
mod verdict;
mod wait;

pub use advice::{advice, price};
pub use cause::cause;
pub use csv::csv;
pub use downtime::{downtime, operation};
pub use event::{event_clause, event_label, event_sentence, target_label, target_name, zone_name};
pub use format::{list, moment, number, plural, span, time};
pub use internal::{Contents, internal};
pub use names::{count_label, node_name, record_name};
pub use note::{note, pin};
pub use spread::{seeds, spread_harms, spread_verdict};
pub use story::{Step, Story, story};
pub use verdict::{Tone, Verdict, hasty_roll, verdict, verdict_on};
pub use wait::{Wait, waiting};
