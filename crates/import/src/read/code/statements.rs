//! Source code as a list of statements, each with how deep it lies.

use super::outline::{Outline, last};
use super::tokens::Kind::{self, EndOfLine, Sign, Word};
use super::tokens::Token;
use crate::names::letters;

const KEYWORDS: &[&str] = &["catch", "for", "foreach", "func", "if", "len", "switch", "while"];

/// How deep a statement lies, by its braces and by its indentation.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Level(usize, usize);

impl Level {
    pub fn is_within(self, outer: Self) -> bool {
        self.0 >= outer.0 && self.1 >= outer.1
    }

    pub fn is_braced_in(self, outer: Self) -> bool {
        self.0 > outer.0
    }

    pub fn inner(self) -> Self {
        Self(self.0 + 1, self.1)
    }

    pub fn is_below(self, outer: Self) -> bool {
        self.0 > outer.0 || self.0 == outer.0 && self.1 > outer.1
    }
}

pub struct Statement<'a> {
    pub tokens: &'a [Token<'a>],
    pub level: Level,
    pub opens_block: bool,
}

impl<'a> Statement<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter_map(|it| if let Word(word) = it.kind { Some(word) } else { None })
    }

    /// Whether a later statement at that level is still inside this one.
    pub fn holds(&self, level: Level) -> bool {
        if self.opens_block { level.is_braced_in(self.level) } else { level.is_below(self.level) }
    }

    pub fn first(&self) -> &'a str {
        self.words().next().unwrap_or_default()
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.words().any(|it| words.contains(&it) || words.contains(&last(it)))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (Kind<'a>, Kind<'a>)> {
        self.tokens.windows(2).map(|it| (it[0].kind, it[1].kind))
    }

    pub fn calls(&self) -> impl Iterator<Item = &'a str> {
        self.pairs().filter_map(|pair| match pair {
            (Word(name), Sign('(')) if !KEYWORDS.contains(&name) => Some(name),
            _ => None,
        })
    }

    /// Whether the name of a call, as bare letters, has one of these endings.
    pub fn calls_one_of(&self, endings: &[&str]) -> bool {
        self.calls().map(letters).any(|name| endings.iter().any(|it| name.ends_with(it)))
    }

    /// The variable that it assigns, loops with or takes as an arrow function's parameter.
    pub fn bound(&self) -> Option<&'a str> {
        let binds = |it: &Token| matches!(it.kind, Sign('=' | ':') | Word("in" | "of" | "-"));
        let before = &self.tokens[..self.tokens.iter().position(binds)?];
        let is_name = |it: &&str| !["_", "err", "if", "ok"].contains(it);
        before.iter().rev().filter_map(Token::text).find(is_name)
    }
}

impl<'a> Outline<'a> {
    pub(super) fn statements(&self) -> Vec<Statement<'a>> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let indents: Vec<usize> = self.part.text.lines().map(indent).collect();
        // For each open bracket, whether it is a block's.
        let mut open: Vec<bool> = Vec::new();
        let (mut statements, mut start, mut depth) = (Vec::new(), 0, 0);
        for (index, token) in self.tokens.iter().enumerate() {
            let before = index.checked_sub(1).map_or(EndOfLine, |it| self.tokens[it].kind);
            let opens_block =
                token.kind == Sign('{') && matches!(before, Sign(')' | '>') | Word(_) | EndOfLine);
            let mut closes_block = false;
            match token.kind {
                Sign('(' | '[' | '{') => open.push(opens_block),
                Sign(')' | ']' | '}') => closes_block = open.pop() == Some(true),
                _ => {}
            }
            let ends = matches!(token.kind, EndOfLine | Sign(';')) && open.last() != Some(&false);
            if ends || opens_block || closes_block {
                let tokens = &self.tokens[start..index];
                if let Some(indent) = tokens.first().and_then(|it| indents.get(it.line as usize)) {
                    statements.push(Statement {
                        tokens,
                        level: Level(depth, *indent),
                        opens_block,
                    });
                }
                start = index + 1;
                depth = depth + usize::from(opens_block) - usize::from(closes_block);
            }
        }
        statements
    }
}
