//! What a method is called on: its variable, that variable's class, and where it is made.

use super::super::outline::{Span, last};
use super::super::tokens::Kind::{EndOfLine, Sign, Word};
use super::file::File;
use super::file::Language::{Go, Java, JavaScript, Kotlin, Python};
use super::scope::{MAX_OCCURRENCES, Origin};

impl<'a> File<'a> {
    /// What a method is called on, without `this` or `self`. For `a().send` it is `a`.
    pub fn target(&self, index: usize) -> &'a str {
        if let Some((path, _)) = self.word(index).rsplit_once('.').filter(|it| !it.0.is_empty()) {
            return last(path);
        }
        if !self.word(index).starts_with('.') {
            return self
                .implied_target(index)
                .filter(|_| self.language == Kotlin)
                .unwrap_or_default();
        }
        let mut earlier = (0..index).rev().take(8);
        match earlier.find(|it| !matches!(self.kind(*it), EndOfLine | Sign('?' | '!'))) {
            Some(end) if self.kind(end) == Sign(')') => {
                let opener = self.opener(end).unwrap_or(end);
                let mut heads = self.line_before(opener).filter(|it| !self.word(*it).is_empty());
                heads.find(|it| self.call(*it) == Some(opener)).map_or("", |it| last(self.word(it)))
            }
            end => end.map_or("", |it| last(self.word(it))),
        }
    }

    /// In Kotlin's `it.apply { send() }` and `with(it) { send() }`, the name of `it`.
    fn implied_target(&self, index: usize) -> Option<&'a str> {
        let around = std::iter::successors(self.parent(index), |it| self.parent(*it));
        around.take(8).filter(|it| self.kind(*it) == Sign('{')).find_map(|brace| {
            let is_with = self
                .opener(brace.checked_sub(1)?)
                .is_some_and(|it| self.word_before(it, 1) == "with");
            let head = self.word_before(brace, 1);
            if is_with {
                return Some(last(self.word_before(brace, 2)));
            }
            (head.ends_with(".apply") || head.ends_with(".run")).then(|| self.target(brace - 1))
        })
    }

    /// The classes that the file gives to variables of this name, as types or by making one.
    pub fn types(&self, name: &str) -> Vec<&'a str> {
        let all = self.occurrences(name).iter().copied().take(MAX_OCCURRENCES);
        let declared = |index: usize| {
            let mut depth = 0;
            let written = match (self.language, self.kind(index + 1)) {
                (Java, _) if self.is_typed(index) => self.line_before(index).find(|it| {
                    let was_inside = depth > 0;
                    depth += i32::from(self.kind(*it) == Sign('>'));
                    depth -= i32::from(self.kind(*it) == Sign('<'));
                    !was_inside && depth <= 0
                }),
                (Go, Sign('*')) => Some(index + 2),
                (Go, Word(_)) => Some(index + 1),
                (Kotlin | Python | JavaScript, Sign(':')) => Some(index + 2),
                _ => None,
            };
            let made = self.construction(index).map(|it| it.start);
            let names = written.into_iter().chain(made).map(|it| last(self.word(it)));
            names.filter(|it| {
                it.starts_with(char::is_uppercase) || self.language == Go && !it.is_empty()
            })
        };
        all.filter(|it| last(self.word(*it)) == name).flat_map(declared).collect()
    }

    /// The call or the literal that is assigned to the variable at `index`.
    fn construction(&self, index: usize) -> Option<Span> {
        let Origin::Value(span) = self.assigned(index)? else { return None };
        let start =
            span.clone().find(|it| !matches!(self.kind(*it), Word("await" | "new") | Sign('&')))?;
        (self.call(start).is_some() || self.kind(start + 1) == Sign('{')).then_some(start..span.end)
    }

    /// Where the client that the method is called on is made, if only one line does that.
    pub fn maker(&self, index: usize) -> Option<Span> {
        let name = self.target(index);
        let all = self
            .occurrences(name)
            .iter()
            .take(MAX_OCCURRENCES)
            .filter(|it| last(self.word(**it)) == name);
        let made: Vec<Span> = all.filter_map(|it| self.construction(*it)).collect();
        <[Span; 1]>::try_from(made).ok().map(|[only]| only)
    }

    /// Whether the name of what the method is called on, or of its class, has this word.
    pub fn is_on(&self, index: usize, word: &str) -> bool {
        let name = self.target(index);
        let has = |it: &str| it.to_ascii_lowercase().contains(word);
        let made = || self.maker(index).is_some_and(|it| has(self.word(it.start)));
        has(name) || self.types(name).into_iter().any(has) || made()
    }
}
