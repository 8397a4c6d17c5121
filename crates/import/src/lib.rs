//! People's Kafka configuration files, read into an estate: a cluster, its topics, and the
//! applications that use them.
//!
//! `read` finds each file's facts by its format's rules, and `group` sorts them by node, topic and
//! application. `estate` has `merge` decide what Kafka would obey for each, and fills in what the
//! files leave unsaid. Only values that the catalogue has parsed leave this crate, so secrets and
//! host names cannot.

mod account;
mod branches;
mod caveats;
mod choices;
mod conduct;
mod dependencies;
mod estate;
mod facts;
mod fix;
mod flow;
mod group;
mod guess;
mod kind;
mod layers;
mod layout;
mod libraries;
mod managed;
mod merge;
mod names;
mod output;
mod overview;
mod placeholder;
mod quarkus;
mod read;
mod repository;
mod roles;
mod scenario;
mod shippers;
mod spring;
mod streams;
mod syntax;
mod uses;
mod warnings;

use highwater_scenario::limits;

pub use account::{Assumption, Caveat, CaveatKind, Error, Place, Source, Subject, Value, Warning};
pub use caveats::of_scenario as caveats_of;
pub use choices::Choices;
pub use estate::{Estate, UNKNOWN_TOPIC};
pub use fix::{Change, Diff, Patch, Purpose};
pub use flow::Flow;
pub use kind::is_scenario;
pub use overview::Overview;
pub use repository::{Environment, Role, Survey, concerns_kafka, survey};

/// A file, or pasted text.
#[derive(Clone, Debug)]
pub struct Input {
    /// As messages name it.
    pub name: String,
    /// Files in one folder are one application's, unless they say otherwise.
    pub path: String,
    pub bytes: Vec<u8>,
    pub role: Role,
}

impl Input {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), path: name.into(), bytes, role: Role::default() }
    }
}

pub fn import(inputs: &[Input], choices: &Choices) -> Result<Estate, Error> {
    let whole = Place { file: inputs.first().map_or("", |input| &input.name).into(), line: 0 };
    // A repository has limits of its own, and a survey has left its scenarios out.
    if choices.is_repository() {
        choices.check_names()?;
        return estate::build(&repository::read(inputs)?, &whole, choices);
    }
    let bytes = inputs.iter().map(|input| input.bytes.len() as u64).sum();
    limits::INPUT_BYTES.check(bytes).map_err(|error| Error::general(error.to_string()))?;
    choices.check_names()?;
    if let Some(input) = inputs.iter().find(|input| is_scenario(&input.bytes)) {
        let message = "This is a Highwater scenario, not Kafka's configuration. Open it in the playground, or give it to `highwater run`, or alone to `highwater check`.";
        return Err(Error::at(&Place { file: input.name.clone(), line: 0 }, message.into()));
    }
    estate::build(&read::read(inputs)?, &whole, choices)
}
