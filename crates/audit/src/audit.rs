//! The audit's books, and the routing of each fact to the one that it concerns.

use std::rc::Rc;

use highwater_history::{Chunks, ErrorCode, Exit, Fact, Offset, RecordId, RecordSource};
use highwater_scenario::library::{Heartbeats, Sequences};
use highwater_scenario::plan::Action;
use highwater_scenario::{
    BrokerId, ClientRules, Config, ConsumerId, GroupId, Instant, LinkFault, Node, Outage,
    Partition, Plan, Setting, Span, TopicId,
};

use crate::availability::Availability;
use crate::clients::Absences;
use crate::digest::Digest;
use crate::group::GroupBook;
use crate::ledger::{Ledger, Outcome, Record};
use crate::log::Cell;
use crate::members::Members;
use crate::operations::Operations;
use crate::partition::{Books, BrokerProcess, PartitionBook};
use crate::violation::Violations;
use crate::{Cause, Invariant};

/// Watches a history. A clone is cheap, and shares what has not changed since.
#[derive(Clone)]
pub struct Audit {
    pub(crate) plan: Rc<Plan>,
    pub(crate) config: Rc<Config>,
    pub(crate) now: Instant,
    pub(crate) digest: Digest,
    pub(crate) ledger: Ledger,
    /// By broker.
    pub(crate) processes: Vec<BrokerProcess>,
    /// By topic and index; `None` until a fact names it.
    partitions: Vec<Vec<Option<Rc<PartitionBook>>>>,
    pub(crate) groups: Vec<GroupBook>,
    pub(crate) absences: Absences,
    /// Each time that a client's process ended.
    pub(crate) exits: Chunks<(Instant, RecordSource)>,
    /// The nodes that have slow links, and by how much.
    pub(crate) slowed: Vec<(Node, Span)>,
    /// By `ErrorCode`.
    pub(crate) errors: Vec<u64>,
    pub(crate) availability: Availability,
    pub(crate) operations: Operations,
    pub(crate) violations: Violations,
}

impl Audit {
    pub fn new(plan: Rc<Plan>) -> Self {
        Self {
            config: plan.config.clone(),
            now: Instant::ZERO,
            digest: Digest::default(),
            ledger: Ledger::new(&plan),
            processes: vec![BrokerProcess::default(); plan.brokers.into()],
            partitions: vec![Vec::new(); plan.topics.len()],
            groups: (0..)
                .zip(Members::of_each_group(&plan))
                .map(|(id, members)| GroupBook::new(&plan, GroupId(id), members))
                .collect(),
            absences: Absences::new(&plan),
            exits: Chunks::default(),
            slowed: Vec::new(),
            errors: vec![0; ErrorCode::ALL.len()],
            availability: Availability::new(&plan),
            operations: Operations::default(),
            violations: Violations::default(),
            plan,
        }
    }

    /// Goes on under a plan that [agrees](Plan::agrees_until) with its own so far.
    pub fn follow(&mut self, plan: Rc<Plan>) {
        self.availability.follow(plan.clone());
        self.plan = plan;
    }

    /// Facts come in order of time, and name only nodes and topics of the plan.
    pub fn observe(&mut self, now: Instant, fact: &Fact) {
        self.advance(now);
        self.digest.add(now, fact);
        match *fact {
            Fact::Appended { broker, partition, offset, epoch, entry } => {
                let (book, mut books) = self.open(partition);
                book.append(broker, offset, Cell { epoch, entry }, &mut books);
            }
            Fact::HighWatermark { broker, partition, offset } => {
                let (book, mut books) = self.open(partition);
                book.raise_high_watermark(broker, offset, &mut books);
            }
            Fact::Sent { record, topic, key, input } => self.sent(record, topic, key, input),
            Fact::Dispatched { record, partition, broker, .. } => {
                if let Some(record) = self.never_stored(record) {
                    (record.partition, record.broker) = (Some(partition), Some(broker));
                }
            }
            Fact::Acked { record, partition, offset } => {
                let winds_back = self.rules_of(record.source).sequences == Sequences::WindBack;
                let record = self.settle(record, Outcome::Acked);
                record.acked_as_repeat = winds_back && offset.is_some() && record.stored.is_none();
                record.acked_blind = offset.is_none();
                record.partition.get_or_insert(partition);
            }
            Fact::Delivered { consumer, partition, offset, record } => {
                self.require_readable(record, partition);
                self.group_of(consumer).deliver(consumer, partition, offset, record);
            }
            Fact::Processed { consumer, partition, offset, record } => {
                self.processed(consumer, partition, offset, record);
            }
            _ => self.observe_rare(fact),
        }
    }

    /// Every fact but those that each record gives on its way, none of which changes what is
    /// running or available.
    #[inline(never)]
    fn observe_rare(&mut self, fact: &Fact) {
        let now = self.now;
        match *fact {
            Fact::EventFired { event, .. } => self.follow_settings(event),
            Fact::Stopping { node: Node::Broker(broker) } => self.broker_stops(broker),
            Fact::Down { node: Node::Broker(broker), how } => self.broker_down(broker, how),
            Fact::Exiting { node: Node::Broker(broker), why: Exit::DiskFull } => {
                self.processes[broker.index()].is_halting = true;
            }
            Fact::Down { node: Node::Producer(producer), .. } => {
                self.exits.push((now, RecordSource::Producer(producer)));
            }
            Fact::Started { node: Node::Broker(broker) } => {
                self.processes[broker.index()].down = false;
            }
            Fact::Fenced { broker } => self.processes[broker.index()].fenced = true,
            Fact::Unfenced { broker } => self.processes[broker.index()].fenced = false,
            Fact::LinksBroken { node, fault: LinkFault::Slow { by }, .. } => {
                self.slowed.push((node, by));
            }
            Fact::LinksHealed { node, .. } => self.slowed.retain(|it| it.0 != node),
            Fact::PartitionChanged { partition, ref state, election } => {
                let (book, mut books) = self.open(partition);
                book.change(state, election, &mut books);
            }
            Fact::ReplicasChanged { partition, ref state } => self.open(partition).0.place(state),
            Fact::Compacted { broker, partition, offset } => {
                let (book, mut books) = self.open(partition);
                book.compact(broker, offset, &mut books);
            }
            Fact::BecameLeader { broker, partition, epoch } => {
                self.open(partition).0.became_leader(broker, epoch, now);
            }
            Fact::Truncated { broker, partition, to, why } => {
                let (book, mut books) = self.open(partition);
                book.truncate(broker, to, why, &mut books);
            }
            Fact::LogStartMoved { broker, partition, to } => self.expire(broker, partition, to),
            Fact::Retrying { record, error } => {
                self.ledger.entry(record).retried_after = Some(error);
            }
            Fact::Failed { record, error } => {
                let cause = self.why_failed(record, error);
                self.settle(record, Outcome::Failed(error)).failure = Some(cause);
            }
            Fact::ErrorReceived { node, error } => {
                self.errors[error as usize] += 1;
                if let Node::Consumer(consumer) = node {
                    self.group_of(consumer).received(consumer, error);
                }
            }
            _ => self.observe_consuming(fact),
        }
        self.absences.observe(fact);
        self.operations.observe(now, fact);
        self.availability.observe(now, fact, &self.config, &self.processes);
    }

    fn rules_of(&self, source: RecordSource) -> &ClientRules {
        match source {
            RecordSource::Producer(id) => &self.plan.producers[id.index()].rules,
            RecordSource::Consumer(id) => &self.plan.consumers[id.index()].rules,
        }
    }

    fn observe_consuming(&mut self, fact: &Fact) {
        let now = self.now;
        match *fact {
            Fact::Started { node: Node::Consumer(consumer) } => {
                self.group_of(consumer).started_at = now;
            }
            Fact::Stopping { node: Node::Consumer(consumer) } => {
                self.group_of(consumer).stopping(consumer);
            }
            Fact::Exiting { node: Node::Consumer(consumer), .. } => self.consumer_exits(consumer),
            Fact::Down { node: Node::Consumer(consumer), how } => self.consumer_down(consumer, how),
            Fact::Assigned { consumer, partition } => {
                self.group_of(consumer).assign(consumer, partition, now);
            }
            Fact::Revoked { consumer, partition } => {
                self.group_of(consumer).revoke(consumer, partition);
            }
            Fact::Positioned { consumer, partition, offset, why } => {
                self.positioned(consumer, partition, offset, why);
            }
            Fact::Abandoned { consumer, record, why } => self.abandoned(consumer, record, why),
            Fact::Committed { consumer, partition, offset, kind } => {
                self.group_of(consumer).commit(consumer, partition, offset, kind);
            }
            Fact::OffsetsLoaded { group, ref offsets, .. } => {
                self.groups[group.index()].load(offsets);
            }
            Fact::OffsetExpired { group, partition } => {
                self.groups[group.index()].expire(partition);
            }
            Fact::MemberLeft { consumer, why } => {
                let heartbeats = self.plan.consumers[consumer.index()].rules.heartbeats;
                self.group_of(consumer).left(
                    consumer,
                    why,
                    heartbeats == Heartbeats::BetweenRecords,
                );
            }
            Fact::Rebalanced { group, ref members, .. } => {
                self.groups[group.index()].rebalanced(members, now)
            }
            _ => {}
        }
    }

    /// Tells the audit that time has passed with nothing to observe.
    #[inline]
    pub fn advance(&mut self, now: Instant) {
        let book = |it: Partition| {
            self.partitions[it.topic.index()].get(usize::from(it.index))?.as_deref()
        };
        self.availability.advance((self.now, now), book);
        self.now = now;
    }

    pub fn digest(&self) -> u64 {
        self.digest.0
    }

    /// When the process that was running at `time` ended.
    pub(crate) fn exit_after(&self, source: RecordSource, time: Instant) -> Option<Instant> {
        let later = self.exits.partition_point(|&(at, _)| at < time);
        let mut exits = (later..self.exits.len()).map(|index| self.exits[index]);
        exits.find(|&(_, exited)| exited == source).map(|(at, _)| at)
    }

    #[inline]
    pub(crate) fn book(&self, partition: Partition) -> Option<&PartitionBook> {
        self.partitions.get(partition.topic.index())?.get(usize::from(partition.index))?.as_deref()
    }

    pub(crate) fn books(&self) -> impl Iterator<Item = &PartitionBook> {
        self.partitions.iter().flatten().filter_map(Option::as_deref)
    }

    pub(crate) fn user_books(&self) -> impl Iterator<Item = &PartitionBook> {
        self.books().filter(|book| !self.plan.topic(book.partition.topic).kind.is_internal())
    }

    /// The partitions of the topics that the group's consumers read.
    pub(crate) fn subscription(&self, group: GroupId) -> impl Iterator<Item = &PartitionBook> {
        let topics = self.groups[group.index()].topics.iter();
        topics.flat_map(|&topic| self.books_of(topic))
    }

    pub(crate) fn books_of(&self, topic: TopicId) -> impl Iterator<Item = &PartitionBook> {
        self.partitions[topic.index()].iter().filter_map(Option::as_deref)
    }

    #[inline]
    pub(crate) fn group_of(&mut self, consumer: ConsumerId) -> &mut GroupBook {
        &mut self.groups[self.plan.consumers[consumer.index()].group.index()]
    }

    #[inline(always)]
    fn open(&mut self, partition: Partition) -> (&mut PartitionBook, Books<'_>) {
        if self.book(partition).is_none() {
            self.add_book(partition);
        }
        let Self { now, ledger, violations, processes, partitions, .. } = self;
        let book = partitions[partition.topic.index()][usize::from(partition.index)].as_mut();
        let book = Rc::make_mut(book.expect("the book has been added"));
        (book, Books { now: *now, ledger, violations, processes })
    }

    #[cold]
    fn add_book(&mut self, partition: Partition) {
        let (topic, index) =
            (&mut self.partitions[partition.topic.index()], usize::from(partition.index));
        topic.resize(topic.len().max(index + 1), None);
        let replicas = self.plan.topic(partition.topic).assignment.get(index);
        let book = PartitionBook::new(partition, replicas.map_or(&[], Vec::as_slice), self.now);
        topic[index] = Some(Rc::new(book));
    }

    fn follow_settings(&mut self, fired: u32) {
        for event in &self.plan.events {
            if let Action::Set(config) = &event.action
                && (event.source, event.at) == (fired, self.now)
            {
                self.config = config.clone();
            }
        }
    }

    fn expire(&mut self, broker: BrokerId, partition: Partition, to: Offset) {
        let (plan, settings) = (self.plan.clone(), self.config.topic(partition.topic).clone());
        let retention = settings.span(Setting::RetentionMs);
        let is_early = |record: RecordId, stored_for: Span| match record.source {
            RecordSource::Producer(id) if !settings.dates_on_append() => {
                let age = plan.producers[id.index()].timestamp_age;
                age > Span::ZERO && stored_for < retention && stored_for + age > retention
            }
            _ => false,
        };
        let (book, mut books) = self.open(partition);
        book.move_log_start(broker, to, is_early, &mut books);
    }

    fn broker_stops(&mut self, broker: BrokerId) {
        let last_outage = Some((self.now, Outage::Stop));
        let taken_down_by = self.operations.is_rolling(broker).then_some(Cause::RollingRestart);
        let process = &mut self.processes[broker.index()];
        *process =
            BrokerProcess { down: false, stopping: true, last_outage, taken_down_by, ..*process };
    }

    fn broker_down(&mut self, broker: BrokerId, how: Outage) {
        let last_outage = Some((self.now, how));
        let process = &mut self.processes[broker.index()];
        let has_exited = process.down && process.last_outage.is_some_and(|it| it.1 == Outage::Stop);
        let taken_down_by = match how {
            _ if std::mem::take(&mut process.is_halting) => Some(Cause::DiskFull),
            Outage::Stop => process.taken_down_by,
            Outage::Wipe if has_exited && self.operations.is_rolling(broker) => {
                process.taken_down_by
            }
            _ => None,
        };
        *process =
            BrokerProcess { down: true, stopping: false, last_outage, taken_down_by, ..*process };
    }

    fn sent(
        &mut self,
        record: RecordId,
        topic: TopicId,
        key: Option<u32>,
        input: Option<RecordId>,
    ) {
        let record = self.ledger.entry(record);
        if record.sends == 0 {
            (record.sent_at, record.key, record.input) = (self.now, key, input);
        }
        record.sends = record.sends.saturating_add(1);
        (record.outcome, record.topic, record.retried_after) =
            (Outcome::Unsettled, Some(topic), None);
    }

    fn never_stored(&mut self, record: RecordId) -> Option<&mut Record> {
        Some(self.ledger.entry(record)).filter(|record| record.stored.is_none())
    }

    fn settle(&mut self, record: RecordId, outcome: Outcome) -> &mut Record {
        let record = self.ledger.entry(record);
        record.settlements = record.settlements.saturating_add(1);
        (record.outcome, record.settled_at) = (outcome, self.now);
        let adds_up = record.settlements <= record.sends;
        self.violations.require(adds_up, Invariant::CountsAddUp, self.now, None);
        record
    }

    fn require_readable(&mut self, record: RecordId, partition: Partition) {
        let readable = self.ledger.get(record).is_some_and(|record| record.once_readable)
            || self.book(partition).is_none_or(|book| book.highest_watermark.is_none());
        let invariant = Invariant::ReadsBelowHighWatermark;
        self.violations.require(readable, invariant, self.now, Some(partition));
    }
}
