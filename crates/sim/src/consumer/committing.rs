//! When the consuming application commits, and what it does with the outcome.

use highwater_history::{Abandonment, CommitKind};
use highwater_scenario::{Commit, Partition, plan};

use super::client::Delivery;
use super::{Process, Step};
use crate::protocol::Position;
use crate::runtime::{Ctx, Timer};

impl Process {
    pub(super) fn note_batch_start(&mut self, ctx: &Ctx, planned: &plan::Consumer) {
        let transacts = planned.driver.commit == Commit::Transaction;
        if !transacts || self.commit_due.is_none() {
            self.batch_start.clear();
        }
        if transacts {
            self.commit_due.get_or_insert(ctx.now + planned.driver.commit_interval);
        }
        let (earlier, mut last) = (self.batch_start.len(), None);
        for &Delivery { partition, offset, .. } in &self.batch {
            if last.replace(partition) != Some(partition)
                && self.batch_start[..earlier].iter().all(|start| start.0 != partition)
            {
                self.batch_start.push((partition, Position { offset, epoch: None }));
            }
        }
    }

    #[inline]
    pub(super) fn commits_first(&self, planned: &plan::Consumer) -> bool {
        planned.driver.commit == Commit::Before || self.client.commits_before_handler()
    }

    /// A transaction or a periodic commit whose time has come, or that must be made
    /// before partitions are given up.
    #[inline]
    pub(super) fn commit_if_due(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
    ) -> Option<Step> {
        let is_due = ctx.reached(self.commit_due?, Timer::Application);
        let is_last_chance =
            self.batch.is_empty() && (self.ending.is_some() || self.client.is_rebalancing());
        if planned.driver.commit != Commit::Transaction {
            // The rebalance listener commits too, but it cannot flush.
            let is_wanted = is_due || (is_last_chance && !self.is_flushed());
            return (is_wanted && self.client.may_commit()).then_some(Step::Flush(None));
        }
        (is_due || is_last_chance || !self.output.as_ref()?.can_send()).then_some(())?;
        let offsets = self.client.stamp(CommitKind::Transaction, self.handled_positions());
        self.output.as_mut()?.commit_transaction(Some((planned.group, offsets)));
        Some(Step::EndTransaction)
    }

    pub(super) fn commit(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
        only: Option<(Partition, Position)>,
    ) -> Step {
        let offsets = match only {
            Some(only) => vec![only],
            None if planned.driver.commit == Commit::Periodic && !self.commits_first(planned) => {
                self.commit_due = None;
                self.client.all_marked()
            }
            None => self.client.positions(),
        };
        if planned.driver.commit == Commit::Async && self.batch.is_empty() {
            self.client.commit_async(CommitKind::Manual, offsets);
            return Step::Poll;
        }
        self.client.commit_sync(ctx, offsets);
        Step::Commit
    }

    /// The application catches a failed commit and goes on.
    pub(super) fn after_commit(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
        committed: bool,
    ) -> Step {
        if self.commits_first(planned) && !committed {
            self.abandon_batch(ctx, Abandonment::CommitFailed);
        }
        if planned.driver.commit == Commit::Periodic && !committed {
            self.commit_due.get_or_insert(ctx.after(planned.driver.commit_interval));
        }
        if self.batch.is_empty() { Step::Poll } else { Step::Handle(None) }
    }

    /// An abort does not move the consumer, so the application goes back itself.
    pub(super) fn await_transaction(
        &mut self,
        ctx: &mut Ctx,
        planned: &plan::Consumer,
    ) -> Option<Step> {
        if !self.output.as_mut()?.take_transaction_outcome()? {
            self.rewind(ctx, planned);
        }
        self.commit_due = None;
        if self.batch.is_empty() {
            return Some(Step::Poll);
        }
        self.note_batch_start(ctx, planned);
        Some(Step::Handle(None))
    }

    /// The positions, less what the handler has yet to be given.
    fn handled_positions(&self) -> Vec<(Partition, Position)> {
        let mut positions = self.client.positions();
        for (partition, position) in &mut positions {
            if let Some(next) = self.batch.iter().find(|it| it.partition == *partition) {
                *position = Position { offset: next.offset, epoch: None };
            }
        }
        positions
    }
}
