//! Events as people write them: what is done, to what, and when.

use crate::scenario::Overrides;
use crate::{BrokerId, Instant, Rate, Span, VoterId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Instant,
    pub action: Action,
    pub target: Option<Target>,
    /// The other side of a network fault. Empty means everyone.
    pub peers: Vec<Target>,
    /// The file's `for`: undo the fault after this long.
    pub lasts: Option<Span>,
    /// The author's words, for the timeline.
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Down(Outage),
    Start,
    Pause,
    Resume,
    Link(LinkFault),
    Heal,
    /// With no target, changes the brokers' cluster-wide settings.
    Set(Changes),
    AddPartitions {
        to: u16,
    },
    Elect {
        unclean: bool,
    },
    Poison,
    /// A producer's application hands over records, beside its schedule. With no `key`, each
    /// takes the key that its turn gives it.
    Send {
        count: u32,
        key: Option<String>,
        /// The records have no value, and so delete their key from a compacted topic.
        tombstone: bool,
    },
    /// Restarts the target's brokers, or all of them, in turn.
    Roll(Roll),
    Reassign {
        /// The replicas that each partition is to have.
        assignment: Vec<Vec<BrokerId>>,
    },
    FillDisk,
    /// Does nothing, and so only puts the event's `note` on the timeline.
    Note,
}

/// What a `set` changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub config: Overrides,
    /// Of a producer.
    pub rate: Option<Rate>,
    /// Of a consumer.
    pub processing: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roll {
    pub wait: RollWait,
    /// From one broker being ready to the stop of the next.
    pub gap: Span,
    /// From a broker's exit to its start.
    pub down: Span,
    /// Each broker comes back with an empty disk. Unset: the cluster's `ephemeral`.
    pub wipe: Option<bool>,
}

/// When a roll counts a broker as ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RollWait {
    /// The controller has taken it back, as a readiness probe would see.
    Started,
    /// It is also in the ISR of every partition of which it has a replica.
    #[default]
    InSync,
}

impl From<Overrides> for Changes {
    fn from(config: Overrides) -> Self {
        Self { config, ..Self::default() }
    }
}

/// The ways in which a process goes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    Stop,
    Crash,
    PowerOff,
    Wipe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkFault {
    Cut,
    DropReplies,
    Slow { by: Span },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Broker(BrokerId),
    Rack(String),
    /// Every controller.
    Controller,
    /// `controller:N`.
    Voter(VoterId),
    ActiveController,
    Producer(String),
    Consumer(String),
    Topic(String),
    Leader {
        topic: String,
        partition: u16,
    },
    Coordinator {
        group: String,
    },
    /// `transaction_coordinator:ID`, by `transactional.id`.
    TransactionCoordinator {
        id: String,
    },
}

impl Event {
    pub fn new(at: Instant, action: Action, target: Option<Target>) -> Self {
        Self { at, action, target, peers: Vec::new(), lasts: None, note: None }
    }
}

impl Action {
    /// The file's `do`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Down(outage) => outage.name(),
            Self::Start => "start",
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Link(LinkFault::Cut) => "cut",
            Self::Link(LinkFault::DropReplies) => "drop_replies",
            Self::Link(LinkFault::Slow { .. }) => "slow",
            Self::Heal => "heal",
            Self::Set(_) => "set",
            Self::AddPartitions { .. } => "add_partitions",
            Self::Elect { .. } => "elect",
            Self::Poison => "poison",
            Self::Send { .. } => "send",
            Self::Roll(_) => "roll",
            Self::Reassign { .. } => "reassign",
            Self::FillDisk => "fill_disk",
            Self::Note => "note",
        }
    }

    /// One of each `do`, with default or empty arguments.
    pub fn all() -> [Self; 20] {
        [
            Self::Down(Outage::Crash),
            Self::Down(Outage::PowerOff),
            Self::Down(Outage::Wipe),
            Self::Down(Outage::Stop),
            Self::Start,
            Self::Pause,
            Self::Resume,
            Self::Link(LinkFault::Cut),
            Self::Link(LinkFault::DropReplies),
            Self::Link(LinkFault::Slow { by: Span::ZERO }),
            Self::Heal,
            Self::Set(Changes::default()),
            Self::AddPartitions { to: 0 },
            Self::Elect { unclean: false },
            Self::Poison,
            Self::Send { count: 1, key: None, tombstone: false },
            Self::Roll(Roll::default()),
            Self::Reassign { assignment: Vec::new() },
            Self::FillDisk,
            Self::Note,
        ]
    }

    /// Whether an event may carry `for`.
    pub fn can_last(&self) -> bool {
        matches!(
            self,
            Self::Down(_)
                | Self::Pause
                | Self::Link(_)
                | Self::Set(_)
                | Self::Poison
                | Self::FillDisk
        )
    }
}
