//! What a run costs beyond its events and facts, counted so that whoever runs it can set limits.
//! Sizes are fixed numbers, near those of a 64-bit build, so that every target counts alike.

use highwater_scenario::Partition;

use super::Common;

/// An entry of one replica's log, which points to a batch.
pub const STORED_BYTES: u64 = 48;
/// A batch without its contents. All replicas share it.
pub const BATCH_BYTES: u64 = 184;
/// A partition's entry in a commit.
pub const POSITION_BYTES: u64 = 24;
/// A message or an unsent batch, with what it carries and the spare room of its queue.
pub const MESSAGE_BYTES: u64 = 400;
/// An entry of the agenda, with the heap's spare room.
pub const ALARM_BYTES: u64 = 64;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// The partitions that fetches and commits have named, and the batches that fetches have read.
    pub steps: u64,
    /// Of all that has been written to the logs of the scenario's topics, even if since cut.
    pub record_bytes: u64,
    /// Likewise to the internal topics.
    pub internal_bytes: u64,
}

impl Tally {
    #[inline]
    pub fn store(&mut self, common: Common, partition: Partition, bytes: u64) {
        match common.is_internal(partition.topic) {
            true => self.internal_bytes += bytes,
            false => self.record_bytes += bytes,
        }
    }
}
