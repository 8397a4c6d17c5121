//! What an application does around its consumer, as far as its code or its framework's keys show.

use highwater_scenario::{Commit, Framework, OnError};

use crate::facts::{Entry, Section, Stated};
use crate::{Caveat, Place, Source};

pub const NO_GROUP: &str = "Use a fixed group, whose commits say where to resume";

/// How much of a client a section of source code has. The rest may be in another file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Piece {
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

impl Piece {
    /// Whether it only adds to clients that are made by other code.
    pub fn is_guest(self) -> bool {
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

#[derive(Clone, Default)]
pub struct Conduct {
    pub framework: Option<Framework>,
    pub commit: Option<Stated<Commit>>,
    /// What holds in its place, where a condition decides.
    pub other_commit: Option<Commit>,
    /// How to make it commit in another way, where that takes more than a call.
    pub commit_step: Option<&'static str>,
    /// In milliseconds, as is `backoff`.
    pub commit_interval: Option<Entry>,
    pub attempts: Option<Entry>,
    pub backoff: Option<Entry>,
    pub on_error: Option<(OnError, Source)>,
    /// Why it is not known what follows a handler's error. An answer to that question lifts it.
    pub error_caveat: Option<Caveat>,
    /// It holds if auto-commit is off, since this code commits nothing.
    pub without_auto_commit: Option<Caveat>,
    /// It holds if auto-commit is on, since the timer does not wait for this code's own commits.
    pub with_auto_commit: Option<Caveat>,
    /// What its loop calls, until all files are read, and the answer for `commit` that clears it.
    pub callees: Option<(Vec<Callee>, String)>,
    /// The calls in its loop that work on a record comes after, so that none of them may commit.
    pub calls_before_work: Vec<Stated<String>>,
    /// The last of the callees whose body is in none of the files.
    pub unseen: Option<Callee>,
    /// The line that would store each record's offset, at the one that it would follow.
    pub missing_store: Option<Stated<String>>,
    /// Only its handler can show when offsets are marked.
    pub awaits_handler: bool,
    pub shows_handler: bool,
    /// The settings of the producer with which it writes its results.
    pub output: Vec<Section>,
}

impl Conduct {
    /// What the sections say together. Where they differ, the later one wins.
    pub fn of(sections: &[&Section]) -> Self {
        let mut all = Self::default();
        for section in sections {
            let it = section.conduct.clone();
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

impl Entry {
    /// A policy that this line chooses.
    pub fn chooses(&self, on_error: OnError) -> Option<(OnError, Source)> {
        Some((on_error, Source::File(self.at.clone())))
    }

    pub fn states<T>(&self, value: T) -> Option<Stated<T>> {
        Some(Stated { value, at: self.at.clone() })
    }
}
