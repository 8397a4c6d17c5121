//! What a consumer's code visibly does with a record between getting it and being done with it.

use std::collections::BTreeSet;

use super::clients::Source;
use super::tokens::Kind::{self, EndOfLine, Quoted, Sign, Word};
use super::tokens::Token;
use crate::names::letters;
use crate::{Place, guess};

/// How the names of calls end that get records, and what those hold that store an offset.
pub const POLLS: &[&str] = &["consume", "poll", "readmessage"];
pub const STORES: &[&str] = &["offsetsstore", "offsetstore", "storemessage", "storeoffset"];
/// How the names of calls end that start work and do not wait for it.
const HAND_OFFS: &[&str] = &[
    "applyasync",
    "createtask",
    "executorexecute",
    "executormap",
    "executorserviceexecute",
    "poolexecute",
    "queueuserworkitem",
    "runasync",
    "runinexecutor",
    "startnew",
    "submit",
    "supplyasync",
    "taskrun",
    "thread",
];
const WAITS: &[&str] = &["await", ".get", ".join", ".result", ".Wait"];
/// Words in the names of calls that only report.
const REPORTS: &[&str] =
    &["console", "fmt", "log", "logger", "logging", "metrics", "print", "printf", "println"];
/// How the fields begin that are about a record, and are not its content.
const METADATA: &[&str] = &["count", "err", "is", "offset", "partition", "topic"];
/// Words in the names of calls that commit something other than an offset.
const DATABASES: &[&str] = &["conn", "connection", "db", "session", "tx"];
const KEYWORDS: &[&str] = &["for", "foreach", "if", "len", "switch", "while"];
const DEFINITIONS: &[&str] = &["def", "fn", "fun", "func", "private", "public", "void"];

#[derive(Default)]
pub struct Handling {
    /// A commit that comes before the processing.
    pub early_commit: Option<Place>,
    /// Where records go to another thread or task.
    pub hand_off: Option<Place>,
}

/// How deep a statement lies, by its braces and by its indentation.
#[derive(Clone, Copy, Default, PartialEq)]
struct Level(usize, usize);

impl Level {
    fn is_within(self, outer: Self) -> bool {
        self.0 >= outer.0 && self.1 >= outer.1
    }
}

struct Statement<'a> {
    tokens: &'a [Token<'a>],
    level: Level,
    opens_block: bool,
}

impl<'a> Statement<'a> {
    fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter_map(|it| if let Word(word) = it.kind { Some(word) } else { None })
    }

    fn pairs(&self) -> impl Iterator<Item = (Kind<'a>, Kind<'a>)> {
        self.tokens.windows(2).map(|it| (it[0].kind, it[1].kind))
    }

    fn calls(&self) -> impl Iterator<Item = &'a str> {
        self.pairs().filter_map(|pair| match pair {
            (Word(name), Sign('(')) if !KEYWORDS.contains(&name) => Some(name),
            _ => None,
        })
    }

    fn calls_one_of(&self, endings: &[&str]) -> bool {
        self.calls().map(letters).any(|name| endings.iter().any(|it| name.ends_with(it)))
    }

    /// The variable that it assigns, loops with or takes as an arrow function's parameter.
    fn bound(&self) -> Option<&'a str> {
        let binds = |it: &Token| matches!(it.kind, Sign('=' | ':') | Word("in" | "of" | "-"));
        let before = &self.tokens[..self.tokens.iter().position(binds)?];
        before.iter().rev().filter_map(Token::text).find(|it| !["_", "err", "ok"].contains(it))
    }

    /// The parameter of node-rdkafka's handler for records.
    fn handled(&self) -> Option<&'a str> {
        let event = self.pairs().position(|it| matches!(it, (Quoted("data", _), Sign(','))))?;
        let mut words = self.tokens[event + 1..].iter().filter_map(Token::text);
        words.find(|it| !["async", "function"].contains(it)).filter(|_| self.calls_one_of(&["on"]))
    }
}

impl<'a> Source<'a> {
    fn statements(&self) -> Vec<Statement<'a>> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let indents: Vec<usize> = self.part.text.lines().map(indent).collect();
        // For each open bracket, whether it is a block's.
        let mut open: Vec<bool> = Vec::new();
        let (mut statements, mut start, mut depth) = (Vec::new(), 0, 0);
        for (index, token) in self.tokens.iter().enumerate() {
            let before = index.checked_sub(1).map_or(EndOfLine, |it| self.tokens[it].kind);
            let opens_block =
                token.kind == Sign('{') && matches!(before, Sign(')' | '>') | Word(_) | EndOfLine);
            let mut closes_block = false;
            match token.kind {
                Sign('(' | '[' | '{') => open.push(opens_block),
                Sign(')' | ']' | '}') => closes_block = open.pop() == Some(true),
                _ => {}
            }
            let ends = matches!(token.kind, EndOfLine | Sign(';')) && open.last() != Some(&false);
            if ends || opens_block || closes_block {
                let tokens = &self.tokens[start..index];
                if let Some(indent) = tokens.first().and_then(|it| indents.get(it.line as usize)) {
                    statements.push(Statement {
                        tokens,
                        level: Level(depth, *indent),
                        opens_block,
                    });
                }
                start = index + 1;
                depth = depth + usize::from(opens_block) - usize::from(closes_block);
            }
        }
        statements
    }

    /// Follows each poll's records, and the values made from them, down the text.
    pub(super) fn handling(&self) -> Handling {
        let mut handling = Handling::default();
        let mut records: BTreeSet<&str> = BTreeSet::new();
        let mut polled = Level::default();
        let (mut is_processed, mut is_reported) = (false, false);
        let mut commit: Option<(Place, Level)> = None;
        for statement in self.statements() {
            let (level, first) = (statement.level, statement.words().next().unwrap_or_default());
            let at = || self.place(&statement.tokens[0]);
            // What follows may be on another path than the commit.
            commit.take_if(|(_, own)| match first {
                "break" | "continue" | "return" if level == *own => statement.calls().count() == 0,
                "case" | "default" | "elif" | "else" => !level.is_within(*own),
                _ => DEFINITIONS.contains(&first) || is_processed && !level.is_within(*own),
            });
            let polls = statement.calls_one_of(POLLS);
            if let Some(name) = statement.handled().or(statement.bound().filter(|_| polls)) {
                (records, polled, commit) = ([name].into(), level, None);
                (is_processed, is_reported) = (false, false);
            }
            let field = |word: &str| {
                let (name, field) = word.split_once('.').unwrap_or((word, ""));
                records.contains(name).then(|| field.to_ascii_lowercase())
            };
            let mut fields = statement.words().filter_map(field);
            let has_record = fields.any(|it| !METADATA.iter().any(|start| it.starts_with(start)));
            let is_in_loop = !records.is_empty() && level.is_within(polled);
            if (has_record || is_in_loop && statement.opens_block)
                && (first == "go" || statement.calls_one_of(HAND_OFFS))
                && !statement.words().any(|it| WAITS.contains(&it))
            {
                handling.hand_off.get_or_insert_with(at);
            }
            let commits = |name: String| {
                name.contains("commit") && !name.contains("committed")
                    || STORES.iter().any(|it| name.contains(it))
            };
            let is_kafkas =
                |name: &&str| !guess::words(name).iter().any(|it| DATABASES.contains(&it.as_str()));
            if statement.calls().filter(is_kafkas).map(letters).any(commits) {
                commit = Some((at(), level));
            } else if has_record && !polls && statement.handled().is_none() {
                let mut words = statement.calls().flat_map(guess::words);
                let reports = words.any(|it| REPORTS.contains(&it.as_str()));
                let is_work = |name| field(name).is_none_or(|it| it.ends_with("foreach"));
                let works = !reports && statement.calls().any(is_work);
                // Printing is the processing, in a program that does nothing else.
                if works || reports && !is_processed && !is_reported {
                    handling.early_commit = handling.early_commit.or(commit.take().map(|it| it.0));
                }
                (is_processed, is_reported) = (is_processed || works, is_reported || reports);
                records.extend(statement.bound().filter(|_| !reports));
            } else if polls && has_record {
                // `for (var r : consumer.poll(...)) handle(r);`
                is_processed |= statement.calls().count() > 1;
            }
        }
        handling
    }
}
