//! One source file, with the shapes that its language gives to calls, functions and classes.

use std::collections::BTreeMap;

use crate::facts::{Program, Project};
use crate::group;
use crate::read::code::outline::{MAX_FOLLOWED, Outline, Span, last};
use crate::read::code::tokens::Kind::{EndOfLine, Quoted, Sign, Word};

const CLASSES: &[&str] = &["class", "enum", "interface", "namespace", "object", "record"];
const STATEMENTS: &[&str] = &["catch", "for", "if", "switch", "when", "while", "with"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Java,
    Kotlin,
    Python,
    JavaScript,
    Go,
}

impl Language {
    pub fn of(file_name: &str) -> Option<Self> {
        Some(match file_name.rsplit_once('.')?.1 {
            "java" => Self::Java,
            "kt" => Self::Kotlin,
            "py" => Self::Python,
            "cjs" | "js" | "mjs" | "ts" => Self::JavaScript,
            "go" => Self::Go,
            _ => return None,
        })
    }

    pub fn is_jvm(self) -> bool {
        matches!(self, Self::Java | Self::Kotlin)
    }

    pub fn is_akin(self, other: Self) -> bool {
        self == other || self.is_jvm() && other.is_jvm()
    }
}

pub struct File<'a> {
    outline: &'a Outline<'a>,
    pub path: &'a str,
    pub project: &'a str,
    /// If it is part of a shared library, the applications that depend on that.
    pub hosts: &'a [Project],
    pub language: Language,
    /// Where each word stands, alone or between dots.
    pub segments: BTreeMap<&'a str, Vec<usize>>,
    /// In Python, for each token, the `def` or `class` whose body it lies in.
    blocks: Vec<Option<usize>>,
    /// Where each of those bodies ends.
    block_ends: BTreeMap<usize, usize>,
}

impl<'a> std::ops::Deref for File<'a> {
    type Target = Outline<'a>;

    fn deref(&self) -> &Outline<'a> {
        self.outline
    }
}

impl<'a> File<'a> {
    pub fn new(
        outline: &'a Outline<'a>,
        program: &'a Program,
        hosts: &'a [Project],
        language: Language,
    ) -> Self {
        let mut segments: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, word) in outline.words() {
            for segment in word.split('.').filter(|it| !it.is_empty()) {
                let places = segments.entry(segment).or_default();
                places.extend((places.last() != Some(&index)).then_some(index));
            }
        }
        let (path, project) = (program.path.as_str(), group::root(program));
        let (blocks, block_ends) = Default::default();
        let mut file =
            Self { outline, path, project, hosts, language, segments, blocks, block_ends };
        if language == Language::Python {
            file.find_blocks();
        }
        file
    }

    fn find_blocks(&mut self) {
        let lines = self.part.text.lines();
        let indents: Vec<usize> = lines.map(|it| it.len() - it.trim_start().len()).collect();
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, token) in self.outline.tokens.iter().enumerate() {
            let indent = indents.get(token.line as usize).copied().unwrap_or(0);
            if self.before(index, 1) == EndOfLine
                && token.kind != EndOfLine
                && self.parent(index).is_none()
            {
                while let Some((_, head)) = open.pop_if(|it| it.0 >= indent) {
                    self.block_ends.insert(head, index);
                }
            }
            self.blocks.push(open.last().map(|it| it.1));
            open.extend(matches!(token.kind, Word("class" | "def")).then_some((indent, index)));
        }
    }

    pub fn before(&self, index: usize, back: usize) -> super::Kind<'a> {
        self.kind(index.wrapping_sub(back))
    }

    pub fn word_before(&self, index: usize, back: usize) -> &'a str {
        self.word(index.wrapping_sub(back))
    }

    pub fn occurrences(&self, word: &str) -> &[usize] {
        self.segments.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, word: &str) -> bool {
        self.segments.contains_key(word)
    }

    pub fn folder(&self) -> &'a str {
        self.path.rsplit_once('/').map_or("", |it| it.0)
    }

    /// The name by which other files import it.
    pub fn module(&self) -> &'a str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        let stem = name.rsplit_once('.').map_or(name, |it| it.0);
        match self.language == Language::Go || ["__init__", "index"].contains(&stem) {
            true => self.folder().rsplit('/').next().unwrap_or_default(),
            false => stem,
        }
    }

    /// The tokens of the same line, going back from the one before `index`.
    pub fn line_before(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..index).rev().take(MAX_FOLLOWED).take_while(|it| self.kind(*it) != EndOfLine)
    }

    /// The tokens of the span that lie in no bracket of its own.
    pub fn outer(&self, span: Span) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(span.start), |it| Some(self.closer(*it) + 1));
        all.take_while(move |it| *it < span.end)
    }

    /// The bracket that the one at `closer` closes.
    pub fn opener(&self, closer: usize) -> Option<usize> {
        let inner = closer.checked_sub(1)?;
        [Some(inner), self.parent(inner)]
            .into_iter()
            .flatten()
            .find(|it| self.closer(*it) == closer)
    }

    /// The bracket of the call at `index`, which may have types between its name and that.
    pub fn call(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (index + 1..index + MAX_FOLLOWED)
            .find(|it| {
                let was_inside = depth > 0;
                depth += i32::from(self.kind(*it) == Sign('<'));
                depth -= i32::from(self.kind(*it) == Sign('>'));
                !was_inside && depth <= 0
            })
            .filter(|it| self.kind(*it) == Sign('('))
    }

    /// Each call of a function with one of these names: its word and its bracket.
    pub fn invocations(&self, names: &[&str]) -> Vec<(usize, usize)> {
        let named = |name: &&str| {
            let all = self.occurrences(name).iter().copied();
            all.filter(|it| last(self.word(*it)) == *name).collect::<Vec<_>>()
        };
        let calls = names.iter().flat_map(named).filter_map(|it| Some((it, self.call(it)?)));
        calls.filter(|it| self.body(it.1).is_none()).collect()
    }

    /// The argument with this keyword, or else that at this position.
    pub fn argument(&self, opener: usize, position: usize, keyword: &str) -> Option<Span> {
        self.keyword(opener, keyword).or_else(|| self.positional(opener).into_iter().nth(position))
    }

    pub fn keyword(&self, opener: usize, keyword: &str) -> Option<Span> {
        let mut items = self.items(opener).into_iter();
        let item = items.find(|it| self.is_keyword(it) && self.word(it.start) == keyword)?;
        Some(item.start + 2..item.end)
    }

    pub fn positional(&self, opener: usize) -> Vec<Span> {
        let is_spread =
            |it: &Span| [self.kind(it.start), self.kind(it.start + 1)] == [Sign('*'); 2];
        self.parameters(opener)
            .into_iter()
            .filter(|it| !self.is_keyword(it) && !is_spread(it))
            .collect()
    }

    fn is_keyword(&self, item: &Span) -> bool {
        self.kind(item.start + 1) == Sign('=')
            && !matches!(self.kind(item.start + 2), Sign('=' | '>'))
    }

    /// As `items`, but the commas between a type's angle brackets part nothing.
    pub fn parameters(&self, opener: usize) -> Vec<Span> {
        let (mut all, mut depth): (Vec<Span>, i32) = (Vec::new(), 0);
        for item in self.items(opener) {
            match all.last_mut().filter(|_| depth > 0) {
                Some(open) => open.end = item.end,
                None => all.push(item.clone()),
            }
            for index in self.outer(item) {
                let is_type = last(self.word_before(index, 1)).starts_with(char::is_uppercase);
                depth += i32::from(self.kind(index) == Sign('<') && is_type);
                depth -= i32::from(self.kind(index) == Sign('>') && depth > 0);
            }
        }
        all
    }

    /// If the bracket holds a function's parameters, the tokens in which they can be used.
    pub fn body(&self, opener: usize) -> Option<Span> {
        (self.kind(opener) == Sign('(')).then_some(())?;
        let (head, keyword) = (self.word_before(opener, 1), self.word_before(opener, 2));
        if self.language == Language::Python {
            return (keyword == "def").then(|| opener..self.block_end(opener - 2));
        }
        let next = self.closer(opener) + 1;
        let is_brace_below =
            |it: usize| self.kind(it) == EndOfLine && self.kind(it + 1) == Sign('{');
        let is_type = |it: &usize| match self.kind(*it) {
            Sign('(') => self.language != Language::JavaScript,
            Word(word) => !word.starts_with('.') && word != "-",
            Sign(sign) => ":<>[|,?*".contains(sign),
            _ => is_brace_below(*it),
        };
        let end = self.outer(next..next + 4 * MAX_FOLLOWED).find(|it| !is_type(it))?;
        let is_arrow =
            matches!(self.kind(end), Sign('=') | Word("-")) && self.kind(end + 1) == Sign('>');
        if is_arrow && (end == next || self.kind(next) == Sign(':')) {
            return Some(opener..self.expression(end + 2).end.max(end + 2));
        }
        let is_head = match self.language {
            Language::Go => {
                [head, keyword].contains(&"func")
                    || self
                        .opener(opener.wrapping_sub(2))
                        .is_some_and(|it| self.word_before(it, 1) == "func")
            }
            Language::Kotlin => {
                let mut line =
                    self.line_before(opener).take_while(|it| !matches!(self.kind(*it), Sign(_)));
                line.any(|it| ["class", "constructor", "fun"].contains(&self.word(it)))
            }
            _ => {
                !STATEMENTS.contains(&head)
                    && !head.contains('.')
                    && !head.is_empty()
                    && keyword != "new"
                    && self.before(opener, 2) != Sign('@')
                    && self.kind(end) == Sign('{')
            }
        };
        is_head.then(|| match self.kind(end) {
            Sign('{') => opener..self.closer(end),
            Sign('=') => opener..self.expression(end + 1).end.max(end),
            _ => opener..end,
        })
    }

    fn block_end(&self, head: usize) -> usize {
        self.block_ends.get(&head).copied().unwrap_or(self.tokens.len())
    }

    /// The innermost block around the token, or the whole file. Python has only functions and classes.
    pub fn block(&self, index: usize) -> Span {
        let braced = || {
            let around = std::iter::successors(self.parent(index), |it| self.parent(*it));
            let brace = around.take(MAX_FOLLOWED).find(|it| self.kind(*it) == Sign('{'))?;
            Some(brace..self.closer(brace))
        };
        let block = match self.blocks.get(index) {
            Some(head) => head.map(|it| it..self.block_end(it)),
            None => braced(),
        };
        block.unwrap_or(self.whole())
    }

    pub fn whole(&self) -> Span {
        0..self.tokens.len() + 1
    }

    /// The token that names the class whose body starts there. A companion object is its class.
    pub fn class(&self, start: usize) -> Option<usize> {
        if self.language == Language::Python {
            return (self.word(start) == "class").then_some(start + 1);
        }
        (self.kind(start) == Sign('{')).then_some(())?;
        let mut index = start - usize::from(start > 0 && self.before(start, 1) == EndOfLine);
        for _ in 0..MAX_FOLLOWED {
            index = index.checked_sub(1)?;
            match self.kind(index) {
                Word("object") if self.word_before(index, 1) == "companion" => {
                    return self.class(self.parent(index)?);
                }
                Word(word) if CLASSES.contains(&word) && !self.word(index + 1).is_empty() => {
                    return Some(index + 1);
                }
                Word("struct") => return index.checked_sub(1),
                Word("extends" | "implements") if self.before(index, 1) == EndOfLine => index -= 1,
                Sign(')') => index = self.opener(index)?,
                EndOfLine | Sign(';' | '{' | '}' | '(' | '=') => return None,
                _ => {}
            }
        }
        None
    }

    /// The token that names the innermost class around this one.
    pub fn class_around(&self, index: usize) -> Option<usize> {
        let outwards = |it: &Span| (*it != self.whole()).then(|| self.block(it.start));
        let blocks = std::iter::successors(Some(self.block(index)), outwards);
        blocks
            .take(MAX_FOLLOWED)
            .filter(|it| *it != self.whole())
            .find_map(|it| self.class(it.start))
    }

    /// The bracket of an annotation with one of these names, on the declaration at `index`.
    pub fn annotation(&self, mut index: usize, names: &[&str]) -> Option<usize> {
        let mut keywords = 0;
        for _ in 0..MAX_FOLLOWED {
            index = index.checked_sub(1)?;
            match self.kind(index) {
                Sign(')') => {
                    index = self.opener(index)?;
                    if names.contains(&last(self.word_before(index, 1))) {
                        return Some(index);
                    }
                }
                // Kotlin has no sign between two declarations.
                Word("class" | "fun" | "val" | "var") if keywords == 1 => return None,
                Word("class" | "fun" | "val" | "var") => keywords += 1,
                Sign(';' | ',' | '{' | '}' | '(') => return None,
                _ => {}
            }
        }
        None
    }

    /// The text, if the span is one string.
    pub fn literal(&self, span: &Span) -> Option<&'a str> {
        match self.kind(span.start) {
            Quoted(text, _) if span.len() == 1 => Some(text),
            _ => None,
        }
    }
}
