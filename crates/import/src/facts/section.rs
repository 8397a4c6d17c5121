//! Settings that were given together, and what is known of the node, topic or client that has them.

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client, Commit, Framework, OnError};

use super::entry::{Entry, Located};
use super::layout::Partition;
use super::program::Program;
use crate::syntax::Syntax;
use crate::{Caveat, Place, ValueSource};

/// Whose settings a section holds, as far as its format tells.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Broker,
    /// The name is empty if the text gives none, and the settings are then any topic's.
    Topic(String),
    /// The topics that the application creates, if nothing else declares them.
    CreatedTopics,
    Producer,
    Consumer,
    /// A producer, a consumer or both.
    Clients,
    Unknown,
}

impl Audience {
    /// `scope` is a producer's or a consumer's.
    pub fn of(scope: Scope) -> Self {
        if scope == Scope::Producer { Self::Producer } else { Self::Consumer }
    }

    pub fn or(self, other: &Self) -> Self {
        if self == Self::Unknown { other.clone() } else { self }
    }
}

/// Where a section comes from. Of two values for one setting, the later variant wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// What an image or a framework sets unless it is told otherwise.
    Preset,
    /// Picked out of code or other text, whose rules we do not know.
    Guessed,
    /// A default that several clients or nodes share, and that each may override.
    Shared,
    /// In a file that Kafka reads.
    Written,
    /// Printed by a process as it started.
    Logged,
    /// Set while running, for every broker.
    ClusterWide,
    /// What a running broker or topic says that it uses.
    Live,
}

impl Precedence {
    /// It is there to be overridden.
    pub fn is_fallback(self) -> bool {
        matches!(self, Self::Preset | Self::Shared)
    }

    /// A running program lists every setting that it has, whether or not anyone chose it.
    pub fn is_printed(self) -> bool {
        self >= Self::Logged
    }
}

/// Marks the defaults with which Kafka Connect starts a task's client.
#[derive(Clone, PartialEq, Eq)]
pub enum Connect {
    Worker,
    /// With the name of its worker, if the file says.
    Connector {
        worker: Option<String>,
    },
}

/// Settings that were given together.
#[derive(Clone)]
pub struct Section {
    pub audience: Audience,
    pub precedence: Precedence,
    pub syntax: Syntax,
    /// Where it begins.
    pub at: Place,
    pub entries: Vec<Entry>,
    /// The scopes that read it, once its keys have shown them.
    pub scopes: Option<Vec<Scope>>,
    /// Filled in by [`Facts::add`].
    pub program: Program,
    /// Which of the program's clients or nodes it is for, such as a binding. Unset, it is for all.
    pub member: Option<String>,
    /// The client that is simulated, if the format or the text around the settings tells.
    pub client: Option<Client>,
    /// The real library, if it is not one that is simulated.
    pub other_library: Option<&'static str>,
    /// The program that runs the client, such as a log shipper.
    pub tool: Option<&'static str>,
    /// It has the defaults of `kafka-console-producer`.
    pub is_console: bool,
    pub piece: ClientPiece,
    pub behaviour: ConsumerBehaviour,
    /// The topics that the client uses or creates, if the file says.
    pub topics: Vec<String>,
    /// Set if Spring Kafka runs the consumer.
    pub listener: Option<Listener>,
    /// Why it is not known when the consumer commits. An answer to that question lifts it.
    pub commit_caveat: Option<Caveat>,
    pub connect: Option<Connect>,
    /// A topic's size, as written.
    pub partitions: Option<Entry>,
    pub replicas: Option<Entry>,
    /// The fewest in-sync replicas that a partition of the topic was seen with; 0 with no leader.
    pub in_sync: Option<Located<u32>>,
    /// Where the topic's replicas are, in the order of its partitions.
    pub placed: Vec<Partition>,
    /// It lists every setting of its topic that is not at Kafka's default.
    pub is_exhaustive: bool,
    /// They hold for whichever cluster, topic or client the section is for.
    pub caveats: Vec<Caveat>,
}

impl Section {
    pub fn new(
        audience: Audience,
        precedence: Precedence,
        syntax: Syntax,
        entries: Vec<Entry>,
    ) -> Self {
        Self {
            audience,
            precedence,
            syntax,
            at: entries.first().map(|entry| entry.at.clone()).unwrap_or_default(),
            entries,
            scopes: None,
            program: Program::default(),
            member: None,
            client: None,
            other_library: None,
            tool: None,
            is_console: false,
            piece: ClientPiece::Whole,
            behaviour: ConsumerBehaviour::default(),
            topics: Vec::new(),
            listener: None,
            commit_caveat: None,
            connect: None,
            partitions: None,
            replicas: None,
            in_sync: None,
            placed: Vec::new(),
            is_exhaustive: false,
            caveats: Vec::new(),
        }
    }

    pub fn of_client(self, client: Option<Client>) -> Self {
        Self { client, ..self }
    }

    pub fn of_member(self, member: &str) -> Self {
        Self { member: Some(member.into()), ..self }
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// Whether it is for a KRaft node that is no broker.
    pub fn is_controllers(&self) -> bool {
        self.get("process.roles").is_some_and(|roles| {
            roles.value.contains("controller") && !roles.value.contains("broker")
        })
    }
}

/// Spring Kafka's listener container.
#[derive(Clone, Default)]
pub struct Listener {
    pub ack_mode: Option<Entry>,
    pub ack_count: Option<Entry>,
    pub concurrency: Option<Entry>,
}

/// How much of a client a section of source code has. The rest may be in another file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ClientPiece {
    #[default]
    Whole,
    /// Settings from which no client is made in their own file.
    Settings,
    /// It makes a client from settings that are built elsewhere.
    Maker,
    /// Settings for any client that is made from it, as those of KafkaJS's `new Kafka` are.
    Common,
    /// A loop, a handler or other calls on a client.
    Calls,
}

impl ClientPiece {
    /// Whether it only adds to clients that are made by other code.
    pub fn is_addition(self) -> bool {
        matches!(self, Self::Common | Self::Calls)
    }
}

/// A function that is given a record.
#[derive(Clone)]
pub struct Callee {
    pub name: String,
    pub at: Place,
    /// It is what its statement is for, and yields no value for later ones.
    pub is_main: bool,
    /// It is also imported or passed in by its name, as the application's own handler is.
    pub is_handler: bool,
    /// The library waits for the handler's promise.
    pub is_promised: bool,
    pub is_unawaited: bool,
    /// Go code that does not look at what it returns.
    pub is_unchecked: bool,
}

/// What an application does around its consumer, as far as its code or its framework's keys show.
#[derive(Clone, Default)]
pub struct ConsumerBehaviour {
    pub framework: Option<Framework>,
    pub commit: Option<Located<Commit>>,
    /// What holds in its place, where a condition decides.
    pub other_commit: Option<Commit>,
    /// How to make it commit in another way, where that takes more than a call.
    pub commit_step: Option<&'static str>,
    /// In milliseconds, as is `backoff`.
    pub commit_interval: Option<Entry>,
    pub attempts: Option<Entry>,
    pub backoff: Option<Entry>,
    pub on_error: Option<(OnError, ValueSource)>,
    /// Why it is not known what follows a handler's error. An answer to that question lifts it.
    pub error_caveat: Option<Caveat>,
    /// It holds if auto-commit is off, since this code commits nothing.
    pub without_auto_commit: Option<Caveat>,
    /// It holds if auto-commit is on, since the timer does not wait for this code's own commits.
    pub with_auto_commit: Option<Caveat>,
    /// What its loop calls, until all files are read, and the answer for `commit` that clears it.
    pub callees: Option<(Vec<Callee>, String)>,
    /// The calls in its loop that work on a record comes after, so that none of them may commit.
    pub calls_before_work: Vec<Located<String>>,
    /// The last of the callees whose body is in none of the files.
    pub unseen: Option<Callee>,
    /// The line that would store each record's offset, at the one that it would follow.
    pub missing_store: Option<Located<String>>,
    /// Only its handler can show when offsets are marked.
    pub awaits_handler: bool,
    pub shows_handler: bool,
    /// The settings of the producer with which it writes its results.
    pub output: Vec<Section>,
}

impl ConsumerBehaviour {
    /// What the sections say together. Where they differ, the later one wins.
    pub fn of(sections: &[&Section]) -> Self {
        let mut all = Self::default();
        for section in sections {
            let it = section.behaviour.clone();
            all = Self {
                framework: it.framework.or(all.framework),
                commit: it.commit.or(all.commit),
                other_commit: it.other_commit.or(all.other_commit),
                commit_step: it.commit_step.or(all.commit_step),
                commit_interval: it.commit_interval.or(all.commit_interval),
                attempts: it.attempts.or(all.attempts),
                backoff: it.backoff.or(all.backoff),
                on_error: it.on_error.or(all.on_error),
                error_caveat: all.error_caveat.or(it.error_caveat),
                without_auto_commit: all.without_auto_commit.or(it.without_auto_commit),
                with_auto_commit: all.with_auto_commit.or(it.with_auto_commit),
                callees: None,
                calls_before_work: Vec::new(),
                missing_store: None,
                unseen: all.unseen.or(it.unseen),
                awaits_handler: it.awaits_handler || all.awaits_handler,
                shows_handler: it.shows_handler || all.shows_handler,
                output: [all.output, it.output].concat(),
            };
        }
        let is_springs = sections.iter().any(|it| it.listener.is_some());
        Self { framework: all.framework.or(is_springs.then_some(Framework::SpringKafka)), ..all }
    }
}
