//! Puts tokens together into the commands and the words that a shell makes of them.

use super::tokens::{Kind, Token};
use crate::facts::is_topic_name;

pub const MAX_ARGUMENTS: usize = 256;

/// Follows brackets, since a blank or a pipe within `$(...)` or `{{ ... }}` ends nothing.
#[derive(Default)]
struct Depth(usize);

impl Depth {
    /// Whether the token, which must be the next one, lies outside all brackets.
    fn is_outside(&mut self, token: &Token) -> bool {
        let is_outside = self.0 == 0;
        match token.kind {
            Kind::Sign('(' | '{') => self.0 += 1,
            Kind::Sign(')' | '}') => self.0 = self.0.saturating_sub(1),
            _ => {}
        }
        is_outside
    }
}

/// The tokens up to the end of the command.
pub fn arguments<'a, 'b>(after: &'b [Token<'a>]) -> &'b [Token<'a>] {
    let after = &after[..after.len().min(MAX_ARGUMENTS)];
    let (mut depth, mut is_redirection) = (Depth::default(), false);
    let ends = |it: &Token| {
        let is_joint = matches!(it.kind, Kind::Sign('&' | '|')) && !is_redirection;
        is_redirection = it.kind == Kind::Sign('>');
        depth.is_outside(it) && is_joint || matches!(it.kind, Kind::EndOfLine | Kind::Sign(';'))
    };
    after.split(ends).next().unwrap_or_default()
}

/// None of them is empty.
pub fn words<'a, 'b>(arguments: &'b [Token<'a>]) -> Vec<&'b [Token<'a>]> {
    let mut depth = Depth::default();
    let goes_on = |last: &Token, next: &Token| {
        depth.is_outside(last);
        depth.0 > 0 || !next.starts_word
    };
    arguments.chunk_by(goes_on).collect()
}

/// Whether a variable, a command or a template gives the word's start.
pub fn is_expansion(word: &[Token]) -> bool {
    match word[0].kind {
        Kind::Quoted(text, quote) => quote == '`' || text.starts_with(['$', '{']),
        kind => matches!(kind, Kind::Sign('$' | '{')),
    }
}

/// The topic that a word names, unless a variable or a template gives a part of it.
pub fn topic_name(word: &[Token]) -> Option<String> {
    let is_open = word.iter().any(|it| matches!(it.kind, Kind::Sign('$' | '{')));
    // A letter outside ASCII begins another token, and no topic's name has one.
    let is_cut = word.get(1).is_some_and(|it| matches!(it.kind, Kind::Word(_)));
    word.first()?.text().filter(|it| is_topic_name(it) && !is_open && !is_cut).map(String::from)
}
