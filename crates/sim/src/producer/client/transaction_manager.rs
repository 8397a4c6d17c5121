//! A transactional producer's dealings with its coordinators. The application here retries a call
//! that times out, aborts on any error that allows it, and exits when it is fenced.

use highwater_history::ErrorCode;
use highwater_scenario::{BrokerId, GroupId, Setting, Span};

use super::ProducerClient;
use super::transaction::{Asked, Step};
use crate::protocol::{Api, Commit, ProducerIdentity, Response};
use crate::runtime::{Ctx, Timer, Work};

impl ProducerClient {
    /// With `offsets`, a consumer's progress commits or aborts with the records.
    pub fn commit_transaction(&mut self, offsets: Option<(GroupId, Commit)>) {
        if let Some(transaction) = self.transaction.as_mut().filter(|open| open.takes_records()) {
            (transaction.step, transaction.offsets) = (Step::Committing, offsets);
            self.woken = true;
        }
    }

    pub fn abort_transaction(&mut self) {
        if let Some(transaction) = self.transaction.as_mut().filter(|open| open.outcome.is_none()) {
            transaction.abort();
            self.woken = true;
        }
    }

    /// The open transaction has failed, and the application has yet to hear.
    pub fn is_aborted(&self) -> bool {
        self.transaction
            .as_ref()
            .is_some_and(|open| open.step == Step::Aborting || open.outcome == Some(false))
    }

    /// Whether the transaction that has just ended was committed.
    #[inline]
    pub fn take_transaction_outcome(&mut self) -> Option<bool> {
        self.transaction.as_mut()?.outcome.take()
    }

    #[inline]
    pub fn fatal(&self) -> Option<ErrorCode> {
        match self.transaction.as_ref().map(|transaction| &transaction.step) {
            Some(Step::Fatal(error)) => Some(*error),
            _ => self.broken,
        }
    }

    pub(super) fn drive_transaction(&mut self, ctx: &mut Ctx) {
        if self.transaction.as_ref().is_some_and(|transaction| transaction.step == Step::Aborting) {
            self.fail_batches(ctx, ErrorCode::TransactionAborted, false);
        }
        let is_flushed = self.is_flushed();
        let Some(transaction) = self.transaction.as_deref_mut().filter(|t| t.asked.is_none())
        else {
            return;
        };
        let written = self.active.iter().map(|&index| self.queues[usize::from(index)].partition);
        let group_home =
            transaction.offsets.as_ref().map(|(group, _)| ctx.common.group_home(*group));
        let missing: Vec<_> =
            written.chain(group_home).filter(|p| !transaction.enrolled.contains(p)).collect();
        let asked = match transaction.step {
            Step::Initializing => Asked::Identity,
            Step::Open | Step::Committing if !missing.is_empty() => Asked::Enrolment(missing),
            Step::Committing if group_home.is_some() => Asked::Offsets,
            Step::Committing | Step::Deciding | Step::Aborting if is_flushed => {
                let commit = transaction.step != Step::Aborting;
                if transaction.enrolled.is_empty() {
                    return self.end_transaction(ctx, commit, self.identity);
                }
                Asked::End { commit }
            }
            _ => return,
        };
        let own_home = ctx.common.transaction_home(transaction.id);
        let home = group_home.filter(|_| matches!(asked, Asked::Offsets)).unwrap_or(own_home);
        if ctx.reached(transaction.resume, Timer::Backoff)
            && let Some(broker) = self.cluster.coordinator(ctx, home)
            && self.cluster.ready(ctx, broker)
        {
            let timeout = self.cluster.settings.span(Setting::TransactionTimeoutMs);
            if matches!(asked, Asked::End { .. })
                && !std::mem::replace(&mut transaction.has_ended_one, true)
            {
                ctx.spend(Work::FirstCommit);
            }
            let request = transaction.ask(asked, self.identity, timeout);
            self.cluster.call(ctx, broker, request);
        }
    }

    pub(super) fn hear_coordinator(&mut self, ctx: &mut Ctx, broker: BrokerId, response: Response) {
        use ErrorCode::*;
        let result = match response {
            Response::Producer(result) => result.map(Some),
            Response::Group(result) => result.map(|_| None),
            _ => return,
        };
        let Some(transaction) = self.transaction.as_deref_mut() else { return };
        let Some(asked) = transaction.asked.take() else { return };
        let error = match (result, &asked) {
            (Ok(identity), Asked::Identity) => {
                return (self.identity, transaction.step) = (identity, Step::Open);
            }
            (Ok(_), Asked::Enrolment(partitions)) => {
                return transaction.enrolled.extend(partitions);
            }
            (Ok(_), Asked::Offsets) => return transaction.offsets = None,
            (Ok(identity), &Asked::End { commit }) => {
                return self.end_transaction(ctx, commit, identity);
            }
            (Err(error), _) => error,
        };
        ctx.note_error(error);
        match error {
            NotCoordinator | CoordinatorNotAvailable => {
                self.cluster.forget_coordinator(ctx, broker)
            }
            // The last transaction's markers are usually a moment away.
            ConcurrentTransactions if matches!(asked, Asked::Enrolment(_)) => {
                transaction.resume = ctx.after(Span::millis(20));
            }
            ConcurrentTransactions | CoordinatorLoadInProgress => {
                transaction.resume = self.cluster.backoff(ctx, 0)
            }
            UnknownMemberId | IllegalGeneration | StaleMemberEpoch | InvalidProducerEpoch => {
                transaction.abort()
            }
            _ => {
                transaction.step = Step::Fatal(error);
                self.fail_batches(ctx, error, true);
                self.release_held(ctx, Err(error));
            }
        }
    }

    pub(super) fn lose_coordinator(&mut self, ctx: &mut Ctx, broker: BrokerId, calls: &[Api]) {
        if let Some(transaction) = &mut self.transaction {
            self.cluster.forget_coordinator(ctx, broker);
            if calls.iter().any(|api| matches!(api, Api::Transaction | Api::OffsetCommit)) {
                transaction.asked = None;
            }
        }
    }

    /// After an abort the sequences are in doubt, so the producer needs an epoch that it has not used.
    /// It also asks for one to give the coordinator a changed timeout.
    fn end_transaction(&mut self, ctx: &mut Ctx, commit: bool, identity: Option<ProducerIdentity>) {
        self.release_held(ctx, if commit { Ok(()) } else { Err(ErrorCode::TransactionAborted) });
        let Some(transaction) = &mut self.transaction else { return };
        let is_current =
            transaction.timeout == self.cluster.settings.span(Setting::TransactionTimeoutMs);
        transaction.step = if is_current && (commit || identity != self.identity) {
            Step::Open
        } else {
            Step::Initializing
        };
        transaction.outcome = Some(commit);
        transaction.enrolled.clear();
        self.identity = identity;
        ctx.wake_at(ctx.now, Timer::Application);
    }

    fn release_held(&mut self, ctx: &mut Ctx, result: Result<(), ErrorCode>) {
        let held =
            self.transaction.as_mut().map(|transaction| std::mem::take(&mut transaction.held));
        for (record, partition, offset) in held.unwrap_or_default() {
            match result {
                Ok(()) => self.report_success(ctx, record, partition, offset),
                Err(error) => self.report_failure(ctx, record, error),
            }
        }
    }

    fn fail_batches(&mut self, ctx: &mut Ctx, error: ErrorCode, in_flight_too: bool) {
        for index in self.active.clone() {
            let queue = &mut self.queues[usize::from(index)];
            let mut batches = if in_flight_too {
                std::mem::take(&mut queue.in_flight)
            } else {
                Default::default()
            };
            batches.append(&mut queue.waiting);
            batches.extend(std::mem::take(&mut queue.resting).into_values());
            let partition = queue.partition;
            for batch in batches {
                self.settle(ctx, partition, batch, Err(error));
            }
        }
    }
}
