//! A place in source code that names a topic.

use crate::facts::uses::Via;
use crate::names::Scope;
use crate::read::code::outline::Span;

/// A call or a field that names a topic.
pub struct Site {
    pub index: usize,
    pub scope: Scope,
    pub via: Via,
    /// Empty where another site names the topic, as that of a record does for its `send`.
    pub arguments: Vec<Span>,
    /// The tokens that make its client.
    pub made: Option<Span>,
}

/// An argument that is not there, or that is a pattern.
pub const UNREADABLE: Span = 0..0;

impl Site {
    pub fn new(index: usize, scope: Scope, arguments: impl IntoIterator<Item = Span>) -> Self {
        let arguments = arguments.into_iter().collect();
        Self { index, scope, via: Via::Client, arguments, made: None }
    }

    pub fn of(index: usize, scope: Scope, argument: Option<Span>) -> Self {
        Self::new(index, scope, [argument.unwrap_or(UNREADABLE)])
    }

    pub fn via(self, via: Via) -> Self {
        Self { via, ..self }
    }

    pub fn made(self, made: Option<Span>) -> Self {
        Self { made, ..self }
    }
}
