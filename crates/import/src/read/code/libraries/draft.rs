//! What each library's reader works with: the code, and a client as it is being read.

use highwater_scenario::catalogue::{self, Kind, Lookup};
use highwater_scenario::{Client, Commit, Setting};

use crate::caveats::NO_GROUP;
use crate::facts::{Audience, ClientPiece, Entry, Located, Precedence, Section};
use crate::names::Scope;
use crate::read::code::fields::Field;
use crate::read::code::handling::Handling;
use crate::read::code::outline::{Outline, Span, last};
use crate::read::code::value;
use crate::syntax::{Library, Syntax};
use crate::{Caveat, CaveatKind, Place, placeholder};

/// Each client is searched by itself, so more in one file would be refused later anyway.
pub const MAX_CLIENTS: usize = 64;

pub struct Code<'a> {
    pub outline: &'a Outline<'a>,
    pub handling: Handling,
    pub library: Library,
}

impl<'a> std::ops::Deref for Code<'a> {
    type Target = Outline<'a>;

    fn deref(&self) -> &Outline<'a> {
        self.outline
    }
}

impl<'a> Code<'a> {
    /// The first few calls with one of these names.
    pub fn constructions(&self, names: &[&str]) -> Vec<usize> {
        self.calls_of(names).into_iter().take(MAX_CLIENTS + 1).collect()
    }

    /// A client that is made at `index`.
    pub fn client(&'a self, client: Client, scope: Scope, index: usize) -> Draft<'a> {
        let syntax = Syntax::Library(self.library);
        let section = Section::new(Audience::of(scope), Precedence::Guessed, syntax, Vec::new());
        let section = section.of_client(Some(client)).of_member(&format!("{index:08}"));
        let section = Section { at: self.place(index), ..section };
        Draft { code: self, client, scope, section, presets: Vec::new() }
    }

    /// Calls at `index` on a client that may be made in another file.
    pub fn calls_on(&'a self, client: Client, scope: Scope, index: usize) -> Draft<'a> {
        let mut draft = self.client(client, scope, index);
        (draft.section.member, draft.section.piece) = (None, ClientPiece::Calls);
        draft
    }

    /// The same for a consumer's loop or handler, with what that visibly does with records.
    pub fn handler(&'a self, client: Client, index: usize, usual_commit: &str) -> Draft<'a> {
        let mut draft = self.calls_on(client, Scope::Consumer, index);
        self.handling.review(&mut draft.section, usual_commit);
        draft
    }
}

/// A client's section, as it is being filled in.
pub struct Draft<'a> {
    pub code: &'a Code<'a>,
    pub client: Client,
    pub scope: Scope,
    pub section: Section,
    pub presets: Vec<Entry>,
}

impl Draft<'_> {
    pub fn entry(&self, key: &str) -> Option<&'static catalogue::Entry> {
        catalogue::find(key, self.scope, self.client)
    }

    pub fn has(&self, key: &str, value: &str) -> bool {
        self.section.entries.iter().any(|it| it.key == key && it.value == value)
    }

    /// Takes a field whose name is the library's own for a setting, and passes over any other.
    pub fn take(&mut self, field: &Field) {
        self.take_as(field.name, field);
    }

    pub fn take_as(&mut self, key: &str, field: &Field) {
        if catalogue::look_up(key, self.scope, self.client) != Lookup::Unknown {
            let value = self.value(key, field.value.clone());
            self.set(key, &value, field);
        }
    }

    pub fn value(&self, key: &str, span: Span) -> String {
        let known = self.entry(key);
        let plug_ins = [Setting::Partitioner, Setting::PartitionAssignmentStrategy];
        let value = match known.filter(|it| plug_ins.contains(&it.setting)) {
            Some(known) => self.choice(known, span.clone()),
            None => None,
        };
        let fallback = || Some(self.code.variable(span.clone())?.1);
        value
            .or_else(fallback)
            .or_else(|| self.code.constant(span))
            .unwrap_or_else(|| value::UNKNOWN.into())
    }

    /// The first of the setting's choices that the expression names, as in `&kafka.Hash{}`.
    pub fn choice(&self, known: &catalogue::Entry, span: Span) -> Option<String> {
        let Kind::Choice(choices) = known.kind else { return None };
        let mut words = self.code.followed(span).map(|it| last(self.code.word(it)));
        // Sarama's older names for its strategies lack the `New`.
        let is =
            |choice: &str, word: &str| choice.trim_start_matches("New") == word || choice == word;
        words.find_map(|word| choices.iter().find(|it| is(it.0, word))).map(|it| it.0.into())
    }

    pub fn set(&mut self, key: &str, value: &str, field: &Field) {
        let at = self.code.place(field.index);
        let spelt = self.code.key(field.index).filter(|it| it.ends_with(field.name));
        let entry = |value: &str| Entry {
            spelt: spelt.unwrap_or(field.name).into(),
            ..Entry::new(key, value, at.clone())
        };
        let is_set = self.section.get(key).is_some();
        let default = self.entry(key).and_then(|it| Some(it.format(it.default?)));
        let is_unsteady = self.entry(key).is_some_and(|it| it.earlier_default.is_some());
        // Of two values that code gives one setting, a check tries both.
        match (field.is_optional, default) {
            (false, _) => self.section.entries.retain(|it| it.key != key),
            (true, _) if is_set => {}
            (true, Some(default)) if !is_unsteady => self.section.entries.push(entry(&default)),
            (true, _) => self.section.entries.push(entry(value::UNKNOWN)),
        }
        let variable = self.code.variable(field.value.clone()).filter(|it| it.1 == value);
        let (is_optional, variable) = (field.is_optional, variable.map(|it| it.0));
        self.section.entries.push(Entry { is_optional, variable, ..entry(value) });
    }

    /// A value that holds unless the code gives another.
    pub fn preset(&mut self, key: &str, value: &str) {
        self.presets.push(Entry::new(key, value, self.section.at.clone()));
    }

    /// A setting that a call decides. It is tried each way unless some file has that call.
    pub fn await_call(&mut self, key: &str) {
        self.preset(key, placeholder::UNSEEN);
    }

    pub fn doubt(&mut self, kind: CaveatKind, index: usize, message: &str) {
        self.section.caveats.push(Caveat::new(kind, &self.code.place(index), message));
    }

    /// Settings that cannot be read reach the client at `index`.
    pub fn doubt_settings(&mut self, index: usize) {
        let message = format!(
            "This {} takes settings from elsewhere, which may change any of its defaults. Write them out where it is made, or add the file that builds them.",
            self.scope.name()
        );
        self.doubt(CaveatKind::of(self.scope), index, &message);
    }

    /// An answer for `commit` lifts it.
    pub fn doubt_commits(&mut self, at: &Place, message: &str) {
        self.section.commit_caveat = Some(Caveat::new(CaveatKind::Consumer, at, message));
    }

    /// The loop commits nothing itself, which is a doubt if the consumer's auto-commit is off.
    pub fn rely_on_auto_commit(&mut self, message: &str) {
        let at = self.code.handling.start.as_ref().unwrap_or(&self.section.at);
        self.section.behaviour.without_auto_commit =
            Some(Caveat::new(CaveatKind::Consumer, at, message));
    }

    pub fn refuse(&mut self, index: usize, message: &str) {
        self.doubt(CaveatKind::CannotStart, index, message);
    }

    /// A consumer with no group, or with a new one at each start, never resumes from a commit.
    pub fn review_group(&mut self, group: Option<Span>) {
        let is_none = |it: &Span| {
            self.code.is_random(it.clone())
                || self.code.constant(it.clone()).is_some_and(|it| it.is_empty() || it == "null")
        };
        if group.as_ref().is_none_or(is_none) {
            let at = self.section.at.clone();
            self.section.behaviour.commit = Some(Located { value: Commit::None, at });
            self.section.behaviour.commit_step = Some(NO_GROUP);
        }
    }

    pub fn finish(self) -> Vec<Section> {
        let preset = Section {
            precedence: Precedence::Preset,
            entries: self.presets,
            caveats: Vec::new(),
            ..self.section.clone()
        };
        Some(preset).filter(|it| !it.entries.is_empty()).into_iter().chain([self.section]).collect()
    }
}
