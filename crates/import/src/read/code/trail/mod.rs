//! Follows each poll's records, and the values made from them, down the text.

mod commits;
mod errors;

use std::collections::BTreeSet;

use super::handling::{CAUGHT, DROPPED, EARLY, Handling, KEPT};
use super::idioms::{INTERRUPTS, METADATA, POLLS, RECORDS};
use super::outline::Outline;
use super::statements::{Level, Statement};
use super::tokens::Kind::{Sign, Word};
use crate::Place;
use crate::facts::Callee;

/// Real code nests less deeply, and gives its records to fewer functions.
const LIMIT: usize = 64;
const BRANCHES: &[&str] = &["case", "catch", "default", "elif", "else", "except"];
const LISTENERS: &[&str] = &["Incoming", "KafkaHandler", "KafkaListener"];

/// A statement that the text is still inside.
struct Block<'a> {
    head: &'a Statement<'a>,
    /// It loops over the records of one poll.
    is_batch: bool,
}

/// A commit that later work in the same round would come after.
struct Commit {
    at: Place,
    level: Level,
    /// How many blocks are open inside the nearest loop around it.
    round: usize,
    /// The branch that the text is in, if that does not follow the commit.
    aside: Option<Level>,
}

impl Commit {
    /// Moves on to a later statement, around which so many `blocks` are open. Returns false if the
    /// path from the commit ends there.
    fn reaches(&mut self, statement: &Statement, blocks: usize) -> bool {
        let (level, first) = (statement.level, statement.first());
        self.aside.take_if(|it| !level.is_below(*it));
        if BRANCHES.contains(&first) && !level.is_within(self.level) {
            self.aside.get_or_insert(level);
        }
        if self.round > blocks {
            self.round = usize::MAX;
        }
        let leaves = ["break", "continue", "return"].contains(&first)
            && level == self.level
            && (first != "return" || statement.deeds().next().is_none());
        !leaves
    }
}

/// A list of records that are not yet processed.
struct Buffer<'a> {
    at: Place,
    name: &'a str,
    /// How many blocks must stay open for it to be certain that the list was worked off.
    flushed: Option<usize>,
}

#[derive(Default)]
pub struct Trail<'a> {
    outline: Option<&'a Outline<'a>>,
    handling: Handling,
    is_go: bool,
    /// The file's asynchronous functions, and the variables that hold its consumers and its lists.
    unawaited: BTreeSet<&'a str>,
    consumers: BTreeSet<&'a str>,
    lists: BTreeSet<&'a str>,
    records: BTreeSet<&'a str>,
    blocks: Vec<Block<'a>>,
    /// Those of the definition that comes next, and where `@Async` is on it or on its class.
    annotations: Vec<(&'a str, Place)>,
    asynchronous_class: Option<Place>,
    polled: Level,
    /// The records exist only below the statement that gets them.
    is_scoped: bool,
    is_braced: bool,
    /// The library calls the handler, so nothing around that call sees its errors.
    is_callback: bool,
    /// The handler's work is done when its promise is.
    is_promised: bool,
    /// The text is one function that a loop calls.
    is_callee: bool,
    is_processed: bool,
    is_reported: bool,
    /// Whether the last call was work on a record.
    has_just_worked: bool,
    commit: Option<Commit>,
    /// The functions that this round has called, each of which may commit.
    calls: Vec<(String, Commit)>,
    buffer: Option<Buffer<'a>>,
}

impl Outline<'_> {
    pub fn handling(&self) -> Handling {
        Trail::new(self).follow(&self.statements())
    }
}

impl<'a> Trail<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let is_python = outline.words().any(|it| it.1 == "def");
        let defined =
            outline.words().filter(|it| it.1 == "async" && !is_python).map(|(index, _)| {
                match (outline.kind(index.wrapping_sub(1)), outline.word(index + 1)) {
                    (Sign('='), _) => outline.word(index.wrapping_sub(2)),
                    (_, "function") => outline.word(index + 2),
                    (_, name) => name,
                }
            });
        let unawaited = defined.filter(|it| !it.is_empty()).collect();
        let made =
            outline.calls().filter(|it| it.1.ends_with("Consumer")).filter_map(|(index, _)| {
                let after = outline.closer(index + 1) + 1;
                outline.receiver(index).or((outline.word(after) == "as").then_some(after + 1))
            });
        let consumers = made.map(|it| outline.word(it)).collect();
        let is_go = outline.words().any(|it| it.1 == "func");
        Self { outline: Some(outline), is_go, unawaited, consumers, ..Self::default() }
    }

    pub fn follow(mut self, statements: &'a [Statement<'a>]) -> Handling {
        self.walk(statements);
        self.handling
    }

    /// Follows a function, whose parameters are taken for records. Its definition comes first.
    pub fn follow_call(mut self, statements: &'a [Statement<'a>], is_promised: bool) -> Handling {
        let head = &statements[0];
        self.begin(head, head.defines().map(|it| it.1).unwrap_or_default(), true);
        (self.is_callee, self.is_processed, self.is_promised) = (true, true, is_promised);
        head.arrows_body().inspect(|it| self.note_body(it));
        self.walk(&statements[1..]);
        if let Some(buffer) = self.buffer.filter(|it| it.flushed.is_none()) {
            self.handling.early_commit.get_or_insert((buffer.at, KEPT));
        }
        self.handling
    }

    fn place(&self, statement: &Statement) -> Place {
        let line = statement.tokens[0].line as usize;
        self.outline.expect("a trail is made from an outline").part.place(line)
    }

    fn walk(&mut self, statements: &'a [Statement<'a>]) {
        for (index, statement) in statements.iter().enumerate() {
            let after = statements[index + 1..].iter().take(32);
            let block: Vec<_> = after.take_while(|it| statement.holds(it.level)).collect();
            self.leave_blocks(statement);
            self.note_errors(statement, &block);
            let is_batch = statement.repeats()
                && (statement.has(&["for", "foreach"]) && statement.calls_one_of(POLLS)
                    || self.has_record(statement) && !statement.polls(&self.consumers));
            if !self.note_listener(statement) {
                self.note_records(statement);
            }
            if self.blocks.len() < LIMIT {
                self.blocks.push(Block { head: statement, is_batch });
            }
        }
    }

    fn leave_blocks(&mut self, statement: &Statement) {
        let level = statement.level;
        while self.blocks.pop_if(|it| !it.head.holds(level)).is_some() {}
        if let Some(buffer) = &mut self.buffer {
            buffer.flushed.take_if(|it| *it > self.blocks.len());
        }
        let is_over =
            statement.defines().is_some() || self.is_processed && !self.is_in_round(level);
        let blocks = self.blocks.len();
        self.commit.take_if(|it| is_over || !it.reaches(statement, blocks));
        self.calls.retain_mut(|it| !is_over && it.1.reaches(statement, blocks));
    }

    fn is_in_round(&self, level: Level) -> bool {
        match (self.is_scoped, self.is_braced) {
            (true, true) => level.is_braced_in(self.polled),
            (true, false) => level.is_below(self.polled),
            _ => level.is_within(self.polled),
        }
    }

    fn is_under(&self, test: impl Fn(&Statement) -> bool) -> bool {
        self.blocks.iter().any(|it| test(it.head))
    }

    /// Starts on the records that this statement gets.
    fn begin(&mut self, statement: &Statement, names: Vec<&'a str>, is_callback: bool) {
        let at = self.place(statement);
        self.handling.start.get_or_insert(at);
        self.handling.is_called |= is_callback && !statement.calls_one_of(&["on"]);
        (self.records, self.polled) = (names.into_iter().collect(), statement.level);
        self.is_braced = statement.opens_block;
        self.is_scoped = is_callback || statement.has(&["for"]);
        (self.is_processed, self.is_reported, self.has_just_worked) = (false, false, false);
        (self.commit, self.buffer, self.is_callback) = (None, None, is_callback);
        self.calls.clear();
    }

    /// Returns whether the statement belongs to the head of a method that a framework calls.
    fn note_listener(&mut self, statement: &Statement<'a>) -> bool {
        let at = self.place(statement);
        let early = statement.has(&["PRE_PROCESSING"]).then_some("PRE_PROCESSING");
        let own = statement.annotations().chain(early).take(LIMIT);
        self.annotations.extend(own.map(|it| (it, at.clone())));
        let (defined, is_class) = (statement.defines(), statement.has(&["class"]));
        if statement.tokens[0].kind == Sign('@') && defined.is_none() && !is_class {
            return true;
        }
        let all = std::mem::take(&mut self.annotations);
        let find = |names: &[&str]| Some(all.iter().find(|it| names.contains(&it.0))?.1.clone());
        if is_class {
            self.asynchronous_class = find(&["Async"]);
        }
        let Some(start) = find(LISTENERS) else { return false };
        self.handling.start.get_or_insert(start);
        self.begin(statement, defined.map(|it| it.1).unwrap_or_default(), true);
        self.is_processed = true;
        let handed = find(&["Async"]).or(self.asynchronous_class.clone());
        self.handling.hand_off = self.handling.hand_off.take().or(handed);
        if let Some(at) = find(&["PRE_PROCESSING"]) {
            self.handling.early_commit.get_or_insert((at, EARLY));
        }
        true
    }

    /// What a word takes from a record or from a value that is made of one.
    fn field(&self, word: &str) -> Option<String> {
        let (name, field) = word.split_once('.').unwrap_or((word, ""));
        let is_known = self.records.contains(name) || self.records.contains(word);
        is_known.then(|| field.to_ascii_lowercase())
    }

    fn has_record(&self, statement: &Statement) -> bool {
        let mut fields = statement.words().filter_map(|it| self.field(it));
        fields.any(|it| !METADATA.iter().any(|start| it.starts_with(start)))
    }

    fn note_records(&mut self, statement: &Statement<'a>) {
        let (level, first) = (statement.level, statement.first());
        self.lists.extend(statement.new_list());
        let (polls, handled) = (statement.polls(&self.consumers), statement.handled());
        let is_handler = handled.is_some();
        if let Some(names) = handled.or(statement.bound().filter(|_| polls).map(|it| vec![it])) {
            self.begin(statement, names, is_handler);
            self.is_promised = is_handler && !statement.calls_one_of(&["on"]);
        }
        if let Some(name) = statement.named_handler() {
            self.call(name, statement, true, false);
        } else if let Some(body) = statement.arrows_body().filter(|_| is_handler) {
            self.note_body(&body);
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
        let has_record = self.has_record(statement);
        let is_in_loop = !self.records.is_empty() && level.is_within(self.polled);
        if (has_record || is_in_loop && statement.opens_block)
            && statement.hands_off(&self.unawaited)
        {
            let at = self.place(statement);
            self.handling.hand_off.get_or_insert(at);
        }
        self.has_just_worked &= statement.calls().next().is_none();
        if statement.commits() {
            self.note_commit(statement);
        } else if let Some(name) = statement.buffer(&self.lists).filter(|_| has_record) {
            let at = self.place(statement);
            self.handling.buffer.get_or_insert(at.clone());
            self.records.insert(name);
            self.buffer = Some(Buffer { at, name, flushed: None });
        } else if has_record && !polls && !is_handler {
            self.note_use(statement);
        } else if polls && has_record {
            // `for (var r : consumer.poll(...)) handle(r);`
            self.is_processed |= statement.calls().count() > 1;
        } else if is_in_loop && !polls && !is_handler && statement.deeds().next().is_some() {
            // A record can reach a call by ways that are not followed, so any call may be its work.
            let is_about_error = self.is_under(|it| it.tests_error() || it.commits());
            let is_in_round = self.commit.as_ref().is_some_and(|it| it.round <= self.blocks.len());
            if is_in_round
                && self.is_in_round(level)
                && !is_about_error
                && !statement.has(&["err", "new"])
            {
                self.follow_commit();
            }
            self.note_flush(statement);
        }
        if is_in_loop && !polls && !is_handler {
            self.note_possible_commits(statement);
        }
    }

    /// A statement that has a record, and neither commits nor keeps it.
    fn note_use(&mut self, statement: &Statement<'a>) {
        let reports = statement.reports();
        let is_work = |name: &&str| self.field(name).is_none_or(|it| it.ends_with("foreach"));
        let works = !reports && statement.calls().any(|it| is_work(&it));
        let deeds: Vec<&str> = statement.deeds().filter(is_work).take(LIMIT).collect();
        // Printing is the processing, in a program that does nothing else.
        if !deeds.is_empty() || reports && !self.is_processed && !self.is_reported {
            self.follow_commit();
            self.follow_calls();
        }
        self.note_flush(statement);
        let suppresses = |it: &&Statement| {
            (it.calls_one_of(&["suppress"]) || it.has(&["runCatching"])) && !it.has(INTERRUPTS)
        };
        let mut around = self.blocks.iter().map(|it| it.head).chain([statement]);
        if let Some(head) = around.find(suppresses).filter(|_| works) {
            self.catch(head, CAUGHT);
        }
        if self.is_go && !deeds.is_empty() && statement.blanks_error() {
            self.catch(statement, DROPPED);
        }
        let is_whole =
            statement.bound().is_none_or(|it| it == deeds.first().copied().unwrap_or(""));
        for (index, name) in deeds
            .iter()
            .enumerate()
            .filter(|_| self.is_in_round(statement.level))
            .collect::<Vec<_>>()
        {
            let is_main = index == 0 && !statement.repeats();
            let is_dropped = is_main && statement.drops_result() && statement.first() == *name
                || is_main && statement.first() == "void";
            self.call(name, statement, is_main && is_whole, is_dropped);
        }
        self.handling.processes |= works || reports;
        self.is_processed |= works;
        self.is_reported |= reports;
        self.has_just_worked = works;
        if !reports {
            // Go's decoders write through a pointer.
            let filled = statement.pairs().filter_map(|it| match it {
                (Sign('&'), Word(name)) if self.is_go => Some(name),
                _ => None,
            });
            let made: Vec<&str> = filled.chain(statement.bound()).collect();
            self.records.extend(made);
        }
    }

    /// An arrow function's body, whose value is returned.
    fn note_body(&mut self, body: &Statement<'a>) {
        self.note_errors(body, &[]);
        for (index, name) in body.deeds().take(LIMIT).enumerate() {
            self.call(name, body, index == 0, false);
        }
    }

    fn call(&mut self, name: &str, statement: &Statement, is_main: bool, is_dropped: bool) {
        if self.handling.callees.len() < LIMIT && !name.starts_with('.') {
            // A name that is imported or passed in is first written without a call.
            let is_brought = |outline: &Outline| {
                let first = outline.words().find(|it| it.1 == name);
                first.is_some_and(|it| outline.kind(it.0 + 1) != Sign('('))
            };
            self.handling.callees.push(Callee {
                name: name.into(),
                at: self.place(statement),
                is_main,
                is_handler: is_main && self.outline.is_some_and(is_brought),
                is_promised: self.is_promised,
                is_unawaited: is_dropped && self.is_promised,
                // franz-go's `Produce` returns nothing.
                is_unchecked: is_dropped && self.is_go && !name.ends_with(".Produce"),
            });
        }
    }
}
