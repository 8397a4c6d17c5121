//! The group and transaction coordinators. Each is the leader of a partition of an internal
//! topic, keeps its state in that log, and answers a write once the high watermark has passed it.

mod classic;
mod groups;
mod members;
mod offsets;
mod reconcile;
mod transactions;

pub use groups::GroupCoordinator;
pub use transactions::TransactionCoordinator;

use highwater_history::{ErrorCode, Offset};
use highwater_scenario::{Instant, Partition};

use crate::broker::Replicas;
use crate::runtime::{ConnId, Ctx, Timer, Work};

/// Whether this broker leads the partition, and has had the time to read it. The cluster's first
/// coordinators did that before time zero.
fn has_loaded(ctx: &mut Ctx, replicas: &Replicas, home: Partition) -> bool {
    replicas.led(home).is_ok_and(|(_, leader)| {
        let loaded = ctx.done_from(leader.since, Work::CoordinatorLoad);
        leader.since == Instant::ZERO || ctx.reached(loaded, Timer::CoordinatorLoad)
    })
}

/// What a broker answers that has no state for the partition.
fn refusal(replicas: &Replicas, home: Partition) -> ErrorCode {
    replicas.led(home).map_or(ErrorCode::NotCoordinator, |_| ErrorCode::CoordinatorLoadInProgress)
}

/// An answer that waits for a coordinator's log to be replicated up to `end`.
#[derive(Clone, Copy)]
struct Wait {
    conn: ConnId,
    end: Offset,
    deadline: Instant,
}

impl Wait {
    /// A write that times out is still in the log, and may yet take effect.
    fn outcome(
        &self,
        ctx: &mut Ctx,
        replicas: &Replicas,
        home: Partition,
    ) -> Option<Result<(), ErrorCode>> {
        match replicas.led(home) {
            Err(_) => Some(Err(ErrorCode::NotCoordinator)),
            Ok((replica, _)) if replica.high_watermark >= self.end => Some(Ok(())),
            Ok(_) => ctx
                .reached(self.deadline, Timer::ParkedWrite)
                .then_some(Err(ErrorCode::CoordinatorNotAvailable)),
        }
    }
}
