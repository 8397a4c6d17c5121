//! The run at the playhead, with the notes before and after it.

use highwater_history::{Fact, Leadership};
use highwater_replay::Note;
use highwater_scenario::{Config, Instant, Node, Partition, Plan, ProducerId, Span, TopicId};
use highwater_sim::World;
use highwater_sim::view::{PartitionView, Snapshot};

pub(super) struct RunView<'a> {
    pub plan: &'a Plan,
    pub config: &'a Config,
    pub world: &'a World,
    pub snapshot: &'a Snapshot,
    pub now: Instant,
    pub past: &'a [Note],
    pub future: &'a [Note],
    /// How far the notes are complete.
    pub known: Instant,
}

impl<'a> RunView<'a> {
    pub fn next(&self, test: &dyn Fn(&Fact) -> bool) -> Option<Instant> {
        self.future.iter().find(|note| test(&note.fact)).map(|note| note.at)
    }

    pub fn last(&self, test: &dyn Fn(&Fact) -> bool) -> Option<Instant> {
        self.past.iter().rfind(|note| test(&note.fact)).map(|note| note.at)
    }

    /// The notes from `lead` before `at` up to now.
    pub fn since(&self, at: Instant, lead: Span) -> &'a [Note] {
        &self.past[self.past.partition_point(|note| note.at + lead < at)..]
    }

    pub fn started_since(&self, node: Node, at: Instant) -> bool {
        let mut notes = self.since(at, Span::ZERO).iter();
        notes.any(|note| note.at > at && note.fact == Fact::Started { node })
    }

    pub fn partitions_of(&self, topic: TopicId) -> &'a [PartitionView] {
        let all = &self.snapshot.partitions;
        let rest = &all[all.partition_point(|view| view.partition.topic < topic)..];
        &rest[..rest.partition_point(|view| view.partition.topic == topic)]
    }

    pub fn is_written(&self, topic: TopicId) -> bool {
        let feeds =
            |id: ProducerId| self.plan.producers[id.index()].topic == topic && self.has_records(id);
        self.running_producers().any(feeds)
            || self.plan.consumers.iter().any(|it| it.output == Some(topic))
    }

    /// Whether the producer has records in hand or still to come.
    pub fn has_records(&self, id: ProducerId) -> bool {
        let (planned, view) =
            (&self.plan.producers[id.index()], &self.snapshot.producers[id.index()]);
        view.buffered + view.in_flight > 0 || self.now < planned.scheduled(planned.count)
    }

    /// When the partition first comes to be in a state that passes the test.
    pub fn next_state(&self, of: Partition, test: &dyn Fn(&Leadership) -> bool) -> Option<Instant> {
        self.next(&|fact| {
            matches!(fact, Fact::PartitionChanged { partition, state, .. }
                if *partition == of && test(state))
        })
    }
}

pub(super) fn earlier(a: Option<Instant>, b: Option<Instant>) -> Option<Instant> {
    a.into_iter().chain(b).min()
}
