//! What lives outside Kafka and outlasts every process: the applications' own database, the
//! records that their handlers choke on, the keys of what they write, and a source of unique ids.

use highwater_history::{Chunks, Offset, RecordId, RecordSource};
use highwater_scenario::{ConsumerId, GroupId, Partition, Plan};

use super::{Common, FaultId};
use crate::protocol::PartitionMap;

#[derive(Clone)]
struct Poison {
    id: FaultId,
    consumer: ConsumerId,
    /// Unset until the consumer's next record.
    record: Option<RecordId>,
}

#[derive(Clone, Default)]
struct Database {
    offsets: PartitionMap<Offset>,
    /// By source, a bit for each record.
    finished: Vec<Chunks<u64>>,
}

#[derive(Clone)]
pub struct Outside {
    last_id: u32,
    poisons: Vec<Poison>,
    /// By group.
    databases: Vec<Database>,
    /// By consumer and index.
    output_keys: Vec<Chunks<Option<u32>>>,
}

impl Outside {
    pub fn new(plan: &Plan) -> Self {
        let databases = vec![Database::default(); plan.groups.len()];
        let output_keys = vec![Chunks::default(); plan.consumers.len()];
        Self { last_id: 0, poisons: Vec::new(), databases, output_keys }
    }

    /// Records travel as ids, so this stands for reading one.
    #[inline]
    pub fn key(&self, common: Common, record: RecordId) -> Option<u32> {
        match record.source {
            RecordSource::Producer(id) => common.plan.producers[id.index()].key(record.index),
            RecordSource::Consumer(id) => {
                *self.output_keys[id.index()].get(record.index as usize)?
            }
        }
    }

    /// The consumer's next output, which takes the key of its input.
    pub fn make_output(
        &mut self,
        common: Common,
        consumer: ConsumerId,
        input: RecordId,
    ) -> RecordId {
        let key = self.key(common, input);
        let keys = &mut self.output_keys[consumer.index()];
        keys.push(key);
        RecordId { source: RecordSource::Consumer(consumer), index: keys.len() as u32 - 1 }
    }

    /// Stands for UUIDs, and for the blocks of producer ids that brokers hold.
    pub fn unique_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub fn poison(&mut self, id: FaultId, consumer: ConsumerId) {
        self.poisons.push(Poison { id, consumer, record: None });
    }

    pub fn cure(&mut self, id: FaultId) {
        self.poisons.retain(|poison| poison.id != id);
    }

    /// Members of a group run the same handler, so a bad record is bad for all of them.
    #[inline]
    pub fn handler_throws(
        &mut self,
        common: Common,
        consumer: ConsumerId,
        record: RecordId,
    ) -> bool {
        let group = |id: ConsumerId| common.plan.consumers[id.index()].group;
        let mut throws = false;
        for poison in &mut self.poisons {
            if poison.consumer == consumer {
                poison.record.get_or_insert(record);
            }
            throws |= poison.record == Some(record) && group(poison.consumer) == group(consumer);
        }
        throws
    }

    pub fn stored_offset(&self, group: GroupId, partition: Partition) -> Option<Offset> {
        self.databases[group.index()].offsets.get(partition).copied()
    }

    pub fn store_offset(&mut self, group: GroupId, partition: Partition, offset: Offset) {
        self.databases[group.index()].offsets.insert(partition, offset);
    }

    /// Remembers the record as finished, and returns whether it is new.
    pub fn finish_once(&mut self, common: Common, group: GroupId, record: RecordId) -> bool {
        let source = match record.source {
            RecordSource::Producer(id) => id.index(),
            RecordSource::Consumer(id) => common.plan.producers.len() + id.index(),
        };
        let finished = &mut self.databases[group.index()].finished;
        finished.resize(finished.len().max(source + 1), Chunks::default());
        let word = finished[source].entry(record.index as usize / 64);
        let bit = 1 << (record.index % 64);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}
