//! What a run is waiting for, when a fault or a change seems to do nothing.
//!
//! The snapshot says what is pending, and the timeline's notes say when it ends. No end is
//! worked out from a timer: Kafka checks most of them late, and other events get in between.

mod brokers;
mod changes;
mod consumers;
mod faults;
mod obstacle;
mod operations;
mod producers;
mod retention;

use highwater_history::{Fact, Leadership};
use highwater_replay::{Note, Notebook, Timeline};
use highwater_scenario::catalogue::Scope;
use highwater_scenario::plan::{Action, Target};
use highwater_scenario::{
    Client, Config, Instant, Node, Partition, Plan, ProducerId, Setting, Settings, Span, TopicId,
};
use highwater_sim::World;
use highwater_sim::view::{PartitionView, Snapshot, Status};

use crate::words::span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wait {
    /// Settings are in backticks.
    pub sentence: String,
    /// When it ends, if that is within the surveyed part of the run.
    pub until: Option<Instant>,
}

/// How long something that has happened is still news.
const RECENT: Span = Span::seconds(10);

type Finder = fn(&Scene) -> Option<Wait>;

/// Causes come before their effects, and what lasts for minutes comes last.
const FINDERS: [Finder; 18] = [
    brokers::controller,
    operations::full_disk,
    brokers::unnoticed,
    operations::roll,
    brokers::leaderless,
    consumers::session,
    producers::below_min_isr,
    producers::stalled,
    producers::open_transaction,
    operations::reassignment,
    consumers::gathering,
    changes::poison,
    faults::passed,
    faults::idle_link,
    changes::added_partitions,
    operations::uncleaned,
    retention::undeleted,
    brokers::preferred_leader,
];

/// The wait that matters most at the playhead. `snapshot` is that of `timeline.current()`.
pub fn waiting(timeline: &Timeline, snapshot: &Snapshot) -> Option<Wait> {
    let (world, notes) = (timeline.current().world(), timeline.notes());
    // Once the notebook is full, a missing note proves nothing.
    let known = notes.get(Notebook::CAPACITY - 1).map_or(timeline.surveyed(), |note| note.at);
    let (past, future) = notes.split_at(notes.partition_point(|note| note.at <= world.now()));
    let scene = Scene {
        plan: world.plan(),
        config: world.config(),
        now: world.now(),
        future: &future[..future.partition_point(|note| note.at <= known)],
        world,
        snapshot,
        past,
        known,
    };
    scene.about_latest_event().iter().chain(&FINDERS).find_map(|find| find(&scene))
}

struct Scene<'a> {
    plan: &'a Plan,
    config: &'a Config,
    world: &'a World,
    snapshot: &'a Snapshot,
    now: Instant,
    past: &'a [Note],
    future: &'a [Note],
    /// How far the notes are complete.
    known: Instant,
}

impl<'a> Scene<'a> {
    /// What someone has just done goes before any older trouble.
    fn about_latest_event(&self) -> &'static [Finder] {
        let latest = self.plan.events.iter().rfind(|event| event.at <= self.now);
        let Some(event) = latest.filter(|event| self.now - event.at < RECENT) else { return &[] };
        match (&event.action, event.targets.first()) {
            (Action::Poison, _) => &[changes::poison],
            (Action::AddPartitions { .. }, _) => &[changes::added_partitions],
            (Action::Set(config), _) if retention::is_changed(self, config, event.at) => {
                &[brokers::controller, retention::undeleted]
            }
            (_, Some(Target::Node(Node::Consumer(_)))) => &[consumers::session],
            (_, Some(Target::Node(Node::Producer(_)))) => {
                &[producers::stalled, producers::open_transaction]
            }
            _ => &[],
        }
    }

    fn status(&self, node: Node) -> Status {
        match node {
            Node::Controller => self.snapshot.controller,
            Node::Voter(id) => {
                self.snapshot.quorum.as_ref().map_or(Status::Running, |it| it.voters[id.index()])
            }
            Node::Broker(id) => self.snapshot.brokers[id.index()].status,
            Node::Producer(id) => self.snapshot.producers[id.index()].status,
            Node::Consumer(id) => self.snapshot.consumers[id.index()].status,
        }
    }

    fn next(&self, test: &dyn Fn(&Fact) -> bool) -> Option<Instant> {
        self.future.iter().find(|note| test(&note.fact)).map(|note| note.at)
    }

    fn last(&self, test: &dyn Fn(&Fact) -> bool) -> Option<Instant> {
        self.past.iter().rfind(|note| test(&note.fact)).map(|note| note.at)
    }

    /// The notes from `lead` before `at` up to now.
    fn since(&self, at: Instant, lead: Span) -> &'a [Note] {
        &self.past[self.past.partition_point(|note| note.at + lead < at)..]
    }

    fn started_since(&self, node: Node, at: Instant) -> bool {
        let mut notes = self.since(at, Span::ZERO).iter();
        notes.any(|note| note.at > at && note.fact == Fact::Started { node })
    }

    fn partitions_of(&self, topic: TopicId) -> &'a [PartitionView] {
        let all = &self.snapshot.partitions;
        let rest = &all[all.partition_point(|view| view.partition.topic < topic)..];
        &rest[..rest.partition_point(|view| view.partition.topic == topic)]
    }

    fn is_written(&self, topic: TopicId) -> bool {
        let feeds =
            |id: ProducerId| self.plan.producers[id.index()].topic == topic && self.has_records(id);
        self.running_producers().any(feeds)
            || self.plan.consumers.iter().any(|it| it.output == Some(topic))
    }

    /// Whether the producer has records in hand or still to come.
    fn has_records(&self, id: ProducerId) -> bool {
        let (planned, view) =
            (&self.plan.producers[id.index()], &self.snapshot.producers[id.index()]);
        view.buffered + view.in_flight > 0 || self.now < planned.scheduled(planned.count)
    }

    /// When the partition first comes to be in a state that passes the test.
    fn next_state(&self, of: Partition, test: &dyn Fn(&Leadership) -> bool) -> Option<Instant> {
        self.next(&|fact| {
            matches!(fact, Fact::PartitionChanged { partition, state, .. }
                if *partition == of && test(state))
        })
    }
}

fn earlier(a: Option<Instant>, b: Option<Instant>) -> Option<Instant> {
    a.into_iter().chain(b).min()
}

/// A setting that is a length of time, as in "`request.timeout.ms` (30 s)".
#[derive(Clone, Copy)]
struct Timer {
    name: &'static str,
    length: Span,
}

impl Timer {
    fn of(settings: &Settings, setting: Setting) -> Self {
        Self::of_client(settings, setting, Client::Java)
    }

    fn of_client(settings: &Settings, setting: Setting, client: Client) -> Self {
        Self { name: setting.entry(client).name, length: settings.span(setting) }
    }

    /// How long a producer waits for a reply.
    fn for_reply(settings: &Settings, client: Client) -> Self {
        let is_own = Setting::SocketTimeoutMs
            .own_entry(client)
            .is_some_and(|it| it.scopes.contains(&Scope::Producer));
        let setting = if is_own { Setting::SocketTimeoutMs } else { Setting::RequestTimeoutMs };
        Self { name: setting.entry(client).name, length: settings.span(Setting::SocketTimeoutMs) }
    }
}

impl std::fmt::Display for Timer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let length =
            if self.length == Span::FOREVER { "no limit".into() } else { span(self.length) };
        write!(f, "`{}` ({length})", self.name)
    }
}
