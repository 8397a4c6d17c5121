//! Goes through the tokens of any text, and picks out settings and the topics that it declares.

use highwater_scenario::Setting;

use super::clients::{FoundSetting, Object};
use super::outline::Outline;
use super::tokens::{self, Kind, Token};
use super::{shell, value};
use crate::facts::{Audience, Entry, Located, Precedence, unnamed_topic};
use crate::managed::Service;
use crate::names::{self, Scope};
use crate::read::{Part, Reader, version};
use crate::syntax::Syntax;
use crate::{Place, guess};

/// What Russian prose puts between a setting and its value, as English does "to".
const RUSSIAN_JOINERS: &[&str] = &["в", "на", "равен", "равна", "равно", "равный", "равным"];

/// A topic whose declaration is being read.
pub struct Declaration {
    pub name: Option<String>,
    pub at: Place,
    pub syntax: Syntax,
    /// As written, since they may be expressions.
    pub partitions: Option<Entry>,
    pub replication_factor: Option<Entry>,
    pub entries: Vec<Entry>,
    pub effect: Effect,
}

impl Declaration {
    /// Of the settings that decide whether a record is safe.
    fn doubt_what_is_not_given(&mut self) {
        let unknown = |key| Entry::new(key, value::UNKNOWN, self.at.clone());
        self.replication_factor.get_or_insert(unknown("replication-factor"));
        for setting in [Setting::MinInsyncReplicas, Setting::UncleanLeaderElectionEnable] {
            if self.entries.iter().all(|it| it.key != setting.name()) {
                self.entries.push(unknown(setting.name()));
            }
        }
    }
}

pub struct Scanner<'a, 'r> {
    pub reader: &'a mut Reader<'r>,
    pub part: Part<'a>,
    pub outline: &'a Outline<'a>,
    /// Other spellings of a setting's name count only in a text that is about Kafka.
    pub is_about_kafka: bool,
    /// In a program, a dotted name outside quotes is a field, and no misspelt setting.
    pub is_program: bool,
    /// It is a script that has variables and runs `kafka-topics`.
    pub may_build_commands: bool,
    /// The client that the code mentioned last.
    pub context: Audience,
    pub topic: Option<Declaration>,
    /// The map or object that the text is in.
    pub object: Object,
    pub found: Vec<FoundSetting>,
    pub syntax: Option<Syntax>,
    /// The console client whose command line the text is in.
    pub console: Option<Audience>,
    /// Where a console producer is first given a setting.
    pub console_producer: Option<Place>,
}

/// Whether a word of prose says that the next one is a setting's value.
fn joins(word: &str) -> bool {
    word == "to"
        || RUSSIAN_JOINERS.contains(&word)
        || word.ends_with(['为', '為', '成', '是', '于'])
}

/// If a key and a value are joined at the start of `tokens`, how, and where the value starts.
fn assignment<'a, 'b>(tokens: &'b [Token<'a>]) -> Option<(Syntax, &'b [Token<'a>])> {
    use Kind::{EndOfLine, Quoted, Sign, Word};
    let kind = |index: usize| tokens.get(index).map_or(EndOfLine, |token| token.kind);
    let dictionary = |quote, separator| Syntax::Dictionary { quote, separator };
    // A pair in a list, as in `{ name = "ACKS", value = "0" }`.
    let next = (1..4).find(|it| !matches!(kind(*it), Sign(',') | EndOfLine)).unwrap_or(0);
    if matches!(kind(0), Quoted(..))
        && matches!(kind(next), Word("value" | "Value") | Quoted("value" | "Value", _))
        && matches!(kind(next + 1), Sign('=' | ':'))
    {
        return Some((Syntax::JavaCalls, tokens.get(next + 2..)?));
    }
    let (syntax, length) = match (kind(0), kind(1), kind(2)) {
        (_, Sign('='), Sign('=')) => return None,
        // Markdown's quotes.
        (Quoted(_, '`'), Sign('=' | ':'), _) => (Syntax::Properties { separator: "=" }, 2),
        (Quoted(_, quote), Sign('='), Sign('>')) => (dictionary(quote, " => "), 3),
        (Quoted(_, quote), Sign(']'), Sign('=')) => (Syntax::Subscript { quote }, 3),
        (Quoted(_, quote), Sign(':'), _) => (dictionary(quote, ": "), 2),
        (Quoted(_, quote), Sign('='), _) => (dictionary(quote, " = "), 2),
        (Quoted(..), Sign('>'), _) | (Quoted(..), Sign(','), _) => (Syntax::JavaCalls, 2),
        (Word(name), Sign(','), _) if name.contains("Config.") || name.ends_with("_CONFIG") => {
            (Syntax::JavaCalls, 2)
        }
        (Word(name), Word(word), _) if joins(word) && !name.contains(char::is_uppercase) => {
            (Syntax::Properties { separator: "=" }, 2)
        }
        (_, Word(word), _) if joins(word) => (Syntax::JavaCalls, 2),
        (_, Word("-"), Sign('>')) | (Word(_), Sign(']'), Sign('=')) => (Syntax::JavaCalls, 3),
        (Word(name), Sign('=' | ':'), _)
            if name.contains('_') && !name.contains(char::is_uppercase) =>
        {
            (Syntax::Keywords, 2)
        }
        (Word(_), Sign('=' | ':'), _) => (Syntax::Properties { separator: "=" }, 2),
        _ => return None,
    };
    let wraps = kind(1) == Sign(',') && kind(2) == EndOfLine;
    Some((syntax, tokens.get(length + usize::from(wraps)..)?))
}

/// The one token that a command's flag takes.
pub fn flag_value<'a, 'b>(after: &'b [Token<'a>]) -> &'b [Token<'a>] {
    let start = usize::from(after.first().is_some_and(|token| token.kind == Kind::Sign('=')));
    after.get(start..=start).unwrap_or_default()
}

impl Scanner<'_, '_> {
    /// `line` is set for the inside of a string, which is all on one line and in one object.
    pub fn scan(&mut self, tokens: &[Token], objects: &[Object], line: Option<u32>) {
        // The `&&` or the pipe that ends the last command.
        let mut joint = None;
        let mut next_command = 0;
        for (index, token) in tokens.iter().enumerate() {
            self.object = objects.get(index).copied().unwrap_or(self.object);
            let part = self.part;
            let at = || part.place(line.unwrap_or(token.line) as usize);
            if self.is_about_kafka && index == next_command {
                let command = shell::arguments(&tokens[index..]);
                next_command += command.len() + 1;
                if self.note_unnamed_tool(command, at) {
                    joint = Some(index + command.len());
                }
            }
            let Some(word) = token.text() else {
                self.console.take_if(|_| token.kind == Kind::EndOfLine);
                let is_joint = joint == Some(index) && matches!(token.kind, Kind::Sign('&' | '|'));
                let ends_command = (is_joint || token.kind == Kind::EndOfLine && line.is_none())
                    && self.topic.as_ref().is_some_and(|topic| topic.syntax == Syntax::Commands);
                if ends_command || token.kind == Kind::Sign(';') {
                    self.close_topic();
                }
                continue;
            };
            let has_settings =
                word.contains('=') || word.contains(" --") || word.contains(" topic create ");
            if matches!(token.kind, Kind::Quoted(..)) && has_settings && line.is_none() {
                let inside = word.replace("\\n", "\n").replace('\\', "");
                self.scan(&tokens::split(&inside), &[], Some(token.line));
            } else if word.len() < 160 {
                let (rest, at) = (&tokens[index..], at());
                if self.note_tool(word, &rest[1..], &at) {
                    joint = Some(index + 1 + shell::arguments(&rest[1..]).len());
                } else {
                    self.note_context(word, rest, &at);
                }
                self.note_console_flag(word, &rest[1..], &at);
                if let Some((syntax, value)) = assignment(rest)
                    && !word.starts_with("--")
                    && !self.note_shape(word, value, &at)
                {
                    // The inside of a string is not in the outline.
                    let start = line.is_none().then(|| tokens.len() - value.len());
                    self.note_setting(word, syntax, (value, start), at);
                }
            }
        }
    }

    /// Follows which client or topic the text is about.
    fn note_context(&mut self, word: &str, tokens: &[Token], at: &Place) {
        let after = &tokens[1..];
        let argument = after.get(1..).unwrap_or_default();
        if word == "resource" {
            self.close_topic();
        } else if word.ends_with("kafka_topic") || word.ends_with("msk_topic") {
            self.open_topic(Syntax::Dictionary { quote: '"', separator: " = " }, at);
        } else if word.starts_with("aws_msk") {
            self.reader.facts.cluster.service =
                Some(Located { value: Service::Msk, at: at.clone() });
        } else if word == "TopicBuilder.name" {
            self.open_topic(Syntax::JavaCalls, at);
            self.note_shape("name", argument, at);
        } else if word == "NewTopic"
            && after.first().is_some_and(|next| next.kind == Kind::Sign('('))
        {
            self.open_topic(Syntax::JavaCalls, at);
            let arguments =
                argument[..argument.len().min(16)].split(|token| token.kind == Kind::Sign(','));
            for (name, value) in ["name", "partitions", "replicas"].into_iter().zip(arguments) {
                self.note_shape(name, value, at);
            }
        } else if let Some(topic) =
            self.topic.as_mut().filter(|_| matches!(word, "--topic" | "--entity-name"))
        {
            let value = shell::arguments(after);
            let equals = value.first().is_some_and(|it| it.kind == Kind::Sign('='));
            let words = shell::words(&value[usize::from(equals)..]);
            topic.name = words.first().and_then(|it| shell::topic_name(it));
        } else if let Some(flag) = word.strip_prefix("--") {
            self.note_shape(flag, flag_value(after), at);
        } else if let Some(method) = word.strip_prefix('.') {
            self.note_shape(method, argument, at);
        } else if word.contains("roducer") || word.contains("onsumer") {
            self.context = guess::audience(&guess::words(word));
        }
    }

    /// Takes the size of a cluster or a topic. Returns whether `name` was about that.
    pub fn note_shape(&mut self, name: &str, value: &[Token], at: &Place) -> bool {
        let value = value::evaluate(value);
        let facts = &mut self.reader.facts;
        let slot = match (names::letters(name).as_str(), &mut self.topic) {
            ("numberofbrokernodes", _) => {
                let count = self.reader.pool_size(Some(&value), at.clone(), name);
                self.reader.facts.cluster.pools.insert(String::new(), count);
                return true;
            }
            // The plural lists the releases that a configuration suits, not the one that runs.
            ("kafkaversions", _) if facts.cluster.release.is_some() => return true,
            ("kafkaversion" | "kafkaversions", _) => {
                let release = version::parse(&value).map(|value| Located { value, at: at.clone() });
                facts.cluster.release = release.or(facts.cluster.release.take());
                return true;
            }
            ("name" | "topicname", Some(topic)) => {
                topic.name =
                    topic.name.take().or(Some(value).filter(|name| name != value::UNKNOWN));
                return true;
            }
            (
                "partitions" | "partitionscount" | "partitioncount" | "numpartitions",
                Some(topic),
            ) => &mut topic.partitions,
            ("replicas" | "replication" | "replicationfactor" | "replicafactor", Some(topic)) => {
                &mut topic.replication_factor
            }
            _ => return false,
        };
        if value != value::UNKNOWN || slot.is_none() {
            *slot = Some(Entry::new(name, &value, at.clone()));
        }
        true
    }

    /// `start` is where the value is in the outline.
    fn note_setting(
        &mut self,
        word: &str,
        syntax: Syntax,
        (value, start): (&[Token], Option<usize>),
        at: Place,
    ) {
        let in_command = self.topic.as_ref().is_some_and(|it| it.syntax == Syntax::Commands);
        let word = word.strip_prefix(if in_command { "-c" } else { "-D" }).unwrap_or(word);
        // A list's number or bullet may have no space after it.
        let word = word.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let is_literal = word == "acks" || word.contains('.') && names::is_any(word);
        // Any program has a `debug`, so librdkafka's own must not stand for a client.
        let relaxed = || guess::setting(word).filter(|it| self.is_about_kafka && it.1 != "debug");
        let (audience, key) = match is_literal.then_some((Audience::Unknown, word)).or_else(relaxed)
        {
            Some(setting) => setting,
            None if self.is_program && matches!(syntax, Syntax::Properties { .. }) => return,
            None if self.reader.spend(1) && names::is_slip(word) => (Audience::Unknown, word),
            None => return,
        };
        let named =
            || self.outline.constant(self.outline.expression(start?)).filter(|_| self.is_program);
        let read = start.and_then(|it| self.outline.variable(self.outline.whole_value(it)));
        let (variable, fallback) = read.unzip();
        let written = Some(value::evaluate(value)).filter(|it| it != value::UNKNOWN);
        let value = fallback.or(written).or_else(named).unwrap_or(value::UNKNOWN.into());
        // .NET's files give a typed setting the name of its constant.
        let is_typed = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        let value = value::named(key, &value)
            .filter(|_| is_typed && !word.contains('.'))
            .map_or(value, String::from);
        // A list of names, `"acks", "retries"`, looks like a call with a name and a value.
        if names::is_any(&value) || !self.reader.spend(1) {
            return;
        }
        let entry = Entry { spelt: word.into(), variable, ..Entry::new(key, &value, at) };
        if let Some(topic) = self.topic.as_mut().filter(|_| names::is_known(Scope::Topic, key)) {
            topic.entries.push(entry);
            return;
        }
        let is_shared =
            names::is_known(Scope::Producer, key) && names::is_known(Scope::Consumer, key);
        let audience = if audience == Audience::Unknown && is_shared {
            self.context.clone()
        } else {
            audience
        };
        // A bare `acks=1` looks the same in a properties file and among Python's keywords.
        if self.syntax.is_none() || word != "acks" && word != "retries" {
            self.syntax = Some(syntax);
        }
        let is_optional =
            self.is_program && start.is_some_and(|it| self.outline.is_optional(it, self.object));
        let entry = Entry { is_optional, ..entry };
        self.found.push(FoundSetting { object: self.object, audience, entry });
    }

    pub fn open_topic(&mut self, syntax: Syntax, at: &Place) {
        self.close_topic();
        self.topic = Some(Declaration {
            name: None,
            at: at.clone(),
            syntax,
            partitions: None,
            replication_factor: None,
            entries: Vec::new(),
            effect: Effect::default(),
        });
    }

    pub fn close_topic(&mut self) {
        let Some(mut declared) = self.topic.take() else { return };
        if declared.effect.creates && declared.effect.hides_flags {
            declared.doubt_what_is_not_given();
        }
        let Declaration { at, partitions, replication_factor, entries, effect, .. } = &declared;
        let says_nothing =
            partitions.is_none() && replication_factor.is_none() && entries.is_empty();
        let name = declared.name.clone().unwrap_or_else(|| unnamed_topic(at));
        for name in [&name].into_iter().chain(&effect.others) {
            self.supersede(name, &declared);
            if (effect.creates || !says_nothing) && self.reader.spend(1 + entries.len()) {
                let topic = self.reader.facts.topic(name, at, Precedence::Guessed, declared.syntax);
                (topic.partitions, topic.replicas) =
                    (partitions.clone(), replication_factor.clone());
                topic.entries = entries.clone();
            }
        }
    }
}

/// What a command does to its topics.
#[derive(Default)]
pub struct Effect {
    pub creates: bool,
    pub alters: bool,
    /// A variable may give it flags that the text does not show.
    pub hides_flags: bool,
    /// The settings that it deletes.
    pub deleted: Vec<String>,
    /// The topics that it names after the first.
    pub others: Vec<String>,
}
