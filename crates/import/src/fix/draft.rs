//! The files as they are being edited. An edit stays only if importing them again proves it.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::goals::{Holder, KAFKA, REPLICAS};
use super::secrets::Vocabulary;
use super::snapshot::Snapshot;
use super::text::{self, Edit, Text};
use super::{Diff, Patch, Purpose, SettingChange, SettingOwner, edits, upgrade};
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
    goals: &'a [SettingChange],
    vocabulary: Vocabulary,
    purpose: Purpose,
    inputs: Vec<Input>,
    choices: Choices,
    reading: Rc<Imported<'a>>,
    /// The choices have changed since it was read.
    is_stale: bool,
    imports_left: usize,
}

/// What import makes of some files.
struct Imported<'a> {
    /// The first is the caller's.
    estate: Box<dyn Borrow<Estate> + 'a>,
    snapshot: Snapshot,
    texts: Vec<Text>,
}

impl<'a> Imported<'a> {
    fn new(estate: impl Borrow<Estate> + 'a, inputs: &[Input]) -> Rc<Self> {
        let (snapshot, texts) = (Snapshot::of(estate.borrow()), inputs.iter().map(Text::of));
        Rc::new(Self { estate: Box::new(estate), snapshot, texts: texts.collect() })
    }

    fn estate(&self) -> &Estate {
        (*self.estate).borrow()
    }

    /// For the first place that lacks the goal, if there is one.
    fn proposals(&self, goal: &SettingChange) -> Option<Vec<Vec<Edit>>> {
        let (estate, holders) = (self.estate(), self.estate().holders(goal));
        let holder = holders.iter().find(|it| !is_content(estate, it, goal))?;
        Some(edits::proposals(estate, &self.texts, goal, holder, &holders))
    }
}

impl<'a> Draft<'a> {
    pub fn new(
        estate: &'a Estate,
        inputs: &'a [Input],
        choices: &Choices,
        goals: &'a [SettingChange],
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
            reading: Imported::new(estate, inputs),
            is_stale: false,
            imports_left: imports.min(MAX_IMPORTS),
        }
    }

    pub fn suppose(&mut self, choose: impl FnOnce(&mut Choices)) {
        choose(&mut self.choices);
        self.is_stale = true;
    }

    /// Edits every place that the goal needs, or none. Returns whether the files now meet it.
    pub fn edit(&mut self, goal: &SettingChange) -> bool {
        // A choice gives no file a place for an edit, so this needs no fresh reading.
        let has_nowhere = |it: Vec<Vec<Edit>>| !it.iter().any(|edits| self.may_make(edits));
        if goal.key != KAFKA
            && (!is_setting(goal) || self.reading.proposals(goal).is_some_and(has_nowhere))
        {
            return false;
        }
        let Some(start) = self.fresh_reading() else { return false };
        let inputs = self.inputs.clone();
        let is_done = match goal.key.as_str() {
            KAFKA => self.upgrade(&start, goal),
            _ => self.set(start.clone(), goal),
        };
        if is_done.is_none() {
            (self.inputs, self.reading) = (inputs, start);
        }
        is_done.is_some()
    }

    /// Gives many owners one setting with one proof, if the first proposal for each that has any
    /// will do. Returns whether the files now meet each goal.
    pub fn edit_together(&mut self, goals: &[SettingChange]) -> Vec<bool> {
        let after = self.attempt_together(goals);
        goals
            .iter()
            .map(|goal| after.as_ref().is_some_and(|it| is_met(it.estate(), goal)))
            .collect()
    }

    fn attempt_together(&mut self, goals: &[SettingChange]) -> Option<Rc<Imported<'a>>> {
        (goals.len() > 1 && is_setting(&goals[0])).then_some(())?;
        let now = self.fresh_reading()?;
        let first = |goal| {
            let mut proposals = now.proposals(goal)?.into_iter();
            Some((goal, proposals.find(|edits| self.may_make(edits))?))
        };
        let (tried, edits): (Vec<_>, Vec<_>) = goals.iter().filter_map(first).unzip();
        let works = |estate: &Estate| tried.iter().all(|goal| is_met(estate, goal));
        self.attempt(&now, tried.first()?, edits.concat(), works)
    }

    fn fresh_reading(&mut self) -> Option<Rc<Imported<'a>>> {
        (self.imports_left > 0).then_some(())?;
        if self.is_stale {
            (self.reading, self.is_stale) = (self.read(&self.inputs.clone())?, false);
        }
        Some(self.reading.clone())
    }

    fn may_make(&self, edits: &[Edit]) -> bool {
        let mut lines = edits.iter().flat_map(|(_, splice)| &splice.new);
        lines.all(|line| match self.purpose {
            Purpose::Show => self.vocabulary.covers(line),
            // Bytes that are not UTF-8 would not be written back as they were.
            Purpose::Write => !line.contains(char::REPLACEMENT_CHARACTER),
        })
    }

    fn upgrade(&mut self, now: &Imported, goal: &SettingChange) -> Option<()> {
        let edits = upgrade::edits(now.estate(), &now.texts, goal)?;
        // Nothing states the release if the nodes now disagree on it.
        let works =
            |it: &Estate| it.kafka().to_string() == goal.value && it.stated_at(goal).is_some();
        self.attempt(now, goal, edits, works).map(drop)
    }

    fn set(&mut self, mut now: Rc<Imported<'a>>, goal: &SettingChange) -> Option<()> {
        let lacking = |estate: &Estate| {
            let holders = estate.holders(goal);
            holders.iter().filter(|it| !is_content(estate, it, goal)).count()
        };
        while lacking(now.estate()) > 0 {
            self.imports_left = self.imports_left.checked_sub(1)?;
            let before = now.clone();
            let gains = |estate: &Estate| lacking(estate) < lacking(before.estate());
            let proposals = before.proposals(goal)?;
            now = proposals.into_iter().find_map(|it| self.attempt(&before, goal, it, gains))?;
        }
        is_met(now.estate(), goal).then_some(())
    }

    fn attempt(
        &mut self,
        before: &Imported,
        goal: &SettingChange,
        mut edits: Vec<Edit>,
        works: impl Fn(&Estate) -> bool,
    ) -> Option<Rc<Imported<'a>>> {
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
            && works(after.estate())
            && (self.purpose == Purpose::Write || self.private_lines(&inputs).is_empty());
        is_proved.then(|| {
            (self.inputs, self.reading) = (inputs, after.clone());
            after
        })
    }

    fn read(&mut self, inputs: &[Input]) -> Option<Rc<Imported<'a>>> {
        self.imports_left = self.imports_left.checked_sub(1)?;
        Some(Imported::new(import(inputs, &self.choices).ok()?, inputs))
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

fn is_setting(goal: &SettingChange) -> bool {
    goal.entry().is_some() || goal.key == REPLICAS
}

/// What a running broker reports, or what the user assumes, beats any file.
fn is_met(estate: &Estate, goal: &SettingChange) -> bool {
    let is_stated = |it: &Given| it.is(&goal.value) && it.rivals.is_empty() && !it.is_chosen;
    let topic = estate.topic(goal).filter(|_| goal.key == REPLICAS);
    (estate.given(goal).is_some_and(is_stated) || is_left_out(estate, goal))
        && estate.holders(goal).iter().all(|it| is_content(estate, it, goal))
        && topic.is_none_or(|topic| topic.replicas.value.to_string() == goal.value)
}

/// One of franz-go's switches is turned off by removing its call.
fn is_left_out(estate: &Estate, goal: &SettingChange) -> bool {
    let holders = estate.holders(goal);
    let mut sections = holders.iter().filter(|it| it.given.is_none()).flat_map(|it| &it.sections);
    goal.value == "false" && sections.any(|it| it.syntax == Syntax::Library(Library::FranzGo))
}

/// A node needs no line for a value that is its default.
fn is_content(estate: &Estate, holder: &Holder, goal: &SettingChange) -> bool {
    let default = || goal.entry().and_then(|it| Some(it.format(it.default_in(estate.kafka())?)));
    holder.has(&goal.value)
        || is_left_out(estate, goal)
        || holder.given.is_none()
            && goal.party == SettingOwner::Cluster
            && estate.given(goal).is_some()
            && default().as_ref() == Some(&goal.value)
}
