//! One control, whether for a Kafka setting or a field of the scenario, ready to be drawn.

use highwater_scenario::catalogue::{Entry, Kind, Slider};
use highwater_scenario::{
    Changes, Effective, Error, Origin, Overrides, Owner, Plan, Scenario, Setting, TopicId,
};

use super::fields::{self, Field};
use super::scale::{Scale, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Setting(Setting),
    Field(Field),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Switch,
    Choice(Vec<String>),
    Slider(Scale),
    Text,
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
    /// Kafka's, for people.
    pub default: Option<String>,
    /// The scenario sets it.
    pub is_set: bool,
    /// Why it has this value, if other settings decided.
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
        match self.key {
            Key::Field(Field::Commit) => fields::commit_in_words(value).into(),
            Key::Field(Field::Controllers) if value == fields::UNSET => "1, in no rack".into(),
            _ => self.shape.show(value),
        }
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
        shape: field.shape(scenario),
        value: field.get(scenario, plan, owner),
        default: None,
        is_set: false,
        reason: None,
        is_dynamic: field.is_dynamic(),
    };
    let settings = scenario.effective(owner).unwrap_or_default();
    let settings = settings.into_iter().map(|effective| setting(scenario, plan, owner, effective));
    Field::of(owner).map(field).chain(settings).collect()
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
    let default = entry.default_in(scenario.kafka).map(|value| entry.format(value));
    Knob {
        owner,
        key: Key::Setting(entry.setting),
        name: entry.name,
        label: entry.name,
        help: entry.help,
        value: text,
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
