//! One key and its value, with the place where a file gives them.

use highwater_scenario::OnError;

use crate::{Place, ValueSource};

#[derive(Clone)]
pub struct Entry {
    /// The name that Kafka would be given.
    pub key: String,
    /// As the file has it, such as `KAFKA_MIN_INSYNC_REPLICAS`.
    pub spelt: String,
    pub value: String,
    pub at: Place,
    /// Code sets it only under a condition.
    pub is_optional: bool,
    pub variable: Option<Variable>,
}

/// The environment variable that code reads a value from.
#[derive(Clone)]
pub struct Variable {
    /// Safe to show.
    pub name: String,
    /// The value and its place are the variable's, and not those of the code's fallback.
    pub is_given: bool,
}

impl Entry {
    pub fn new(key: &str, value: &str, at: Place) -> Self {
        let (spelt, value) = (key.into(), value.into());
        Self { key: key.into(), spelt, value, at, is_optional: false, variable: None }
    }

    /// A policy that this line chooses.
    pub fn chooses(&self, on_error: OnError) -> Option<(OnError, ValueSource)> {
        Some((on_error, ValueSource::File(self.at.clone())))
    }

    pub fn states<T>(&self, value: T) -> Option<Located<T>> {
        Some(Located { value, at: self.at.clone() })
    }
}

#[derive(Clone)]
pub struct Located<T> {
    pub value: T,
    pub at: Place,
}

pub fn is_topic_name(name: &str) -> bool {
    let legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    name.len() <= 249 && name.bytes().all(legal) && !matches!(name, "" | "." | "..")
}

/// A name for a topic whose own is a variable.
pub fn unnamed_topic(at: &Place) -> String {
    format!("topic-on-line-{}", at.line)
}
