//! The names that an expression may come to: strings, lists, lookups, sums and choices.

use super::Codebase;
use super::file::{File, Language};
use crate::facts::uses::Name;
use crate::read::code::outline::{Span, last};
use crate::read::code::tokens::Kind::{EndOfLine, Quoted, Sign, Word};

/// Calls whose value is all their arguments.
const LISTS: &[&str] = &[
    "ArrayList",
    "Arrays.asList",
    "Collections.singleton",
    "Collections.singletonList",
    "HashSet",
    "ImmutableList.of",
    "ImmutableSet.of",
    "List.of",
    "Lists.newArrayList",
    "Set.of",
    "append",
    "arrayListOf",
    "arrayOf",
    "asList",
    "list",
    "listOf",
    "mutableListOf",
    "set",
    "setOf",
    "singleton",
    "singletonList",
    "tuple",
];
/// Calls whose value is their first argument. A text is split at its commas in the end.
const CASTS: &[&str] = &[
    "Object.freeze",
    "Objects.requireNonNull",
    "String",
    "String.valueOf",
    "str",
    "string",
    "strings.Split",
    "strings.TrimSpace",
];
/// The same for methods and what they are called on.
const METHODS: &[&str] = &["split", "strip", "toString", "trim"];
/// Calls that look a key up in a framework's configuration.
const PROPERTIES: &[&str] = &["getProperty", "getRequiredProperty"];

impl<'a> Codebase<'a> {
    pub(super) fn evaluate(&self, file: &'a File<'a>, span: Span) -> Option<Name> {
        let Span { start, end } = span;
        (start < end).then_some(())?;
        let outer: Vec<usize> = file.outer(span).collect();
        let name = |span: Span| self.name(file, span);
        let find = |kind| outer.iter().copied().find(|it| file.kind(*it) == kind);
        let pair = |signs: &[[char; 2]]| {
            let is_pair = |it: &usize| {
                signs.iter().any(|signs| signs.map(Sign) == [file.kind(*it), file.kind(it + 1)])
            };
            outer.iter().copied().find(is_pair)
        };
        if let Some((first, second)) = find(Word("if")).zip(find(Word("else"))) {
            let value =
                if first == start { file.closer(start + 1) + 1..second } else { start..first };
            return Some(self.each(file, [value, second + 1..end]));
        }
        let or = pair(&[['|', '|'], ['?', '?'], ['?', ':']]).map(|it| (it, 2));
        let is_question = |it: &usize| {
            ![it.wrapping_sub(1), it + 1].iter().any(|it| matches!(file.kind(*it), Sign('?' | ':')))
                && !file.word(it + 1).starts_with('.')
        };
        if let Some((question, colon)) = find(Sign('?')).filter(is_question).zip(find(Sign(':'))) {
            return Some(self.each(file, [question + 1..colon, colon + 1..end]));
        }
        if let Some((at, length)) = or.or(find(Word("or")).map(|it| (it, 1))) {
            return Some(or_else(name(start..at), name(at + length..end)));
        }
        if let Some(plus) = find(Sign('+')) {
            let is_list = file.kind(start) == Sign('[') || file.kind(plus + 1) == Sign('[');
            let parts = vec![name(start..plus), name(plus + 1..end)];
            return Some(if is_list { Name::Each(parts) } else { Name::Joined(parts) });
        }
        match (file.kind(start), file.kind(end - 1)) {
            (Sign('&' | '*') | Word("..." | "await" | "new"), _) => Some(name(start + 1..end)),
            (_, Sign('!') | Word("...")) => Some(name(start..end - 1)),
            _ => match find(Word("as")) {
                Some(cast) => Some(name(start..cast)),
                None => self.term(file, start..end),
            },
        }
    }

    /// An expression with no operator.
    fn term(&self, file: &'a File<'a>, Span { start, end }: Span) -> Option<Name> {
        match (file.kind(start), file.kind(start + 1), end - start) {
            (Quoted(text, quote), _, 1) => return self.string(file, start, text, quote == '`'),
            (Word("f"), Quoted(text, _), 2) => return self.filled(file, start, text, "{"),
            (Word("None" | "nil" | "null" | "undefined"), _, 1) => {
                return Some(Name::Each(Vec::new()));
            }
            (Word(word), _, 1) => return self.word(file, start, word.trim_matches('.')),
            _ => {}
        }
        let opener = file.opener(end - 1).filter(|it| *it >= start)?;
        let items = file.items(opener);
        let is_array =
            (start..opener).any(|it| file.kind(it) == Sign('[') && file.kind(it + 1) == Sign(']'));
        if opener == start || is_array && file.kind(opener) == Sign('{') {
            return Some(self.each(file, items));
        }
        let method = file.word_before(opener, 1);
        let is_commas = items.last().is_none_or(|it| file.literal(it) == Some(","));
        if METHODS.contains(&last(method)) && is_commas {
            return match method.rsplit_once('.')?.0 {
                "" => Some(self.name(
                    file,
                    start..opener - 1 - usize::from(file.before(opener, 2) == Sign('?')),
                )),
                path => self.word(file, start, path).filter(|_| opener == start + 1),
            };
        }
        let (word, is_call) = (file.word(start), file.call(start) == Some(opener));
        let is = |names: &[&str]| {
            is_call
                && names
                    .iter()
                    .any(|it| word == *it || word.ends_with(&format!(".{it}")) && it.contains('.'))
        };
        if is(LISTS) {
            return Some(self.each(file, items));
        }
        if is(CASTS) {
            return Some(self.name(file, items.first()?.clone()));
        }
        if is_call && ["String.format", "fmt.Sprintf"].contains(&word) {
            return self.formatted(file, &items);
        }
        if items.is_empty() {
            return self.getters(file, start..end);
        }
        self.lookup(file, start, opener).or_else(|| self.settings().named_by(file, start..end))
    }

    /// `os.getenv("TOPIC", "orders")` and its like.
    fn lookup(&self, file: &'a File<'a>, start: usize, opener: usize) -> Option<Name> {
        let (word, items) = (file.word(start), file.items(opener));
        let is_whole = opener == start + 1
            || file.call(start) == Some(opener)
            || word == "System.getenv" && file.word_before(opener, 1).starts_with(".get");
        let key = self.name(file, items.first().filter(|_| is_whole && items.len() <= 2)?.clone());
        let key = only_text(&key)?;
        let fallback = file.argument(opener, 1, "default").map(|it| self.name(file, it));
        let word = word.to_ascii_lowercase();
        if PROPERTIES.contains(&last(file.word(start))) {
            let default = match &fallback {
                Some(fallback) => format!(":{}", only_text(fallback)?),
                None => String::new(),
            };
            return word.contains("env").then(|| Name::Property(format!("${{{key}{default}}}")));
        }
        // NestJS's service takes a variable's name as it is.
        let is_nests = word.contains("configservice.get") && !key.contains(char::is_lowercase);
        (word.contains("env") && !word.contains("envelope") || is_nests)
            .then(|| variable(key, fallback.unwrap_or(Name::Unknown)))
    }

    /// A chain of calls with no arguments, such as `settings.getTopics().getOrders()`.
    fn getters(&self, file: &'a File<'a>, span: Span) -> Option<Name> {
        let mut path = String::new();
        for index in file.outer(span.clone()) {
            match file.kind(index) {
                Word(word) => path += word,
                Sign('(') if file.closer(index) == index + 1 => {}
                EndOfLine => {}
                _ => return None,
            }
        }
        self.member(file, span.start, &path.split('.').collect::<Vec<_>>(), true)
    }

    /// `text` is what stands between the quotes.
    fn string(
        &self,
        file: &'a File<'a>,
        index: usize,
        text: &'a str,
        is_template: bool,
    ) -> Option<Name> {
        let is_annotations = std::iter::successors(file.parent(index), |it| file.parent(*it))
            .take(2)
            .any(|it| matches!(file.before(it, 2), Sign('@' | ':')) && file.kind(it) == Sign('('));
        match file.language {
            Language::JavaScript if is_template => self.filled(file, index, text, "${"),
            Language::Kotlin if !text.contains("\\$") && text.contains('$') => {
                self.filled(file, index, text, "$")
            }
            // A constant may hold the placeholder for an annotation.
            language if language.is_jvm() && (text.contains("${") || is_annotations) => {
                Some(property(text))
            }
            _ => Some(Name::Text(text.into())),
        }
    }

    /// A string with variables in it, each of which starts with `sign`.
    fn filled(
        &self,
        file: &'a File<'a>,
        index: usize,
        mut text: &'a str,
        sign: &str,
    ) -> Option<Name> {
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once(sign) {
            let in_name = |it: char| it.is_alphanumeric() || it == '_';
            let (word, after) = match rest.strip_prefix('{').or(sign.ends_with('{').then_some(rest))
            {
                Some(rest) => rest.split_once('}')?,
                None => rest.split_at(rest.find(|it| !in_name(it)).unwrap_or(rest.len())),
            };
            word.chars().all(|it| in_name(it) || it == '.').then_some(())?;
            parts.extend([Name::Text(before.into()), self.word(file, index, word)?]);
            text = after;
        }
        parts.push(Name::Text(text.into()));
        Some(Name::Joined(parts))
    }

    fn formatted(&self, file: &'a File<'a>, items: &[Span]) -> Option<Name> {
        let (format, arguments) = items.split_first()?;
        let texts: Vec<&str> = file.literal(format)?.split("%s").collect();
        (texts.len() == items.len()).then_some(())?;
        let values = arguments.iter().map(|it| Some(self.name(file, it.clone()))).chain([None]);
        let parts = texts
            .into_iter()
            .zip(values)
            .flat_map(|(text, value)| [Name::Text(text.into())].into_iter().chain(value));
        Some(Name::Joined(parts.collect()))
    }
}

/// A placeholder, or Spring's expression that splits one into a list.
fn property(text: &str) -> Name {
    let text = text.replace("\\$", "$");
    let inner = text
        .strip_prefix("#{'")
        .and_then(|it| it.strip_suffix("'.split(',')}").or(it.strip_suffix("'}")));
    Name::Property(inner.unwrap_or(&text).into())
}

pub fn variable(name: &str, fallback: Name) -> Name {
    // The name is shown in an assumption.
    let is_name = (1..=64).contains(&name.len())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    if is_name { Name::Variable(name.into(), Box::new(fallback)) } else { Name::Unknown }
}

fn only_text(name: &Name) -> Option<&str> {
    match name {
        Name::Text(text) | Name::Property(text) => Some(text),
        Name::Each(all) if all.len() == 1 => only_text(&all[0]),
        _ => None,
    }
}

/// The values of a variable or a function. Where the code tests what it has looked up, the others
/// are what it falls back on.
pub fn with_fallbacks(mut names: Vec<Name>, is_tested: bool) -> Name {
    let lookups: Vec<usize> = (0..names.len()).filter(|it| is_lookup(&names[*it])).collect();
    match lookups[..] {
        [index] if is_tested && names.len() > 1 => or_else(names.remove(index), Name::Each(names)),
        _ => Name::Each(names),
    }
}

fn is_lookup(name: &Name) -> bool {
    match name {
        Name::Variable(_, fallback) => matches!(**fallback, Name::Unknown),
        Name::Each(all) => all.len() == 1 && is_lookup(&all[0]),
        _ => false,
    }
}

/// `first || second`
fn or_else(first: Name, second: Name) -> Name {
    match first {
        Name::Variable(name, fallback) => match *fallback {
            Name::Unknown => Name::Variable(name, Box::new(second)),
            fallback => Name::Variable(name, Box::new(or_else(fallback, second))),
        },
        Name::Text(text) if !text.is_empty() => Name::Text(text),
        Name::Each(mut all) if all.len() == 1 => or_else(all.remove(0), second),
        first => Name::Each(vec![first, second]),
    }
}
