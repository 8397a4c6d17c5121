//! The things in a run that a step of narration can wait for.

use highwater_explain::node_name;
use highwater_history::{Abandonment, Exit, Fact, Move, Offset, RecordId, RecordSource};
use highwater_scenario::{Action, Error, Instant, Node, Partition, Plan, plan};

/// The first word of a step's `when`. `docs/lessons.md` describes each.
const WORDS: [&str; 36] = [
    "start",
    "then",
    "end",
    "event",
    "undo",
    "fenced",
    "rolling",
    "rolled",
    "controller",
    "no_controller",
    "moving",
    "moved",
    "filled",
    "halted",
    "elected",
    "offline",
    "isr",
    "appended",
    "readable",
    "truncated",
    "deleted",
    "compacted",
    "deduplicated",
    "sent",
    "acked",
    "retry",
    "failed",
    "error",
    "aborted",
    "assigned",
    "reset",
    "delivered",
    "processed",
    "threw",
    "committed",
    "left",
];

/// A word, and perhaps what must go with it: `elected`, `isr 1`, `error REQUEST_TIMED_OUT`.
pub(crate) struct Cue<'a> {
    pub word: &'a str,
    pub detail: Option<String>,
}

/// What the fact that met a cue was about.
#[derive(Default)]
pub(crate) struct Sighting {
    pub who: Option<Node>,
    pub offset: Option<Offset>,
    /// What a cue's second word is compared with, in place of the node's name.
    detail: Option<String>,
}

impl<'a> Cue<'a> {
    pub fn parse(when: &'a str) -> Result<Self, Error> {
        let (word, detail) =
            when.split_once(' ').map_or((when, None), |(a, b)| (a, Some(b.to_owned())));
        if WORDS.contains(&word) {
            return Ok(Self { word, detail });
        }
        let mut error = Error::unknown("cue", word, &WORDS);
        if Action::all().iter().any(|action| action.name() == word) {
            error.remedy = "To wait for a fault, give its event's number, as in `event 1`.".into();
        }
        Err(error)
    }

    pub fn spot(&self, plan: &Plan, at: Instant, fact: &Fact) -> Option<Sighting> {
        let sighting = self.in_cluster(plan, at, fact).or_else(|| self.in_client(fact))?;
        let detail = || sighting.detail.clone().or(sighting.who.map(|who| node_name(plan, who)));
        let offset = || sighting.offset.map(|offset| offset.0.to_string());
        (self.detail.is_none() || [detail(), offset()].contains(&self.detail)).then_some(sighting)
    }

    fn in_cluster(&self, plan: &Plan, at: Instant, fact: &Fact) -> Option<Sighting> {
        let shown = |partition: &Partition| !plan.topic(partition.topic).kind.is_internal();
        let broker = |id| Sighting::of(Node::Broker(id));
        Some(match (self.word, fact) {
            ("event" | "undo", Fact::EventFired { event, undo, nodes })
                if (*undo || ends_a_set(plan, *event, at)) == (self.word == "undo") =>
            {
                Sighting { who: nodes.first().copied(), ..Sighting::default() }.with(&(event + 1))
            }
            ("fenced", Fact::Fenced { broker: id })
            | ("rolling", Fact::RollStep { broker: Some(id), .. })
            | ("filled", Fact::DiskFilled { broker: id }) => broker(*id),
            ("controller", Fact::ControllerChanged { active: Some(node) })
            | ("halted", Fact::Exiting { node, why: Exit::DiskFull }) => Sighting::of(*node),
            ("rolled", Fact::RollStep { broker: None, .. })
            | ("no_controller", Fact::ControllerChanged { active: None }) => Sighting::default(),
            ("moving" | "moved", Fact::ReplicasChanged { partition, state })
                if shown(partition) =>
            {
                let has_ended = state.adding.is_empty() && state.removing.is_empty();
                (has_ended == (self.word == "moved")).then(Sighting::default)?
            }
            (_, Fact::PartitionChanged { partition, state, election })
                if shown(partition) && at > Instant::ZERO =>
            {
                match (self.word, state.leader) {
                    ("elected", Some(leader)) if election.is_some() => broker(leader),
                    ("isr", Some(leader)) => broker(leader).with(&state.isr.len()),
                    ("offline", None) => Sighting::default(),
                    _ => return None,
                }
            }
            ("deduplicated", Fact::Deduplicated { broker: id, partition, .. })
                if shown(partition) =>
            {
                broker(*id)
            }
            ("readable", Fact::HighWatermark { broker: id, partition, offset })
                if shown(partition) && offset.0 > 0 =>
            {
                broker(*id).at(*offset)
            }
            ("appended", Fact::Appended { broker: id, partition, offset: to, .. })
            | ("truncated", Fact::Truncated { broker: id, partition, to, .. })
            | ("compacted", Fact::Compacted { broker: id, partition, offset: to })
            | ("deleted", Fact::LogStartMoved { broker: id, partition, to })
                if shown(partition) =>
            {
                broker(*id).at(*to)
            }
            _ => return None,
        })
    }

    fn in_client(&self, fact: &Fact) -> Option<Sighting> {
        let member = |id| Sighting::of(Node::Consumer(id));
        Some(match (self.word, fact) {
            ("sent", Fact::Dispatched { record, .. }) => Sighting::sender(*record),
            ("acked", Fact::Acked { record, offset, .. }) => {
                Sighting { offset: *offset, ..Sighting::sender(*record) }
            }
            ("aborted", Fact::TransactionEnded { commit: false, .. }) => Sighting::default(),
            ("retry", Fact::Retrying { error, .. }) | ("failed", Fact::Failed { error, .. }) => {
                Sighting::default().with(&error.name())
            }
            ("error", Fact::ErrorReceived { node, error }) => {
                Sighting::of(*node).with(&error.name())
            }
            ("assigned", Fact::Assigned { consumer, .. })
            | ("threw", Fact::Abandoned { consumer, why: Abandonment::HandlerThrew, .. })
            | ("left", Fact::MemberLeft { consumer, .. }) => member(*consumer),
            (
                "reset",
                Fact::Positioned {
                    consumer,
                    offset,
                    why: Move::NoOffset(_) | Move::OutOfRange(_),
                    ..
                },
            )
            | ("delivered", Fact::Delivered { consumer, offset, .. })
            | ("processed", Fact::Processed { consumer, offset, .. })
            | ("committed", Fact::Committed { consumer, offset, .. }) => {
                member(*consumer).at(*offset)
            }
            _ => return None,
        })
    }
}

/// The end of a `set` with `for` is planned as a second `set`.
fn ends_a_set(plan: &Plan, event: u32, at: Instant) -> bool {
    let first = plan.events.iter().find(|it| it.source == event);
    first.is_some_and(|it| matches!(it.action, plan::Action::Set(_)) && it.at < at)
}

impl Sighting {
    fn of(node: Node) -> Self {
        Self { who: Some(node), ..Self::default() }
    }

    fn sender(record: RecordId) -> Self {
        Self::of(match record.source {
            RecordSource::Producer(id) => Node::Producer(id),
            RecordSource::Consumer(id) => Node::Consumer(id),
        })
    }

    fn at(self, offset: Offset) -> Self {
        Self { offset: Some(offset), ..self }
    }

    fn with(self, detail: &dyn ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }
}
