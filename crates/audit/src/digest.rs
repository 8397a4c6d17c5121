//! A hash of the whole history. It is fed explicit 64-bit words, never `usize` or memory, so that
//! it is the same on every target. It tells runs apart; it is not cryptographic.

use highwater_history::{
    Entry, ErrorCode, Exit, Fact, LeaderEpoch, Move, Offset, RecordId, RecordSource, Truncation,
};
use highwater_scenario::{
    BrokerId, ConsumerId, GroupId, Instant, LinkFault, Node, OffsetReset, Partition, TopicId,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Digest(pub u64);

impl Digest {
    #[inline]
    fn mix(&mut self, word: u64) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        self.0 = (self.0.rotate_left(27) ^ word).wrapping_add(1).wrapping_mul(ODD);
    }

    fn mix_all<T: Word>(&mut self, items: &[T]) {
        self.mix(items.len() as u64);
        items.iter().for_each(|item| self.mix(item.word()));
    }

    #[inline]
    pub fn add(&mut self, now: Instant, fact: &Fact) {
        macro_rules! feed {
            ($tag:literal $(, $part:expr)* $(; $list:expr)*) => {{
                self.mix(now.0 << 6 | $tag);
                $(self.mix($part.word());)*
                $(self.mix_all($list);)*
            }};
        }
        use Fact::*;
        match fact {
            EventFired { event, undo, nodes } => feed!(0, event, undo; nodes),
            Stopping { node } => feed!(1, node),
            Down { node, how } => feed!(2, node, *how as u32),
            Exiting { node, why } => feed!(3, node, why),
            Started { node } => feed!(4, node),
            Paused { node } => feed!(5, node),
            Resumed { node } => feed!(6, node),
            LinksBroken { node, peers, fault } => feed!(7, node, fault; peers),
            LinksHealed { node, peers } => feed!(8, node; peers),
            Fenced { broker } => feed!(9, broker),
            Unfenced { broker } => feed!(10, broker),
            PartitionChanged { partition, state, election } => {
                let election = election.map(|election| election as u32);
                let (isr, elr) = (&state.isr, &state.elr);
                feed!(11, partition, state.leader, state.leader_epoch, election; isr; elr)
            }
            BecameLeader { broker, partition, epoch } => feed!(12, broker, partition, epoch),
            Resigned { broker, partition } => feed!(13, broker, partition),
            Appended { broker, partition, offset, epoch, entry } => {
                feed!(14, broker, partition, offset, epoch, entry)
            }
            Deduplicated { broker, partition, record } => feed!(15, broker, partition, record),
            Truncated { broker, partition, to, why } => feed!(16, broker, partition, to, why),
            LogStartMoved { broker, partition, to } => feed!(17, broker, partition, to),
            HighWatermark { broker, partition, offset } => feed!(18, broker, partition, offset),
            Sent { record, topic, key, input } => feed!(19, record, topic, key, input),
            Dispatched { record, partition, broker, attempt } => {
                feed!(20, record, partition, broker, attempt)
            }
            Retrying { record, error } => feed!(21, record, error),
            Acked { record, partition, offset } => feed!(22, record, partition, offset),
            Failed { record, error } => feed!(23, record, error),
            ErrorReceived { node, error } => feed!(24, node, error),
            TransactionEnded { source, commit, timed_out } => feed!(25, source, commit, timed_out),
            Assigned { consumer, partition } => feed!(26, consumer, partition),
            Revoked { consumer, partition } => feed!(27, consumer, partition),
            Positioned { consumer, partition, offset, why } => {
                feed!(28, consumer, partition, offset, why)
            }
            Delivered { consumer, partition, offset, record } => {
                feed!(29, consumer, partition, offset, record)
            }
            Processed { consumer, partition, offset, record } => {
                feed!(30, consumer, partition, offset, record)
            }
            Abandoned { consumer, record, why } => feed!(31, consumer, record, *why as u32),
            Committed { consumer, partition, offset, kind } => {
                feed!(32, consumer, partition, offset, *kind as u32)
            }
            OffsetsLoaded { group, broker, offsets } => feed!(33, group, broker; offsets),
            OffsetExpired { group, partition } => feed!(34, group, partition),
            MemberLeft { consumer, why } => feed!(35, consumer, *why as u32),
            Rebalanced { group, generation, members } => feed!(36, group, generation; members),
            RollStep { event, broker } => feed!(37, event, broker),
            DiskFilled { broker } => feed!(38, broker),
            DiskFreed { broker } => feed!(39, broker),
            ControllerChanged { active } => feed!(40, active),
            ReplicasChanged { partition, state } => {
                feed!(41, partition; &state.replicas; &state.adding; &state.removing)
            }
            Compacted { broker, partition, offset } => feed!(42, broker, partition, offset),
        }
    }
}

/// A value folded into one word.
trait Word {
    fn word(&self) -> u64;
}

macro_rules! words {
    ($($type:ty: |$value:pat_param| $word:expr;)*) => {$(
        impl Word for $type {
            #[inline]
            fn word(&self) -> u64 {
                let $value = *self;
                $word
            }
        }
    )*};
}

words! {
    bool: |flag| flag.into();
    u32: |number| number.into();
    Offset: |offset| offset.0;
    LeaderEpoch: |epoch| epoch.0.into();
    BrokerId: |id| id.0.into();
    ConsumerId: |id| id.0.into();
    GroupId: |id| id.0.into();
    TopicId: |id| id.0.into();
    ErrorCode: |error| error as u64;
    Partition: |partition| partition.topic.word() << 16 | u64::from(partition.index);
    (Partition, Offset): |(partition, offset)| partition.word().rotate_left(32) ^ offset.0;
    RecordId: |record| record.source.word() << 32 | u64::from(record.index);
    RecordSource: |source| match source {
        RecordSource::Producer(id) => id.0.into(),
        RecordSource::Consumer(id) => 1 << 16 | id.word(),
    };
    Node: |node| match node {
        Node::Controller => 0,
        Node::Broker(id) => 1 << 16 | id.word(),
        Node::Producer(id) => 2 << 16 | u64::from(id.0),
        Node::Consumer(id) => 3 << 16 | id.word(),
        Node::Voter(id) => 4 << 16 | u64::from(id.0),
    };
    Entry: |entry| match entry {
        Entry::Record { record, transaction } => {
            record.word() << 2 ^ transaction.map(|pid| pid.0).word().rotate_left(51)
        }
        Entry::Marker { pid, commit } => u64::from(pid.0) << 3 | commit.word() << 2 | 1,
        Entry::Internal => 2,
    };
    Exit: |exit| match exit {
        Exit::HandlerThrew => 0,
        Exit::Fatal(error) => 1 + error.word(),
        Exit::DiskFull => 1 << 16,
    };
    LinkFault: |fault| match fault {
        LinkFault::Cut => 0,
        LinkFault::DropReplies => 1,
        LinkFault::Slow { by } => by.0 << 2 | 2,
    };
    Truncation: |why| match why {
        Truncation::PowerLoss => 0,
        Truncation::DiskLoss => 1,
        Truncation::Diverged { leader } => 1 + leader.word(),
        Truncation::Reassigned => 1 << 16,
    };
    OffsetReset: |reset| match reset {
        OffsetReset::Earliest => 0,
        OffsetReset::Latest => 1,
        OffsetReset::None => 2,
        OffsetReset::ByDuration(span) => span.0 << 2 | 3,
    };
    Move: |why| match why {
        Move::Committed => 0,
        Move::Truncated => 1,
        Move::Seek => 2,
        Move::PastUnreadable => 3,
        Move::NoOffset(reset) => reset.word() << 3 | 4,
        Move::OutOfRange(reset) => reset.word() << 3 | 5,
    };
}

impl<T: Word> Word for Option<T> {
    #[inline]
    fn word(&self) -> u64 {
        self.as_ref().map_or(0, |value| value.word().wrapping_add(1))
    }
}
