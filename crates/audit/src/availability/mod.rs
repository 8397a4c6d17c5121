//! The times in which a partition could not be written or read. They follow from the state of the
//! cluster, never from how long a write waited, so a slow network adds nothing to them.

mod cluster;
mod downtime;
mod links;
mod obstacle;
mod outsiders;
mod reading;

use std::rc::Rc;

use highwater_history::{Chunks, Fact, RecordSource};
use highwater_scenario::{Config, ConsumerId, Instant, Node, Partition, Plan, ProducerId, TopicId};

use cluster::Cluster;
pub use downtime::Downtime;
use obstacle::Writer;
pub(crate) use obstacle::required_isr;
pub use obstacle::{Obstacle, Trouble};
use outsiders::Outsiders;
use reading::Readers;

use crate::Cause;
use crate::partition::{BrokerProcess, PartitionBook};

/// A time in which one partition could not take writes, for one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteOutage {
    /// It is of an internal topic when a transaction's coordinator is what fails.
    pub partition: Partition,
    pub obstacle: Obstacle,
    pub cause: Cause,
    /// The first of the partition's writers that it keeps out.
    pub writer: RecordSource,
    pub since: Instant,
    /// `None` while it lasts.
    pub until: Option<Instant>,
}

/// Few facts concern it, so checkpoints share it and the other facts cost one test.
#[derive(Clone)]
pub(crate) struct Availability(Rc<Book>);

#[derive(Clone)]
struct Book {
    cluster: Cluster,
    /// Sorted by topic, then by `only`.
    demands: Rc<[Demand]>,
    /// When the cluster changed, if it has since the last review. The review waits for time to
    /// move on, because the states between the facts of one instant never held for any time.
    changed_at: Option<Instant>,
    /// It was more than a partition changing hands within a group.
    has_cluster_changed: bool,
    outsiders: Outsiders,
    readers: Readers,
    /// Sorted by partition.
    open: Vec<WriteOutage>,
    ended: Chunks<WriteOutage>,
}

/// Who needs a topic's partitions to take writes.
struct Demand {
    topic: TopicId,
    /// Of an internal topic, a writer needs one partition.
    only: Option<u16>,
    writers: Vec<Writer>,
}

impl Demand {
    fn partitions(&self, cluster: &Cluster) -> impl Iterator<Item = Partition> {
        // The first partition stands for a topic that does not exist.
        let all = 0..cluster.partition_count(self.topic).max(1);
        let indexes = self.only.map_or(all, |index| index..index + 1);
        indexes.map(|index| Partition { topic: self.topic, index })
    }
}

impl Availability {
    pub fn new(plan: &Rc<Plan>) -> Self {
        Self(Rc::new(Book {
            cluster: Cluster::new(plan.clone()),
            demands: demands(plan).into(),
            changed_at: Some(Instant::ZERO),
            has_cluster_changed: true,
            outsiders: Outsiders::default(),
            readers: Readers::default(),
            open: Vec::new(),
            ended: Chunks::default(),
        }))
    }

    pub fn follow(&mut self, plan: Rc<Plan>) {
        Rc::make_mut(&mut self.0).cluster.plan = plan;
    }

    /// Time moves on from `last` to `now`, with the partitions' logs as `book` has them.
    #[inline]
    pub fn advance<'a>(
        &mut self,
        (last, now): (Instant, Instant),
        book: impl Fn(Partition) -> Option<&'a PartitionBook>,
    ) {
        if (self.0.changed_at.is_some() || self.0.outsiders.are_awaited()) && last < now {
            Rc::make_mut(&mut self.0).advance((last, now), &book);
        }
    }

    /// `config` has the settings as they stand after the fact.
    #[inline]
    pub fn observe(
        &mut self,
        now: Instant,
        fact: &Fact,
        config: &Rc<Config>,
        processes: &[BrokerProcess],
    ) {
        let changes_cluster = self.0.cluster.is_changed_by(fact);
        if changes_cluster || Readers::is_changed_by(fact) {
            let book = Rc::make_mut(&mut self.0);
            if changes_cluster {
                book.cluster.observe(fact, config, processes);
                book.has_cluster_changed = true;
            }
            book.readers.observe(&book.cluster.plan, fact);
            book.changed_at = Some(now);
        }
    }

    /// Whether no network fault holds the client's requests or the server's replies.
    pub fn carries(&self, client: Node, server: Node) -> bool {
        self.0.cluster.links.carries(client, server)
    }

    pub fn has_controller(&self) -> bool {
        self.0.cluster.is_awake(Node::Controller)
    }

    /// The operation or the want of a quorum that keeps the partition's replicas away, if any does.
    pub fn root_cause(&self, partition: Partition) -> Option<Cause> {
        let cluster = &self.0.cluster;
        cluster.absent_replicas(partition).next()?;
        Some(cluster.cause_of(partition, Obstacle::NoLeader)).filter(|&cause| match cause {
            Cause::NoQuorum => cluster.plan.has_quorum(),
            cause => cause != Cause::NoLeader,
        })
    }

    /// The outages of writes, with those that last after the others; and every outage as reported.
    pub fn outages(&self) -> (Vec<WriteOutage>, Vec<Downtime>) {
        let mut book = Book::clone(&self.0);
        book.review();
        let writes: Vec<_> = book.ended.iter().chain(&book.open).copied().collect();
        let all = writes.iter().map(|&WriteOutage { partition, cause, since, until, .. }| {
            Downtime { group: None, partition, cause, since, until }
        });
        let all = downtime::merge(all.chain(book.readers.outages()).collect());
        (writes, all)
    }
}

impl Book {
    #[cold]
    fn advance<'a>(
        &mut self,
        times: (Instant, Instant),
        book: &impl Fn(Partition) -> Option<&'a PartitionBook>,
    ) {
        self.review();
        while let Some(at) = self.outsiders.end_a_wait(times, book) {
            (self.changed_at, self.has_cluster_changed) = (Some(at), true);
            self.review();
        }
    }

    fn review(&mut self) {
        let Some(at) = self.changed_at.take() else { return };
        let has_cluster_changed = std::mem::take(&mut self.has_cluster_changed);
        if has_cluster_changed {
            let needed = self.demands.iter().flat_map(|it| it.partitions(&self.cluster));
            self.outsiders = self.outsiders.reviewed(&self.cluster, needed, at);
            self.cluster.awaited = self.outsiders.awaited();
        }
        self.readers.review(&self.cluster, has_cluster_changed, at);
        if !has_cluster_changed {
            return;
        }
        self.cluster.forgive_the_recovered();
        let mut open = self.blocked(at);
        for old in &self.open {
            let place = open.binary_search_by_key(&old.partition, |new| new.partition).ok();
            match place.map(|place| &mut open[place]) {
                Some(new) if (WriteOutage { since: old.since, ..*new }) == *old => *new = *old,
                _ => self.ended.push(WriteOutage { until: Some(at), ..*old }),
            }
        }
        self.open = open;
    }

    /// An outage from `since` for each partition that keeps one of its writers out.
    fn blocked(&self, since: Instant) -> Vec<WriteOutage> {
        let mut outages = Vec::new();
        for demand in self.demands.iter() {
            for partition in demand.partitions(&self.cluster) {
                outages.extend(demand.writers.iter().find_map(|writer| {
                    let obstacle = self.cluster.admit(writer, partition).err()?;
                    let (writer, cause) =
                        (writer.source, self.cluster.cause_of(partition, obstacle));
                    Some(WriteOutage { partition, obstacle, cause, writer, since, until: None })
                }));
            }
        }
        outages
    }
}

/// A writer needs every partition of its topic, since any key may come next. With transactions it
/// needs its coordinator's too, and a consumer then commits through its group's.
fn demands(plan: &Plan) -> Vec<Demand> {
    let producers = (0..).map(ProducerId).zip(&plan.producers);
    let producers =
        producers.map(|(id, it)| (RecordSource::Producer(id), it.topic, it.transactional_id, None));
    let consumers = (0..).map(ConsumerId).zip(&plan.consumers).filter_map(|(id, it)| {
        let group_home = it.transactional_id.map(|_| plan.groups[it.group.index()].home);
        Some((RecordSource::Consumer(id), it.output?, it.transactional_id, group_home))
    });
    let mut demands: Vec<Demand> = Vec::new();
    for (source, topic, transactional_id, group_home) in producers.chain(consumers) {
        let coordinator = transactional_id.map(|id| plan.transactional_ids[usize::from(id)].home);
        let homes = [coordinator, group_home].into_iter().flatten();
        for (topic, only) in homes.map(|it| (it.topic, Some(it.index))).chain([(topic, None)]) {
            let found = demands.binary_search_by_key(&(topic, only), |it| (it.topic, it.only));
            let place = found.unwrap_or_else(|place| {
                demands.insert(place, Demand { topic, only, writers: Vec::new() });
                place
            });
            demands[place].writers.push(Writer { source, coordinator });
        }
    }
    demands
}
