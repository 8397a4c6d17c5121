//! Shell commands that create or alter topics: Kafka's own tools, `rpk` and `confluent`.

use std::collections::BTreeMap;

use super::scanner::{Declaration, Effect, Scanner};
use super::shell::{self, MAX_ARGUMENTS, arguments};
use super::tokens::{Kind, Token};
use super::value;
use crate::Place;
use crate::facts::{Audience, Entry, Precedence, unnamed_topic};
use crate::placeholder::{self, Variables};
use crate::syntax::Syntax;

pub const TOPIC_TOOLS: &[&str] =
    &["confluent kafka topic ", "kafka-configs", "kafka-topics", "rpk "];
/// The flags that take no value.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "--alter", "--compact", "--create", "--dry", "--dry-run", "--if-not-exists",
    "--no-authentication", "--no-confirm", "--tls-enabled", "--verbose", "-v",
];
/// How many declarations back an alteration looks. With one further off, both values are tried.
const MAX_ALTERED: usize = 1_000;

/// A script with each variable filled in that an earlier line sets, and that nothing else may change.
pub fn with_constants(text: &str) -> Option<String> {
    if !text.contains('$') || !TOPIC_TOOLS.iter().any(|tool| text.contains(tool)) {
        return None;
    }
    // Without a `$`, a name may be set there: by `for`, by `read` or under a condition.
    let mut mentions: BTreeMap<&str, usize> = BTreeMap::new();
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    for word in code.flat_map(|line| line.split(|c| !in_name(c) && !"${-".contains(c))) {
        *mentions.entry(word).or_default() += 1;
    }
    let (mut filled, mut constants) = (String::new(), Variables::new());
    for line in text.split_inclusive('\n') {
        for word in line.split_inclusive([' ', '\n']) {
            let name = word.split_once('$').map(|it| it.1.trim_start_matches('{'));
            let name = name.and_then(|it| it.split(|c| !in_name(c)).next());
            let known = name.filter(|it| constants.contains_key(*it));
            let known = known.filter(|_| filled.len() < 4 * text.len());
            filled +=
                known.and_then(|_| placeholder::shell(word, &constants)).as_deref().unwrap_or(word);
        }
        if runs_another_file(line) {
            constants.clear();
        }
        if let Some((name, value)) = constant(line).filter(|it| mentions.get(it.0) == Some(&1)) {
            constants.insert(name.into(), value.into());
        }
    }
    Some(filled)
}

/// A file that is sourced may set any variable.
fn runs_another_file(line: &str) -> bool {
    let mut commands = line.split(['&', '|', ';']).map(|it| it.trim().trim_start_matches("then "));
    commands.any(|it| it.starts_with("source ") || it.starts_with(". "))
}

fn in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name and the value, if the line does nothing but give a variable plain text.
fn constant(line: &str) -> Option<(&str, &str)> {
    let (start, rest) = line.split_once('=')?;
    let mut words = start.split_whitespace();
    let name = words.next_back().filter(|it| start.ends_with(it))?;
    let (value, after) = match rest.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split_once(&rest[..1])?,
        None => rest.split_at(rest.find([' ', '\t', ';', '\r', '\n']).unwrap_or(rest.len())),
    };
    let after = after.trim_start_matches(';').trim_start();
    let is_alone = words.all(|it| ["export", "local", "readonly"].contains(&it))
        && (after.is_empty() || after.starts_with('#'));
    (is_alone && value.chars().all(|c| in_name(c) || ".-:,=/ ".contains(c)))
        .then_some((name, value))
}

/// Whether a variable may hold flags or a setting: it stands where no flag awaits a value, or after
/// `--config`, or is a list such as `"$@"`.
fn hides_flags(arguments: &[Token]) -> bool {
    let awaits_value = |word: &[Token]| match word {
        [.., Token { kind: Kind::Sign('>' | '<'), .. }] => true,
        [Token { kind: Kind::Word(it), .. }] => {
            it.starts_with('-') && !SWITCHES.contains(it) && *it != "--config"
        }
        _ => false,
    };
    let is_list = |word: &[Token]| {
        word.iter()
            .any(|it| it.kind == Kind::Sign('@') || it.text().is_some_and(|it| it.contains('@')))
    };
    let words = shell::words(arguments);
    let is_value = [false].into_iter().chain(words.iter().map(|it| awaits_value(it)));
    words
        .iter()
        .zip(is_value)
        .any(|(word, is_value)| shell::is_expansion(word) && (!is_value || is_list(word)))
}

/// The value of a flag that takes a list, such as `1:2,2:3`.
fn list(arguments: &[Token], flag: &str) -> Option<String> {
    let start = arguments.iter().position(|it| it.text() == Some(flag))?;
    let mut list = String::new();
    for token in arguments[start + 1..].iter().skip_while(|it| it.kind == Kind::Sign('=')) {
        match token.kind {
            Kind::Sign(sign @ (':' | ',' | '$')) => list.push(sign),
            Kind::Word(text) | Kind::Quoted(text, _)
                if list.is_empty() || list.ends_with([':', ',']) =>
            {
                list += text
            }
            _ => break,
        }
    }
    Some(list)
}

/// The arguments of `rpk` or `confluent`.
#[derive(Default)]
struct CommandLine<'a, 'b> {
    /// The words that are neither a flag nor its value.
    operands: Vec<&'b [Token<'a>]>,
    flags: Vec<(&'a str, Vec<Token<'a>>)>,
}

impl<'a, 'b> CommandLine<'a, 'b> {
    /// A flag that is not known is taken to have a value, which may be a password and so no name.
    fn of(arguments: &'b [Token<'a>]) -> Self {
        let mut line = Self::default();
        // To `create`, `-d` is a dry run. To `alter-config` it is a setting to delete.
        let creates = arguments.iter().any(|it| it.text() == Some("create"));
        let mut words = shell::words(arguments).into_iter().peekable();
        while let Some(word @ [first, rest @ ..]) = words.next() {
            match first.kind {
                Kind::Word(flag) if SWITCHES.contains(&flag) || flag == "-d" && creates => {}
                Kind::Word(flag) if flag.starts_with('-') => {
                    // A short flag may run into its value, as in `-r3`.
                    let (flag, joined) = flag.split_at(if flag.starts_with("--") {
                        flag.len()
                    } else {
                        flag.len().min(2)
                    });
                    let value = match rest {
                        _ if !joined.is_empty() => &[Token { kind: Kind::Word(joined), ..*first }],
                        [] => words.next_if(|it| line.may_be_value(it)).unwrap_or_default(),
                        [Token { kind: Kind::Sign('='), .. }, value @ ..] | value => value,
                    };
                    line.flags.push((flag, value.to_vec()));
                }
                _ if word.iter().any(|it| it.kind == Kind::Sign('>')) => break,
                Kind::Word(_) | Kind::Quoted(..) | Kind::Sign('$' | '{') => {
                    line.operands.push(word)
                }
                _ => break,
            }
        }
        line
    }

    /// The flag before the word may be one that takes no value.
    fn may_be_value(&self, word: &[Token]) -> bool {
        let text = word[0].text().unwrap_or_default();
        let is_flag = text.starts_with('-') && text != "-1";
        !(is_flag || text == "topic" && self.operands.is_empty())
    }
}

fn alters_topic(arguments: &[Token]) -> bool {
    let mut command = arguments.iter().take(64).take_while(|token| token.kind != Kind::EndOfLine);
    command.any(|token| matches!(token.text(), Some("topics" | "--topic")))
}

fn is_tool(word: &str) -> bool {
    ["confluent", "rpk"].contains(&word)
        || ["kafka-configs", "kafka-topics"].iter().any(|it| word.starts_with(it))
}

impl Scanner<'_, '_> {
    /// Returns whether the word is a tool that can create or alter a topic.
    pub(super) fn note_tool(&mut self, word: &str, after: &[Token], at: &Place) -> bool {
        match word {
            _ if !is_tool(word) => return false,
            "rpk" | "confluent" => self.topic_subcommand(after, at),
            _ if word.starts_with("kafka-topics") || alters_topic(after) => {
                self.kafka_command(after, at)
            }
            _ => return false,
        }
        true
    }

    /// A tool that is run through a variable, a function or a quoted path shows in its arguments.
    /// Returns whether they do.
    pub(super) fn note_unnamed_tool(&mut self, command: &[Token], at: impl Fn() -> Place) -> bool {
        let texts = || command.iter().filter_map(Token::text);
        let has = |flag| texts().any(|it| it == flag);
        let start = |is_it: fn(&[Token]) -> bool| command.windows(2).position(is_it);
        if texts().any(is_tool) {
            return false;
        }
        let creates = has("--create") && (has("--topic") || self.may_build_commands);
        if creates || has("--alter") && alters_topic(command) {
            let flags = start(|it| it[0].text().is_some_and(|it| it.starts_with("--")));
            self.kafka_command(&command[flags.unwrap_or(0)..], &at());
            return true;
        }
        let is_subcommand = |it: &[Token]| {
            let words = [it[0].kind, it[1].kind];
            matches!(words, [Kind::Word("topic"), Kind::Word("create" | "alter-config")])
        };
        let is_indirect = |it: &Token| matches!(it.kind, Kind::Sign('$') | Kind::Quoted(..));
        let place = start(is_subcommand).filter(|&it| command[..it].iter().any(is_indirect));
        place.map(|it| self.topic_subcommand(&command[it..], &at())).is_some()
    }

    /// `kafka-topics` or `kafka-configs`. Flags with one plain value are read as they come.
    fn kafka_command(&mut self, after: &[Token], at: &Place) {
        self.open_topic(Syntax::Commands, at);
        let Some(topic) = &mut self.topic else { return };
        let arguments = arguments(after);
        let has = |flag| arguments.iter().any(|it| it.text() == Some(flag));
        // The rest of such a command is added elsewhere, to an array or a string.
        let is_piece = self.may_build_commands && !has("--topic");
        topic.effect.creates = has("--create") && (has("--topic") || is_piece);
        topic.effect.alters = has("--alter");
        topic.effect.hides_flags = is_piece || hides_flags(arguments);
        if let Some(keys) = list(arguments, "--delete-config") {
            topic.effect.deleted = keys.split(',').take(MAX_ARGUMENTS).map(String::from).collect();
        }
        if let Some(assignment) = list(arguments, "--replica-assignment") {
            let is_known = assignment.split([',', ':']).all(|id| id.trim().parse::<u32>().is_ok());
            let widths = assignment.split(',').map(|partition| partition.split(':').count());
            let entry = |count: usize| {
                let count = if is_known { &count.to_string() } else { value::UNKNOWN };
                Some(Entry::new("replica-assignment", count, at.clone()))
            };
            topic.partitions = entry(widths.clone().count());
            topic.replication_factor = entry(widths.min().unwrap_or(1));
        }
    }

    /// `rpk topic` or `confluent kafka topic`. Their flags may come before, among or after the names.
    fn topic_subcommand(&mut self, after: &[Token], at: &Place) {
        let CommandLine { operands, flags } = CommandLine::of(arguments(after));
        let mut operands = operands.into_iter().skip_while(|it| it[0].text() == Some("kafka"));
        let creates = match [operands.next(), operands.next()].map(|it| it?[0].text()) {
            [Some("topic"), Some("create")] => true,
            [Some("topic"), Some("alter-config" | "update")] => false,
            _ => return,
        };
        self.open_topic(Syntax::Commands, at);
        let mut deleted = Vec::new();
        for (flag, value) in flags {
            match flag {
                "-p" => _ = self.note_shape("partitions", &value, at),
                "-r" => _ = self.note_shape("replicas", &value, at),
                "-d" | "--delete" => {
                    deleted.extend(value.first().and_then(Token::text).map(String::from))
                }
                _ => {}
            }
        }
        let Some(topic) = &mut self.topic else { return };
        let operands: Vec<_> = operands.collect();
        let hides_flags = operands.len() > 1 && operands.iter().any(|it| shell::is_expansion(it));
        let mut names = operands.into_iter().map(shell::topic_name);
        topic.name = names.next().flatten();
        let others = names.map(|it| it.unwrap_or_else(|| unnamed_topic(at))).collect();
        topic.effect = Effect { creates, alters: !creates, others, deleted, hides_flags };
    }

    /// Takes what a command alters out of the file's earlier commands for that topic.
    pub(super) fn supersede(&mut self, name: &str, later: &Declaration) {
        if !later.effect.alters {
            return;
        }
        let audience = Audience::Topic(name.into());
        for earlier in self.reader.facts.sections.iter_mut().rev().take(MAX_ALTERED) {
            let is_command =
                earlier.syntax == Syntax::Commands && earlier.precedence == Precedence::Guessed;
            if is_command && earlier.audience == audience {
                let altered = later.entries.iter().map(|it| &it.key).chain(&later.effect.deleted);
                let altered = altered.take(MAX_ARGUMENTS);
                earlier.entries.retain(|it| altered.clone().all(|key| *key != it.key));
                earlier.partitions.take_if(|_| later.partitions.is_some());
            }
        }
    }
}
