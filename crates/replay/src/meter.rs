//! Counts what a run has done and holds, and decides when it is over a limit.
//!
//! The audit's memory is estimated from the facts that it is shown. Sizes are fixed numbers, near
//! those of a 64-bit build, and include what judging will add.

use std::collections::BTreeSet;
use std::rc::Rc;

use highwater_audit::{Audit, Harm};
use highwater_history::{Fact, Move, RecordSource};
use highwater_scenario::{Instant, Plan, TopicId, limits};
use highwater_sim::World;

use crate::limits::{Excess, Holding, Limits};

/// A record's entry in the ledger, its fate, and a harm.
const RECORD_BYTES: u64 = 216;
/// What one group did with one record, and the harm of skipping it or of its being lost afterwards.
const READING_BYTES: u64 = 128;
/// The further harm of finishing it again or out of order.
const MISREADING_BYTES: u64 = 104;
const _: () = assert!(size_of::<Harm>() <= 72, "the sizes above allow for a harm of this size");
/// An offset in the audit's copy of one replica's log.
const CELL_BYTES: u64 = 24;
/// A record that a consumer has been given and has not finished.
const IN_HAND_BYTES: u64 = 80;
/// An election, an assignment or a reset that the audit remembers.
const TURN_BYTES: u64 = 96;
/// A replica, or a group's place in a partition, while it has no records.
const PLACE_BYTES: u64 = 700;
/// What a client knows of a partition.
const METADATA_BYTES: u64 = 32;

/// Memory is estimated after this many events and steps, since that visits every connection.
const BETWEEN_ESTIMATES: u64 = 1 << 16;
/// A pace is measured over this part of the usual limits.
const STRETCHES: u64 = 40;
/// Records explain a stretch unless it has this many events and steps for each move of a record.
const WORK_PER_MOVE: u64 = 100;

#[derive(Clone)]
pub(crate) struct Meter {
    pub limits: Limits,
    /// By topic: what the groups that read it keep of one record.
    reading_bytes: Rc<[u64]>,
    /// By source, producers first: how many distinct records it has sent.
    sent: Vec<u32>,
    counts: Counts,
    next_estimate: u64,
    stretch: Stretch,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    facts: u64,
    records: u64,
    by_handlers: u64,
    acked: u64,
    cells: u64,
    internal_cells: u64,
    delivered: u64,
    processed: u64,
    abandoned: u64,
    reading_bytes: u64,
    partition_bytes: u64,
}

/// The totals at the start of a stretch of the run in which the scenario does nothing.
#[derive(Clone, Copy)]
struct Stretch {
    since: Instant,
    until: Instant,
    events: u64,
    steps: u64,
    moves: u64,
}

impl Meter {
    pub fn new(plan: &Plan, limits: Limits) -> Self {
        let partitions = |topic: TopicId| plan.topic(topic).assignment.len() as u64;
        let replicas: usize = plan.topics.iter().flat_map(|it| &it.assignment).map(Vec::len).sum();
        let mut partition_bytes = replicas as u64 * PLACE_BYTES;
        let mut readers = BTreeSet::new();
        for consumer in &plan.consumers {
            for &topic in &consumer.topics {
                partition_bytes += partitions(topic) * METADATA_BYTES;
                readers.insert((topic, consumer.group.index()));
            }
        }
        let mut reading_bytes = vec![0; plan.topics.len()];
        for (topic, _) in readers {
            reading_bytes[topic.index()] += READING_BYTES;
            partition_bytes += partitions(topic) * PLACE_BYTES;
        }
        Self {
            limits,
            reading_bytes: reading_bytes.into(),
            sent: vec![0; plan.producers.len() + plan.consumers.len()],
            counts: Counts { partition_bytes, ..Counts::default() },
            next_estimate: 0,
            stretch: Stretch {
                since: Instant::ZERO,
                until: Instant::ZERO,
                events: 0,
                steps: 0,
                moves: 0,
            },
        }
    }

    #[inline]
    pub fn observe(&mut self, plan: &Plan, fact: &Fact) {
        let counts = &mut self.counts;
        counts.facts += 1;
        match *fact {
            Fact::Sent { record, topic, .. } => {
                let (place, is_handler) = match record.source {
                    RecordSource::Producer(id) => (id.index(), false),
                    RecordSource::Consumer(id) => (plan.producers.len() + id.index(), true),
                };
                // Records that fell due while a producer was down have their places too.
                let new = (record.index + 1).saturating_sub(self.sent[place]);
                self.sent[place] += new;
                counts.records += u64::from(new);
                counts.by_handlers += u64::from(new) * u64::from(is_handler);
                counts.reading_bytes += u64::from(new) * self.reading_bytes[topic.index()];
            }
            Fact::Appended { partition, .. } if plan.topic(partition.topic).kind.is_internal() => {
                counts.internal_cells += 1;
            }
            Fact::Appended { .. } => counts.cells += 1,
            Fact::Acked { .. } => counts.acked += 1,
            Fact::Delivered { .. } => counts.delivered += 1,
            Fact::Processed { .. } => counts.processed += 1,
            Fact::Abandoned { .. } => counts.abandoned += 1,
            Fact::PartitionChanged { .. }
            | Fact::Assigned { .. }
            | Fact::Positioned { why: Move::NoOffset(_) | Move::OutOfRange(_), .. } => {
                counts.partition_bytes += TURN_BYTES;
            }
            _ => {}
        }
    }

    /// Called after each event.
    #[inline]
    pub fn check(&mut self, world: &World, audit: &Audit) -> Option<Excess> {
        if world.events() > self.limits.events {
            return Some(Excess::Events { most: self.limits.events, foreseen: false });
        }
        if self.counts.records > limits::RECORDS.most {
            return Some(Excess::Records { by_handlers: self.counts.by_handlers });
        }
        let work = world.events() + self.steps(world);
        if work < self.next_estimate {
            return None;
        }
        self.next_estimate = work + BETWEEN_ESTIMATES;
        self.check_memory(world, audit).or_else(|| self.check_work(world))
    }

    #[inline]
    fn steps(&self, world: &World) -> u64 {
        self.counts.facts + world.quiet_steps()
    }

    /// For the records that are in hand, or that a group has come back to.
    fn busy_reading_bytes(&self, audit: &Audit) -> u64 {
        let Counts { delivered, processed, abandoned, .. } = self.counts;
        let in_hand = delivered.saturating_sub(processed + abandoned);
        in_hand * IN_HAND_BYTES + audit.misreadings() * MISREADING_BYTES
    }

    fn holdings(&self, world: &World, audit: &Audit) -> [(Holding, u64); 5] {
        let (counts, footprint) = (&self.counts, world.footprint());
        let records = counts.records * RECORD_BYTES + counts.cells * CELL_BYTES;
        [
            (Holding::Records, footprint.logs + records),
            (Holding::Readings, counts.reading_bytes + self.busy_reading_bytes(audit)),
            (Holding::InternalLogs, footprint.internal_logs + counts.internal_cells * CELL_BYTES),
            (Holding::Queues, footprint.queues),
            (Holding::Partitions, counts.partition_bytes),
        ]
    }

    /// In bytes.
    pub fn memory(&self, world: &World, audit: &Audit) -> u64 {
        self.holdings(world, audit).iter().map(|&(_, bytes)| bytes).sum()
    }

    /// The part of that which a checkpoint may come to hold alone: what is not kept in shared
    /// chunks, and the entries of records that are unsettled or are being read again.
    pub fn unshared_memory(&self, world: &World, audit: &Audit) -> u64 {
        let counts = &self.counts;
        world.footprint().queues
            + counts.partition_bytes
            + counts.records.saturating_sub(counts.acked) * RECORD_BYTES
            + self.busy_reading_bytes(audit)
    }

    fn check_memory(&self, world: &World, audit: &Audit) -> Option<Excess> {
        let (holdings, megabytes) = (self.holdings(world, audit), self.limits.megabytes);
        let total: u64 = holdings.iter().map(|&(_, bytes)| bytes).sum();
        let (mostly, _) = holdings.into_iter().max_by_key(|&(_, bytes)| bytes)?;
        (total / 1_000_000 >= megabytes).then_some(Excess::Memory { megabytes, mostly })
    }

    /// Reaching a limit on work takes minutes, so a run is stopped early if it is busy with
    /// something other than records, and would pass one before the scenario next steps in.
    fn check_work(&mut self, world: &World) -> Option<Excess> {
        let (limits, start) = (self.limits, self.stretch);
        let now = Stretch {
            since: world.now(),
            until: world.next_scripted().min(world.plan().end()),
            events: world.events(),
            steps: self.steps(world),
            moves: self.counts.records + self.counts.cells + self.counts.processed,
        };
        if now.steps > limits.steps() {
            return Some(Excess::Steps { most: limits.steps(), foreseen: false });
        }
        let (events, steps) = (now.events - start.events, now.steps - start.steps);
        let usual = Limits::ALONE;
        let is_long = events >= usual.events / STRETCHES || steps >= usual.steps() / STRETCHES;
        let is_steady = now.until == start.until;
        if is_long || !is_steady {
            self.stretch = now;
        }
        if !(is_long && is_steady) || events + steps < (now.moves - start.moves) * WORK_PER_MOVE {
            return None;
        }
        let (taken, left) = ((now.since - start.since).0, (now.until - now.since).0);
        let would_pass = |pace: u64, done: u64, most: u64| {
            u128::from(pace) * u128::from(left) > u128::from(most - done) * u128::from(taken)
        };
        if would_pass(events, now.events, limits.events) {
            return Some(Excess::Events { most: limits.events, foreseen: true });
        }
        let most = limits.steps();
        would_pass(steps, now.steps, most).then_some(Excess::Steps { most, foreseen: true })
    }
}
