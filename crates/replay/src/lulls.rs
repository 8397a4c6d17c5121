//! The stretches of a run in which there is nothing to watch, so that a player can hurry through.

use std::ops::Range;

use highwater_history::Fact;
use highwater_scenario::{Instant, Node, Plan};

/// Beyond this the rest of the run counts as busy.
const MAX_STRETCHES: usize = 1 << 20;

/// The complement of the lulls: in order, and apart from each other.
#[derive(Default)]
pub(crate) struct Activity(Vec<Range<Instant>>);

impl Activity {
    #[inline]
    pub fn observe(&mut self, plan: &Plan, at: Instant, fact: &Fact) {
        if !is_worth_watching(plan, fact) {
            return;
        }
        // A fact ends one message's trip and begins another's.
        let hop = plan.longest_hop();
        let around = at - hop..at + hop;
        let is_full = self.0.len() == MAX_STRETCHES;
        match self.0.last_mut() {
            Some(last) if is_full || last.end >= around.start => last.end = around.end,
            _ => self.0.push(around),
        }
    }

    /// It ends at `Instant::NEVER` if nothing has been observed after it.
    pub fn lull_at(&self, at: Instant) -> Option<Range<Instant>> {
        let next = self.0.partition_point(|busy| busy.end <= at);
        let start = next.checked_sub(1).map_or(Instant::ZERO, |last| self.0[last].end);
        let end = self.0.get(next).map_or(Instant::NEVER, |busy| busy.start);
        (at < end).then_some(start..end)
    }
}

/// Records on the move, and changes to the cluster. Heartbeats and empty fetches never stop.
#[inline]
fn is_worth_watching(plan: &Plan, fact: &Fact) -> bool {
    use Fact::*;
    match *fact {
        Appended { partition, .. } | HighWatermark { partition, .. } => {
            !plan.topic(partition.topic).kind.is_internal()
        }
        Dispatched { .. } | Acked { .. } | Delivered { .. } | Processed { .. } => true,
        EventFired { .. } | Fenced { .. } | PartitionChanged { .. } | Truncated { .. } => true,
        LogStartMoved { .. } | Rebalanced { .. } | Failed { .. } => true,
        RollStep { .. } | ControllerChanged { .. } | ReplicasChanged { .. } => true,
        Compacted { .. } | Exiting { node: Node::Broker(_), .. } => true,
        _ => false,
    }
}
