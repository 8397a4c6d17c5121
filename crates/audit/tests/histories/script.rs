//! Writes a history of one partition on three brokers, a fact a millisecond.

use std::rc::Rc;

use highwater_audit::{Audit, Report};
use highwater_history::{
    CommitKind, Election, Entry, Fact, LeaderEpoch, Leadership, Move, Offset, RecordId,
    RecordSource, Truncation,
};
use highwater_scenario::{
    BrokerId, ConsumerId, Instant, Node, OffsetReset, Outage, Partition, Plan, ProducerId,
    Scenario, Span, TopicId,
};

pub const ORDERS: Partition = Partition { topic: TopicId(0), index: 0 };
pub const READER: ConsumerId = ConsumerId(0);

pub const SCENARIO: &str = r#"
version = 1
duration = "60s"
[cluster]
brokers = 3
[[topics]]
name = "orders"
partitions = 1
replication_factor = 3
config = { "min.insync.replicas" = 2 }
[[producers]]
name = "checkout"
topic = "orders"
rate = 1
[[consumers]]
name = "billing-1"
topic = "orders"
config = { "group.id" = "billing" }
"#;

pub fn record(index: u32) -> RecordId {
    RecordId { source: RecordSource::Producer(ProducerId(0)), index }
}

pub struct Script {
    pub audit: Audit,
    pub plan: Rc<Plan>,
    now: Instant,
    epoch: u32,
    ends: [u64; 3],
}

impl Script {
    pub fn new() -> Self {
        Self::with("")
    }

    /// `consumer` is more lines for the consumer's table.
    pub fn with(consumer: &str) -> Self {
        let plan =
            Rc::new(Scenario::parse(&format!("{SCENARIO}{consumer}")).unwrap().plan().unwrap());
        let audit = Audit::new(plan.clone());
        let mut script = Self { audit, plan, now: Instant::ZERO, epoch: 0, ends: [0; 3] };
        script.state(Some(1), &[1, 2, 3], None);
        script
    }

    pub fn fact(&mut self, fact: Fact) -> &mut Self {
        self.audit.observe(self.now, &fact);
        self.wait(Span::millis(1))
    }

    pub fn wait(&mut self, span: Span) -> &mut Self {
        self.now = self.now + span;
        self.audit.advance(self.now);
        self
    }

    pub fn state(&mut self, leader: Option<u16>, isr: &[u16], how: Option<Election>) -> &mut Self {
        let state = Box::new(Leadership {
            leader: leader.map(BrokerId),
            leader_epoch: LeaderEpoch(self.epoch),
            isr: isr.iter().copied().map(BrokerId).collect(),
            elr: Vec::new(),
        });
        self.fact(Fact::PartitionChanged { partition: ORDERS, state, election: how })
    }

    pub fn elect(&mut self, leader: u16, how: Election) -> &mut Self {
        self.epoch += 1;
        self.state(Some(leader), &[leader], Some(how))
    }

    pub fn down(&mut self, broker: u16, how: Outage) -> &mut Self {
        self.fact(Fact::Down { node: Node::Broker(BrokerId(broker)), how })
    }

    pub fn start(&mut self, broker: u16) -> &mut Self {
        self.fact(Fact::Started { node: Node::Broker(BrokerId(broker)) })
    }

    pub fn send(&mut self, index: u32) -> &mut Self {
        self.fact(Fact::Sent {
            record: record(index),
            topic: ORDERS.topic,
            key: Some(0),
            input: None,
        })
    }

    pub fn append(&mut self, entry: Entry, brokers: &[u16]) -> &mut Self {
        for &id in brokers {
            let (broker, epoch) = (BrokerId(id), LeaderEpoch(self.epoch));
            let offset = Offset(self.ends[broker.index()]);
            self.ends[broker.index()] += 1;
            self.fact(Fact::Appended { broker, partition: ORDERS, offset, epoch, entry });
        }
        self
    }

    pub fn store(&mut self, index: u32, brokers: &[u16]) -> &mut Self {
        self.append(Entry::Record { record: record(index), transaction: None }, brokers)
    }

    /// Raises the broker's high watermark to its log's end.
    pub fn publish(&mut self, broker: u16) -> &mut Self {
        let (broker, partition) = (BrokerId(broker), ORDERS);
        self.fact(Fact::HighWatermark {
            broker,
            partition,
            offset: Offset(self.ends[broker.index()]),
        })
    }

    pub fn ack(&mut self, index: u32) -> &mut Self {
        self.fact(Fact::Acked { record: record(index), partition: ORDERS, offset: Some(Offset(0)) })
    }

    /// Sends records, stores them on `brokers` with the first as leader, and acknowledges them.
    pub fn write(&mut self, indexes: std::ops::Range<u32>, brokers: &[u16]) -> &mut Self {
        for index in indexes {
            self.send(index).store(index, brokers).publish(brokers[0]).ack(index);
        }
        self
    }

    pub fn truncate(&mut self, broker: u16, to: u64, why: Truncation) -> &mut Self {
        let broker = BrokerId(broker);
        self.ends[broker.index()] = to;
        self.fact(Fact::Truncated { broker, partition: ORDERS, to: Offset(to), why })
    }

    pub fn expire(&mut self, to: u64) -> &mut Self {
        self.fact(Fact::LogStartMoved { broker: BrokerId(1), partition: ORDERS, to: Offset(to) })
    }

    pub fn join(&mut self, offset: u64, why: Move) -> &mut Self {
        self.fact(Fact::Assigned { consumer: READER, partition: ORDERS });
        self.fact(Fact::Positioned {
            consumer: READER,
            partition: ORDERS,
            offset: Offset(offset),
            why,
        })
    }

    pub fn join_at_start(&mut self) -> &mut Self {
        self.join(0, Move::NoOffset(OffsetReset::Earliest))
    }

    pub fn deliver(&mut self, index: u32, offset: u64) -> &mut Self {
        let (offset, record) = (Offset(offset), record(index));
        self.fact(Fact::Delivered { consumer: READER, partition: ORDERS, offset, record })
    }

    pub fn finish(&mut self, index: u32, offset: u64) -> &mut Self {
        let (offset, record) = (Offset(offset), record(index));
        self.fact(Fact::Processed { consumer: READER, partition: ORDERS, offset, record })
    }

    /// For records whose offsets equal their indexes.
    pub fn consume(&mut self, indexes: std::ops::Range<u32>) -> &mut Self {
        for index in indexes {
            self.deliver(index, index.into()).finish(index, index.into());
        }
        self
    }

    pub fn commit(&mut self, offset: u64) -> &mut Self {
        let (offset, kind) = (Offset(offset), CommitKind::Manual);
        self.fact(Fact::Committed { consumer: READER, partition: ORDERS, offset, kind })
    }

    pub fn crash_reader(&mut self) -> &mut Self {
        self.fact(Fact::Down { node: Node::Consumer(READER), how: Outage::Crash })
    }

    /// The report, which must break no invariant and have exactly these causes.
    #[track_caller]
    pub fn explained_by(&self, causes: &[(&str, u64)]) -> Report {
        let report = self.audit.report();
        assert_eq!(report.violations, []);
        let found: Vec<_> =
            report.causes.iter().map(|&(cause, count)| (cause.id(), count)).collect();
        assert_eq!(found, causes);
        report
    }
}
