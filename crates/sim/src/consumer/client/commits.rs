//! Committing offsets: synchronously with retries, asynchronously without, and on a timer.

use std::collections::BTreeSet;
use std::rc::Rc;

use highwater_history::{CommitKind, ErrorCode};
use highwater_scenario::library::AutoCommit;
use highwater_scenario::{Instant, Partition, Setting};

use super::ConsumerClient;
use super::commit_state::{Awaited, InFlight, Offsets};
use crate::protocol::{Commit, GroupRequest};
use crate::runtime::{Ctx, Timer, Work};
use crate::view::Countdown;

impl ConsumerClient {
    pub fn stamp(&self, kind: CommitKind, mut offsets: Offsets) -> Commit {
        // The coordinator's log keeps it for good.
        offsets.shrink_to_fit();
        Commit { member: self.member.membership(), kind, offsets, transaction: None }
    }

    pub fn commit_async(&mut self, kind: CommitKind, offsets: Offsets) {
        if !offsets.is_empty() {
            let mut earlier = self.commits.unsent.take().map(|unsent| unsent.1).unwrap_or_default();
            if !earlier.is_empty() {
                let newer: BTreeSet<Partition> = offsets.iter().map(|new| new.0).collect();
                earlier.retain(|old| !newer.contains(&old.0));
            }
            self.commits.unsent = Some((kind, [earlier, offsets].concat()));
        }
    }

    /// Java gives an asynchronous commit one look-up of the coordinator.
    pub(super) fn give_up_unsent(&mut self, ctx: &mut Ctx) {
        let given_up = self.commits.unsent.take_if(|_| !self.cluster.rules.keeps_unsent_commit);
        let Some((kind, _)) = given_up else { return };
        ctx.note_error(ErrorCode::RetriableCommitFailed);
        if kind == CommitKind::Auto {
            self.commits.timer.until = self.cluster.backoff(ctx, 0);
        }
    }

    pub fn commit_sync(&mut self, ctx: &Ctx, offsets: Offsets) {
        let deadline = ctx.after(self.cluster.settings.span(Setting::DefaultApiTimeoutMs));
        // It takes the place of any that a rebalance in the background has begun.
        self.end_wait(Ok(()));
        self.await_commit(ctx, CommitKind::Manual, offsets, deadline);
        self.commits.is_for_application = true;
    }

    fn await_commit(&mut self, ctx: &Ctx, kind: CommitKind, offsets: Offsets, deadline: Instant) {
        self.commits.outcome = offsets.is_empty().then_some(Ok(()));
        self.commits.awaited = (!offsets.is_empty()).then_some(Awaited {
            kind,
            offsets,
            deadline,
            send_at: Some(ctx.now),
        });
    }

    pub fn take_commit_outcome(&mut self) -> Option<Result<(), ErrorCode>> {
        self.commits.is_for_application &= self.commits.outcome.is_none();
        self.commits.outcome.take()
    }

    /// False while a rebalance would refuse a commit, or is making its own.
    pub fn may_commit(&self) -> bool {
        self.member.is_stable() && !self.commits.is_awaiting()
    }

    #[inline]
    pub(super) fn auto_commits(&self) -> Option<AutoCommit> {
        self.cluster.rules.auto_commit_with(&self.cluster.settings)
    }

    /// The call that returns a record commits it first.
    #[inline]
    pub fn commits_before_handler(&self) -> bool {
        self.auto_commits() == Some(AutoCommit::BeforeHandler)
    }

    pub fn auto_commit_timer(&self) -> Option<Countdown> {
        let has_timer =
            matches!(self.auto_commits(), Some(AutoCommit::InPoll | AutoCommit::Background));
        has_timer.then_some(self.commits.timer)
    }

    /// Returns false while the poll waits for a commit.
    #[inline]
    pub(super) fn commit_in_poll(&mut self, ctx: &mut Ctx) -> bool {
        match self.auto_commits() {
            Some(AutoCommit::InPoll) => self.commit_on_timer(ctx),
            Some(AutoCommit::AfterFetch) => {
                self.commit_after_fetch(ctx);
                self.take_commit_outcome();
                return self.commits.awaited.is_none();
            }
            _ => {}
        }
        true
    }

    fn commit_after_fetch(&mut self, ctx: &mut Ctx) {
        let is_due = self.fetcher.is_between_fetches() || ctx.now >= self.commits.timer.until;
        if !is_due || !self.may_commit() {
            return;
        }
        let offsets = self.automatic_offsets();
        if offsets != self.commits.last_automatic {
            self.commits.restart_timer(ctx, &self.cluster.settings);
            self.commits.last_automatic.clone_from(&offsets);
            let deadline = ctx.after(self.cluster.timeout());
            self.await_commit(ctx, CommitKind::Auto, offsets, deadline);
        }
    }

    /// From a background thread, this can commit a record that the handler is still working on.
    #[inline]
    pub(super) fn commit_on_timer(&mut self, ctx: &mut Ctx) {
        // The KIP-848 client waits until its last commit is answered.
        if !self.commits.in_flight.is_empty() && self.cluster.settings.uses_consumer_protocol() {
            return;
        }
        while ctx.reached(self.commits.timer.until, Timer::AutoCommit) {
            self.commits.restart_timer(ctx, &self.cluster.settings);
            let offsets = self.automatic_offsets();
            if self.member.is_stable()
                && (self.auto_commits() == Some(AutoCommit::InPoll)
                    || offsets != self.commits.last_automatic)
            {
                self.commits.last_automatic.clone_from(&offsets);
                self.commit_async(CommitKind::Auto, offsets);
            }
        }
    }

    fn automatic_offsets(&self) -> Offsets {
        let rules = &self.cluster.rules;
        match self.cluster.settings.flag(Setting::EnableAutoOffsetStore) {
            true if rules.commits_unread_positions => self.fetcher.positions(),
            true => self.fetcher.read_positions(),
            false if rules.stores_at_next_poll => self.fetcher.polled(),
            false => self.fetcher.all_stored(),
        }
    }

    /// With auto-commit or a listener, a rebalance or a close first commits and waits. True once that is over.
    pub(super) fn commit_before_letting_go(&mut self, ctx: &mut Ctx, deadline: Instant) -> bool {
        if self.commits.awaited.is_none() && self.commits.outcome.is_none() {
            let (kind, offsets) = match self.auto_commits() {
                _ if !self.member.is_stable() => (CommitKind::Auto, Vec::new()),
                None if self.listener.commits_marked => (CommitKind::Manual, self.all_marked()),
                None | Some(AutoCommit::BeforeHandler) => (CommitKind::Auto, Vec::new()),
                Some(_) => (CommitKind::Auto, self.automatic_offsets()),
            };
            self.await_commit(ctx, kind, offsets, deadline);
            self.send_commits(ctx);
        }
        self.take_commit_outcome().is_some()
    }

    #[inline]
    pub(super) fn send_commits(&mut self, ctx: &mut Ctx) {
        if self.commits.unsent.is_some() || self.commits.awaited.is_some() {
            self.send_waiting_commits(ctx);
        }
    }

    #[inline(never)]
    fn send_waiting_commits(&mut self, ctx: &mut Ctx) {
        if let Some(error) = self.member.refusal() {
            ctx.note_error(error);
            self.commits.unsent = None;
            return self.end_wait(Err(error));
        }
        if self
            .commits
            .awaited
            .as_ref()
            .is_some_and(|awaited| ctx.reached(awaited.deadline, Timer::Blocked))
        {
            ctx.note_error(ErrorCode::Timeout);
            self.end_wait(Err(ErrorCode::Timeout));
        }
        if self.coordinator(ctx).is_none() {
            return;
        }
        if let Some((kind, offsets)) = self.commits.unsent.take() {
            self.send_commit(ctx, kind, offsets, false);
        }
        if let Some(awaited) = &mut self.commits.awaited
            && awaited.send_at.take_if(|at| ctx.reached(*at, Timer::Backoff)).is_some()
        {
            let (kind, offsets) = (awaited.kind, awaited.offsets.clone());
            self.send_commit(ctx, kind, offsets, true);
        }
    }

    fn send_commit(&mut self, ctx: &mut Ctx, kind: CommitKind, offsets: Offsets, awaited: bool) {
        if !std::mem::replace(&mut self.commits.has_sent, true) {
            ctx.spend(Work::FirstCommit);
        }
        let partitions = offsets.len() as u64;
        let commit = self.stamp(kind, offsets);
        ctx.tally.steps += partitions;
        self.commits.partitions_in_flight += partitions;
        self.commits.in_flight.push_back(InFlight {
            member: commit.member,
            kind,
            awaited,
            partitions,
        });
        self.ask(ctx, GroupRequest::Commit(Rc::new(commit)));
    }

    /// A commit that times out may still take effect.
    fn end_wait(&mut self, outcome: Result<(), ErrorCode>) {
        if self.commits.awaited.take().is_some() {
            self.commits.outcome = Some(outcome);
            self.commits.in_flight.iter_mut().for_each(|commit| commit.awaited = false);
        }
    }

    pub(super) fn hear_commit(&mut self, ctx: &mut Ctx, result: Result<(), ErrorCode>) {
        use ErrorCode::*;
        let Some(sent) = self.commits.in_flight.pop_front() else { return };
        self.commits.partitions_in_flight -= sent.partitions;
        if result.is_err() {
            self.commits.last_automatic.clear();
        }
        if let Err(
            NotCoordinator | CoordinatorNotAvailable | CoordinatorLoadInProgress | NetworkException,
        ) = result
        {
            let retry_at = self.cluster.backoff(ctx, 0);
            match &mut self.commits.awaited {
                Some(awaited) if sent.awaited => awaited.send_at = Some(retry_at),
                _ if sent.kind == CommitKind::Auto => self.commits.timer.until = retry_at,
                _ => {}
            }
            if !sent.awaited && !self.cluster.rules.keeps_unsent_commit {
                ctx.note_error(RetriableCommitFailed);
            }
            return;
        }
        if let Err(error) = result
            && sent.member == self.member.membership()
        {
            self.heed(ctx, error);
        }
        if sent.awaited {
            if let Err(UnknownMemberId | IllegalGeneration | StaleMemberEpoch) = result {
                ctx.note_error(CommitFailed);
            }
            self.end_wait(result);
        }
    }
}
