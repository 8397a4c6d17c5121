//! One control, whether for a Kafka setting or a field of the scenario, ready to be drawn.

use highwater_scenario::catalogue::{Entry, Kind, Slider};
use highwater_scenario::{
    Changes, Client, Commit, Effective, Error, Framework, Origin, Overrides, Owner, Plan, Scenario,
    Setting, TopicId,
};

use super::fields::{self, Field};
use super::labels::commit_in_words;
use super::library;
use super::scale::{Scale, Unit};
use super::shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Setting(Setting),
    Field(Field),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knob {
    pub owner: Owner,
    pub key: Key,
    /// As a scenario file spells it.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub shape: Shape,
    /// In effect, as the scenario would hold it. Empty if unset.
    pub value: String,
    /// The library whose spelling `value` is in.
    pub client: Client,
    /// What it means to leave it unset, for people.
    pub if_unset: &'static str,
    /// Kafka's or the library's, for people.
    pub default: Option<String>,
    /// The scenario sets it.
    pub is_set: bool,
    /// Why it has this value, if other settings decided, or what the value amounts to.
    pub reason: Option<String>,
    /// It can change while the cluster runs.
    pub is_dynamic: bool,
}

impl Shape {
    fn show(&self, value: &str) -> String {
        match self {
            _ if value.is_empty() => fields::UNSET.into(),
            Self::Slider(scale) => scale.show(value),
            Self::Choice(_) if value.starts_with("org.") => {
                value.rsplit('.').next().unwrap_or(value).into()
            }
            _ => value.into(),
        }
    }
}

impl Knob {
    pub fn shown(&self) -> String {
        self.show(&self.value)
    }

    /// One of its values, for people.
    pub fn show(&self, value: &str) -> String {
        let words = match self.key {
            _ if value == fields::UNSET => Some(self.if_unset),
            Key::Field(Field::Commit) => value.parse().ok().map(commit_in_words),
            Key::Field(Field::Framework) => value.parse().ok().map(Framework::title),
            Key::Field(field) if field.is_library() => value.parse().ok().map(library::title),
            _ => None,
        };
        words.map_or_else(|| self.shape.show(value), Into::into)
    }

    /// Its value as Java spells it, so that values can be compared across libraries.
    pub fn in_java(&self) -> String {
        let Key::Setting(setting) = self.key else { return self.value.clone() };
        let value = library::respelt(setting, &self.value, self.client, Client::Java);
        value.unwrap_or_else(|| self.value.clone())
    }

    /// What a `set` event holds to give it this value.
    pub fn changes(&self, value: String) -> Result<Changes, Error> {
        let none = Changes::default();
        Ok(match self.key {
            Key::Field(Field::Rate) if value == "0" => {
                let remedy = "Use Stop or Pause in the producer's menu.";
                return Err(Error::new("a rate cannot fall to 0 during a run", remedy));
            }
            Key::Field(Field::Rate) => Changes { rate: Some(value.parse()?), ..none },
            Key::Field(Field::Processing) => Changes { processing: Some(value.parse()?), ..none },
            _ => Overrides(vec![(self.name.into(), value)]).into(),
        })
    }

    /// Its help, and Kafka's default.
    pub fn definition(&self) -> String {
        let default = self.default.as_ref().map(|default| format!(" Default: {default}."));
        format!("{}{}", self.help, default.unwrap_or_default())
    }
}

/// The owner's fields, then its settings. `plan` is the scenario's.
pub fn knobs(scenario: &Scenario, plan: &Plan, owner: Owner) -> Vec<Knob> {
    let field = |field: Field| Knob {
        owner,
        key: Key::Field(field),
        name: field.name(),
        label: field.label(),
        help: field.help(),
        shape: field.shape(scenario, owner),
        value: field.get(scenario, plan, owner),
        client: scenario.platform(owner).client,
        if_unset: if_unset(scenario, owner, field),
        default: None,
        is_set: field.is_written(scenario, owner) == Some(true),
        reason: field_remark(scenario, plan, owner, field),
        is_dynamic: field.is_dynamic(),
    };
    let settings = scenario.effective(owner).unwrap_or_default();
    let settings = settings.into_iter().map(|effective| setting(scenario, plan, owner, effective));
    Field::of(scenario, owner).map(field).chain(settings).collect()
}

fn if_unset(scenario: &Scenario, owner: Owner, field: Field) -> &'static str {
    match (field, owner) {
        (Field::Commit, Owner::Consumer(index)) => match scenario.consumers[index].framework {
            Some(_) => "left to the framework",
            None => "left to the client",
        },
        (Field::Controllers, _) => "1, in no rack",
        (Field::ProducerVersion | Field::ConsumerVersion, _) => "the cluster's",
        (Field::Framework, _) => "none",
        _ => fields::UNSET,
    }
}

fn field_remark(scenario: &Scenario, plan: &Plan, owner: Owner, field: Field) -> Option<String> {
    if field.is_library() {
        return library::character(scenario, owner);
    }
    let Owner::Consumer(index) = owner else { return None };
    let (consumer, driver) = (&scenario.consumers[index], scenario.consumers[index].driver());
    match field {
        Field::Framework => consumer.framework.map(|_| library::habits(&driver)),
        Field::CommitFirstPosition if driver.commit_first_position => {
            Some("The framework does this whenever it commits for the application.".into())
        }
        _ => idleness(plan, owner, field).map(Into::into),
    }
}

/// Why a field has no effect as the others stand.
pub fn idleness(plan: &Plan, owner: Owner, field: Field) -> Option<&'static str> {
    let Owner::Consumer(index) = owner else { return None };
    let planned = &plan.consumers[index];
    match (field, planned.driver.commit) {
        (Field::CommitInterval, Commit::Periodic | Commit::Transaction) => None,
        (Field::CommitInterval, _) => Some("It needs commits on a timer or in a transaction."),
        (Field::Backoff, _) if planned.driver.attempts == 1 => {
            Some("It needs more than one attempt.")
        }
        _ => None,
    }
}

fn setting(scenario: &Scenario, plan: &Plan, owner: Owner, effective: Effective) -> Knob {
    let Effective { entry, text, origin, value } = effective;
    let warning = match (entry.setting, owner, value) {
        (Setting::MinInsyncReplicas, Owner::Topic(index), Some(min_isr)) => {
            let replicas = plan.topics[index].assignment.first().map_or(0, Vec::len);
            min_isr_remark(plan, min_isr.unsigned_abs(), replicas as u64)
        }
        (Setting::CleanupPolicy, Owner::Topic(index), _) => keyless_remark(plan, index),
        _ => None,
    };
    let shape = shape(entry);
    let platform = scenario.platform(owner);
    let default = entry.default_in(platform.release).map(|value| entry.format(value));
    Knob {
        owner,
        key: Key::Setting(entry.setting),
        name: entry.name,
        label: entry.name,
        help: entry.help,
        value: text,
        client: platform.client,
        if_unset: fields::UNSET,
        default: Some(shape.show(&default.unwrap_or_default())),
        shape,
        is_set: origin == Origin::Explicit,
        reason: warning.or(match origin {
            Origin::Default | Origin::Explicit => None,
            Origin::Inherited(source) => Some(format!("From the brokers' {}.", source.name())),
            Origin::Adjusted(why) => Some(why.into()),
        }),
        is_dynamic: entry.dynamic,
    }
}

fn keyless_remark(plan: &Plan, topic: usize) -> Option<String> {
    let topic = TopicId(topic as u16);
    let mut keyless = plan.producers.iter().filter(|it| it.keys == 0 && it.count > 0);
    let name = &keyless.find(|it| it.topic == topic && plan.config.topic(topic).compacts())?.name;
    Some(format!("A compacted topic refuses a record with no key, so give {name} some keys."))
}

/// What Kafka makes of a `min.insync.replicas` that is above the number of replicas.
pub fn min_isr_remark(plan: &Plan, min_isr: u64, replicas: u64) -> Option<String> {
    (min_isr > replicas).then(|| match plan.rules.strict_min_isr {
        true => format!("Kafka caps {min_isr} at the replication factor, {replicas}."),
        false => format!("{min_isr} is above the replication factor, so acks=all always fails."),
    })
}

fn shape(entry: &Entry) -> Shape {
    let unit = match entry.kind {
        Kind::Flag => return Shape::Switch,
        Kind::Text => return Shape::Text,
        Kind::Ratio => {
            let range = Slider { min: entry.min, max: entry.max, logarithmic: true };
            return Shape::Slider(Scale { unit: Unit::Ratio, range, unlimited: None });
        }
        // Such as franz-go's `DisableAutoCommit`.
        Kind::Choice(_) if entry.choices() == ["true", "false"] => return Shape::Switch,
        Kind::Choice(_) => {
            return Shape::Choice(entry.choices().into_iter().map(Into::into).collect());
        }
        Kind::Count => Unit::Count,
        Kind::Bytes => Unit::Bytes,
        Kind::Time { .. } => Unit::Time(entry.scale()),
    };
    let scale = |range| Shape::Slider(Scale { unit, range, unlimited: entry.unlimited });
    entry.slider.map_or(Shape::Text, scale)
}

pub fn exists(scenario: &Scenario, owner: Owner) -> bool {
    scenario.owners().contains(&owner)
}

pub fn owner_name(scenario: &Scenario, owner: Owner) -> String {
    match owner {
        Owner::Cluster => "Cluster".into(),
        Owner::Topic(index) => format!("Topic {}", scenario.topics[index].name),
        Owner::Producer(index) => format!("Producer {}", scenario.producers[index].name),
        Owner::Consumer(index) => format!("Consumer {}", scenario.consumers[index].name),
        Owner::Output(index) => format!("Output of {}", scenario.consumers[index].name),
    }
}
