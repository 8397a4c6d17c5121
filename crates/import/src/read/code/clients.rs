//! The producers and consumers that a source file constructs, and which settings go to each.

use std::collections::BTreeMap;

use highwater_scenario::Client;

use super::idioms::{POLLS, STORES};
use super::outline::Outline;
use super::shell::MAX_ARGUMENTS;
use super::tokens::{Kind, Token};
use crate::facts::{Audience, ClientPiece, Entry, Facts, Listener, Precedence, Section};
use crate::guess::Guesses;
use crate::names::{Scope, letters};
use crate::read::Part;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Place, audience, caveats};

/// What Java and Spring call a client, beside `Producer` or `Consumer`.
const JAVA_NAMES: &[&str] = &["Kafka*", "DefaultKafka*Factory"];
/// librdkafka's bindings use words that any code might.
const LIBRDKAFKA_NAMES: &[&str] =
    &["*", "*Builder", "AIO*", "Avro*", "Deserializing*", "HighLevel*", "New*", "Serializing*"];
/// How Spring, Clojure, Rust and C name a client where nothing looks like a construction.
const PRODUCER_TYPES: &[&str] = &[
    "KafkaTemplate",
    "KafkaProducer.",
    "BaseProducer",
    "FutureProducer",
    "ThreadedProducer",
    "RD_KAFKA_PRODUCER",
];
const CONSUMER_TYPES: &[&str] = &[
    "KafkaListener",
    "ConcurrentKafkaListenerContainerFactory",
    "KafkaConsumer.",
    "BaseConsumer",
    "StreamConsumer",
    "RD_KAFKA_CONSUMER",
];
pub const SETTERS: &[&str] = &["Add", "SetKey", "put", "set", "setProperty"];
/// Calls that bring in settings from somewhere else, as bare letters.
const LOADERS: &[&str] = &["buildconsumerproperties", "buildproducerproperties", "putall"];

/// Tells one map or object of settings from another.
pub type Object = usize;

/// A setting that the code gives.
pub struct FoundSetting {
    pub object: Object,
    pub audience: Audience,
    pub entry: Entry,
}

/// For each token, the object that it names or lies in.
pub fn objects(tokens: &[Token]) -> Vec<Object> {
    let mut open: Vec<(char, Object)> = Vec::new();
    let mut variables: BTreeMap<&str, Object> = BTreeMap::new();
    // Whose the next bracket is.
    let mut subject = None;
    let mut objects = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let next = |count: usize| tokens.get(index + count).map(|it| it.kind);
        let (bracket, mut object) = open.last().copied().unwrap_or(('{', 0));
        match token.kind {
            Kind::Word(word) => {
                let (receiver, method) = word.rsplit_once('.').unwrap_or((word, ""));
                let equals = usize::from(next(1) == Some(Kind::Sign(':'))) + 1;
                let is_assigned = bracket != '('
                    && next(equals) == Some(Kind::Sign('='))
                    && next(equals + 1) != Some(Kind::Sign('='));
                let is_field = word != receiver && variables.contains_key(receiver);
                if word == "ClientConfig" {
                    // Rust's chain of `.set` calls has no name.
                    variables.insert("", index + 1);
                } else if is_assigned && !is_field {
                    variables.insert(word, index + 1);
                    subject = Some(index + 1);
                } else if SETTERS.contains(&method) {
                    subject = Some(*variables.entry(receiver).or_insert(index + 1));
                } else if let Some(&known) = variables.get(word).or(variables.get(receiver)) {
                    (object, subject) = (known, Some(known));
                }
            }
            Kind::Sign(sign @ ('(' | '[' | '{')) => {
                let own = if bracket == '{' { index + 1 } else { object };
                open.push((sign, subject.take().unwrap_or(own)));
            }
            Kind::Sign(')' | ']' | '}') => {
                open.pop();
                subject = None;
            }
            Kind::EndOfLine if next(1) == Some(Kind::Sign('{')) => {}
            Kind::EndOfLine | Kind::Sign(';' | ',') => subject = None,
            _ => {}
        }
        objects.push(object);
    }
    objects
}

fn is_address(entry: &Entry) -> bool {
    ["bootstrap.servers", "metadata.broker.list"].contains(&entry.key.as_str())
}

/// A source file, after its settings have been picked out.
pub struct ScannedCode<'a> {
    pub part: Part<'a>,
    pub outline: &'a Outline<'a>,
    pub tokens: &'a [Token<'a>],
    pub objects: &'a [Object],
    pub syntax: Syntax,
    pub client: Option<Client>,
}

struct Construction {
    at: Place,
    /// The objects that its first argument may be.
    arguments: Vec<Object>,
    /// Its settings are written out in the call itself.
    is_inline: bool,
}

impl ScannedCode<'_> {
    pub fn add_clients(&self, mut found: Vec<FoundSetting>, facts: &mut Facts) {
        let has_settings = !found.is_empty();
        let has_address = found.iter().any(|it| is_address(&it.entry));
        let mut settings: Vec<Object> = found.iter().map(|it| it.object).collect();
        let (mut sections, mut is_made_here) = (Vec::new(), false);
        for scope in [Scope::Producer, Scope::Consumer] {
            let made = self.constructions(scope);
            is_made_here |= !made.is_empty();
            settings.extend(made.iter().filter_map(|it| it.arguments.first()));
            let shown = made.first().map(|it| it.at.clone()).or_else(|| self.mention(scope));
            let mut own = self.split(&made, scope, &mut found);
            if own.is_empty() {
                own.extend(shown.map(|at| self.section(scope, &at, Vec::new())));
            }
            if !has_settings {
                own.iter_mut()
                    .filter(|it| it.caveats.is_empty())
                    .for_each(|it| it.piece = ClientPiece::Calls);
            }
            // No client works without the brokers' address, so it has settings from elsewhere.
            if let Some(partial) =
                made.iter().find(|it| has_settings && !has_address && !it.is_inline)
                && let Some(first) = own.first_mut()
            {
                first.caveats.push(Caveat::outside_settings(&partial.at));
            }
            sections.extend(own);
        }
        let first = facts.sections.len();
        let mut guesses = Guesses::default();
        found.into_iter().for_each(|it| guesses.add(it.audience, it.entry));
        guesses.finish(facts, self.syntax, self.client);
        facts.extend(sections);
        let loaded = self.loaded().or_else(|| self.merged_from_elsewhere(settings));
        self.review(&mut facts.sections[first..], loaded.filter(|_| has_settings));
        // A snippet with no imports is taken to show all that matters.
        if !has_address && !is_made_here && self.part.text.contains("import") {
            self.doubt_unseen_maker(&mut facts.sections[first..]);
        }
        self.review_handling(&mut facts.sections[first..]);
        facts.extend(self.outline.springs_error_handler());
    }

    fn section(&self, scope: Scope, at: &Place, entries: Vec<Entry>) -> Section {
        let section = Section::new(Audience::of(scope), Precedence::Guessed, self.syntax, entries);
        Section { at: at.clone(), ..section.of_client(self.client) }
    }

    pub(super) fn place(&self, token: &Token) -> Place {
        self.part.place(token.line as usize)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        let tokens = self.tokens.iter().enumerate();
        tokens.filter_map(
            |(index, it)| if let Kind::Word(word) = it.kind { Some((index, word)) } else { None },
        )
    }

    /// Where the arguments start, if the word at `index` is called.
    fn arguments(&self, index: usize) -> Option<usize> {
        let after = &self.tokens[index + 1..];
        let mut depth = 0;
        let is_past_types = |token: &Token| {
            let was_inside = depth > 0;
            depth += i32::from(matches!(token.kind, Kind::Sign('<' | '[')));
            depth -= i32::from(matches!(token.kind, Kind::Sign('>' | ']')));
            !was_inside && depth <= 0
        };
        let end = after.iter().take(24).position(is_past_types)?;
        (after[end].kind == Kind::Sign('(')).then_some(index + end + 2)
    }

    /// The first call of a function whose name, as bare letters, `is_it`.
    fn call(&self, is_it: impl Fn(&str) -> bool) -> Option<Place> {
        let mut calls = self.words().filter(|(index, _)| self.arguments(*index).is_some());
        let (index, _) = calls.find(|(_, word)| is_it(&letters(word)))?;
        Some(self.place(&self.tokens[index]))
    }

    fn constructions(&self, scope: Scope) -> Vec<Construction> {
        let kind = if scope == Scope::Producer { "Producer" } else { "Consumer" };
        let has = |word| self.part.text.contains(word);
        // A program's own Go package may have a `NewProducer` too.
        let is_own = self.part.base_name().ends_with(".go")
            && has("import")
            && !has("confluent")
            && !has("ConfigMap");
        let others =
            LIBRDKAFKA_NAMES.iter().filter(|_| self.client == Some(Client::Librdkafka) && !is_own);
        let names: Vec<String> =
            JAVA_NAMES.iter().chain(others).map(|it| it.replace('*', kind)).collect();
        let construction = |(index, word): (usize, &str)| {
            let name = word.rsplit('.').next()?;
            names.iter().find(|known| *known == name)?;
            let before = index.checked_sub(1).and_then(|index| self.tokens[index].text());
            let defines = ["class", "def", "fn", "fun", "func", "function", "private", "public"];
            let start =
                self.arguments(index).filter(|_| !defines.contains(&before.unwrap_or("")))?;
            let arguments = self.objects.iter().skip(start).take(3).copied().collect();
            let is_inline =
                self.tokens.iter().skip(start).take(3).any(|it| it.kind == Kind::Sign('{'));
            Some(Construction { at: self.place(&self.tokens[index]), arguments, is_inline })
        };
        self.words().filter_map(construction).collect()
    }

    /// Where the code names such a client, though it may be made elsewhere.
    fn mention(&self, scope: Scope) -> Option<Place> {
        let names = if scope == Scope::Producer { PRODUCER_TYPES } else { CONSUMER_TYPES };
        let mut words = self.words();
        let (index, _) = words.find(|it| names.contains(&it.1))?;
        Some(self.place(&self.tokens[index]))
    }

    /// Where there are several clients of one kind, takes each one's settings out of `found`. If
    /// they cannot be told apart, gives one section that says so.
    fn split(
        &self,
        made: &[Construction],
        scope: Scope,
        found: &mut Vec<FoundSetting>,
    ) -> Vec<Section> {
        let mut by_object: BTreeMap<Object, Vec<Entry>> = BTreeMap::new();
        for it in found.iter() {
            by_object.entry(it.object).or_default().push(it.entry.clone());
        }
        // Each object that a client is made from, and where that first happens.
        let mut given: BTreeMap<Object, &Place> = BTreeMap::new();
        let mut count = 0;
        for Construction { at, arguments, .. } in made {
            let object = arguments.iter().find(|it| by_object.contains_key(it));
            // Two clients made from one object are alike, unless it changes in between.
            let is_alike = object.is_some_and(|object| {
                let last = by_object[object].last().map(|it| &it.at);
                given.get(object).is_some_and(|first| last <= Some(*first))
            });
            count += usize::from(!is_alike);
            if let Some(object) = object {
                given.entry(*object).or_insert(at);
            }
        }
        by_object.retain(|object, entries| {
            let section =
                Section::new(Audience::Clients, Precedence::Guessed, self.syntax, entries.clone());
            given.contains_key(object) || audience::shows(&section, scope)
        });
        // Settings that say where the brokers are, are taken to be all that their client has.
        let addresses = |entries: &Vec<Entry>| entries.iter().filter(|it| is_address(it)).count();
        if count.max(by_object.values().map(addresses).sum()) < 2 {
            return Vec::new();
        }
        if count > by_object.len() || by_object.values().any(|it| addresses(it) != 1) {
            let first = by_object.values().flatten().map(|it| &it.at).next();
            let Some(at) = made.first().map(|it| &it.at).or(first) else { return Vec::new() };
            let message = format!(
                "This file makes more than one {0}, and Highwater cannot tell which settings each gets. Give each {0}'s settings in a file of its own.",
                scope.name()
            );
            let caveats = vec![Caveat::new(CaveatKind::Unread, at, message)];
            return vec![Section { caveats, ..self.section(scope, at, Vec::new()) }];
        }
        found.retain(|it| !by_object.contains_key(&it.object));
        let section = |(index, entries): (usize, Vec<Entry>)| {
            self.section(scope, &entries[0].at.clone(), entries).of_member(&format!("{index:06}"))
        };
        by_object.into_values().enumerate().map(section).collect()
    }

    /// Code that uses a client, and gives it a few settings, may leave the rest to whatever makes it.
    fn doubt_unseen_maker(&self, sections: &mut [Section]) {
        let message = "This client is made by code that was not followed, which may give it other settings. Give all the client's settings, bootstrap.servers among them, as one list.";
        let used =
            self.call(|it| it.ends_with("produce") || POLLS.iter().any(|end| it.ends_with(end)));
        let Some(at) = used else { return };
        for section in sections.iter_mut().filter(|it| !it.entries.is_empty()) {
            section.caveats.push(Caveat::new(CaveatKind::Unread, &at, message));
        }
    }

    /// Where a call or a console client's option reads further settings.
    fn loaded(&self) -> Option<Place> {
        let loads_file = self.words().any(|it| it.1 == "Properties");
        let loaded = self.call(|name| {
            LOADERS.iter().any(|it| name.ends_with(it)) || loads_file && name.ends_with("load")
        });
        // Kafka's other tools take `--command-config` too, for their own connection.
        let is_console = |index: usize| {
            let mut command = self.tokens[..index]
                .iter()
                .rev()
                .take(MAX_ARGUMENTS)
                .take_while(|it| it.kind != Kind::EndOfLine);
            command.any(|it| it.text().is_some_and(|it| it.starts_with("kafka-console-")))
        };
        let option = self.words().find(|(index, word)| match *word {
            "--command-config" => is_console(*index),
            _ => ["--consumer.config", "--producer.config"].contains(word),
        });
        loaded.or(option.map(|(index, _)| self.place(&self.tokens[index])))
    }

    /// Doubts the consumers of code that can be seen to skip records.
    fn review_handling(&self, sections: &mut [Section]) {
        let (handling, store) = (self.outline.handling(), self.outline.missing_store());
        let is_manual = |section: &Section| {
            let auto = section.get("enable.auto.commit");
            auto.map_or(section.listener.is_some(), |it| it.value.eq_ignore_ascii_case("false"))
        };
        let usual = if sections.iter().any(is_manual) { "sync" } else { "auto" };
        for section in
            sections.iter_mut().filter(|it| audience::scopes(it).contains(&Scope::Consumer))
        {
            handling.review(section, usual);
            section.behaviour.missing_store = store.clone();
            self.outline.review_seeks(section, usual);
        }
    }

    /// What the code around the settings does with them.
    fn review(&self, sections: &mut [Section], loaded: Option<Place>) {
        let is_springs = self.words().any(|(_, word)| {
            word.contains("KafkaListener") || word.ends_with("KafkaConsumerFactory")
        });
        let ack_modes = self.words().filter_map(|(index, word)| {
            let (_, mode) =
                word.split_once("AckMode.").filter(|it| !it.1.contains(char::is_lowercase))?;
            Some(Entry::new("AckMode", mode, self.place(&self.tokens[index])))
        });
        // Which listener has which is not known, so one that is not modelled counts for all.
        let ack_mode = ack_modes.max_by_key(|it| it.value.contains("TIME") || it.value == "COUNT");
        let polls = self.call(|it| POLLS.iter().any(|end| it.ends_with(end)));
        let commits = self.call(|name| name.contains("commit")).is_some();
        let stores = self.call(|name| STORES.iter().any(|it| name.contains(it))).is_some();
        for section in sections {
            let scopes = audience::scopes(section);
            if !scopes.contains(&Scope::Producer) && !scopes.contains(&Scope::Consumer) {
                continue;
            }
            if let Some(at) = &loaded {
                section.caveats.push(Caveat::outside_settings(at));
            }
            if is_springs {
                section.listener =
                    Some(Listener { ack_mode: ack_mode.clone(), ..Listener::default() });
            } else if polls.is_some() && !commits {
                let off =
                    |key| section.get(key).filter(|it| it.value.eq_ignore_ascii_case("false"));
                let never_stores = off("enable.auto.offset.store").filter(|_| !stores).map(|it| {
                    (it, "The offset store is off and this code never stores an offset, so nothing is committed. Store each offset after its record is processed; if other code does, assume commit=auto.")
                });
                let never_commits =
                    off("enable.auto.commit").map(|it| (it, caveats::NEVER_COMMITS));
                if section.piece == ClientPiece::Calls {
                    let doubt = |at| Caveat::new(CaveatKind::Consumer, at, caveats::NEVER_COMMITS);
                    section.behaviour.without_auto_commit = polls.as_ref().map(doubt);
                    continue;
                }
                section.commit_caveat = never_commits
                    .or(never_stores)
                    .map(|(it, message)| Caveat::new(CaveatKind::Consumer, &it.at, message));
            }
        }
    }
}
