//! Values that code takes from an environment variable, and settings that it makes under a condition.

use super::clients::{Object, SETTERS};
use super::outline::{Outline, Span, last};
use super::tokens::Kind::{Quoted, Sign, Word};
use super::value::{self, UNKNOWN};
use crate::facts::Variable;

/// Calls that only turn a variable's text into a number or a flag.
const PARSERS: &[&str] = &[
    "Number",
    "Parse",
    "RequiredAcks",
    "int",
    "parseBoolean",
    "parseInt",
    "parseLong",
    "str",
    "valueOf",
];

impl Outline<'_> {
    /// The variable whose value the expression is, and what it is without that.
    pub fn variable(&self, span: Span) -> Option<(Variable, String)> {
        let mut span = self.followed(span);
        for _ in 0..4 {
            let opener = span.start + usize::from(PARSERS.contains(&last(self.word(span.start))));
            if self.kind(opener) == Sign('(') && self.closer(opener) + 1 == span.end {
                span = self.followed(self.items(opener).first()?.clone());
            }
        }
        let (name, mut fallback, next) = self.lookup(span.start)?;
        if next != span.end {
            let length = match (self.kind(next), self.kind(next + 1)) {
                (Sign('?'), Sign('?' | ':')) | (Sign('|'), Sign('|')) => 2,
                (Word("or"), _) => 1,
                _ => return None,
            };
            fallback = fallback.or(Some(next + length..span.end));
        }
        let is_name = (1..=64).contains(&name.len())
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let value = fallback.and_then(|it| {
            let word = self.tokens.get(it.clone()).filter(|it| it.len() == 1);
            self.constant(it).or(word.map(value::evaluate))
        });
        let variable = Variable { name: name.into(), is_given: false };
        is_name.then(|| (variable, value.unwrap_or(UNKNOWN.into())))
    }

    /// The expression that starts there, or the lookup whose fallback that is. The name in
    /// `getenv("KAFKA_ACKS", "all")` reads as a setting's own.
    pub fn whole_value(&self, start: usize) -> Span {
        let around = |back| {
            let call = start.checked_sub(back)?;
            let (_, fallback, end) = self.lookup(call)?;
            (fallback?.start == start).then_some(call..end)
        };
        [4, 7].into_iter().find_map(around).unwrap_or_else(|| self.expression(start))
    }

    /// The name that is looked up at `start`, any fallback in that call, and the token after it.
    fn lookup(&self, start: usize) -> Option<(&str, Option<Span>, usize)> {
        let word = self.word(start);
        if let Some(name) = word.strip_prefix("process.env.") {
            return Some((name, None, start + 1));
        }
        word.to_ascii_lowercase().contains("env").then_some(())?;
        let opener = start + if self.word(start + 3) == ".getOrDefault" { 4 } else { 1 };
        matches!(self.kind(opener), Sign('(' | '[')).then_some(())?;
        let items = self.items(opener);
        let key = self.followed(items.first()?.clone());
        let Quoted(name, _) = self.kind(key.start) else { return None };
        (key.len() == 1 && items.len() <= 2)
            .then(|| (name, items.get(1).cloned(), self.closer(opener) + 1))
    }

    /// Whether the object may be used without the setting that it is given at `index`.
    pub fn is_optional(&self, index: usize, object: Object) -> bool {
        // An object that is first seen when it is set was made elsewhere.
        let origin = object.checked_sub(1).filter(|it| !SETTERS.contains(&last(self.word(*it))));
        // A variable that is assigned again under a condition may keep what it had.
        let earlier = origin.and_then(|it| self.assignments.get(self.word(it))?.first());
        let earlier = earlier
            .map(|it| it.name)
            .filter(|it| self.function(index).contains(it) && !self.is_conditional(*it, None));
        self.is_conditional(index, earlier.or(origin)) || self.follows_early_return(index)
    }
}
