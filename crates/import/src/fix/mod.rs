//! Turns changes of settings into what the user must do, and into files that can be checked again.

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Client as Library, Owner};

use crate::choices::{self, qualified};
use crate::flow::ClientId;
use crate::merge::Given;
use crate::{Choices, Estate, Flow, Input, Place, Subject};

/// A setting to change. The cluster's key may also be `brokers`, `kafka` or
/// `eligible_leader_replicas`, and a topic's `replication.factor`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    party: Party,
    pub key: String,
    pub value: String,
}

/// Whose setting, as a place in the estate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Party {
    Cluster,
    Topic(usize),
    Client(ClientId),
}

/// Some changes, made.
#[derive(Clone, Debug)]
pub struct Patch {
    pub diffs: Vec<Diff>,
    /// What no edit of these files can do, as sentences or commands.
    pub steps: Vec<String>,
    /// All the files, with the diffs applied.
    pub inputs: Vec<Input>,
    /// The user's choices, and those that take the steps as done.
    pub choices: Choices,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diff {
    pub file: String,
    /// In the unified format, as `patch` and `git apply` take it.
    pub text: String,
}

impl Diff {
    pub fn between(file: &str, before: &str, after: &str) -> Self {
        let name = highwater_scenario::text::one_line(file);
        let lines = similar::TextDiff::from_lines(before, after);
        Self { file: file.into(), text: lines.unified_diff().header(&name, &name).to_string() }
    }
}

impl Change {
    /// Whether both are about one setting of one owner.
    pub fn has_same_target(&self, other: &Self) -> bool {
        (self.party, &self.key) == (other.party, &other.key)
    }
}

impl Flow {
    /// `name` is the client's in the flow's scenario. `None` if it has no such client.
    pub fn change(&self, owner: Owner, name: &str, key: &str, value: &str) -> Option<Change> {
        let party = match owner {
            Owner::Cluster => Party::Cluster,
            Owner::Topic(_) => Party::Topic(self.topic_index),
            _ => Party::Client(*self.clients.get(name)?),
        };
        Some(Change { party, key: key.into(), value: value.into() })
    }
}

impl Estate {
    /// `inputs` and `choices` are those that the estate was imported from.
    pub fn patch(&self, inputs: &[Input], choices: &Choices, changes: &[Change]) -> Patch {
        let mut patch = Patch {
            diffs: Vec::new(),
            steps: Vec::new(),
            inputs: inputs.to_vec(),
            choices: choices.clone(),
        };
        for change in changes {
            let at = self.place(change).map(|at| format!(", at {at}")).unwrap_or_default();
            let whom = match change.party {
                Party::Cluster => "the cluster".to_owned(),
                Party::Topic(index) => format!("topic {}", self.topics[index].name),
                Party::Client(id) => format!("the {}", self.label(id)),
            };
            patch.steps.push(format!("Set {}={} for {whom}{at}.", change.key, change.value));
            self.take_as_done(change, &mut patch.choices);
        }
        patch
    }

    /// Where the files now decide the setting.
    pub fn place(&self, change: &Change) -> Option<Place> {
        let (merged, sections) = match change.party {
            Party::Cluster => (&self.cluster.merged, &self.cluster.shared),
            Party::Topic(index) => (&self.topics[index].merged, &self.topics[index].sections),
            Party::Client(id) => (&self.client(id).merged, &self.client(id).sections),
        };
        let entry = Library::ALL
            .iter()
            .find_map(|it| catalogue::find(&change.key, change.party.scope(), *it));
        let given = entry.and_then(|entry| merged.get(entry.setting)).map(|it: &Given| &it.at);
        let at = given.or(sections.last().map(|section| &section.at));
        at.or(self.cluster.given_at.as_ref().filter(|_| !matches!(change.party, Party::Client(_))))
            .cloned()
    }

    fn take_as_done(&self, Change { party, key, value }: &Change, choices: &mut Choices) {
        let subject = match *party {
            Party::Cluster => Subject::Cluster,
            Party::Topic(index) => Subject::Topic(self.topics[index].name.clone()),
            Party::Client(id) => Subject::Application(self.application(id).name.clone()),
        };
        let mut set = |name: &str, value| choices.set(&qualified(&subject, name), value);
        match key.as_str() {
            "brokers" => set(choices::BROKERS.0, value),
            "kafka" => {
                set(choices::KAFKA.0, value);
                set(choices::MODE.0, "kraft");
                set(choices::ELIGIBLE.0, "on");
            }
            "eligible_leader_replicas" => set(choices::ELIGIBLE.0, "on"),
            "replication.factor" => set(choices::REPLICATION_FACTOR.0, value),
            _ => set(&format!("{}.{key}", party.scope().name()), value),
        }
    }
}

impl Party {
    fn scope(self) -> Scope {
        match self {
            Self::Cluster => Scope::Broker,
            Self::Topic(_) => Scope::Topic,
            Self::Client(id) => id.scope(),
        }
    }
}
