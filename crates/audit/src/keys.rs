//! Compacted topics are judged by each key's final state. A record that a later one supersedes
//! may vanish unread, but a deleted key must stay deleted, in the log and for every reader.

use std::collections::BTreeMap;

use highwater_history::{Offset, RecordId};
use highwater_scenario::{GroupId, Partition};

use crate::Audit;
use crate::log::{Log, TransactionStatus};

/// One key's committed records in one partition, oldest first, with those that compaction removed.
pub(crate) struct KeyHistory(Vec<(Offset, RecordId)>);

impl Audit {
    /// Every key of every partition that is compacted, or has been.
    pub(crate) fn key_histories(&self) -> Vec<(Partition, &Log, KeyHistory)> {
        let compacted = self
            .user_books()
            .filter(|book| book.was_cleaned || self.config.topic(book.partition.topic).compacts());
        let mut all = Vec::new();
        for book in compacted {
            let Some(replica) = book.reference(&self.processes) else { continue };
            let (log, mut keys) = (&replica.log, BTreeMap::<u32, Vec<_>>::new());
            for (offset, record, status) in log.records(log.remembered()) {
                if let Some(key) = self.key(record).filter(|_| status == TransactionStatus::Live) {
                    keys.entry(key).or_default().push((offset, record));
                }
            }
            all.extend(keys.into_values().map(|key| (book.partition, log, KeyHistory(key))));
        }
        all
    }
}

impl KeyHistory {
    pub fn last(&self) -> (Offset, RecordId) {
        self.0[self.0.len() - 1]
    }

    /// The key was deleted, yet the last of its records that this log holds has a value. The
    /// replica was away while the others removed both.
    pub fn has_come_back(&self, audit: &Audit, log: &Log) -> bool {
        let held = self.0.iter().rfind(|(offset, _)| *offset >= log.start && !log.is_gap(*offset));
        self.last().1.is_tombstone(&audit.plan)
            && held.is_some_and(|it| !it.1.is_tombstone(&audit.plan))
    }

    /// Whether what the group has processed leaves the key as its last record does. A reader that
    /// never saw a deleted key is right about it.
    pub fn is_known_to(&self, audit: &Audit, group: GroupId) -> bool {
        let handled = &audit.groups[group.index()].handled;
        let mut records = self.0.iter().map(|&(_, record)| record);
        let seen = records.rfind(|&record| handled.get(record).is_some_and(|it| it.finished > 0));
        let value = |record: Option<RecordId>| record.filter(|&it| !it.is_tombstone(&audit.plan));
        value(seen) == value(Some(self.last().1))
    }
}
