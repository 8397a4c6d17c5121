//! A consumer's partitions: where it is in each, and what it has fetched ahead.

mod requests;

use std::collections::VecDeque;

use highwater_history::{ErrorCode, Fact, LeaderEpoch, Move, Offset, RecordId};
use highwater_scenario::{BrokerId, ConsumerId, GroupId, Instant, Partition, Setting, Settings};

use crate::cluster_client::ClusterClient;
use crate::protocol::{PlacedBatch, Position};
use crate::runtime::{Ctx, Timer};

/// A record that `poll()` returned.
#[derive(Clone, Copy)]
pub struct Delivery {
    pub partition: Partition,
    pub offset: Offset,
    pub epoch: LeaderEpoch,
    pub record: RecordId,
}

impl Delivery {
    /// What to commit to be past it.
    pub fn next(&self) -> Position {
        Position { offset: self.offset + 1, epoch: Some(self.epoch) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FetchState {
    /// The committed offset matters only here, when the partition is newly assigned.
    Unknown,
    Resetting {
        out_of_range: bool,
    },
    At(Position),
}

#[derive(Clone)]
struct AssignedPartition {
    partition: Partition,
    place: FetchState,
    /// After the last record that the handler finished.
    stored: Option<Position>,
    /// `poll()` has moved its position.
    has_read: bool,
    /// Its position when the latest poll began.
    polled: Option<Position>,
    /// The broker that has a request for it.
    asked: Option<BrokerId>,
    /// Of the leader that it last asked.
    leader_epoch: Option<LeaderEpoch>,
    /// The epoch of a new leader that has yet to confirm the position.
    unconfirmed: Option<LeaderEpoch>,
    is_buffered: bool,
    resume: Instant,
}

#[derive(Clone)]
pub struct Fetcher {
    consumer: ConsumerId,
    /// The group whose offsets are in the application's database, if they are.
    external: Option<GroupId>,
    /// The last poll left records of its partition in the buffer.
    is_mid_fetch: bool,
    /// Sorted.
    owned: Vec<AssignedPartition>,
    /// Fetched and not handed out, in order of arrival.
    buffered: VecDeque<(Partition, smallvec::IntoIter<[PlacedBatch; 1]>)>,
    /// Those just picked by `latest`, for want of a committed offset.
    first_positions: Vec<(Partition, Position)>,
}

impl AssignedPartition {
    fn position(&self) -> Option<Position> {
        match self.place {
            FetchState::At(position) => Some(position),
            _ => None,
        }
    }

    fn move_to(&mut self, ctx: &mut Ctx, consumer: ConsumerId, position: Position, why: Move) {
        self.place = FetchState::At(position);
        self.has_read |= why == Move::PastUnreadable;
        ctx.note(Fact::Positioned {
            consumer,
            partition: self.partition,
            offset: position.offset,
            why,
        });
    }
}

impl Fetcher {
    pub fn new(consumer: ConsumerId, external: Option<GroupId>) -> Self {
        Self {
            consumer,
            external,
            is_mid_fetch: false,
            owned: Vec::new(),
            buffered: VecDeque::new(),
            first_positions: Vec::new(),
        }
    }

    #[inline]
    fn find(&self, partition: Partition) -> Option<usize> {
        self.owned.binary_search_by_key(&partition, |owned| owned.partition).ok()
    }

    pub fn partitions(&self) -> Vec<Partition> {
        self.owned.iter().map(|owned| owned.partition).collect()
    }

    pub fn view(&self) -> Vec<(Partition, Option<Offset>)> {
        self.owned
            .iter()
            .map(|owned| (owned.partition, owned.position().map(|at| at.offset)))
            .collect()
    }

    /// One that awaits a new leader's word is left out, and so is not committed.
    pub fn positions(&self) -> Vec<(Partition, Position)> {
        let valid = self.owned.iter().filter(|owned| owned.unconfirmed.is_none());
        valid.filter_map(|owned| Some((owned.partition, owned.position()?))).collect()
    }

    pub fn read_positions(&self) -> Vec<(Partition, Position)> {
        let read = self.owned.iter().filter(|owned| owned.has_read);
        read.filter_map(|owned| Some((owned.partition, owned.position()?))).collect()
    }

    pub fn note_polled(&mut self) {
        let read = self.owned.iter_mut().filter(|owned| owned.has_read);
        read.for_each(|owned| owned.polled = owned.position());
    }

    pub fn polled(&self) -> Vec<(Partition, Position)> {
        self.owned.iter().filter_map(|owned| Some((owned.partition, owned.polled?))).collect()
    }

    pub fn is_between_fetches(&self) -> bool {
        !self.is_mid_fetch
    }

    pub fn take_first_positions(&mut self) -> Vec<(Partition, Position)> {
        std::mem::take(&mut self.first_positions)
    }

    #[inline]
    pub fn store(&mut self, partition: Partition, position: Position) {
        if let Some(place) = self.find(partition) {
            self.owned[place].stored = Some(position);
        }
    }

    pub fn stored(&self, partition: Partition) -> Option<Offset> {
        Some(self.owned[self.find(partition)?].stored?.offset)
    }

    pub fn all_stored(&self) -> Vec<(Partition, Position)> {
        self.owned.iter().filter_map(|owned| Some((owned.partition, owned.stored?))).collect()
    }

    /// Partitions that it keeps keep their position.
    pub fn assign(&mut self, ctx: &mut Ctx, partitions: &[Partition]) {
        let consumer = self.consumer;
        for AssignedPartition { partition, .. } in
            self.owned.extract_if(.., |owned| !partitions.contains(&owned.partition))
        {
            self.buffered.retain(|buffered| buffered.0 != partition);
            ctx.note(Fact::Revoked { consumer, partition });
        }
        for &partition in partitions {
            let Err(place) = self.owned.binary_search_by_key(&partition, |owned| owned.partition)
            else {
                continue;
            };
            ctx.note(Fact::Assigned { consumer, partition });
            let mut owned = AssignedPartition {
                partition,
                place: FetchState::Unknown,
                stored: None,
                has_read: false,
                polled: None,
                asked: None,
                leader_epoch: None,
                unconfirmed: None,
                is_buffered: false,
                resume: ctx.now,
            };
            if let Some(offset) =
                self.external.and_then(|group| ctx.outside.stored_offset(group, partition))
            {
                let position = *owned.stored.insert(Position { offset, epoch: None });
                owned.move_to(ctx, consumer, position, Move::Committed);
            }
            self.owned.insert(place, owned);
        }
    }

    pub fn seek(&mut self, ctx: &mut Ctx, partition: Partition, position: Position) {
        if let Some(place) = self.find(partition) {
            self.buffered.retain(|buffered| buffered.0 != partition);
            (self.owned[place].is_buffered, self.is_mid_fetch) = (false, false);
            self.owned[place].move_to(ctx, self.consumer, position, Move::Seek);
        }
    }

    /// On news of another leader, Java drops what it fetched from the old one and waits no longer
    /// for that one's answer.
    #[inline]
    pub fn follow_leaders(&mut self, cluster: &ClusterClient) {
        for owned in self.owned.iter_mut().filter(|owned| owned.position().is_some()) {
            let Some((_, epoch)) = cluster.known_leader(owned.partition) else { continue };
            if owned.leader_epoch.max(owned.unconfirmed).is_some_and(|old| old < epoch) {
                (owned.unconfirmed, owned.asked, owned.is_buffered) = (Some(epoch), None, false);
                self.buffered.retain(|buffered| buffered.0 != owned.partition);
            }
        }
    }

    #[inline]
    pub fn has_positions(&self) -> bool {
        self.owned.iter().all(|owned| matches!(owned.place, FetchState::At(_)))
    }

    pub fn wanting_committed(&self, ctx: &mut Ctx) -> Vec<Partition> {
        let unknown = self.owned.iter().filter(|owned| {
            owned.place == FetchState::Unknown && ctx.reached(owned.resume, Timer::Backoff)
        });
        unknown.map(|owned| owned.partition).collect()
    }

    pub fn look_up_later(&mut self, resume: Instant) {
        let unknown = self.owned.iter_mut().filter(|owned| owned.place == FetchState::Unknown);
        unknown.for_each(|owned| owned.resume = resume);
    }

    /// Takes the coordinator's answer. It leaves out offsets that a transaction may yet move.
    pub fn resume_from(
        &mut self,
        ctx: &mut Ctx,
        cluster: &ClusterClient,
        committed: &[(Partition, Option<Position>)],
    ) {
        for owned in self.owned.iter_mut().filter(|owned| owned.place == FetchState::Unknown) {
            match committed.iter().find(|entry| entry.0 == owned.partition) {
                Some((_, Some(position))) => {
                    owned.move_to(ctx, self.consumer, *position, Move::Committed)
                }
                Some((_, None)) => owned.place = FetchState::Resetting { out_of_range: false },
                None => {
                    ctx.note_error(ErrorCode::UnstableOffsetCommit);
                    owned.resume = cluster.backoff(ctx, 0);
                }
            }
        }
    }

    /// Hands out up to `max.poll.records`, draining one partition before the next.
    #[inline]
    pub fn take(&mut self, ctx: &mut Ctx, settings: &Settings, records: &mut VecDeque<Delivery>) {
        let (consumer, limit) = (self.consumer, settings.number(Setting::MaxPollRecords));
        self.is_mid_fetch = false;
        while let Some((partition, mut batches)) = self.buffered.pop_front() {
            let Some(owned) = self.find(partition).map(|place| &mut self.owned[place]) else {
                continue;
            };
            while let Some(placed) = batches.as_slice().first().cloned() {
                let epoch = Some(placed.epoch);
                if placed.aborted || placed.batch.records().is_empty() {
                    owned.move_to(
                        ctx,
                        consumer,
                        Position { offset: placed.end(), epoch },
                        Move::PastUnreadable,
                    );
                }
                let from = owned
                    .position()
                    .map_or(placed.base, |position| position.offset.max(placed.base));
                for (offset, record) in placed.kept_from(from) {
                    if records.len() as u64 >= limit {
                        self.is_mid_fetch =
                            records.back().is_some_and(|last| last.partition == partition);
                        return self.buffered.push_front((partition, batches));
                    }
                    let delivery = Delivery { partition, offset, epoch: placed.epoch, record };
                    ctx.note(Fact::Delivered { consumer, partition, offset, record });
                    (owned.place, owned.has_read) = (FetchState::At(delivery.next()), true);
                    records.push_back(delivery);
                }
                if !placed.aborted && placed.batch.is_gap(placed.batch.len() - 1) {
                    let past = Position { offset: placed.end(), epoch };
                    owned.move_to(ctx, consumer, past, Move::PastUnreadable);
                }
                batches.next();
            }
            owned.is_buffered = false;
        }
    }
}
