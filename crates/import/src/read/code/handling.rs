//! What a consumer's code visibly does with a record between getting it and being done with it.

use std::collections::BTreeSet;

use highwater_scenario::{Client, OnError};

use super::outline::{Outline, last};
use super::statements::{Level, Statement};
use super::tokens::Kind::{Quoted, Sign, Word};
use super::tokens::Token;
use crate::choices::assumed;
use crate::facts::Section;
use crate::names::letters;
use crate::{Caveat, CaveatKind, Place, guess};

/// How the names of calls end that get records, and what those hold that store an offset.
pub const POLLS: &[&str] = &[
    "consume",
    "fetchmessage",
    "getmany",
    "getone",
    "poll",
    "pollfetches",
    "pollrecords",
    "readmessage",
];
pub const STORES: &[&str] = &[
    "markmessage",
    "markoffset",
    "offsetsstore",
    "offsetstore",
    "resolveoffset",
    "storemessage",
    "storeoffset",
];
/// How the names of calls end that start work and do not wait for it.
const HAND_OFFS: &[&str] = &[
    "applyasync",
    "createtask",
    "ensurefuture",
    "executorexecute",
    "executormap",
    "executorserviceexecute",
    "poolexecute",
    "queueuserworkitem",
    "runasync",
    "runinexecutor",
    "setimmediate",
    "startnew",
    "submit",
    "supplyasync",
    "taskrun",
    "thread",
];
const WAITS: &[&str] = &["await", ".get", ".join", ".result", ".Wait"];
/// Calls that only keep a record for later.
const BUFFERS: &[&str] = &["append", "extend", "push"];
/// Words in the names of calls that only report.
const REPORTS: &[&str] = &[
    "console", "fmt", "log", "logger", "logging", "metrics", "print", "printf", "println", "slog",
];
/// How the fields begin that are about a record, and are not its content.
const METADATA: &[&str] = &["count", "eacherror", "err", "is", "offset", "partition", "topic"];
/// Words in the names of calls that commit something other than an offset.
const DATABASES: &[&str] = &["conn", "connection", "db", "session", "tx"];
const DEFINITIONS: &[&str] = &["def", "fn", "fun", "func", "private", "public", "void"];
/// How Go's types for records begin.
const RECORDS: &[&str] = &["kafka.Message", "kgo.Fetch", "kgo.Record", "sarama.ConsumerMessage"];
/// What KafkaJS hands to a handler beside the records.
const HELPERS: &[&str] = &["async", "function", "heartbeat", "partition", "pause", "topic"];
/// What is thrown to stop a consumer, or by the poll, and not by a handler.
const INTERRUPTS: &[&str] = &[
    "CancelledError",
    "CommitFailedException",
    "ConsumeException",
    "InterruptedException",
    "KeyboardInterrupt",
    "OperationCanceledException",
    "WakeupException",
];
/// Words with which code that has caught an error gives up.
const STOPS: &[&str] = &["Exit", "Fatal", "Fatalf", "Fatalln", "exit", "panic", "raise", "throw"];

#[derive(Default)]
pub struct Handling {
    /// The first place where it gets records.
    pub start: Option<Place>,
    /// A commit that comes before the processing.
    early_commit: Option<Place>,
    /// Where records go to another thread or task.
    hand_off: Option<Place>,
    /// Where records are kept for later.
    buffer: Option<Place>,
    /// Whether anything is done with them.
    processes: bool,
    /// Whether anything commits, stores or marks an offset.
    pub commits: bool,
    /// Where it catches a handler's error and may go on.
    caught: Option<Place>,
    /// Where it closes the consumer on its way out.
    closing: Option<Place>,
}

/// Follows each poll's records, and the values made from them, down the text.
#[derive(Default)]
struct Trail<'a> {
    handling: Handling,
    /// The file's asynchronous functions, and the variables that hold its consumers.
    unawaited: BTreeSet<&'a str>,
    consumers: BTreeSet<&'a str>,
    records: BTreeSet<&'a str>,
    polled: Level,
    /// The library calls the handler, so nothing around that call sees its errors.
    is_callback: bool,
    is_processed: bool,
    is_reported: bool,
    /// Whether the last call was work on a record.
    has_just_worked: bool,
    commit: Option<(Place, Level)>,
}

impl<'a> Statement<'a> {
    /// The parameters of a handler that node-rdkafka, KafkaJS or Spring calls with records.
    fn handled(&self) -> Option<Vec<&'a str>> {
        // A function that takes KafkaJS's payload apart, wherever it is passed to `run`.
        if self.opens_block
            && self.has(&["async"])
            && self.pairs().any(|it| it == (Sign('('), Sign('{')))
            && let Some(records) = self.words().find(|it| ["batch", "message"].contains(it))
        {
            return Some(vec![records]);
        }
        let is_handler = |it: &Token| match it.kind {
            Quoted("data", _) => self.calls_one_of(&["on"]),
            Word(word) => ["eachBatch", "eachMessage", "KafkaListener"].contains(&word),
            _ => false,
        };
        let after = &self.tokens[self.tokens.iter().take(64).position(is_handler)? + 1..];
        let parameters = after.iter().take_while(|it| !matches!(it.kind, Sign('=' | ')')));
        Some(parameters.filter_map(Token::text).filter(|it| !HELPERS.contains(it)).collect())
    }

    /// `consumers` are the variables that are known to hold one.
    fn polls(&self, consumers: &BTreeSet<&str>) -> bool {
        let is_consumer =
            |it: &str| consumers.contains(it) || letters(last(it)).ends_with("consumer");
        let mut source = self.words().skip_while(|it| *it != "in").skip(1).take(3);
        let iterates = self.has(&["for"]) && source.any(is_consumer);
        iterates || self.calls_one_of(POLLS) || self.calls().any(|it| it.ends_with(".Messages"))
    }

    fn commits(&self) -> bool {
        self.calls().any(|call| {
            let name = letters(call);
            let is_kafkas = !guess::words(call).iter().any(|it| DATABASES.contains(&it.as_str()));
            let is_option = name.contains("autocommit") || name.ends_with("committed");
            is_kafkas && name.contains("commit") && !is_option
                || STORES.iter().any(|it| name.contains(it))
        })
    }

    /// `unawaited` are the file's asynchronous functions.
    fn hands_off(&self, unawaited: &BTreeSet<&str>) -> bool {
        let sends = self.tokens.windows(3).any(|it| match [it[0].kind, it[1].kind, it[2].kind] {
            [Word(channel), Sign('<'), Word(arrow)] => channel != "case" && arrow.starts_with('-'),
            _ => false,
        });
        let starts = self.first() == "go"
            || self.calls_one_of(HAND_OFFS)
            || self.calls().any(|it| it.ends_with(".Go"))
            || self.calls_one_of(&["foreach"]) && self.has(&["async"])
            || unawaited.contains(last(self.words().find(|it| *it != "void").unwrap_or_default()));
        sends
            || self.calls_one_of(&["putnowait", "queueput"])
            || starts && !self.words().any(|it| WAITS.contains(&it))
    }
}

impl<'a> Outline<'a> {
    pub fn handling(&self) -> Handling {
        let is_python = self.words().any(|it| it.1 == "def");
        let defined = self.words().filter(|it| it.1 == "async" && !is_python).map(|(index, _)| {
            match (self.kind(index.wrapping_sub(1)), self.word(index + 1)) {
                (Sign('='), _) => self.word(index.wrapping_sub(2)),
                (_, "function") => self.word(index + 2),
                (_, name) => name,
            }
        });
        let unawaited = defined.filter(|it| !it.is_empty()).collect();
        let made = self.calls().filter(|it| it.1.ends_with("Consumer")).filter_map(|(index, _)| {
            let after = self.closer(index + 1) + 1;
            self.receiver(index).or((self.word(after) == "as").then_some(after + 1))
        });
        let consumers = made.map(|it| self.word(it)).collect();
        let mut trail = Trail { unawaited, consumers, ..Trail::default() };
        let statements = self.statements();
        for (index, statement) in statements.iter().enumerate() {
            let at = self.part.place(statement.tokens[0].line as usize);
            let after = statements[index + 1..].iter().take(32);
            let block: Vec<_> = after.take_while(|it| it.level.is_below(statement.level)).collect();
            trail.note_errors(statement, &block, &at);
            trail.note_records(statement, at);
        }
        trail.handling
    }

    /// Doubts a consumer that is moved to the end of its partitions.
    pub fn review_seeks(&self, section: &mut Section, usual: &str) {
        let is_end = |word: &str| {
            let word = letters(word);
            word.ends_with("seektoend") || word.ends_with("offsetend") && !word.starts_with("log")
        };
        let Some((index, _)) = self.words().find(|it| is_end(it.1)) else { return };
        let message = "This moves the consumer to the end of its partitions, which skips every record that it has not read. Remove it";
        let doubt = |end: &str| {
            Caveat::new(CaveatKind::Skips, &self.place(index), format!("{message}{end}."))
        };
        // An answer about another line must not settle this one too.
        if section.commit_caveat.is_some() {
            section.caveats.push(doubt(""));
        } else {
            section.commit_caveat = Some(doubt(&format!(
                "; if it never runs in normal service, assume commit={usual}"
            )));
        }
    }
}

impl<'a> Trail<'a> {
    fn note_errors(&mut self, statement: &Statement, block: &[&Statement], at: &Place) {
        let mut whole = block.iter().copied().chain([statement]);
        let is_reached = !self.is_callback || statement.level.is_below(self.polled);
        let is_go = statement.opens_block && statement.has(&["err"]) && statement.has(&["nil"]);
        let catches = match statement.first() {
            "catch" | "except" => self.is_processed && !statement.has(INTERRUPTS),
            _ => is_go && self.has_just_worked,
        };
        let stops = |it: &Statement| it.has(STOPS) || is_go && it.first() == "return";
        let goes_on = whole.clone().any(|it| it.first() == "continue") || !whole.clone().any(stops);
        if catches && is_reached && goes_on {
            self.handling.caught.get_or_insert(at.clone());
        }
        let closes = match statement.first() {
            "finally" => whole.any(|it| it.calls_one_of(&["close", "stop"])),
            "defer" => statement.calls_one_of(&["close"]),
            "try" | "with" => statement.words().any(|it| it.ends_with("Consumer")),
            _ => false,
        };
        if closes {
            self.handling.closing.get_or_insert(at.clone());
        }
    }

    fn note_records(&mut self, statement: &Statement<'a>, at: Place) {
        let (level, first) = (statement.level, statement.first());
        // What follows may be on another path than the commit.
        self.commit.take_if(|(_, own)| match first {
            "break" | "continue" | "return" if level == *own => {
                first != "return" || statement.calls().all(|it| it.contains("rror"))
            }
            "case" | "default" | "elif" | "else" => !level.is_within(*own),
            _ => DEFINITIONS.contains(&first) || self.is_processed && !level.is_within(*own),
        });
        let (polls, handled) = (statement.polls(&self.consumers), statement.handled());
        let is_handler = handled.is_some();
        if let Some(names) = handled.or(statement.bound().filter(|_| polls).map(|it| vec![it])) {
            let is_springs = statement.has(&["KafkaListener"]);
            self.handling.start.get_or_insert(at.clone());
            (self.records, self.polled) = (names.into_iter().collect(), level);
            (self.is_processed, self.is_reported) = (is_springs, false);
            (self.commit, self.is_callback, self.has_just_worked) = (None, is_handler, false);
        }
        let typed = statement.words().zip(statement.words().skip(1));
        let typed = typed.filter(|it| {
            RECORDS.iter().any(|start| it.1.starts_with(start)) && statement.has(&["func"])
        });
        let known = self.records.len();
        self.records.extend(typed.map(|it| it.0));
        if first == "func" || self.records.len() > known && first != "go" {
            return;
        }
        let records = &self.records;
        let field = |word: &str| {
            let (name, field) = word.split_once('.').unwrap_or((word, ""));
            records.contains(name).then(|| field.to_ascii_lowercase())
        };
        let mut fields = statement.words().filter_map(field);
        let has_record = fields.any(|it| !METADATA.iter().any(|start| it.starts_with(start)));
        let is_in_loop = !records.is_empty() && level.is_within(self.polled);
        if (has_record || is_in_loop && statement.opens_block)
            && statement.hands_off(&self.unawaited)
        {
            self.handling.hand_off.get_or_insert(at.clone());
        }
        self.has_just_worked &= statement.calls().next().is_none();
        let buffer = statement.calls().find(|it| BUFFERS.contains(&last(it)));
        if statement.commits() {
            self.handling.commits = true;
            // A deferred commit runs after all that follows it.
            self.commit = (first != "defer").then_some((at, level));
        } else if let Some(call) = buffer.filter(|_| has_record) {
            self.handling.buffer.get_or_insert(at);
            self.records.extend(statement.bound().or(call.split('.').next()));
        } else if has_record && !polls && !is_handler {
            let mut words = statement.calls().flat_map(guess::words);
            let reports = words.any(|it| REPORTS.contains(&it.as_str()));
            let is_work = |name| field(name).is_none_or(|it| it.ends_with("foreach"));
            let works = !reports && statement.calls().any(is_work);
            // Printing is the processing, in a program that does nothing else.
            if works || reports && !self.is_processed && !self.is_reported {
                let commit = self.commit.take().map(|it| it.0);
                self.handling.early_commit = self.handling.early_commit.take().or(commit);
            }
            self.handling.processes |= works || reports;
            self.is_processed |= works;
            self.is_reported |= reports;
            self.has_just_worked = works;
            self.records.extend(statement.bound().filter(|_| !reports));
        } else if polls && has_record {
            // `for (var r : consumer.poll(...)) handle(r);`
            self.is_processed |= statement.calls().count() > 1;
        }
    }
}

impl Handling {
    /// Doubts a consumer whose code can be seen to skip records. `usual` is the answer for `commit`
    /// that says it does not.
    pub fn review(&self, section: &mut Section, usual: &str) {
        let early = self.early_commit.as_ref().map(|at| {
            (at, "This commits or stores an offset before its record is processed, so a crash in between skips the record. Move it after the processing.")
        });
        let handed = self.hand_off.as_ref().map(|at| {
            (at, "This hands records to another thread or task, so their offsets can be committed before they are processed. Commit only what is finished.")
        });
        // librdkafka's timer skips records with no help from a buffer.
        let is_timed = !self.commits && section.client != Some(Client::Librdkafka);
        let kept = self.buffer.as_ref().filter(|_| is_timed).map(|at| {
            (at, "This keeps records for later, so their offsets can be committed before they are processed. Commit only what is finished.")
        });
        if let Some((at, cause)) = early.or(handed).or(kept) {
            let message = format!(
                "{cause} To check the code as it is, assume commit=before; if the work is done before the commit, assume commit={usual}."
            );
            section.commit_caveat = Some(Caveat::new(CaveatKind::Consumer, at, message));
        }
        if let Some(at) = &self.hand_off {
            let message = "Other threads or tasks may finish a partition's records in any order, which is not modelled. Process each partition's records one at a time.";
            section.caveats.push(Caveat::new(CaveatKind::Order, at, message));
        }
        let conduct = &mut section.conduct;
        if let Some(at) = &self.caught {
            let message = "This catches a handler's error and may go on, which skips the record. If it does, assume on-error=skip; if it tries again or keeps the record elsewhere, assume on-error=retry or on-error=dead_letter.";
            conduct.error_caveat = Some(Caveat::new(CaveatKind::Errors, at, message));
        }
        conduct.on_error = match (&self.start, &self.closing) {
            _ if !self.processes || self.caught.is_some() || section.listener.is_some() => None,
            (Some(_), Some(at)) => Some(assumed(
                OnError::Close,
                &format!("an error leaves the loop, and {at} closes the consumer"),
            )),
            (Some(at), None) => {
                Some(assumed(OnError::Crash, &format!("an error leaves the loop at {at}")))
            }
            (None, _) => None,
        };
    }
}
