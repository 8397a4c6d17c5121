//! The topics that source code writes to, reads and creates.
//!
//! `jvm`, `scripts` and `go` find the calls. `expression` works out their arguments, with `scope` for
//! the file's own variables, `members` for constants and fields, and `callers` for parameters.

mod callers;
mod expression;
mod file;
mod go;
mod jvm;
mod members;
mod modules;
mod receivers;
mod scope;
mod scripts;
mod settings;
mod site;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use file::{File, Language};
use settings::Settings;
use site::{Site, UNREADABLE};

use super::outline::{Outline, Span};
use super::tokens::{self, Kind, Token};
use crate::Input;
use crate::facts::Facts;
use crate::facts::uses::{Name, Use, Via};
use crate::input::Reading;
use crate::names::Scope;
use crate::read::Part;

/// The steps that one use may take, far above what real code needs.
const MAX_STEPS: usize = 20_000;
/// The same for all uses together, for each token of the files.
const MAX_STEPS_PER_TOKEN: usize = 200;
const MAX_DEPTH: usize = 24;
/// Each of these calls takes a pass over its file, which is not read if it has more of them.
const MAX_CALLS: usize = 300;
#[rustfmt::skip]
const COSTLY: &[&str] = &[
    "KafkaListener", "Topic", "TopicPartition", "assign", "emit", "produce", "send", "sendBatch",
    "sendDefault", "send_and_wait", "subscribe",
];

/// All the source files, in which a name is followed.
struct Codebase<'a> {
    /// For each word, the files that have it, by their projects.
    by_word: BTreeMap<&'a str, BTreeMap<&'a str, Vec<&'a File<'a>>>>,
    /// The files that are not source, with their paths. They are parsed when a name first leads there.
    others: &'a [(&'a str, Part<'a>)],
    settings: OnceCell<Settings<'a>>,
    steps: Cell<usize>,
    /// The expressions that are being worked out, by their files and their tokens.
    open: RefCell<Vec<(&'a str, Span)>>,
}

/// `parts` and `facts` are those of each input.
pub fn review(inputs: &[Input], parts: &[Vec<Part>], facts: &mut [Facts]) {
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for (index, (input, parts)) in inputs.iter().zip(parts).enumerate() {
        for part in parts {
            let path = if part.name == part.file { &input.path } else { part.name };
            let Some(language) = Language::of(&part.base_name()) else {
                others.push((path, *part));
                continue;
            };
            let program = input.role.program(&path.replace('\\', "/"), None);
            texts.push((index, *part, program, language, without_long_strings(part.text)));
        }
    }
    let outlines: Vec<Outline> = texts.iter().map(|it| Outline::new(it.1, &it.4)).collect();
    let files: Vec<File> = texts
        .iter()
        .zip(&outlines)
        .map(|(it, outline)| File::new(outline, &it.2, &inputs[it.0].role.hosts, it.3))
        .collect();
    let sources = Codebase::of(&files, &others);
    let mut steps_left =
        MAX_STEPS + MAX_STEPS_PER_TOKEN * texts.iter().map(|it| it.4.len()).sum::<usize>();
    for (file, (input, _, program, ..)) in files.iter().zip(&texts) {
        if inputs[*input].role.reading == Reading::Context {
            continue;
        }
        let calls: usize = COSTLY.iter().map(|it| file.occurrences(it).len()).sum();
        let sites = match file.language {
            _ if calls > MAX_CALLS => [Scope::Producer, Scope::Consumer]
                .map(|it| Site::of(0, it, None).via(Via::Unread))
                .into(),
            Language::Java | Language::Kotlin => jvm::sites(file),
            Language::Python => scripts::python(file),
            Language::JavaScript => scripts::javascript(file),
            Language::Go => go::sites(file),
        };
        for Site { index, scope, via, arguments, made } in sites {
            let steps = steps_left.min(MAX_STEPS);
            sources.steps.set(steps);
            let names = arguments.into_iter().map(|it| sources.name(file, it));
            let names = names.map(|it| if it.is_empty() { Name::Unknown } else { it });
            let name = (!sources.is_wrapped(file, index)).then(|| Name::Each(names.collect()));
            steps_left -= steps - sources.steps.get();
            let Some(name) = name else { continue };
            let made = made.map(|it| file.place(it.start).line..=file.place(it.end - 1).line);
            let program = program.clone();
            facts[*input].uses.push(Use { at: file.place(index), program, scope, via, name, made });
        }
    }
}

/// The tokens, without what lies between triple quotes, such as the examples in a docstring.
fn without_long_strings(text: &str) -> Vec<Token<'_>> {
    let all = tokens::split(text);
    let (mut kept, mut open) = (Vec::new(), None);
    for (index, token) in all.iter().enumerate() {
        let before = all.get(index.wrapping_sub(1)).map(|it| it.kind);
        match token.kind {
            Kind::Sign(quote) if before == Some(Kind::Quoted("", quote)) => {
                open = if open == Some(quote) { None } else { open.or(Some(quote)) };
            }
            _ if open.is_none() => kept.push(*token),
            _ => {}
        }
    }
    // Quotes that do not pair up would hide the rest of the file.
    if open.is_some() { all } else { kept }
}

impl<'a> Codebase<'a> {
    fn of(files: &'a [File<'a>], others: &'a [(&'a str, Part<'a>)]) -> Self {
        let mut by_word: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for file in files {
            for word in file.segments.keys() {
                by_word.entry(*word).or_default().entry(file.project).or_default().push(file);
            }
        }
        Self {
            by_word,
            others,
            settings: OnceCell::new(),
            steps: Cell::new(0),
            open: RefCell::default(),
        }
    }

    fn settings(&self) -> &Settings<'a> {
        self.settings.get_or_init(|| Settings::of(self.others))
    }

    /// The files of its own project and language that have the word.
    fn neighbours(&self, file: &File, word: &str) -> Option<Vec<&'a File<'a>>> {
        let own = self.by_word.get(word).and_then(|it| it.get(file.project));
        self.akin(file, word, own.into_iter().flatten())
    }

    /// The same in all other projects, one of which may be a module that several share.
    fn strangers(&self, file: &File, word: &str) -> Option<Vec<&'a File<'a>>> {
        let projects = self.by_word.get(word).into_iter().flatten();
        self.akin(file, word, projects.filter(|it| *it.0 != file.project).flat_map(|it| it.1))
    }

    fn akin<'b>(
        &self,
        file: &File,
        word: &str,
        files: impl Iterator<Item = &'b &'a File<'a>>,
    ) -> Option<Vec<&'a File<'a>>>
    where
        'a: 'b,
    {
        let files = files.copied().filter(|it| it.language.is_akin(file.language));
        files.map(|it| self.spend(it.occurrences(word).len()).map(|()| it)).collect()
    }

    /// `None` once the work is past its bound, and the name is then unknown.
    fn spend(&self, steps: usize) -> Option<()> {
        let left = self.steps.get().checked_sub(steps);
        self.steps.set(left.unwrap_or(0));
        left.map(drop)
    }

    fn each(&self, file: &'a File<'a>, spans: impl IntoIterator<Item = Span>) -> Name {
        Name::Each(spans.into_iter().map(|it| self.name(file, it)).collect())
    }

    /// The value of an expression.
    fn name(&self, file: &'a File<'a>, span: Span) -> Name {
        let key = (file.path, span.clone());
        // A list that is appended to itself has no values but its others.
        if self.open.borrow().contains(&key) {
            return Name::Each(Vec::new());
        }
        if self.open.borrow().len() == MAX_DEPTH || self.spend(1 + span.len()).is_none() {
            return Name::Unknown;
        }
        self.open.borrow_mut().push(key);
        let name = self.evaluate(file, file.trimmed(span));
        self.open.borrow_mut().pop();
        name.unwrap_or(Name::Unknown)
    }
}
