//! What can be asked of the audit at any moment, without judging.

use highwater_history::{Offset, RecordId};
use highwater_scenario::{ConsumerId, GroupId, Instant, Partition};

use crate::Audit;
use crate::partition::{PartitionBook, Truncated};

impl Audit {
    /// The records cut from the partition's logs, oldest cut first.
    pub fn truncated(&self, partition: Partition) -> impl Iterator<Item = &Truncated> {
        self.book(partition).into_iter().flat_map(|book| book.truncated.iter())
    }

    pub fn committed(&self, group: GroupId, partition: Partition) -> Option<Offset> {
        self.groups[group.index()].cursor(partition)?.committed
    }

    /// The position of the member that owns the partition.
    pub fn position(&self, group: GroupId, partition: Partition) -> Option<Offset> {
        self.groups[group.index()].cursor(partition)?.position
    }

    /// The member that was last given the partition, whether or not it still has it.
    pub fn last_owner(&self, group: GroupId, partition: Partition) -> Option<ConsumerId> {
        Some(self.groups[group.index()].cursor(partition)?.tenures.last()?.0)
    }

    /// High watermarks less committed offsets, or less the log start where there is no commit.
    pub fn lag(&self, group: GroupId) -> u64 {
        let lag = |book: &PartitionBook| {
            book.high_watermark - self.committed(group, book.partition).unwrap_or(book.log_start())
        };
        self.subscription(group).map(lag).sum()
    }

    /// The size of the smallest ISR, outside the internal topics.
    pub fn smallest_isr(&self) -> u16 {
        let sizes = self.user_books().map(|book| book.state.isr.len() as u16);
        sizes.min().unwrap_or(0)
    }

    /// When the record was first sent.
    pub fn sent_at(&self, record: RecordId) -> Option<Instant> {
        self.ledger.get(record).filter(|record| record.sends > 0).map(|record| record.sent_at)
    }

    /// The key of a record that has been sent, as a number for `Plan::key_name`.
    pub fn key(&self, record: RecordId) -> Option<u32> {
        self.ledger.get(record)?.key
    }

    /// Every partition has a leader and a full ISR, with equal logs and nothing uncommitted.
    pub fn cluster_caught_up(&self) -> bool {
        self.books().all(|book| {
            let level = book.members().all(|replica| replica.log.end() == book.high_watermark);
            level
                && book.serving(&self.processes).is_some()
                && book.state.isr.len() == book.members().count()
        })
    }

    /// Each of the group's partitions has an owner at its high watermark, with nothing in hand.
    pub fn group_caught_up(&self, group: GroupId) -> bool {
        let at_end = |book: &PartitionBook| {
            self.position(group, book.partition) == Some(book.high_watermark)
        };
        self.subscription(group).all(at_end)
            && self.groups[group.index()].members.iter().all(|member| member.in_hand.is_empty())
    }
}
