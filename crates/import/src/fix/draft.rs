//! The files as they are being edited. An edit stays only if importing them again proves it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::goals::{Holder, KAFKA, REPLICAS};
use super::secrets::Vocabulary;
use super::snapshot::Snapshot;
use super::text::{self, Edit, Text};
use super::{Change, Diff, Party, Patch, Purpose, edits, upgrade};
use crate::merge::Given;
use crate::syntax::{Library, Syntax};
use crate::{Choices, Estate, Input, import};

/// Each proof reads all the files again. Past these limits, the remaining changes are steps.
const MIN_IMPORTS: usize = 6;
const MAX_IMPORTS: usize = 600;
const MAX_IMPORTED_BYTES: usize = 8 << 20;
/// A repository has many applications to mend, in files that are each small.
const REPOSITORY_FACTOR: usize = 16;

pub struct Draft<'a> {
    originals: &'a [Input],
    goals: &'a [Change],
    vocabulary: Vocabulary,
    purpose: Purpose,
    inputs: Vec<Input>,
    choices: Choices,
    /// Unset when the choices have changed since it was read.
    reading: Option<Rc<Reading>>,
    imports_left: usize,
}

/// What import makes of some files.
struct Reading {
    estate: Estate,
    snapshot: Snapshot,
    texts: Vec<Text>,
}

impl<'a> Draft<'a> {
    pub fn new(
        estate: &Estate,
        inputs: &'a [Input],
        choices: &Choices,
        goals: &'a [Change],
        purpose: Purpose,
    ) -> Self {
        let bytes: usize = inputs.iter().map(|input| input.bytes.len()).sum();
        let factor = if choices.is_repository() { REPOSITORY_FACTOR } else { 1 };
        let imports = (MAX_IMPORTED_BYTES / bytes.max(1)).max(MIN_IMPORTS) * factor;
        Self {
            originals: inputs,
            goals,
            purpose,
            vocabulary: Vocabulary::of(estate, inputs, goals),
            inputs: inputs.to_vec(),
            choices: choices.clone(),
            reading: None,
            imports_left: imports.min(MAX_IMPORTS),
        }
    }

    pub fn suppose(&mut self, choose: impl FnOnce(&mut Choices)) {
        choose(&mut self.choices);
        self.reading = None;
    }

    /// Edits every place that the goal needs, or none. Returns whether the files now meet it.
    pub fn edit(&mut self, goal: &Change) -> bool {
        let Some(start) = self.reading_for(goal) else { return false };
        let inputs = self.inputs.clone();
        let is_done = match goal.key.as_str() {
            KAFKA => self.upgrade(&start, goal),
            _ => self.set(start.clone(), goal),
        };
        if is_done.is_none() {
            (self.inputs, self.reading) = (inputs, Some(start));
        }
        is_done.is_some()
    }

    /// Gives many owners one setting with one proof, if the first proposal for each will do.
    pub fn edit_together(&mut self, goals: &[Change]) -> bool {
        let Some(now) = self.reading_for(&goals[0]) else { return false };
        let first = |goal| {
            let holders = now.estate.holders(goal);
            let proposals =
                edits::proposals(&now.estate, &now.texts, goal, holders.first()?, &holders);
            proposals.into_iter().find(|edits| self.may_make(edits))
        };
        let edits: Vec<Edit> = goals.iter().filter_map(first).flatten().collect();
        let works = |estate: &Estate| goals.iter().all(|goal| is_met(estate, goal));
        self.attempt(&now, &goals[0], edits, works).is_some()
    }

    /// `None`, and nothing is read, if no edit could meet the goal.
    fn reading_for(&mut self, goal: &Change) -> Option<Rc<Reading>> {
        let is_written = goal.entry().is_some() || [REPLICAS, KAFKA].contains(&&*goal.key);
        (is_written && self.imports_left > 0).then_some(())?;
        self.reading = self.reading.take().or_else(|| self.read(&self.inputs.clone()));
        self.reading.clone()
    }

    fn may_make(&self, edits: &[Edit]) -> bool {
        let mut lines = edits.iter().flat_map(|(_, splice)| &splice.new);
        lines.all(|line| match self.purpose {
            Purpose::Show => self.vocabulary.covers(line),
            // Bytes that are not UTF-8 would not be written back as they were.
            Purpose::Write => !line.contains(char::REPLACEMENT_CHARACTER),
        })
    }

    fn upgrade(&mut self, now: &Reading, goal: &Change) -> Option<()> {
        let edits = upgrade::edits(&now.estate, &now.texts, goal)?;
        // Nothing states the release if the nodes now disagree on it.
        let works =
            |it: &Estate| it.kafka().to_string() == goal.value && it.stated_at(goal).is_some();
        self.attempt(now, goal, edits, works).map(drop)
    }

    fn set(&mut self, mut now: Rc<Reading>, goal: &Change) -> Option<()> {
        let lacking = |estate: &Estate| {
            let holders = estate.holders(goal);
            holders.iter().filter(|it| !is_content(estate, it, goal)).count()
        };
        while lacking(&now.estate) > 0 {
            self.imports_left = self.imports_left.checked_sub(1)?;
            let before = now.clone();
            let holders = before.estate.holders(goal);
            let holder = holders.iter().find(|it| !is_content(&before.estate, it, goal))?;
            let gains = |estate: &Estate| lacking(estate) < lacking(&before.estate);
            let proposals = edits::proposals(&before.estate, &before.texts, goal, holder, &holders);
            now = proposals.into_iter().find_map(|it| self.attempt(&before, goal, it, gains))?;
        }
        is_met(&now.estate, goal).then_some(())
    }

    fn attempt(
        &mut self,
        before: &Reading,
        goal: &Change,
        mut edits: Vec<Edit>,
        works: impl Fn(&Estate) -> bool,
    ) -> Option<Rc<Reading>> {
        self.may_make(&edits).then_some(())?;
        let mut inputs = self.inputs.clone();
        edits.sort();
        edits.dedup_by_key(|(input, splice)| (*input, splice.old));
        for edits in edits.chunk_by(|a, b| a.0 == b.0) {
            let bytes = &mut inputs[edits[0].0].bytes;
            *bytes = text::apply(bytes, edits.iter().map(|edit| &edit.1));
        }
        let after = self.read(&inputs)?;
        let is_proved = before.snapshot.leads_to(&after.snapshot, goal, self.goals)
            && works(&after.estate)
            && (self.purpose == Purpose::Write || self.private_lines(&inputs).is_empty());
        is_proved.then(|| {
            (self.inputs, self.reading) = (inputs, Some(after.clone()));
            after
        })
    }

    fn read(&mut self, inputs: &[Input]) -> Option<Rc<Reading>> {
        self.imports_left = self.imports_left.checked_sub(1)?;
        let estate = import(inputs, &self.choices).ok()?;
        let texts = inputs.iter().map(Text::of).collect();
        Some(Rc::new(Reading { snapshot: Snapshot::of(&estate), estate, texts }))
    }

    /// Lines that are not UTF-8 are never shown, so these apply to a Latin-1 file too.
    fn diffs(&self, inputs: &[Input]) -> Vec<Diff> {
        let changed = self.originals.iter().zip(inputs).filter(|(old, new)| old.bytes != new.bytes);
        let diff = |(old, new): (&Input, &Input)| {
            let [before, after] = [old, new].map(|it| String::from_utf8_lossy(&it.bytes));
            Diff::between(&old.name, &before, &after)
        };
        changed.map(diff).collect()
    }

    fn private_lines(&self, inputs: &[Input]) -> BTreeSet<String> {
        let diffs = self.diffs(inputs);
        diffs.iter().flat_map(|it| self.vocabulary.strangers(it)).map(String::from).collect()
    }

    pub fn finish(self, steps: Vec<String>) -> Patch {
        Patch {
            diffs: self.diffs(&self.inputs),
            steps,
            is_whole: false,
            private_lines: self.private_lines(&self.inputs),
            inputs: self.inputs,
            choices: self.choices,
        }
    }
}

/// What a running broker reports, or what the user assumes, beats any file.
fn is_met(estate: &Estate, goal: &Change) -> bool {
    let is_stated = |it: &Given| it.is(&goal.value) && it.rivals.is_empty() && !it.is_chosen;
    let topic = estate.topic(goal).filter(|_| goal.key == REPLICAS);
    (estate.given(goal).is_some_and(is_stated) || is_left_out(estate, goal))
        && estate.holders(goal).iter().all(|it| is_content(estate, it, goal))
        && topic.is_none_or(|topic| topic.replicas.value.to_string() == goal.value)
}

/// One of franz-go's switches is turned off by removing its call.
fn is_left_out(estate: &Estate, goal: &Change) -> bool {
    let holders = estate.holders(goal);
    let mut sections = holders.iter().filter(|it| it.given.is_none()).flat_map(|it| &it.sections);
    goal.value == "false" && sections.any(|it| it.syntax == Syntax::Library(Library::FranzGo))
}

/// A node needs no line for a value that is its default.
fn is_content(estate: &Estate, holder: &Holder, goal: &Change) -> bool {
    let default = || goal.entry().and_then(|it| Some(it.format(it.default_in(estate.kafka())?)));
    holder.has(&goal.value)
        || is_left_out(estate, goal)
        || holder.given.is_none()
            && goal.party == Party::Cluster
            && estate.given(goal).is_some()
            && default().as_ref() == Some(&goal.value)
}
