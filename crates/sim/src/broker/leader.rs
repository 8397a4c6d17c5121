//! What only a partition's leader knows: how far each follower has come, and from that the high
//! watermark and the ISR changes to propose. Only the controller can make such a change.

use highwater_history::{LeaderEpoch, Offset};
use highwater_scenario::{BrokerId, Instant, Span};

use crate::protocol::{BrokerSet, PartitionState};
use crate::view::Countdown;

#[derive(Clone)]
pub struct Leader {
    pub epoch: LeaderEpoch,
    pub epoch_start: Offset,
    pub since: Instant,
    pub partition_epoch: u32,
    /// As the controller last confirmed it.
    pub isr: BrokerSet,
    /// Awaiting the controller; there is one at a time.
    pub proposed: Option<BrokerSet>,
    followers: Vec<Follower>,
}

#[derive(Clone, Copy)]
struct Follower {
    id: BrokerId,
    /// Unknown until it fetches: a fetch is the only acknowledgement there is.
    end: Option<Offset>,
    caught_up: Option<Instant>,
    /// When it last fetched, and where the leader's log ended then.
    last_fetch: Option<(Instant, Offset)>,
}

impl Follower {
    fn new(id: BrokerId, caught_up: Option<Instant>) -> Self {
        Self { id, end: None, caught_up, last_fetch: None }
    }

    /// A silent follower of an idle partition stays caught up for ever.
    #[inline]
    fn is_caught_up(&self, log_end: Offset, now: Instant, max_lag: Span) -> bool {
        self.end == Some(log_end) || self.caught_up.is_some_and(|then| now - then <= max_lag)
    }
}

impl Leader {
    pub fn new(me: BrokerId, state: &PartitionState, log_end: Offset, now: Instant) -> Self {
        let followers = state.replicas.iter().filter(|&id| id != me);
        let followers =
            followers.map(|id| Follower::new(id, state.isr.contains(id).then_some(now)));
        Self {
            epoch: state.leader_epoch,
            epoch_start: log_end,
            since: now,
            partition_epoch: state.partition_epoch,
            isr: state.isr,
            proposed: None,
            followers: followers.collect(),
        }
    }

    /// Takes the controller's word on the ISR and on new replicas, if it is news.
    pub fn confirm(&mut self, state: &PartitionState) {
        if state.leader_epoch == self.epoch && state.partition_epoch > self.partition_epoch {
            self.partition_epoch = state.partition_epoch;
            self.isr = state.isr;
            self.proposed = None;
            for id in state.replicas.iter().filter(|&id| Some(id) != state.leader) {
                if !self.knows(id) {
                    self.followers.push(Follower::new(id, None));
                }
            }
        }
    }

    /// A newcomer may hear of its replica before the leader does.
    pub fn knows(&self, id: BrokerId) -> bool {
        self.followers.iter().any(|follower| follower.id == id)
    }

    /// Everyone whom the controller might count as in sync right now.
    #[inline]
    pub fn maximal_isr(&self) -> BrokerSet {
        self.isr | self.proposed.unwrap_or_default()
    }

    /// Returns whether the follower's log has moved.
    #[inline]
    pub fn record_fetch(
        &mut self,
        id: BrokerId,
        offset: Offset,
        log_end: Offset,
        now: Instant,
    ) -> bool {
        let Some(follower) = self.followers.iter_mut().find(|follower| follower.id == id) else {
            return false;
        };
        // Under steady writes a follower is never level, so reaching last time's end counts.
        if offset >= log_end {
            follower.caught_up = Some(now);
        } else if let Some((then, _)) = follower.last_fetch.filter(|&(_, end)| offset >= end) {
            follower.caught_up = follower.caught_up.max(Some(then));
        }
        follower.last_fetch = Some((now, log_end));
        follower.end.replace(offset) != Some(offset)
    }

    /// The offset that everyone who counts has reached. An eligible outsider that has caught up
    /// counts too, or it could never get back in.
    #[inline]
    pub fn replicated(
        &self,
        log_end: Offset,
        eligible: BrokerSet,
        now: Instant,
        max_lag: Span,
    ) -> Offset {
        let isr = self.maximal_isr();
        let counted = self.followers.iter().filter(|follower| {
            isr.contains(follower.id)
                || (eligible.contains(follower.id) && follower.is_caught_up(log_end, now, max_lag))
        });
        counted.fold(log_end, |lowest, follower| lowest.min(follower.end.unwrap_or_default()))
    }

    pub fn laggards(&self, log_end: Offset, now: Instant, max_lag: Span) -> BrokerSet {
        let behind = self.followers.iter().filter(|f| !f.is_caught_up(log_end, now, max_lag));
        behind.map(|follower| follower.id).collect::<BrokerSet>() & self.isr
    }

    /// For an ISR member that is behind: until it may be dropped.
    pub fn lag_timer(&self, id: BrokerId, log_end: Offset, max_lag: Span) -> Option<Countdown> {
        let follower = self.followers.iter().find(|follower| follower.id == id)?;
        let since = follower
            .caught_up
            .filter(|_| self.isr.contains(id) && follower.end != Some(log_end))?;
        Some(Countdown { since, until: since + max_lag })
    }
}
