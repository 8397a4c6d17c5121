//! What a consumer's code visibly does with a record between getting it and being done with it.

use highwater_scenario::{Client, OnError};

use super::outline::Outline;
use crate::choices::assumed;
use crate::facts::{Callee, Located, Section};
use crate::names::letters;
use crate::{Caveat, CaveatKind, Place};

pub const EARLY: &str = "This commits or stores an offset before its record is processed, so a crash in between skips the record. Move it after the processing.";
pub const WHOLE_POLL: &str = "This commits the whole poll from inside the loop over its records, so a crash skips those that are still to come. Move it after the loop, or give it the finished record's offset.";
pub const KEPT: &str = "This keeps records for later, so their offsets can be committed before they are processed. Commit only what is finished.";
pub const UNFLUSHED: &str = "This commits while records may still wait in a list, so a crash skips them. Commit only after the list is processed.";
const HANDED: &str = "This hands records to another thread or task, so their offsets can be committed before they are processed. Commit only what is finished.";
pub const CAUGHT: &str = "This catches a handler's error and may go on, which skips the record.";
pub const DROPPED: &str =
    "This drops any error that the call returns and goes on, which skips the record.";
pub const COMMITS_ANYWAY: &str =
    "This commits even after a handler's error, which skips the record.";

/// A place, and what is wrong there.
pub type Flaw = Option<(Place, &'static str)>;

#[derive(Default)]
pub struct Handling {
    /// The first place where it gets records.
    pub start: Option<Place>,
    /// A commit that comes before the processing.
    pub early_commit: Flaw,
    /// Where records go to another thread or task.
    pub hand_off: Option<Place>,
    /// Where records are kept for later.
    pub buffer: Option<Place>,
    /// Whether anything is done with them.
    pub processes: bool,
    /// Whether anything commits, stores or marks an offset.
    pub commits: bool,
    /// Whether it stores or marks them, so that a timer commits only those.
    pub stores: bool,
    /// Whether a library or a framework calls the handler.
    pub is_called: bool,
    /// Where a handler's error may not stop the commit.
    pub caught: Flaw,
    /// Where it closes the consumer on its way out.
    pub closing: Option<Place>,
    pub callees: Vec<Callee>,
    /// The functions that are called before some work on the same record.
    pub calls_before_work: Vec<Located<String>>,
}

impl Outline<'_> {
    /// Doubts a consumer that is moved to the end of its partitions.
    pub fn review_seeks(&self, section: &mut Section, usual: &str) {
        let is_end = |word: &str| {
            let word = letters(word);
            word.ends_with("seektoend") || word.ends_with("offsetend") && !word.starts_with("log")
        };
        let Some((index, _)) = self.words().find(|it| is_end(it.1)) else { return };
        let message = "This moves the consumer to the end of its partitions, which skips every record that it has not read. Remove it";
        let doubt = |end: &str| {
            Caveat::new(CaveatKind::Skips, &self.place(index), format!("{message}{end}."))
        };
        // An answer about another line must not settle this one too.
        if section.commit_caveat.is_some() {
            section.caveats.push(doubt(""));
        } else {
            section.commit_caveat = Some(doubt(&format!(
                "; if it never runs in normal service, assume commit={usual}"
            )));
        }
    }
}

impl Handling {
    /// Doubts a consumer whose code can be seen to skip records. `usual` is the answer for `commit`
    /// that says it does not.
    pub fn review(&self, section: &mut Section, usual: &str) {
        self.doubt(section, usual);
        // librdkafka's timer skips records with no help from a buffer.
        let is_timed = section.client != Some(Client::Librdkafka) || self.is_called;
        if let Some(at) = self.buffer.as_ref().filter(|_| is_timed && !self.stores) {
            let caveat = early(at, KEPT, usual);
            match self.commits {
                true => section.behaviour.with_auto_commit = Some(caveat),
                false => drop(section.commit_caveat.get_or_insert(caveat)),
            }
        }
        let behaviour = &mut section.behaviour;
        behaviour.callees = Some((self.callees.clone(), usual.into()));
        behaviour.calls_before_work.clone_from(&self.calls_before_work);
        behaviour.on_error = match (&self.start, &self.closing) {
            _ if !self.processes || self.caught.is_some() || section.listener.is_some() => None,
            (Some(_), Some(at)) => Some(assumed(
                OnError::Close,
                &format!("an error leaves the loop, and {at} closes the consumer"),
            )),
            (Some(at), None) => {
                Some(assumed(OnError::Crash, &format!("an error leaves the loop at {at}")))
            }
            (None, _) => None,
        };
    }

    /// The doubts that hold as well for a function that the loop calls.
    pub fn doubt(&self, section: &mut Section, usual: &str) {
        let handed = self.hand_off.clone().map(|at| (at, HANDED));
        if let Some((at, cause)) = self.early_commit.clone().or(handed) {
            section.commit_caveat = Some(early(&at, cause, usual));
        }
        if let Some(at) = &self.hand_off {
            let message = "Other threads or tasks may finish a partition's records in any order, which is not modelled. Process each partition's records one at a time.";
            section.caveats.push(Caveat::new(CaveatKind::Order, at, message));
        }
        if let Some((at, cause)) = &self.caught {
            let message = format!(
                "{cause} If it does, assume on-error=skip; if it tries again or keeps the record elsewhere, assume on-error=retry or on-error=dead_letter."
            );
            section.behaviour.error_caveat = Some(Caveat::new(CaveatKind::Errors, at, message));
            section.behaviour.on_error.take_if(|it| it.0 != OnError::Retry);
        }
    }
}

fn early(at: &Place, cause: &str, usual: &str) -> Caveat {
    let message = format!(
        "{cause} To check the code as it is, assume commit=before; if the work is done before the commit, assume commit={usual}."
    );
    Caveat::new(CaveatKind::Consumer, at, message)
}
