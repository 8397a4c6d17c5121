//! People's Kafka configuration files, read into an estate: a cluster, its topics, and the
//! applications that use them.
//!
//! `read` finds each file's facts by its format's rules, and `group` sorts them by node, topic and
//! application. `estate` has `merge` decide what Kafka would obey for each, and fills in what the
//! files leave unsaid. Only values that the catalogue has parsed leave this crate, so secrets and
//! host names cannot.

mod audience;
mod branches;
mod caveats;
mod choices;
mod diagnostics;
mod estate;
mod facts;
mod fix;
mod flow;
mod group;
mod guess;
mod import;
mod input;
mod managed;
mod merge;
mod names;
mod output;
mod overview;
mod placeholder;
mod quarkus;
mod read;
mod repository;
mod scenario;
mod scenario_file;
mod shippers;
mod spring;
mod stage;
mod streams;
mod syntax;
mod unmodelled;
mod warnings;

pub use caveats::of_scenario as caveats_of;
pub use choices::Choices;
pub use diagnostics::{
    Assumption, Caveat, CaveatKind, Error, Place, Subject, Value, ValueSource, Warning,
};
pub use estate::{Estate, UNKNOWN_TOPIC};
pub use fix::{Diff, Patch, Purpose, SettingChange};
pub use flow::Flow;
pub use import::import;
pub use input::{FileRole, Input};
pub use overview::Overview;
pub use repository::{Environment, Survey, concerns_kafka, survey};
pub use scenario_file::is_scenario;
