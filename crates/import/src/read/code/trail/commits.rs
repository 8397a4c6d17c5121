//! Whether a commit covers only finished work.

use super::{BRANCHES, Block, Buffer, Commit, LIMIT, Trail};
use crate::facts::Located;
use crate::names::letters;
use crate::read::code::handling::{COMMITS_ANYWAY, EARLY, UNFLUSHED, WHOLE_POLL};
use crate::read::code::idioms::INTERRUPTS;
use crate::read::code::statements::Statement;

/// All that a test of whether a list is empty has, beside the list's name.
const EMPTINESS: &[&str] = &["0", "Count", "if", "isEmpty", "len", "length", "size"];

impl Trail<'_> {
    /// Work has come after the last commit.
    pub(super) fn follow_commit(&mut self) {
        if let Some(commit) = self.commit.take_if(|it| it.aside.is_none()) {
            self.handling.early_commit.get_or_insert((commit.at, EARLY));
        }
    }

    pub(super) fn note_commit(&mut self, statement: &Statement) {
        let (at, is_deferred) = (self.place(statement), statement.first() == "defer");
        self.handling.commits = true;
        self.handling.stores |= statement.stores();
        let is_in_batch = self.blocks.iter().any(|it| it.is_batch);
        if is_in_batch && !self.handling.stores && statement.commits_whole_poll() {
            self.handling.early_commit.get_or_insert((at.clone(), WHOLE_POLL));
        }
        // A list that is itself committed may hold finished records.
        let is_owed = |it: &&Buffer| {
            it.flushed.is_none() && !(self.is_processed && statement.has(&[it.name]))
        };
        if self.buffer.iter().any(|it| is_owed(&it)) {
            self.handling.early_commit.get_or_insert((at.clone(), UNFLUSHED));
        }
        let follows_error = |it: &Statement| {
            ["catch", "defer", "except", "finally"].contains(&it.first()) && !it.has(INTERRUPTS)
        };
        if is_deferred
            || follows_error(statement)
            || self.is_processed && self.is_under(follows_error)
        {
            self.catch(statement, COMMITS_ANYWAY);
        }
        self.commit = self.as_commit(statement);
    }

    /// A deferred commit runs after all that follows it, so it is none.
    fn as_commit(&self, statement: &Statement) -> Option<Commit> {
        let runs_now = statement.first() != "defer" && !self.is_under(|it| it.first() == "defer");
        let round = self.blocks.iter().rposition(|it| it.head.repeats()).map_or(0, |it| it + 1);
        let (at, level) = (self.place(statement), statement.level);
        runs_now.then_some(Commit { at, level, round, aside: None })
    }

    /// Whether a function commits is known only once all the files are read.
    pub(super) fn note_possible_commits(&mut self, statement: &Statement) {
        let room = LIMIT.saturating_sub(self.calls.len());
        for name in statement.own_calls().filter(|_| statement.defines().is_none()).take(room) {
            let commit = self.as_commit(statement).filter(|_| self.is_in_round(statement.level));
            self.calls.extend(commit.map(|it| (name.to_owned(), it)));
        }
    }

    /// Work on a record has come after the calls so far.
    pub(super) fn follow_calls(&mut self) {
        let calls = self.calls.extract_if(.., |it| it.1.aside.is_none());
        let before = &mut self.handling.calls_before_work;
        before.extend(calls.map(|(value, Commit { at, .. })| Located { value, at }));
        before.truncate(LIMIT);
    }

    pub(super) fn note_flush(&mut self, statement: &Statement) {
        let Some(buffer) = &mut self.buffer else { return };
        let is_own = |word: &str| {
            word.strip_prefix(buffer.name).is_some_and(|it| it.is_empty() || it.starts_with('.'))
        };
        let is_condition = |it: &Statement| {
            BRANCHES.contains(&it.first()) || it.first() == "if" && it.tokens.len() > 1
        };
        let uses = statement.words().any(is_own)
            && (statement.deeds().next().is_some() || statement.first() == "return")
            || statement.calls().any(|it| letters(it).contains("flush"));
        let is_doubtful = |it: &Block| {
            is_condition(it.head)
                && !it.head.words().all(|it| is_own(it) || EMPTINESS.contains(&it))
        };
        let is_guarded = !self.is_go && statement.first() == "if" && !statement.has(&["isEmpty"]);
        if uses && !is_guarded {
            let needed = self.blocks.iter().rposition(is_doubtful).map_or(0, |it| it + 1);
            buffer.flushed = Some(buffer.flushed.map_or(needed, |it| it.min(needed)));
        }
    }
}
