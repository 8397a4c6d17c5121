//! What the audit knows of each consumer of one group.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use highwater_history::RecordId;
use highwater_scenario::{ConsumerId, Instant, Plan};

#[derive(Clone, Default)]
pub(crate) struct Member {
    /// Delivered, and neither finished nor abandoned.
    pub in_hand: VecDeque<RecordId>,
    /// False throughout a history that leaves deliveries out.
    pub had_delivery: bool,
    /// It is leaving through `close()`.
    pub closing: bool,
    /// Since its last commit it has had an error that can keep one from succeeding.
    pub commit_failed: bool,
    /// One of those errors was the answer to a commit.
    pub commit_refused: bool,
    /// Its handler has thrown since it last finished a new record.
    pub throwing: bool,
    /// As a cursor's, for any of its partitions.
    pub progress_at: Instant,
}

#[derive(Clone)]
pub(crate) struct Members {
    /// By consumer: its place among the members of its own group. All groups share the table.
    places: Rc<[u16]>,
    members: Vec<Member>,
}

impl Members {
    /// By group.
    pub fn of_each_group(plan: &Plan) -> impl Iterator<Item = Self> {
        let mut sizes = vec![0; plan.groups.len()];
        let places = plan.consumers.iter().map(|consumer| {
            sizes[consumer.group.index()] += 1;
            sizes[consumer.group.index()] - 1
        });
        let places: Rc<[u16]> = places.collect();
        sizes.into_iter().map(move |size| Self {
            places: places.clone(),
            members: vec![Member::default(); size.into()],
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.members.iter()
    }
}

/// The consumer must be of this group.
impl Index<ConsumerId> for Members {
    type Output = Member;

    #[inline]
    fn index(&self, consumer: ConsumerId) -> &Member {
        &self.members[usize::from(self.places[consumer.index()])]
    }
}

impl IndexMut<ConsumerId> for Members {
    #[inline]
    fn index_mut(&mut self, consumer: ConsumerId) -> &mut Member {
        &mut self.members[usize::from(self.places[consumer.index()])]
    }
}
