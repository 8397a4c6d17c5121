//! What JVM source shows of a framework: Spring's error handlers, and Kafka Streams' settings.

use highwater_scenario::{Client, Framework, OnError};

use super::outline::{Outline, Span, last};
use super::tokens;
use super::tokens::Kind::Sign;
use crate::facts::{Audience, ClientPiece, ConsumerBehaviour, Entry, Facts, Precedence, Section};
use crate::names::{self, letters};
use crate::read::Part;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Place, ValueSource, streams};

const HANDLERS: &[&str] =
    &["DefaultAfterRollbackProcessor", "DefaultErrorHandler", "SeekToCurrentErrorHandler"];
/// Names that show some other handling of errors.
const CUSTOM: &[&str] = &[
    "CommonErrorHandler",
    "KafkaListenerErrorHandler",
    "ListenerContainerCustomizer",
    "ListenerContainerWithDlqAndRetryCustomizer",
    "errorHandler",
    "setCommonErrorHandler",
    "setErrorHandler",
];
/// Calls that give a topology state stores or internal topics.
const STATEFUL: &[&str] = &[
    "addStateStore",
    "globalTable",
    "groupBy",
    "groupByKey",
    "leftJoin",
    "outerJoin",
    "repartition",
    "table",
    "toTable",
];

impl Outline<'_> {
    /// What the file does about the errors of any of the application's listeners.
    pub(super) fn springs_error_handler(&self) -> Option<Section> {
        let made = self.calls_of(HANDLERS);
        let stops = self.calls_of(&["CommonContainerStoppingErrorHandler"]);
        let retry_topics = self.words().find(|it| {
            it.1 == "RetryableTopic" || it.1.starts_with("RetryTopicConfigurationBuilder.")
        });
        let custom = self.mention(CUSTOM).filter(|_| {
            self.words().any(|it| it.1.contains("Kafka") || it.1.contains("springframework"))
        });
        let index =
            made.iter().chain(&stops).copied().next().or(retry_topics.map(|it| it.0)).or(custom)?;
        let at = self.place(index);
        let mut section =
            Section::new(Audience::Consumer, Precedence::Guessed, Syntax::JavaCalls, Vec::new());
        let is_binders = self
            .words()
            .any(|it| last(it.1).starts_with("ListenerContainer") && it.1.ends_with("Customizer"));
        let behaviour = &mut section.behaviour;
        behaviour.framework =
            Some(if is_binders { Framework::SpringCloudStream } else { Framework::SpringKafka });
        let policy = match (&made[..], &stops[..]) {
            _ if is_binders || retry_topics.is_some() => None,
            ([], [_]) => Some(OnError::Close),
            (&[index], []) => self.default_handler(index, behaviour),
            _ => None,
        };
        // A handler that only some listeners get leaves the others on the default.
        let factories = self.words().filter(|it| {
            it.1 == "ConcurrentKafkaListenerContainerFactory"
                && self.word(it.0.wrapping_sub(1)) == "new"
        });
        let is_partial =
            factories.count() > self.calls_of(&["setCommonErrorHandler", "setErrorHandler"]).len();
        match policy.filter(|_| !is_partial) {
            Some(policy) => behaviour.on_error = Some((policy, ValueSource::File(at.clone()))),
            None => {
                let message = "This changes what follows a listener's error, and cannot be followed. Say what it does: assume on-error=skip, on-error=retry, on-error=close or on-error=dead_letter.";
                behaviour.error_caveat = Some(Caveat::new(CaveatKind::Errors, &at, message));
            }
        }
        section.caveats.extend(retry_topics.map(|it| {
            Caveat::new(CaveatKind::Order, &self.place(it.0), crate::caveats::RETRY_TOPICS)
        }));
        Some(Section { at, piece: ClientPiece::Calls, ..section.of_client(Some(Client::Java)) })
    }

    /// `DefaultErrorHandler(recoverer, backOff)`, of which either may be left out.
    fn default_handler(&self, index: usize, behaviour: &mut ConsumerBehaviour) -> Option<OnError> {
        let mut policy = OnError::Skip;
        for argument in Some(self.items(index + 1)).filter(|it| it.len() <= 2)? {
            let span = self.followed(argument.clone());
            let start = span.start + usize::from(self.word(span.start) == "new");
            // A parameter or a bean's method is known by its type.
            let name = self.word(argument.start);
            let is_typed =
                |kind: &str| self.words().any(|it| it.1 == kind && self.word(it.0 + 1) == name);
            match last(self.word(start)) {
                "FixedBackOff" if self.kind(start + 1) == Sign('(') => {
                    let [wait, retries] = <[Span; 2]>::try_from(self.items(start + 1)).ok()?;
                    let is_endless = retries.clone().any(|it| {
                        ["MAX_VALUE", "UNLIMITED_ATTEMPTS"].contains(&last(self.word(it)))
                    });
                    if is_endless {
                        return self
                            .mention(&["addNotRetryableExceptions", "defaultFalse"])
                            .is_none()
                            .then_some(OnError::Retry);
                    }
                    let entry =
                        |value: String| Some(Entry::new("FixedBackOff", &value, self.place(start)));
                    behaviour.attempts = entry(
                        self.constant(retries)?.parse::<u32>().ok()?.saturating_add(1).to_string(),
                    );
                    behaviour.backoff = entry(self.constant(wait)?);
                }
                // It gives up in the end, and how soon does not change what then happens.
                "ExponentialBackOffWithMaxRetries" => {}
                "DeadLetterPublishingRecoverer" => policy = OnError::DeadLetter,
                _ if is_typed("DeadLetterPublishingRecoverer") => policy = OnError::DeadLetter,
                _ => return None,
            }
        }
        Some(policy)
    }
}

/// What the methods that Quarkus gives records to do with them.
pub fn quarkus_listener(part: Part) -> Option<Section> {
    let tokens = part.text.contains("@Incoming").then(|| tokens::split(part.text))?;
    let outline = Outline::new(part, &tokens);
    let at = outline.place(*outline.calls_of(&["Incoming"]).first()?);
    let mut section =
        Section::new(Audience::Consumer, Precedence::Guessed, Syntax::JavaCalls, Vec::new());
    outline.handling().review(&mut section, "periodic");
    // The channel's failure strategy says what follows an error.
    (section.behaviour.framework, section.behaviour.on_error) = (Some(Framework::Quarkus), None);
    Some(Section { at, piece: ClientPiece::Calls, ..section.of_client(Some(Client::Java)) })
}

/// A Streams application in source code or in a file of no special kind.
pub fn declare_streams(part: Part, at: &Place, facts: &mut Facts) {
    let tokens = tokens::split(part.text);
    let outline = Outline::new(part, &tokens);
    let is_program = crate::guess::client(part.text, &part.base_name()).is_some();
    let mut settings = Vec::new();
    for (index, object) in super::clients::objects(&tokens).into_iter().enumerate() {
        let Some(name) = outline.key(index).filter(|it| it.len() < 160) else { continue };
        let bare = letters(
            name.strip_suffix("_CONFIG").map_or(name, |it| last(it).trim_end_matches("_CLASS")),
        );
        let own = streams::KEYS
            .iter()
            .copied()
            .filter(|key| bare.ends_with(&letters(key)))
            .max_by_key(|it| it.len());
        let known = own.map(String::from).or_else(|| {
            let (audience, key) = crate::guess::setting(name)
                .filter(|_| name.contains('.') || names::is_any(name))?;
            let wrapper = outline.word(index.wrapping_sub(2));
            let writes = audience == Audience::Producer || wrapper.ends_with("producerPrefix");
            let reads = audience == Audience::Consumer || wrapper.ends_with("onsumerPrefix");
            Some(format!(
                "{}{key}",
                if writes {
                    "producer."
                } else if reads {
                    "consumer."
                } else {
                    ""
                }
            ))
        });
        // The key may be the argument of `producerPrefix`.
        let end = index + 1 + usize::from(outline.kind(index + 1) == Sign(')'));
        let end = end + usize::from(outline.kind(end) == Sign(']'));
        let joins = matches!(outline.kind(end), Sign(',' | '=' | ':')) || outline.word(end) == "to";
        let Some(key) = known.filter(|_| joins && settings.len() < 1_000) else { continue };
        let start = end
            + 1
            + usize::from(
                outline.kind(end) == Sign(',') && outline.kind(end + 1) == tokens::Kind::EndOfLine,
            );
        let span = outline.followed(outline.expression(start));
        let word = Some(outline.word(span.start))
            .filter(|it| !it.is_empty() && (own.is_some() || !it.contains(char::is_uppercase)));
        let value = outline
            .constant(span)
            .or(word.map(String::from))
            .unwrap_or(super::value::UNKNOWN.into());
        let syntax = if outline.kind(end) == Sign(',') {
            Syntax::JavaCalls
        } else {
            Syntax::Properties { separator: "=" }
        };
        let is_optional = is_program && outline.is_optional(index, object);
        let entry = Entry::new(name, &value, outline.place(index));
        settings.push((Entry { key, is_optional, ..entry }, syntax));
    }
    let first = facts.sections.len();
    let own = streams::declare(
        at,
        settings.first().map_or(Syntax::JavaCalls, |it| it.1),
        &settings,
        facts,
    );
    if let Some(&index) = outline.calls_of(STATEFUL).first() {
        let message = "This topology has state stores or internal topics, which are not modelled. To check the rest, leave this file out.";
        own.caveats.push(Caveat::new(CaveatKind::Unread, &outline.place(index), message));
    }
    if let Some(index) = outline.mention(&["load", "putAll"]).filter(|_| !settings.is_empty()) {
        own.caveats.push(Caveat::outside_settings(&outline.place(index)));
    }
    let plain = ["KafkaConsumer", "KafkaListener", "KafkaProducer", "KafkaTemplate"];
    if let Some(index) = outline.mention(&plain) {
        let message = "This file has other clients beside Kafka Streams, and Highwater cannot tell which settings each gets. Give each in a file of its own.";
        own.caveats.push(Caveat::new(CaveatKind::Unread, &outline.place(index), message));
    }
    if settings.is_empty() {
        own.piece = ClientPiece::Calls;
    }
    // Values in code are not Kafka's to refuse until they are worked out.
    for section in facts.sections[first..].iter_mut().filter(|it| it.syntax == Syntax::JavaCalls) {
        section.precedence = Precedence::Guessed;
    }
}
