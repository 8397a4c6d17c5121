//! One partition: its replicas' logs, its leadership, and the invariants between them.

use highwater_history::{Chunks, Entry, LeaderEpoch, Leadership, Offset, Placement, RecordId};
use highwater_scenario::{BrokerId, Instant, Outage, Partition, Span};

use crate::ledger::{Blame, Expiry, Ledger, Stored};
use crate::log::{Cell, Log, TransactionStatus};
use crate::violation::Violations;
use crate::{Cause, Invariant};

/// What the audit knows of a broker's process.
#[derive(Clone, Copy, Default)]
pub(crate) struct BrokerProcess {
    pub down: bool,
    pub stopping: bool,
    pub fenced: bool,
    /// Its disk is full, and `Down` comes next.
    pub is_halting: bool,
    /// When it last began to stop, or died.
    pub last_outage: Option<(Instant, Outage)>,
    /// `RollingRestart` or `DiskFull`, if that is why.
    pub taken_down_by: Option<Cause>,
}

/// What a fact about a partition may read and write besides the partition.
pub(crate) struct Books<'a> {
    pub now: Instant,
    pub ledger: &'a mut Ledger,
    pub violations: &'a mut Violations,
    /// By broker.
    pub processes: &'a [BrokerProcess],
}

#[derive(Clone)]
pub(crate) struct Replica {
    pub broker: BrokerId,
    pub log: Log,
    /// The epoch in which it last acted as leader, and its high watermark in that epoch.
    pub led_in: Option<LeaderEpoch>,
    pub high_watermark: Offset,
    /// Records below this offset have been marked readable.
    pub published: Offset,
    /// Its disk lost offsets below this one, and it has not fetched them again.
    pub hole_until: Offset,
    /// It lost them when a roll replaced it.
    pub wiped_in_roll: bool,
    /// A reassignment has taken it away. Its broker may yet have to hear of that.
    pub is_removed: bool,
}

/// A record whose last copy at an offset was cut from a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Truncated {
    pub offset: Offset,
    pub epoch: LeaderEpoch,
    pub record: RecordId,
    pub broker: BrokerId,
    pub at: Instant,
}

/// A change of leader.
#[derive(Clone, Copy)]
pub(crate) struct Succession {
    pub heir: BrokerId,
    /// What it would be blamed for.
    pub blame: Blame,
}

#[derive(Clone)]
pub(crate) struct PartitionBook {
    pub partition: Partition,
    pub created_at: Instant,
    /// The controller's view.
    pub state: Leadership,
    /// The leader, or with none the last one.
    pub last_leader: Option<BrokerId>,
    /// When the leader was chosen, or last took office.
    pub led_since: Instant,
    pub replicas: Vec<Replica>,
    /// During a reassignment: the replicas that are new, and those that are to go.
    pub adding: Vec<BrokerId>,
    pub removing: Vec<BrokerId>,
    /// Compaction has removed a record.
    pub was_cleaned: bool,
    pub high_watermark: Offset,
    /// The highest that any leader announced. `None` in a history without high watermarks.
    pub highest_watermark: Option<Offset>,
    /// An unclean election or a disk has dropped data, so that replicas may disagree.
    pub damaged: bool,
    pub successions: Chunks<Succession>,
    pub truncated: Chunks<Truncated>,
}

impl PartitionBook {
    pub fn new(partition: Partition, brokers: &[BrokerId], now: Instant) -> Self {
        let leader_epoch = LeaderEpoch(0);
        let mut book = Self {
            partition,
            created_at: now,
            state: Leadership { leader: None, leader_epoch, isr: Vec::new(), elr: Vec::new() },
            last_leader: None,
            led_since: now,
            replicas: Vec::new(),
            adding: Vec::new(),
            removing: Vec::new(),
            was_cleaned: false,
            high_watermark: Offset(0),
            highest_watermark: None,
            damaged: false,
            successions: Chunks::default(),
            truncated: Chunks::default(),
        };
        for &broker in brokers {
            book.slot(broker);
        }
        book
    }

    /// The broker's place in `replicas`. A real cluster may place replicas unlike the plan.
    #[inline]
    pub fn slot(&mut self, broker: BrokerId) -> usize {
        let place = self.replicas.iter().position(|replica| replica.broker == broker);
        place.unwrap_or_else(|| self.add_replica(broker))
    }

    #[cold]
    fn add_replica(&mut self, broker: BrokerId) -> usize {
        self.replicas.push(Replica {
            broker,
            log: Log::default(),
            led_in: None,
            high_watermark: Offset(0),
            published: Offset(0),
            hole_until: Offset(0),
            wiped_in_roll: false,
            is_removed: false,
        });
        self.replicas.len() - 1
    }

    #[inline]
    pub fn replica(&self, broker: Option<BrokerId>) -> Option<&Replica> {
        self.replicas.iter().find(|replica| Some(replica.broker) == broker)
    }

    /// The replicas that the controller lists.
    pub fn members(&self) -> impl DoubleEndedIterator<Item = &Replica> {
        self.replicas.iter().filter(|replica| !replica.is_removed)
    }

    pub fn place(&mut self, placement: &Placement) {
        for &broker in &placement.replicas {
            self.slot(broker);
        }
        for replica in &mut self.replicas {
            replica.is_removed = !placement.replicas.contains(&replica.broker);
        }
        (self.adding, self.removing) = (placement.adding.clone(), placement.removing.clone());
    }

    pub fn compact(&mut self, broker: BrokerId, offset: Offset, books: &mut Books) {
        let slot = self.slot(broker);
        if let Some(record) = self.replicas[slot].log.make_gap(offset) {
            (self.was_cleaned, books.ledger.entry(record).compacted) = (true, true);
        }
    }

    /// The leader, unless it is down, or has restarted since and is yet to be chosen again.
    pub fn serving(&self, processes: &[BrokerProcess]) -> Option<&Replica> {
        let process = processes.get(self.state.leader?.index())?;
        let restarted =
            process.last_outage.is_some_and(|(at, how)| at > self.led_since && how != Outage::Stop);
        self.replica(self.state.leader).filter(|_| !process.down && !restarted)
    }

    /// The replica whose log counts. That is the leader or the last one, unless it is out of
    /// service and its disk has lost data: then it is the one with the newest entry.
    pub fn reference(&self, processes: &[BrokerProcess]) -> Option<&Replica> {
        let last = self.replica(self.last_leader).filter(|last| !last.is_removed);
        let intact = last.filter(|last| last.log.end() >= last.hole_until);
        self.serving(processes).or(intact).or_else(|| {
            last.into_iter().chain(self.members()).rev().max_by_key(|it| it.log.newest())
        })
    }

    pub fn log_start(&self) -> Offset {
        self.replica(self.last_leader).map_or(Offset(0), |leader| leader.log.start)
    }

    #[inline]
    pub fn require(&self, holds: bool, invariant: Invariant, books: &mut Books) {
        books.violations.require(holds, invariant, books.now, Some(self.partition));
    }

    pub fn became_leader(&mut self, broker: BrokerId, epoch: LeaderEpoch, now: Instant) {
        let slot = self.slot(broker);
        self.replicas[slot].led_in = Some(epoch);
        self.replicas[slot].high_watermark = Offset(0);
        if self.state.leader == Some(broker) {
            self.led_since = now;
        }
    }

    #[inline]
    pub fn append(&mut self, broker: BrokerId, offset: Offset, cell: Cell, books: &mut Books) {
        let slot = self.slot(broker);
        if self.replicas[slot].log.end() != offset {
            self.require(false, Invariant::LogsAreContiguous, books);
            self.replicas[slot].log.restart_at(offset);
        }
        let mut copies = self.replicas.iter().filter_map(|replica| replica.log.get(offset));
        let original = copies.find(|other| other.epoch == cell.epoch).copied();
        self.require(original.is_none_or(|other| other == cell), Invariant::LogsMatch, books);
        self.replicas[slot].log.push(cell);

        let Entry::Record { record, transaction } = cell.entry else { return };
        let by_leader = self.last_leader.is_none_or(|leader| leader == broker);
        // A follower's copy can arrive after the leader's disk has lost the original.
        let led_then = |other: &Replica| other.broker != broker && other.led_in == Some(cell.epoch);
        if !by_leader && (original.is_some() || self.replicas.iter().any(led_then)) {
            return;
        }
        let record = books.ledger.entry(record);
        // A leader that thaws stores old requests, whose retries its successor already has.
        if !by_leader && record.stored.is_some() && record.blame.is_none() {
            return;
        }
        let sent = record.sends > 0;
        // In a recording, a follower's copy may be seen before the leader's original.
        if original.is_none() || record.stored.is_none() {
            record.partition = Some(self.partition);
            record.broker = Some(broker);
            record.stored = Some(Stored { offset, at: books.now });
            record.transactional = transaction.is_some();
        }
        record.blame = (!by_leader).then(|| self.written_out_of_office(broker, books.now));
        self.require(sent, Invariant::CountsAddUp, books);
    }

    /// After a planned handover the old leader writes on until the news reaches it.
    fn written_out_of_office(&self, broker: BrokerId, at: Instant) -> Blame {
        let planned = [Cause::LeaderHandover, Cause::PreferredElection, Cause::ReplicasMoved];
        let cause = self.successions.last().map(|succession| succession.blame.cause);
        let cause = cause.filter(|cause| planned.contains(cause)).unwrap_or(Cause::DeposedLeader);
        Blame { cause, broker: Some(broker), at }
    }

    #[inline]
    pub fn raise_high_watermark(&mut self, broker: BrokerId, to: Offset, books: &mut Books) {
        let slot = self.slot(broker);
        let replica = &self.replicas[slot];
        self.require(to <= replica.log.end(), Invariant::HighWatermarkWithinLog, books);
        let rises = to >= replica.high_watermark || replica.led_in.is_none();
        self.require(rises, Invariant::HighWatermarkRises, books);
        for (_, cell) in replica.log.cells(replica.published..to) {
            if let Some(record) = cell.record() {
                books.ledger.entry(record).once_readable = true;
            }
        }
        if self.last_leader == Some(broker) {
            let holds = self.damaged || self.isr_holds(replica, to);
            self.require(holds, Invariant::IsrHoldsCommitted, books);
            self.high_watermark = to;
        }
        self.highest_watermark = self.highest_watermark.max(Some(to));
        let replica = &mut self.replicas[slot];
        replica.high_watermark = to;
        replica.published = replica.published.max(to);
    }

    /// Logs match, so it is enough to compare the last committed entry.
    #[inline]
    pub fn isr_holds(&self, leader: &Replica, high_watermark: Offset) -> bool {
        let last = Offset(high_watermark - Offset(1));
        let Some(cell) = leader.log.get(last).filter(|_| high_watermark > last) else {
            return true;
        };
        let in_sync = |replica: &&Replica| self.state.isr.contains(&replica.broker);
        self.replicas.iter().filter(in_sync).all(|replica| replica.log.holds(last, cell))
    }

    /// `is_early` tells of a record that has been stored that long whether only its timestamp can
    /// have made it expire.
    pub fn move_log_start(
        &mut self,
        broker: BrokerId,
        to: Offset,
        is_early: impl Fn(RecordId, Span) -> bool,
        books: &mut Books,
    ) {
        let slot = self.slot(broker);
        let log = &self.replicas[slot].log;
        for (_, id, status) in log.records(log.start..to).filter(|it| !log.is_gap(it.0)) {
            let record = books.ledger.entry(id);
            // A stale replica that ages out a lost record does not excuse the loss.
            if record.blame.is_none() && record.expired != Some(Expiry::Live) {
                let aborted = status == TransactionStatus::Aborted;
                record.expired = Some(if aborted { Expiry::Aborted } else { Expiry::Live });
                record.expired_early = !aborted && is_early(id, books.now - record.written_at());
            }
        }
        self.replicas[slot].log.move_start(to);
    }
}
