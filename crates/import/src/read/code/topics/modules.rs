//! What one source file imports from another, and what a JavaScript file exports.

use super::super::outline::{MAX_FOLLOWED, Span, last};
use super::super::tokens::Kind::{EndOfLine, Quoted, Sign, Word};
use super::file::{File, Language};

impl File<'_> {
    /// Whether the file names the other's module, as an import would.
    pub fn imports(&self, other: &File) -> bool {
        match self.language {
            Language::JavaScript | Language::Go => self.import_of(other).is_some(),
            Language::Python => self.has(other.module()),
            _ => {
                let package =
                    other.occurrences("package").first().map_or("", |it| other.word(it + 1));
                let mut lines = self
                    .occurrences("import")
                    .iter()
                    .chain(self.occurrences("package"))
                    .take(4 * MAX_FOLLOWED);
                package.is_empty()
                    || lines.any(|it| {
                        [1, 2].iter().any(|ahead| self.word(it + ahead).starts_with(package))
                    })
            }
        }
    }

    /// The string that names the other's module, in JavaScript or Go.
    fn import_of(&self, other: &File) -> Option<usize> {
        let starts = ["from", "import", "require"].into_iter().flat_map(|it| self.occurrences(it));
        let mut strings = starts
            .take(4 * MAX_FOLLOWED)
            .flat_map(|it| it + 1..=self.closer(it + 1).max(it + 2).min(it + 4 * MAX_FOLLOWED));
        strings.find(|it| match self.kind(*it) {
            Quoted(path, _) => {
                path.trim_end_matches(".js").rsplit('/').next() == Some(other.module())
            }
            _ => false,
        })
    }

    /// Whether `name` is what the file calls the other's module.
    pub fn calls_it(&self, other: &File, name: &str) -> bool {
        let is_alias = |import: usize| self.line_before(import).any(|it| self.word(it) == name);
        let is_renamed = |it: &usize| {
            self.word_before(*it, 1) == "as" && last(self.word_before(*it, 2)) == other.module()
        };
        self.occurrences(name).iter().take(MAX_FOLLOWED).any(is_renamed)
            || other.module() == name && self.imports(other)
            || self.import_of(other).is_some_and(is_alias)
    }

    /// Whether the file has a method of this Go type.
    pub fn has_methods_of(&self, kind: &str) -> bool {
        let is_receiver =
            |it: &usize| self.parent(*it).is_some_and(|it| self.word_before(it, 1) == "func");
        self.occurrences(kind).iter().take(MAX_FOLLOWED).any(is_receiver)
    }

    /// The value under a key of a JavaScript object whose own name `is_holder`. That of the object
    /// that the file exports is empty.
    pub fn entry(&self, key: &str, is_holder: impl Fn(&str) -> bool) -> Option<Span> {
        let entry = |&index: &usize| {
            let mut opener = self.parent(index).filter(|it| self.kind(*it) == Sign('{'))?;
            (self.word(index) == key
                && matches!(self.before(index, 1), EndOfLine | Sign('{' | ',')))
            .then_some(())?;
            opener -= if self.word_before(opener, 2) == "Object.freeze" { 2 } else { 0 };
            let holder = match [1, 2].map(|back| self.before(opener, back)) {
                [Word("default"), _] | [Sign('='), Word("module.exports")] => "",
                [Sign('=' | ':'), Word(name)] => last(name),
                _ => return None,
            };
            let is_exported = || {
                self.occurrences(holder).iter().any(|it| {
                    matches!(
                        [1, 2].map(|back| self.before(*it, back)),
                        [Word("default"), _] | [Sign('='), Word("module.exports")]
                    )
                })
            };
            let value = if self.kind(index + 1) == Sign(':') {
                self.expression(index + 2)
            } else {
                index..index + 1
            };
            (is_holder(holder) || is_holder("") && is_exported()).then_some(value)
        };
        let all = self.occurrences(key).iter().filter(|_| self.language == Language::JavaScript);
        let [only] =
            <[Span; 1]>::try_from(all.take(4 * MAX_FOLLOWED).filter_map(entry).collect::<Vec<_>>())
                .ok()?;
        Some(only)
    }
}
