//! Shell commands that create or alter topics: Kafka's own tools, and `rpk`.

use std::collections::BTreeMap;

use super::scanner::{Declaration, Effect, Scanner, flag_value};
use super::tokens::{Kind, Token};
use super::value;
use crate::Place;
use crate::facts::{Audience, Entry, Precedence};
use crate::placeholder::{self, Variables};
use crate::syntax::Syntax;

pub const TOPIC_TOOLS: &[&str] = &["kafka-configs", "kafka-topics", "rpk "];
/// Those of `rpk topic create` that take a number or nothing.
const SIZE_FLAGS: &[&str] = &["--if-not-exists", "--partitions", "--replicas", "-p", "-r"];
const MAX_ARGUMENTS: usize = 256;
/// How many declarations back an alteration looks. With one further off, both values are tried.
const MAX_ALTERED: usize = 1_000;

/// A script with each variable filled in that an earlier line sets, and that nothing else may change.
pub fn with_constants(text: &str) -> Option<String> {
    if !text.contains('$') || !TOPIC_TOOLS.iter().any(|tool| text.contains(tool)) {
        return None;
    }
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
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
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let mut words = words.skip_while(|word| ["export", "local", "readonly"].contains(word));
        if let (Some((name, value)), None) =
            (words.next().and_then(|it| it.split_once('=')), words.next())
        {
            let value = value.trim_end_matches(';').trim_matches(['"', '\'']);
            let is_plain = value.chars().all(|c| in_name(c) || ".-:,=".contains(c));
            if is_plain && !name.is_empty() && mentions.get(name) == Some(&1) {
                constants.insert(name.into(), value.into());
            }
        }
    }
    Some(filled)
}

/// The tokens up to the end of the command.
fn arguments<'a, 'b>(after: &'b [Token<'a>]) -> &'b [Token<'a>] {
    let after = &after[..after.len().min(MAX_ARGUMENTS)];
    let ends = |it: &Token| matches!(it.kind, Kind::EndOfLine | Kind::Sign(';' | '&' | '|'));
    after.split(ends).next().unwrap_or_default()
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

impl Scanner<'_, '_> {
    /// `kafka-topics` or `kafka-configs`. Flags with one plain value are read as they come.
    pub(super) fn kafka_command(&mut self, after: &[Token], at: &Place) {
        self.open_topic(Syntax::Commands, at);
        let Some(topic) = &mut self.topic else { return };
        let arguments = arguments(after);
        let has = |flag| arguments.iter().any(|it| it.text() == Some(flag));
        topic.effect.creates = has("--create") && has("--topic");
        topic.effect.alters = has("--alter");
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

    pub(super) fn rpk_command(&mut self, after: &[Token], at: &Place) {
        let arguments = arguments(after);
        let Some(start) = arguments.iter().position(|it| it.text() == Some("topic")) else {
            return;
        };
        let [_, verb, rest @ ..] = &arguments[start..] else { return };
        let Some(verb @ ("create" | "alter-config")) = verb.text() else { return };
        self.open_topic(Syntax::Commands, at);
        for (index, token) in rest.iter().enumerate() {
            let name = match token.kind {
                Kind::Word(word) if word.starts_with("-p") => "partitions",
                Kind::Word(word) if word.starts_with("-r") => "replicas",
                _ => continue,
            };
            let joined = token.text().map(|word| &word[2..]).filter(|it| !it.is_empty());
            let joined = joined.map(|word| [Token { kind: Kind::Word(word), ..*token }]);
            self.note_shape(
                name,
                joined.as_ref().map_or(flag_value(&rest[index + 1..]), |it| it),
                at,
            );
        }
        let Some(topic) = &mut self.topic else { return };
        let is_size = |it: &Token| {
            it.kind == Kind::Sign('=')
                || it.text().is_some_and(|it| {
                    let rest = SIZE_FLAGS.iter().find_map(|flag| it.strip_prefix(flag));
                    rest.unwrap_or(it).bytes().all(|byte| byte.is_ascii_digit())
                })
        };
        let has_flag_first =
            rest.first().and_then(Token::text).is_some_and(|it| it.starts_with('-'));
        // A word after any other flag may be that flag's value, such as a password.
        let names = rest
            .iter()
            .skip_while(|it| has_flag_first && is_size(it))
            .map_while(|it| it.text().filter(|it| !it.starts_with('-') && !it.contains('$')));
        let mut names = names.map(String::from);
        topic.name = names.next();
        let creates = verb == "create";
        topic.effect =
            Effect { creates, alters: !creates, others: names.collect(), ..Effect::default() };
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
