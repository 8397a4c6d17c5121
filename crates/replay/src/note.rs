//! Which facts are worth a line in the event log.

use highwater_history::{Abandonment, Fact, Move};
use highwater_scenario::plan::Action;
use highwater_scenario::{Instant, Node, Plan, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub at: Instant,
    pub fact: Fact,
}

/// What a note is about, for filtering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Fault,
    Cluster,
    Producer,
    Consumer,
}

impl Subject {
    pub const ALL: [Self; 4] = [Self::Fault, Self::Cluster, Self::Producer, Self::Consumer];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "Faults",
            Self::Cluster => "Cluster",
            Self::Producer => "Producers",
            Self::Consumer => "Consumers",
        }
    }
}

impl Note {
    pub fn subject(&self) -> Subject {
        use Fact::*;
        match self.fact {
            EventFired { .. }
            | Stopping { .. }
            | Down { .. }
            | Started { .. }
            | Paused { .. }
            | Resumed { .. }
            | LinksBroken { .. }
            | LinksHealed { .. }
            | RollStep { .. }
            | DiskFilled { .. }
            | DiskFreed { .. }
            | Exiting { node: Node::Broker(_), .. } => Subject::Fault,
            Fenced { .. }
            | Unfenced { .. }
            | ControllerChanged { .. }
            | PartitionChanged { .. }
            | ReplicasChanged { .. }
            | Compacted { .. }
            | BecameLeader { .. }
            | Resigned { .. }
            | Appended { .. }
            | Deduplicated { .. }
            | Truncated { .. }
            | LogStartMoved { .. }
            | HighWatermark { .. } => Subject::Cluster,
            Sent { .. }
            | Dispatched { .. }
            | Retrying { .. }
            | Acked { .. }
            | Failed { .. }
            | TransactionEnded { .. }
            | ErrorReceived { node: Node::Producer(_), .. }
            | Exiting { node: Node::Producer(_), .. } => Subject::Producer,
            _ => Subject::Consumer,
        }
    }
}

/// Collects the notable facts of a run, in bounded memory.
#[derive(Clone, Default)]
pub struct Notebook {
    pub notes: Vec<Note>,
    /// Notable facts left out once the book was full.
    pub left_out: u64,
}

impl Notebook {
    /// Beyond this only faults are noted, and a scenario has a limited number of those.
    pub const CAPACITY: usize = 20_000;
    /// An error or a throw that was noted within this time is not noted again.
    pub const UNREPEATED: Span = Span::seconds(30);

    #[inline]
    pub fn observe(&mut self, plan: &Plan, at: Instant, fact: &Fact) {
        if !is_notable(plan, at, fact) || self.repeats(at, fact) {
            return;
        }
        let note = Note { at, fact: fact.clone() };
        if self.notes.len() < Self::CAPACITY || note.subject() == Subject::Fault {
            self.notes.push(note);
        } else {
            self.left_out += 1;
        }
    }

    /// A client in a retry loop gets one line, not one a retry; so does retention on each replica.
    fn repeats(&self, at: Instant, fact: &Fact) -> bool {
        let recent = self.notes.iter().rev().take(32);
        let mut recent = recent.take_while(|note| at - note.at < Self::UNREPEATED);
        match *fact {
            Fact::ErrorReceived { .. }
            | Fact::Abandoned { .. }
            | Fact::Positioned { why: Move::Seek, .. } => recent.any(|note| note.fact == *fact),
            Fact::LogStartMoved { partition: moved, to: start, .. } => recent.any(|note| {
                matches!(note.fact, Fact::LogStartMoved { partition, to, .. }
                    if (partition, to) == (moved, start))
            }),
            Fact::Compacted { broker: cleaner, partition: cleaned, .. } => recent.any(|note| {
                matches!(note.fact, Fact::Compacted { broker, partition, .. }
                    if (broker, partition, note.at) == (cleaner, cleaned, at))
            }),
            _ => false,
        }
    }
}

#[inline]
fn is_notable(plan: &Plan, at: Instant, fact: &Fact) -> bool {
    use Fact::*;
    match *fact {
        EventFired { event, undo, .. } => plan.events.iter().any(|it| {
            it.source == event && (is_its_own_news(&it.action) || it.note.is_some() && !undo)
        }),
        Started { .. } | PartitionChanged { .. } => at > Instant::ZERO,
        Positioned { why, .. } => !matches!(why, Move::PastUnreadable),
        Abandoned { why, .. } => why == Abandonment::HandlerThrew,
        TransactionEnded { commit, .. } => !commit,
        OffsetsLoaded { .. } => at > Instant::ZERO,
        Stopping { .. }
        | Down { .. }
        | Exiting { .. }
        | Paused { .. }
        | Resumed { .. }
        | LinksBroken { .. }
        | LinksHealed { .. }
        | RollStep { .. }
        | DiskFilled { .. }
        | DiskFreed { .. }
        | ControllerChanged { .. }
        | ReplicasChanged { .. }
        | Compacted { .. }
        | Fenced { .. }
        | Unfenced { .. }
        | Truncated { .. }
        | LogStartMoved { .. }
        | ErrorReceived { .. }
        | OffsetExpired { .. }
        | MemberLeft { .. }
        | Rebalanced { .. } => true,
        _ => false,
    }
}

/// The other actions speak through the facts that they cause.
pub fn is_its_own_news(action: &Action) -> bool {
    use Action::*;
    matches!(
        action,
        Set(_)
            | AddPartitions { .. }
            | Elect { .. }
            | Poison
            | Send
            | Roll { .. }
            | Reassign { .. }
    )
}
