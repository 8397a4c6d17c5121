//! Spring Cloud Stream's Kafka binder. Each binding has a client of its own, which starts from the
//! binder's defaults, then takes Spring Boot's settings, then the binder's, then its own.

use highwater_scenario::{Commit, Framework, OnError};

use super::bindings::{self, Binder, Binding};
use super::{boot, listener, units};
use crate::CaveatKind::{CannotStart, Consumer, Errors, Skips, Unread};
use crate::caveats::NO_GROUP;
use crate::facts::layers::{self, Property, below, named, verbatim};
use crate::facts::{Audience, Entry, Facts, Precedence, Section, is_topic_name};
use crate::names::{Scope, letters};
use crate::syntax::Syntax;
use crate::{Error, placeholder, streams};

/// Each binder reads all the properties again, and each binding the default ones.
const MAX_WORK: usize = 400_000;
const BINDINGS: &str = "spring.cloud.stream.kafka.bindings";
/// What the binder reads of a binding beside its settings, and so what `default` may give.
const FIELDS: &[&str] = &[
    "ackmode",
    "autocommitoffset",
    "backoffinitialinterval",
    "concurrency",
    "destinationispattern",
    "enabledlq",
    "errorhandlerdefinition",
    "commonerrorhandlerbeanname",
    "group",
    "maxattempts",
    "resetoffsets",
    "startoffset",
];

pub(super) fn bind(all: &[Property], facts: &mut Facts) -> Result<(), Error> {
    let stream = below(all, "springcloudstream");
    let Some(&first) = stream.first() else { return Ok(()) };
    let sorted = bindings::sort(all, &stream);
    let count: usize = sorted.binders.values().map(|it| it.bindings.len()).sum();
    let inherited = all.iter().filter(|it| it.path.contains("default.")).count();
    if (sorted.binders.len() * all.len()).max(count * inherited) > MAX_WORK {
        let message = format!(
            "The binders and bindings have more than {MAX_WORK} properties between them, which is the limit. Give only the parts with Kafka's settings."
        );
        return Err(Error::at(&first.entry.at, message));
    }
    if sorted.is_assumed && !sorted.binders.is_empty() {
        let message = "No file says which binder these bindings use, so they are taken to be Kafka's. If they are another broker's, leave this file out.";
        facts.warnings.add(&first.entry.at, "", message);
    }
    if sorted.has_others {
        facts.not_modelled.insert("bindings for other brokers than Kafka".into());
    }
    if let Some(first) = sorted.streams {
        declare_streams(first, all, &below(&stream, "kafkastreams"), facts);
    }
    for (name, Binder { environment, bindings }) in &sorted.binders {
        let all = [all, environment].concat();
        let stream = below(&all, "springcloudstream");
        let binder = below(&stream, "kafkabinder");
        let transaction = named(&binder, "transactiontransactionidprefix");
        let first = binder.first().copied().unwrap_or(first);
        let context = Context { all, stream, binder, transaction, first };
        facts.in_part(&format!("binder {name}"), |facts| {
            context.clients(bindings, Scope::Producer, facts);
            context.clients(bindings, Scope::Consumer, facts);
        });
    }
    Ok(())
}

/// `own` is what lies below `spring.cloud.stream.kafka.streams`.
fn declare_streams(first: Property, all: &[Property], own: &[Property], facts: &mut Facts) {
    let binder = below(own, "binder");
    let mut settings = boot::streams_settings(&below(all, "springkafka"));
    settings.extend(named(&binder, "applicationid").map(|it| it.setting("application.id")));
    settings.extend(verbatim(&below(&binder, "configuration")));
    settings.extend(
        named(&binder, "deserializationexceptionhandler")
            .map(|it| it.setting("deserialization.exception.handler")),
    );
    for scope in [Scope::Producer, Scope::Consumer] {
        let properties = below(&binder, &format!("{}properties", scope.name()));
        settings.extend(
            properties.iter().map(|it| it.setting(&format!("{}.{}", scope.name(), it.path))),
        );
    }
    let is_narrow = |it: &&Property| {
        let is_setting =
            it.path.contains("configuration.") || letters(it.path).ends_with("exceptionhandler");
        is_setting && (it.below("bindings").is_some() || it.below("binderfunctions").is_some())
    };
    let section = streams::declare(&first.entry.at, first.syntax, &settings, facts);
    section.caveats.extend(own.iter().find(is_narrow).map(|it| {
        it.caveat(Unread, "Settings for one function or binding of Kafka Streams are not read. Give them under the binder's own `configuration`, or check that function by itself.")
    }));
}

/// The properties that one binder sees.
struct Context<'a> {
    all: Vec<Property<'a>>,
    /// Below `spring.cloud.stream`.
    stream: Vec<Property<'a>>,
    /// Below `spring.cloud.stream.kafka.binder`.
    binder: Vec<Property<'a>>,
    transaction: Option<Property<'a>>,
    first: Property<'a>,
}

/// A binding's or the default properties for one direction, without `producer.` or `consumer.`.
fn direction<'a>(
    common: &[Property<'a>],
    kafka: &[Property<'a>],
    scope: Scope,
) -> Vec<Property<'a>> {
    let group = named(common, "group").into_iter().collect();
    [group, below(common, scope.name()), below(kafka, scope.name())].concat()
}

impl Context<'_> {
    fn clients(&self, bindings: &[Binding], scope: Scope, facts: &mut Facts) {
        let [common, kafka] = ["default", "kafkadefault"].map(|name| below(&self.stream, name));
        let defaults = direction(&common, &kafka, scope);
        let own: Vec<&Binding> =
            bindings.iter().filter(|it| it.scopes().contains(&scope)).collect();
        // `StreamBridge` sends through bindings that no file names.
        let sends = ["requiredacks", "transactiontransactionidprefix"]
            .iter()
            .any(|name| named(&self.binder, name).is_some())
            || !below(&self.binder, "producerproperties").is_empty()
            || !defaults.is_empty();
        let has_unnamed =
            own.is_empty() && (bindings.is_empty() || scope == Scope::Producer && sends);
        if own.is_empty() && !has_unnamed {
            return;
        }
        let shared = self.shared(&defaults, scope, facts);
        facts.extend(shared);

        let inherited: Vec<Property> =
            FIELDS.iter().filter_map(|it| named(&defaults, it)).collect();
        let mut created = Vec::new();
        if has_unnamed {
            facts.extend(self.client(None, &[], &inherited, scope));
        }
        for binding in own {
            let own = direction(&binding.common, &binding.kafka, scope);
            let all = [&inherited[..], &own].concat();
            let is_pattern = named(&all, "destinationispattern").is_some_and(|it| it.may_be_on());
            let topics = match named(&binding.common, "destination") {
                _ if is_pattern => Vec::new(),
                Some(destination) => destination.topics(),
                // The destination is then the binding's name, which a variable does not spell truly.
                None if is_topic_name(binding.name)
                    && binding.first.entry.spelt.contains(binding.name) =>
                {
                    vec![binding.name.into()]
                }
                None => Vec::new(),
            };
            let mut sections = self.client(Some(binding), &own, &all, scope);
            sections[0].topics = topics.clone();
            facts.extend(sections.into_iter().map(|it| it.of_member(binding.name)));
            created.push((topics, below(&own, "topic")));
        }
        if named(&self.binder, "autocreatetopics").is_none_or(|it| it.may_be_on()) {
            self.created_topics(created, &below(&defaults, "topic"), facts);
        }
    }

    /// What all the binder's producers, or all its consumers, are given. The later one wins.
    fn shared(&self, defaults: &[Property], scope: Scope, facts: &mut Facts) -> Vec<Section> {
        let audience = Audience::of(scope);
        let map = |name: &str| verbatim(&below(&self.binder, name));
        let is_producer = scope == Scope::Producer;
        let acks = named(&self.binder, "requiredacks").filter(|_| is_producer);
        let mut settings: Vec<(Entry, Syntax)> = acks.iter().map(|it| it.setting("acks")).collect();
        settings.extend(boot::settings(&below(&self.all, "springkafka"), scope));
        settings.extend(boot::only_for(scope, map("configuration")));
        settings.extend(map(&format!("{}properties", scope.name())));
        let is_dropped = |(entry, _): &mut (Entry, Syntax)| {
            !is_producer && matches!(entry.key.as_str(), "group.id" | "enable.auto.commit")
        };
        for (entry, _) in settings.extract_if(.., is_dropped) {
            if !entry.value.eq_ignore_ascii_case("false") {
                let message = "Spring Cloud Stream drops this for its bindings. Give a binding its own `group`, or its own `configuration`.";
                facts.warnings.add(&entry.at, &entry.spelt, message);
            }
        }
        match self.transaction.filter(|_| is_producer) {
            Some(prefix) => {
                settings.extend(map("transactionproducerconfiguration"));
                settings.push(prefix.setting("transactional.id"));
            }
            None => settings.extend(verbatim(&below(defaults, "configuration"))),
        }
        layers::sections(audience, Precedence::Shared, settings)
    }

    /// One binding's sections. `all` has the default properties too, below its `own`.
    fn client(
        &self,
        binding: Option<&Binding>,
        own: &[Property],
        all: &[Property],
        scope: Scope,
    ) -> Vec<Section> {
        let first = binding.map_or(self.first, |it| it.first);
        let prefix = match binding {
            Some(it) => format!("{BINDINGS}.{}.{}.configuration.", it.name, scope.name()),
            None => format!("spring.cloud.stream.kafka.binder.{}-properties.", scope.name()),
        };
        let mut settings = verbatim(&below(own, "configuration"));
        let mut sections = match scope {
            Scope::Producer => vec![first.preset(Audience::Producer, &prefix, &[("acks", "1")])],
            _ => self.consumer(first, &prefix, all, &mut settings),
        };
        // The bindings, and so their groups, may be in a file that is not given.
        if let Some(container) = sections.last_mut().filter(|_| binding.is_none())
            && container.behaviour.commit.take_if(|it| it.value == Commit::None).is_some()
        {
            container.behaviour.commit_step = None;
            container.caveats.push(first.caveat(Skips, "No binding is named, and one with no group misses what is written while it is down. Add the file that has the bindings, or set a default group."));
        }
        sections[0].behaviour.framework = Some(Framework::SpringCloudStream);
        // All bindings share a transactional binder's one producer.
        if scope == Scope::Consumer || self.transaction.is_none() {
            sections.extend(layers::sections(Audience::of(scope), Precedence::Written, settings));
        }
        sections
    }

    fn consumer(
        &self,
        first: Property,
        prefix: &str,
        all: &[Property],
        settings: &mut Vec<(Entry, Syntax)>,
    ) -> Vec<Section> {
        let group = named(all, "group");
        let mut defaults =
            vec![("auto.offset.reset", if group.is_some() { "earliest" } else { "latest" })];
        if settings.iter().any(|it| it.0.key == "enable.auto.commit" && it.0.value != "false") {
            defaults.push(("auto.commit.interval.ms", "100"));
        }
        settings.splice(..0, group.map(|it| it.setting("group.id")));
        // This beats even the binding's `configuration`.
        settings.extend(named(all, "startoffset").map(|it| it.setting("auto.offset.reset")));

        let mut container = listener::container(first, all);
        // The older way to ask for the ack mode MANUAL.
        if let Some(manual) = named(all, "autocommitoffset").filter(|it| !it.may_be_on()) {
            let mode = Entry { value: "manual".into(), ..manual.entry.clone() };
            container.listener.get_or_insert_default().ack_mode.get_or_insert(mode);
        }
        let behaviour = &mut container.behaviour;
        if let Some(prefix) = self.transaction {
            behaviour.commit = prefix.entry.states(Commit::Transaction);
            let settings = verbatim(&below(&self.binder, "transactionproducerconfiguration"));
            behaviour.output = layers::sections(Audience::Producer, Precedence::Shared, settings);
        }
        // A binding with no group gets a new one at each start.
        if settings.iter().all(|it| it.0.key != "group.id") {
            (behaviour.commit, behaviour.commit_step) =
                (first.entry.states(Commit::None), Some(NO_GROUP));
        }
        let attempts = named(all, "maxattempts");
        // With one attempt the error reaches the container, whose own handler tries ten times.
        behaviour.attempts = attempts.map(|it| match it.value() {
            "1" if named(all, "enabledlq").is_none() => {
                Entry { value: "10".into(), ..it.entry.clone() }
            }
            _ => it.entry.clone(),
        });
        behaviour.backoff =
            named(all, "backoffinitialinterval").map(units::milliseconds).or_else(|| {
                attempts
                    .filter(|it| it.value() == "1")
                    .map(|it| Entry { value: "0".into(), ..it.entry.clone() })
            });
        let dead_letters = named(all, "enabledlq").filter(Property::may_be_on);
        behaviour.on_error = dead_letters.and_then(|it| it.entry.chooses(OnError::DeadLetter));
        let custom =
            ["errorhandlerdefinition", "commonerrorhandlerbeanname"].map(|it| named(all, it));
        let open = dead_letters.filter(|it| placeholder::is_open(it.value()));
        behaviour.error_caveat = custom.into_iter().flatten().chain(open).next().map(|it| {
            it.caveat(Errors, "This decides what follows a handler's error, and cannot be followed. Say what it does: assume on-error=skip, on-error=retry or on-error=dead_letter.")
        });
        container.caveats.extend(
            dead_letters.filter(|it| group.is_none() && it.value() == "true").map(|it| {
                it.caveat(
                    CannotStart,
                    "The binder refuses enableDlq for a binding with no group. Give it a `group`.",
                )
            }),
        );
        container.caveats.extend(named(all, "resetoffsets").filter(Property::may_be_on).map(|it| {
            it.caveat(Consumer, "With resetOffsets, the binding seeks to the start or the end of the log each time it starts, whatever it has committed, which is not modelled. Remove it to resume where it stopped.")
        }));
        vec![first.preset(Audience::Consumer, prefix, &defaults), container]
    }

    /// `bindings` has each one's topics, and its properties below `topic`. Those beat the binder's.
    fn created_topics(
        &self,
        bindings: Vec<(Vec<String>, Vec<Property>)>,
        defaults: &[Property],
        facts: &mut Facts,
    ) {
        let mut declare = |properties: &[Property], precedence, topics: &[String]| {
            let [partitions, replicas] =
                ["minpartitioncount", "replicationfactor"].map(|name| named(properties, name));
            let settings = below(properties, "properties");
            let Some(first) = replicas.or(partitions).or(settings.first().copied()) else { return };
            let entries = verbatim(&settings).into_iter().map(|it| it.0).collect();
            let section = Section::new(Audience::CreatedTopics, precedence, first.syntax, entries);
            let section = facts.declare(section, &first.entry.at);
            [section.partitions, section.replicas] =
                [partitions, replicas].map(|it| Some(it?.entry.clone()));
            section.topics = topics.to_vec();
        };
        let is_known = bindings.iter().all(|it| !it.0.is_empty());
        let all: Vec<String> =
            bindings.iter().filter(|_| is_known).flat_map(|it| it.0.iter().cloned()).collect();
        declare(&self.binder, Precedence::Preset, &all);
        declare(defaults, Precedence::Shared, &all);
        for (topics, own) in &bindings {
            declare(own, Precedence::Written, topics);
        }
    }
}
