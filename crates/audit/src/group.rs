//! One consumer group: who owns each partition, where the group stands in it, and what became of
//! each record that its members were given.

use std::rc::Rc;

use highwater_history::{Chunks, CommitKind, Departure, ErrorCode, Offset, RecordId};
use highwater_scenario::{ConsumerId, GroupId, Instant, Partition, Plan, TopicId};

use crate::Cause;
use crate::ledger::PerRecord;
use crate::members::{Member, Members};

/// A harm to one record, by one consumer.
#[derive(Clone, Copy)]
pub(crate) struct Mishap {
    pub cause: Cause,
    pub consumer: ConsumerId,
    pub at: Instant,
}

#[derive(Clone, Default)]
pub(crate) struct Handling {
    /// Times that the handler finished it.
    pub finished: u32,
    pub last: Option<Finish>,
    /// It has been dead-lettered.
    pub is_set_aside: bool,
    /// Why it was last let go unfinished; once finished, why it was last finished again.
    pub mishap: Option<Mishap>,
}

#[derive(Clone, Copy)]
pub(crate) struct Finish {
    pub offset: Offset,
    /// A place in `GroupBook::tenures`.
    pub tenure: u32,
}

/// One spell of one member's owning one partition.
#[derive(Clone, Copy)]
pub(crate) struct Tenure {
    pub consumer: ConsumerId,
    /// Why it went back, if for a reason of its own.
    pub rewound: Option<Cause>,
    /// How it ended: the reason why what it left uncommitted is processed again.
    pub ended: Option<Cause>,
}

/// `auto.offset.reset` moved a position forward.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub to: Offset,
    pub log_start: Offset,
    /// The furthest that the group had committed by then.
    pub committed: Option<Offset>,
    pub mishap: Mishap,
}

/// One that still held a partition when its owner was given it. Mostly it has been evicted, but
/// it may be the owner that was misled, by a coordinator that had been deposed.
#[derive(Clone, Copy)]
pub(crate) struct Displaced {
    consumer: ConsumerId,
    position: Option<Offset>,
    /// The group's latest generation since then has it as a member.
    is_member: bool,
}

/// Where the group stands in one partition.
#[derive(Clone, Default)]
pub(crate) struct Cursor {
    pub owner: Option<ConsumerId>,
    /// The owner's.
    pub position: Option<Offset>,
    pub displaced: Option<Displaced>,
    pub committed: Option<Offset>,
    /// The highest commit so far, which outlasts the loss or expiry of offsets.
    pub furthest_commit: Option<Offset>,
    pub stored_outside: bool,
    /// Why the committed offset is behind one that Kafka had accepted.
    pub forgotten: Option<Cause>,
    /// An owner has outlasted its time for a poll since the last commit.
    pub overran: bool,
    /// When it was assigned, or a record of it was last finished other than in a loop.
    pub progress_at: Instant,
    pub first_position: Option<(Offset, Instant)>,
    pub jumps: Chunks<Jump>,
    /// The latest tenure of each member that has had one.
    pub tenures: Vec<(ConsumerId, u32)>,
}

/// The newest record of one producer and key that the group has finished.
#[derive(Clone, Copy)]
pub(crate) struct Newest {
    pub index: u32,
    pub partition: Partition,
    pub offset: Offset,
}

#[derive(Clone)]
pub(crate) struct GroupBook {
    /// Those that any of its consumers reads.
    pub topics: Rc<[TopicId]>,
    /// When one of its consumers last started.
    pub started_at: Instant,
    pub joined_at: Option<Instant>,
    pub rebalances: u64,
    /// By topic and index.
    cursors: Vec<Vec<Cursor>>,
    pub members: Members,
    pub tenures: Chunks<Tenure>,
    pub handled: PerRecord<Handling>,
    /// By source, with a key's slot in place of a record's index.
    pub newest: PerRecord<Option<Newest>>,
    pub out_of_order: Chunks<(RecordId, Mishap)>,
    /// How many records it has finished more than once.
    pub repeated: u64,
}

impl GroupBook {
    pub fn new(plan: &Plan, id: GroupId, members: Members) -> Self {
        let mut read = vec![false; plan.topics.len()];
        let consumers = plan.consumers.iter().filter(|consumer| consumer.group == id);
        consumers.flat_map(|it| &it.topics).for_each(|topic| read[topic.index()] = true);
        Self {
            topics: (0..read.len() as u16).map(TopicId).filter(|it| read[it.index()]).collect(),
            started_at: Instant::ZERO,
            joined_at: None,
            rebalances: 0,
            cursors: vec![Vec::new(); plan.topics.len()],
            members,
            tenures: Chunks::default(),
            handled: PerRecord::new(plan),
            newest: PerRecord::new(plan),
            out_of_order: Chunks::default(),
            repeated: 0,
        }
    }

    #[inline]
    pub fn cursor(&self, partition: Partition) -> Option<&Cursor> {
        self.cursors.get(partition.topic.index())?.get(usize::from(partition.index))
    }

    #[inline]
    pub fn cursor_mut(&mut self, partition: Partition) -> &mut Cursor {
        let (cursors, index) = (&mut self.cursors[partition.topic.index()], partition.index.into());
        if cursors.len() <= index {
            cursors.resize(index + 1, Cursor::default());
        }
        &mut cursors[index]
    }

    /// The member's latest tenure of the partition. A history without assignments gets one here.
    #[inline]
    pub fn tenure(&mut self, consumer: ConsumerId, partition: Partition) -> u32 {
        let known = self.cursor_mut(partition).tenures.iter().find(|(owner, _)| *owner == consumer);
        match known {
            Some(&(_, tenure)) => tenure,
            None => self.begin_tenure(consumer, partition),
        }
    }

    fn begin_tenure(&mut self, consumer: ConsumerId, partition: Partition) -> u32 {
        let tenure = self.tenures.len() as u32;
        self.tenures.push(Tenure { consumer, rewound: None, ended: None });
        let cursor = self.cursor_mut(partition);
        let (holder, position) = (cursor.owner.filter(|owner| *owner != consumer), cursor.position);
        cursor.displaced =
            holder.map(|consumer| Displaced { consumer, position, is_member: false });
        cursor.tenures.retain(|(owner, _)| *owner != consumer);
        cursor.tenures.push((consumer, tenure));
        (cursor.owner, cursor.position) = (Some(consumer), None);
        tenure
    }

    pub fn assign(&mut self, consumer: ConsumerId, partition: Partition, now: Instant) {
        self.joined_at.get_or_insert(now);
        self.begin_tenure(consumer, partition);
        self.progress(consumer, partition, now);
    }

    #[inline]
    pub fn progress(&mut self, consumer: ConsumerId, partition: Partition, now: Instant) {
        self.members[consumer].progress_at = now;
        self.cursor_mut(partition).progress_at = now;
    }

    /// Going over old records once is progress too. Going round in a loop is not.
    pub fn went_over(&mut self, consumer: ConsumerId, partition: Partition, now: Instant) {
        let tenure = self.tenure(consumer, partition) as usize;
        let is_loop = self.members[consumer].throwing
            || self.cursor_mut(partition).overran
            || self.tenures[tenure].rewound == Some(Cause::AbortedTransaction);
        if !is_loop {
            self.progress(consumer, partition, now);
        }
    }

    pub fn revoke(&mut self, consumer: ConsumerId, partition: Partition) {
        let cause = self.blame_commit_or(consumer, Cause::Rebalance);
        let cursor = self.cursors[partition.topic.index()].get_mut(usize::from(partition.index));
        if let Some(cursor) = cursor {
            release(cursor, consumer, cause, &mut self.tenures);
        }
    }

    /// Ends every tenure that the member still has.
    pub fn release_all(&mut self, consumer: ConsumerId, cause: Cause) {
        for cursor in self.cursors.iter_mut().flatten() {
            release(cursor, consumer, cause, &mut self.tenures);
        }
    }

    pub fn blame_commit_or(&self, consumer: ConsumerId, otherwise: Cause) -> Cause {
        match self.members[consumer] {
            Member { commit_failed: true, .. } => Cause::FailedCommit,
            Member { closing: true, .. } => Cause::ClosedBeforeCommit,
            _ => otherwise,
        }
    }

    pub fn stopping(&mut self, consumer: ConsumerId) {
        self.members[consumer].closing = true;
    }

    /// `beats_between_records`: the member sends no heartbeat while its handler runs.
    pub fn left(&mut self, consumer: ConsumerId, why: Departure, beats_between_records: bool) {
        let is_busy = !self.members[consumer].in_hand.is_empty();
        let cause = match why {
            Departure::SessionTimeout if beats_between_records && is_busy => Cause::SilentHandler,
            Departure::Closed => self.blame_commit_or(consumer, Cause::ClosedBeforeCommit),
            Departure::SessionTimeout => Cause::SessionTimeout,
            Departure::PollTimeout | Departure::RebalanceTimeout | Departure::Lapsed => {
                Cause::PollTimeout
            }
        };
        // The session that ran out may be that of an earlier process, so a live owner keeps its
        // partitions until another member is given them.
        for cursor in self.cursors.iter_mut().flatten() {
            if let Some(&(_, tenure)) = cursor.tenures.iter().find(|(owner, _)| *owner == consumer)
            {
                let ended = *self.tenures[tenure as usize].ended.get_or_insert(cause);
                cursor.overran |=
                    matches!(cause, Cause::PollTimeout | Cause::SilentHandler) && ended == cause;
            }
        }
    }

    pub fn received(&mut self, consumer: ConsumerId, error: ErrorCode) {
        use ErrorCode::*;
        let member = &mut self.members[consumer];
        member.commit_refused |= matches!(error, CommitFailed | RetriableCommitFailed);
        member.commit_failed |= matches!(
            error,
            CommitFailed
                | RetriableCommitFailed
                | Timeout
                | CoordinatorNotAvailable
                | CoordinatorLoadInProgress
                | NotCoordinator
                | StaleMemberEpoch
        );
    }

    pub fn rebalanced(&mut self, members: &[ConsumerId], now: Instant) {
        for other in self.cursors.iter_mut().flatten().flat_map(|cursor| &mut cursor.displaced) {
            other.is_member = members.contains(&other.consumer);
        }
        self.joined_at.get_or_insert(now);
        self.rebalances += 1;
    }

    #[inline]
    pub fn deliver(
        &mut self,
        consumer: ConsumerId,
        partition: Partition,
        offset: Offset,
        record: RecordId,
    ) {
        self.move_position(consumer, partition, offset + 1);
        let member = &mut self.members[consumer];
        member.had_delivery = true;
        member.in_hand.push_back(record);
    }

    #[inline]
    pub fn move_position(&mut self, consumer: ConsumerId, partition: Partition, to: Offset) {
        let cursor = self.cursor_mut(partition);
        if cursor.owner == Some(consumer) {
            cursor.position = Some(to);
        } else if let Some(other) = cursor.displaced.as_mut().filter(|it| it.consumer == consumer) {
            other.position = Some(to);
        }
    }

    /// Whether the member had it in hand.
    #[inline]
    pub fn let_go(&mut self, consumer: ConsumerId, record: RecordId) -> bool {
        let in_hand = &mut self.members[consumer].in_hand;
        if in_hand.front() == Some(&record) {
            return in_hand.pop_front().is_some();
        }
        let place = in_hand.iter().position(|&held| held == record);
        place.and_then(|place| in_hand.remove(place)).is_some()
    }

    pub fn commit(&mut self, by: ConsumerId, partition: Partition, to: Offset, kind: CommitKind) {
        let member = &mut self.members[by];
        (member.commit_failed, member.commit_refused) = (false, false);
        let cursor = self.cursor_mut(partition);
        cursor.committed = Some(to);
        cursor.furthest_commit = cursor.furthest_commit.max(Some(to));
        cursor.stored_outside = kind == CommitKind::External;
        (cursor.forgotten, cursor.overran) = (None, false);
    }

    pub fn load(&mut self, offsets: &[(Partition, Offset)]) {
        for &(partition, _) in offsets {
            self.cursor_mut(partition);
        }
        for (topic, cursors) in (0..).map(TopicId).zip(&mut self.cursors) {
            for (index, cursor) in (0..).zip(cursors).filter(|(_, cursor)| !cursor.stored_outside) {
                let loaded = offsets.iter().find(|(held, _)| *held == Partition { topic, index });
                let loaded = loaded.map(|&(_, offset)| offset);
                if loaded < cursor.committed {
                    cursor.forgotten = Some(Cause::OffsetsLost);
                }
                cursor.committed = loaded;
            }
        }
    }

    pub fn expire(&mut self, partition: Partition) {
        let cursor = self.cursor_mut(partition);
        if !cursor.stored_outside {
            (cursor.committed, cursor.forgotten) = (None, Some(Cause::OffsetsExpired));
        }
    }
}

fn release(cursor: &mut Cursor, consumer: ConsumerId, cause: Cause, tenures: &mut Chunks<Tenure>) {
    if let Some(&(_, tenure)) = cursor.tenures.iter().find(|(owner, _)| *owner == consumer) {
        tenures[tenure as usize].ended.get_or_insert(cause);
    }
    cursor.displaced.take_if(|it| it.consumer == consumer);
    if cursor.owner == Some(consumer) {
        let heir = cursor.displaced.take().filter(|it| it.is_member);
        (cursor.owner, cursor.position) =
            (heir.map(|it| it.consumer), heir.and_then(|it| it.position));
    }
}
