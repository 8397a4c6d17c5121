//! What one statement of a consumer's code can be seen to do, by the names that it uses.

use std::collections::BTreeSet;

use super::outline::last;
use super::statements::Statement;
use super::tokens::Kind::{Quoted, Sign, Word};
use super::tokens::Token;
use crate::guess;
use crate::names::letters;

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
const BUFFERS: &[&str] = &["append", "appendleft", "extend", "push"];
/// Calls that do so on a list or a queue, and may do real work on anything else.
const ADDS: &[&str] = &["add", "addall", "addlast", "addrange", "enqueue", "offer", "put"];
const LISTS: &[&str] = &["batch", "buf", "buffer", "deque", "list", "pending", "queue", "rows"];
/// Calls that keep the loop's own books, and are no work on a record.
#[rustfmt::skip]
const CHORES: &[&str] = &[
    "cancel", "clear", "close", "countdown", "currenttimemillis", "debug", "disconnect", "done", "err",
    "error", "errorf", "exit", "heartbeat", "inc", "increment", "incrementandget", "info", "isempty",
    "isrunning", "isstale", "labels", "list", "lock", "make", "monotonic", "nanotime", "now", "observe",
    "offset", "panic", "partition", "pause", "reset", "resume", "allowrebalance", "since", "size", "sleep",
    "stop", "time", "topic", "unlock", "warn", "withlabelvalues",
];
/// Calls that commit all that was polled, unless they are given offsets.
const WHOLE_COMMITS: &[&str] = &["commit", "commitasync", "commitsync"];
/// Words in the names of calls that only report.
const REPORTS: &[&str] = &[
    "console", "fmt", "log", "logger", "logging", "metrics", "print", "printf", "println", "slog",
];
/// How the fields begin that are about a record, and are not its content.
pub const METADATA: &[&str] = &["count", "eacherror", "err", "is", "offset", "partition", "topic"];
/// Words in the names of calls that commit something other than an offset.
const DATABASES: &[&str] = &["conn", "connection", "db", "session", "tx"];
/// How Go's types for records begin.
pub const RECORDS: &[&str] =
    &["kafka.Message", "kgo.Fetch", "kgo.Record", "sarama.ConsumerMessage"];
/// What KafkaJS hands to a handler beside the records.
const HELPERS: &[&str] = &["async", "function", "heartbeat", "partition", "pause", "topic"];
/// What is thrown to stop a consumer, or by the poll, and not by a handler.
pub const INTERRUPTS: &[&str] = &[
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
/// Words that start a statement that is no definition.
#[rustfmt::skip]
const CONTROLS: &[&str] = &[
    "await", "case", "catch", "class", "defer", "else", "for", "foreach", "go", "if", "lock", "new", "return",
    "switch", "try", "using", "when", "while", "with",
];

impl<'a> Statement<'a> {
    /// The parameters of a handler that node-rdkafka or KafkaJS calls with records.
    pub fn handled(&self) -> Option<Vec<&'a str>> {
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
            Word(word) => ["eachBatch", "eachMessage"].contains(&word),
            _ => false,
        };
        let after = &self.tokens[self.tokens.iter().take(64).position(is_handler)? + 1..];
        let parameters = after.iter().take_while(|it| !matches!(it.kind, Sign('=' | ')')));
        Some(parameters.filter_map(Token::text).filter(|it| !HELPERS.contains(it)).collect())
    }

    /// `consumers` are the variables that are known to hold one.
    pub fn polls(&self, consumers: &BTreeSet<&str>) -> bool {
        let is_consumer =
            |it: &str| consumers.contains(it) || letters(last(it)).ends_with("consumer");
        let mut source = self.words().skip_while(|it| *it != "in").skip(1).take(3);
        let iterates = self.has(&["for"]) && source.any(is_consumer);
        iterates || self.calls_one_of(POLLS) || self.calls().any(|it| it.ends_with(".Messages"))
    }

    pub fn commits(&self) -> bool {
        self.calls().any(|call| {
            let name = letters(call);
            let is_kafkas = !guess::words(call).iter().any(|it| DATABASES.contains(&it.as_str()));
            let is_option = name.contains("autocommit") || name.ends_with("committed");
            is_kafkas && name.contains("commit") && !is_option
                || ["ack", "acknowledge"].contains(&last(call))
        }) || self.stores()
    }

    /// `unawaited` are the file's asynchronous functions.
    pub fn hands_off(&self, unawaited: &BTreeSet<&str>) -> bool {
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

    pub fn stores(&self) -> bool {
        self.calls()
            .map(letters)
            .any(|name| name.contains("markcommit") || STORES.iter().any(|it| name.contains(it)))
    }

    /// Whether it commits the consumer's position, which is past every record of the last poll.
    pub fn commits_whole_poll(&self) -> bool {
        let is_bare = |it: &[Token]| match [it[0].kind, it[1].kind, it[2].kind] {
            [Word(name), Sign('('), first] if WHOLE_COMMITS.contains(&&*letters(last(name))) => {
                let others = ["asynchronous", "callback", "duration", "timeout"];
                matches!(first, Sign(')' | '('))
                    || matches!(first, Word(word) if others.iter().any(|it| letters(word).contains(it)))
            }
            _ => false,
        };
        self.calls_one_of(&["commituncommittedoffsets"])
            || self.tokens.windows(3).any(is_bare) && !self.has(&["message", "offsets"])
    }

    /// The list in which it keeps something. `lists` are the variables that are known to be one.
    pub fn buffer(&self, lists: &BTreeSet<&str>) -> Option<&'a str> {
        self.calls().find_map(|call| {
            let (owner, name) = call.rsplit_once('.').unwrap_or(("", call));
            let is_list = || lists.contains(last(owner)) || names_a_list(owner);
            let keeps = BUFFERS.contains(&name) || ADDS.contains(&&*letters(name)) && is_list();
            keeps.then(|| if owner.is_empty() { self.bound().unwrap_or(call) } else { owner })
        })
    }

    /// The variable to which it gives a new list or queue.
    pub fn new_list(&self) -> Option<&'a str> {
        let mut made = self.words().skip_while(|it| *it != "new").skip(1).take(1);
        self.bound().filter(|_| made.any(names_a_list)).map(last)
    }

    pub fn reports(&self) -> bool {
        self.calls().flat_map(guess::words).any(|it| REPORTS.contains(&it.as_str()))
    }

    /// The calls that may be work of any kind.
    pub fn deeds(&self) -> impl Iterator<Item = &'a str> {
        let counts = self.first().starts_with("atomic.")
            || self.first().ends_with(".Add")
                && self.words().skip(1).all(|it| it.parse::<i64>().is_ok());
        let is_idle = counts || self.reports() || self.has(STOPS);
        self.calls().filter(move |it| !is_idle && !CHORES.contains(&&*letters(last(it))))
    }

    /// The calls that may be to the program's own code, which may have a `done` or a `close` too.
    pub fn own_calls(&self) -> impl Iterator<Item = &'a str> {
        let is_own = |it: &&str| matches!(it.rsplit_once('.'), None | Some(("self" | "this", _)));
        self.calls().filter(is_own).chain(self.deeds().filter(move |it| !is_own(it)))
    }

    /// Whether it repeats a block, as a loop or as a call that takes one.
    pub fn repeats(&self) -> bool {
        self.has(&["for", "foreach", "while"]) || self.calls_back()
    }

    pub fn calls_back(&self) -> bool {
        self.calls_one_of(&["eachpartition", "eachrecord", "eachtopic", "foreach"])
    }

    pub fn tests_error(&self) -> bool {
        self.opens_block && self.has(&["err"]) && self.has(&["nil"])
    }

    /// Whether it gives up, whatever the error was.
    pub fn stops(&self) -> bool {
        self.has(STOPS) && self.first() != "if"
    }

    /// Whether it starts with a call, and so does nothing with what that returns.
    pub fn drops_result(&self) -> bool {
        let mut kinds = self.tokens.iter().map(|it| it.kind).skip_while(|it| *it == Word("void"));
        matches!((kinds.next(), kinds.next()), (Some(Word(name)), Some(Sign('(')))
            if !name.starts_with('.') && !["await", "return"].contains(&name) && self.calls().next() == Some(name))
    }

    /// Go's `_ = save()` and `n, _ := save()`.
    pub fn blanks_error(&self) -> bool {
        self.pairs().any(|it| matches!(it, (Word("_"), Sign('=' | ':'))))
    }

    /// Whether the Go function that it defines does.
    pub fn returns_error(&self) -> bool {
        let end: Vec<_> = self.tokens.iter().rev().take(4).map(|it| it.kind).collect();
        matches!(end[..], [Word("error"), ..] | [Sign(')'), Word("error"), Sign(',') | Word(_), _])
    }

    pub fn annotations(&self) -> impl Iterator<Item = &'a str> {
        self.pairs().filter_map(|it| match it {
            (Sign('@'), Word(name)) => Some(last(name)),
            _ => None,
        })
    }

    /// The function whose definition it starts, and the words that follow the name.
    pub fn defines(&self) -> Option<(&'a str, Vec<&'a str>)> {
        let kind = |index: usize| self.tokens.get(index).map(|it| it.kind);
        let is_arrow = self.arrow().is_some();
        let is_marked = self.has(&["def", "fn", "fun", "function"]) || self.first() == "func";
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().take(256) {
            depth += i32::from(token.kind == Sign('(')) - i32::from(token.kind == Sign(')'));
            let (Word(name), 0) = (token.kind, depth) else { continue };
            if CONTROLS.contains(&name) {
                return None;
            }
            let is_named = match (kind(index + 1), kind(index + 2)) {
                _ if kind(index.wrapping_sub(1)) == Some(Sign('@')) => false,
                (Some(Sign('(')), _) if ["async", "func", "function"].contains(&name) => false,
                (Some(Sign('(')), _) => {
                    let is_method = self.opens_block && !is_arrow && !self.has(&["func"]);
                    if name.contains('.')
                        || !(is_marked || is_method || self.has(&["private", "public"]))
                    {
                        return None;
                    }
                    true
                }
                (Some(Sign('=')), Some(Word("async" | "function"))) => true,
                (Some(Sign('=')), Some(Sign('('))) if is_arrow => true,
                (Some(Sign('=')), _) => return None,
                _ => false,
            };
            if is_named {
                let after = self.tokens[index + 1..].iter().filter_map(Token::text);
                return Some((last(name), after.filter(|it| !HELPERS.contains(it)).collect()));
            }
        }
        None
    }

    fn arrow(&self) -> Option<usize> {
        self.pairs().position(|it| it == (Sign('='), Sign('>')))
    }

    /// The body of an arrow function that has no block.
    pub fn arrows_body(&self) -> Option<Self> {
        let rest = &self.tokens[self.arrow()? + 2..];
        let mut depth = 0;
        let end = rest.iter().position(|it| {
            depth += i32::from(matches!(it.kind, Sign('(' | '[' | '{')));
            depth -= i32::from(matches!(it.kind, Sign(')' | ']' | '}')));
            depth < 0
        });
        let tokens = &rest[..end.unwrap_or(rest.len())];
        (!tokens.is_empty()).then(|| Self { tokens, level: self.level.inner(), opens_block: false })
    }

    /// The function that is passed by its name, as in `eachMessage: handle`.
    pub fn named_handler(&self) -> Option<&'a str> {
        let is_key = |it: &Token| matches!(it.kind, Word("eachBatch" | "eachMessage"));
        let index = self.tokens.iter().position(is_key).filter(|_| self.calls_one_of(&["run"]))?;
        let kind = |ahead: usize| self.tokens.get(index + ahead).map(|it| it.kind);
        match (kind(1)?, kind(2), kind(3)) {
            (Sign(':'), Some(Word("async" | "function")), _) | (_, _, Some(Sign('='))) => None,
            (Sign(':'), Some(Word(name)), _) => Some(name.trim_end_matches(".bind")),
            (Sign(':' | '('), ..) => None,
            _ => self.tokens[index].text(),
        }
    }
}

fn names_a_list(name: &str) -> bool {
    guess::words(name).last().is_some_and(|it| LISTS.contains(&it.as_str()))
}
