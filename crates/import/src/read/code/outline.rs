//! The shape that brackets, commas and assignments give to tokens, in any usual language.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::tokens::Kind::{self, EndOfLine, Quoted, Sign, Word};
use super::tokens::Token;
use crate::Place;
use crate::read::Part;

/// A run of tokens.
pub type Span = Range<usize>;

/// No value that can be worked out is longer, and real files have few assignments to one name.
pub const MAX_FOLLOWED: usize = 64;
const CONDITIONS: &[&str] = &["case", "default", "elif", "else", "except", "if", "switch"];
const MERGES: &[&str] = &["assign", "pop", "setdefault", "update"];
const DEFINITIONS: &[&str] = &["constructor", "def", "func", "function"];

/// `name = value`, `name := value` or `name["key"] = value`.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub name: usize,
    pub key: Option<usize>,
    /// Where the value starts. `None` if it is changed in some other way, as by `+=`.
    pub value: Option<usize>,
}

pub struct Outline<'a> {
    pub part: Part<'a>,
    pub tokens: &'a [Token<'a>],
    /// For each opening bracket, its closing one. Any other token has its own index.
    closers: Vec<usize>,
    /// For each token, the bracket that it lies in.
    parents: Vec<Option<usize>>,
    /// For each line, that of the `if` or `case` that it lies under.
    guards: Vec<Option<u32>>,
    /// Where each function starts.
    functions: Vec<usize>,
    pub assignments: BTreeMap<&'a str, Vec<Assignment>>,
    parameters: BTreeSet<&'a str>,
    /// For each variable, where it is returned under a condition.
    early_returns: BTreeMap<&'a str, Vec<usize>>,
    /// The calls that change an object's keys wholesale.
    pub merges: Vec<usize>,
}

/// What follows the last dot.
pub fn last(word: &str) -> &str {
    word.rsplit('.').next().unwrap_or_default()
}

impl<'a> Outline<'a> {
    pub fn new(part: Part<'a>, tokens: &'a [Token<'a>]) -> Self {
        let (closers, parents, guards, functions, assignments, parameters, merges) =
            Default::default();
        let mut it = Self {
            part,
            tokens,
            closers,
            parents,
            guards,
            functions,
            assignments,
            parameters,
            early_returns: BTreeMap::new(),
            merges,
        };
        it.match_brackets();
        it.find_guards();
        (0..tokens.len()).for_each(|index| it.note_word(index));
        it
    }

    fn match_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            self.closers.push(index);
            if matches!(token.kind, Sign(')' | ']' | '}'))
                && let Some(opener) = open.pop()
            {
                self.closers[opener] = index;
            }
            self.parents.push(open.last().copied());
            open.extend(matches!(token.kind, Sign('(' | '[' | '{')).then_some(index));
        }
    }

    /// A condition holds the lines that are indented below it, and those in the braces that it opens.
    fn find_guards(&mut self) {
        let braces = (0..self.tokens.len()).filter(|it| self.kind(*it) == Sign('{'));
        let ends: BTreeMap<u32, u32> =
            braces.map(|it| (self.tokens[it].line, self.tokens[self.closers[it]].line)).collect();
        // Each open condition's indentation, its line, and the line of its closing brace.
        let mut open: Vec<(usize, u32, u32)> = Vec::new();
        for (text, line) in self.part.text.lines().zip(0..) {
            let code = text.trim_start();
            if !code.is_empty() && !code.starts_with(['#', '/']) {
                let (indent, end) =
                    (text.len() - code.len(), ends.get(&line).copied().unwrap_or(0));
                if let Some(above) =
                    open.last_mut().filter(|it| code.trim_end() == "{" && it.1 + 1 == line)
                {
                    above.2 = end;
                }
                while open.pop_if(|it| it.0 >= indent && it.2 <= line).is_some() {}
                let code = code.trim_start_matches(['}', ' ']);
                let first = code.split([' ', '(', ':', '{']).next().unwrap_or_default();
                if CONDITIONS.contains(&first) && !code.contains("__main__") {
                    open.push((indent, line, end));
                }
            }
            self.guards.push(open.last().map(|it| it.1));
        }
    }

    fn note_word(&mut self, index: usize) {
        let Word(name) = self.kind(index) else { return };
        let before = self.kind(index.wrapping_sub(1));
        let bracket = self.parents[index].filter(|it| self.kind(*it) == Sign('('));
        if DEFINITIONS.contains(&name) && matches!(before, EndOfLine | Word(_)) && name != "func"
            || name == "func" && before == EndOfLine
        {
            self.functions.push(index);
        }
        if name == "return" && self.is_conditional(index, None) {
            let rest = self.tokens[index + 1..].iter().take(MAX_FOLLOWED);
            for token in rest.take_while(|it| !matches!(it.kind, EndOfLine | Sign(';'))) {
                if let Word(variable) = token.kind {
                    self.early_returns.entry(variable).or_default().push(index);
                }
            }
        }
        if MERGES.contains(&last(name)) {
            self.merges.push(index);
        }
        let is_declaration =
            |it: usize| matches!(self.kind(it.wrapping_sub(1)), Word("const" | "var"));
        if let Some(bracket) = bracket.filter(|it| !is_declaration(*it)) {
            let defines = |back| DEFINITIONS.contains(&self.word(bracket.wrapping_sub(back)));
            let after = [1, 2].map(|ahead| self.kind(self.closers[bracket] + ahead));
            let is_method = self.kind(bracket.wrapping_sub(2)) == Sign(')');
            if defines(1) || defines(2) || is_method || after == [Sign('='), Sign('>')] {
                self.parameters.insert(name);
            }
            if before != Sign('&') {
                return;
            }
        }
        let starts = matches!(before, EndOfLine | Sign('{' | ';'))
            || matches!(before, Word("const" | "if" | "let" | "readonly" | "var"));
        let assigned = |ahead| (None, Some(index + ahead));
        let (key, value) = match [1, 2, 3, 4].map(|ahead| self.kind(index + ahead)) {
            [Sign('='), Sign('=' | '>'), ..] => return,
            [Sign('='), ..] => assigned(2),
            [Sign(':'), Sign('='), ..] => assigned(3),
            [Word(_), Sign('='), ..] if starts => assigned(3),
            [Sign(':' | ','), Word(_), Sign('='), _] if starts => assigned(4),
            [Sign(','), Word(_), Sign(':'), Sign('=')] if starts => assigned(5),
            [Sign('['), _, Sign(']'), Sign('=')] => (Some(index + 2), Some(index + 5)),
            [Sign('+' | '*' | '|') | Word("-"), Sign('='), ..] => (None, None),
            // Go's flags and decoders write through a pointer.
            [Sign(',' | ')'), ..] if before == Sign('&') => (None, None),
            _ => return,
        };
        self.assignments.entry(name).or_default().push(Assignment { name: index, key, value });
    }

    pub fn kind(&self, index: usize) -> Kind<'a> {
        self.tokens.get(index).map_or(EndOfLine, |it| it.kind)
    }

    /// Empty if the token is no word.
    pub fn word(&self, index: usize) -> &'a str {
        if let Word(word) = self.kind(index) { word } else { "" }
    }

    pub fn words(&self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.tokens.len()).map(|it| (it, self.word(it))).filter(|it| !it.1.is_empty())
    }

    pub fn place(&self, index: usize) -> Place {
        self.part.place(self.tokens.get(index).map_or(0, |it| it.line as usize))
    }

    /// Each word that is called, or that follows a dot and is.
    pub fn calls(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let is_defined = |index: usize| {
            let before = self.kind(index.wrapping_sub(1));
            before == Sign(')') && !self.word(index).starts_with('.')
                || matches!(before, Word(word) if DEFINITIONS.contains(&word) || word == "class")
        };
        self.words().filter(move |it| self.kind(it.0 + 1) == Sign('(') && !is_defined(it.0))
    }

    /// The calls of functions or methods with one of these names.
    pub fn calls_of(&self, names: &[&str]) -> Vec<usize> {
        self.calls().filter(|it| names.contains(&last(it.1))).map(|it| it.0).collect()
    }

    /// The first word that is, or ends in, one of these names.
    pub fn mention(&self, names: &[&str]) -> Option<usize> {
        self.words().find(|it| names.contains(&last(it.1))).map(|it| it.0)
    }

    pub fn closer(&self, opener: usize) -> usize {
        self.closers.get(opener).copied().unwrap_or(opener)
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        *self.parents.get(index)?
    }

    /// What commas part inside a bracket.
    pub fn items(&self, opener: usize) -> Vec<Span> {
        let (mut items, mut start, mut index) = (Vec::new(), opener + 1, opener + 1);
        let end = self.closer(opener);
        while index <= end {
            if index == end || self.kind(index) == Sign(',') {
                items.extend(Some(self.trimmed(start..index)).filter(|it| !it.is_empty()));
                start = index + 1;
            }
            index = self.closer(index) + 1;
        }
        items
    }

    pub fn trimmed(&self, mut span: Span) -> Span {
        while !span.is_empty() && self.kind(span.start) == EndOfLine {
            span.start += 1;
        }
        while !span.is_empty() && self.kind(span.end - 1) == EndOfLine {
            span.end -= 1;
        }
        span
    }

    /// The expression that starts there.
    pub fn expression(&self, start: usize) -> Span {
        let mut end = start;
        for _ in 0..MAX_FOLLOWED {
            let is_operator = |at| matches!(self.kind(at), Sign('=' | '+' | '*' | '?' | '|'));
            match self.kind(end) {
                EndOfLine if is_operator(end.wrapping_sub(1)) || is_operator(end + 1) => end += 1,
                EndOfLine | Sign(',' | ';' | ')' | ']' | '}') => break,
                _ => end = self.closer(end) + 1,
            }
        }
        self.trimmed(start..end)
    }

    /// Whether the token at `index` may be passed over on a path that runs the one at `origin`.
    pub fn is_conditional(&self, index: usize, origin: Option<usize>) -> bool {
        let guard = |at: usize| *self.guards.get(self.tokens.get(at)?.line as usize)?;
        guard(index).is_some() && guard(index) != origin.and_then(guard)
    }

    /// Whether the line at `index` changes an object that its function may have returned by then.
    pub fn follows_early_return(&self, index: usize) -> bool {
        let Some(line) = self.tokens.get(index).map(|it| it.line) else { return false };
        let start = self.tokens[..index].partition_point(|it| it.line < line);
        let variable = match self.word(start).split_once('.') {
            Some((variable, _)) => variable,
            None if self.kind(start + 1) == Sign('[') => self.word(start),
            None => return false,
        };
        let returns = self.early_returns.get(variable).map_or(&[][..], Vec::as_slice);
        let Some(&returned) = returns[..returns.partition_point(|it| *it < start)].last() else {
            return false;
        };
        let assigned = self.assignments.get(variable).map_or(&[][..], Vec::as_slice);
        let since = assigned[assigned.partition_point(|it| it.name < returned)..].iter();
        let mut since = since.take_while(|it| it.name < start).take(16 * MAX_FOLLOWED);
        self.function(start).contains(&returned) && since.all(|it| it.key.is_some())
    }

    /// The function that the token lies in, up to the start of the next.
    pub fn function(&self, index: usize) -> Span {
        let next = self.functions.partition_point(|it| *it <= index);
        let start = next.checked_sub(1).map_or(0, |it| self.functions[it]);
        start..self.functions.get(next).copied().unwrap_or(self.tokens.len())
    }

    /// The function of that name, if the file defines it.
    pub fn definition(&self, name: &str) -> Option<Span> {
        let is_named = |start: &&usize| {
            let receiver = self.kind(*start + 1) == Sign('(');
            self.word(if receiver { self.closer(*start + 1) + 1 } else { *start + 1 }) == last(name)
        };
        self.functions.iter().take(2_000).find(is_named).map(|it| self.function(*it))
    }

    /// The assignment that gives a variable the value that it has at `index`, if that is certain.
    pub fn binding(&self, index: usize) -> Option<Assignment> {
        let name = self.word(index).trim_matches('.');
        let all = self.assignments.get(name).filter(|it| it.len() <= 16 * MAX_FOLLOWED)?;
        let all: Vec<&Assignment> = all.iter().filter(|it| it.key.is_none()).collect();
        let function = self.function(index);
        let local = all.iter().rfind(|it| (function.start..index).contains(&it.name));
        let only = all.first().filter(|_| all.len() == 1 && !self.parameters.contains(name));
        let is_certain = |it: &&&Assignment| !self.is_conditional(it.name, Some(index));
        local.or(only).filter(is_certain).map(|it| **it)
    }

    /// The expression, or what its one variable was given.
    pub fn followed(&self, mut span: Span) -> Span {
        for _ in 0..4 {
            let binding = Some(span.start).filter(|_| span.len() == 1);
            match binding.and_then(|it| self.binding(it)?.value) {
                Some(start) => span = self.expression(start),
                None => break,
            }
        }
        span
    }

    /// The variable that is assigned the expression that starts there.
    pub fn receiver(&self, start: usize) -> Option<usize> {
        let start = start - usize::from(self.kind(start.wrapping_sub(1)) == Sign('&'));
        (start.saturating_sub(5)..start).find(|index| {
            let own = self.assignments.get(self.word(*index)).map_or(&[][..], Vec::as_slice);
            let found = own.binary_search_by_key(index, |it| it.name);
            found.is_ok_and(|it| own[it].value == Some(start) && own[it].key.is_none())
        })
    }

    /// The name or the quoted key at `index`.
    pub fn key(&self, index: usize) -> Option<&'a str> {
        match self.kind(index) {
            Word(text) | Quoted(text, _) => Some(text),
            _ => None,
        }
    }
}
