//! What a scenario asks for in vain, and what it gets without asking.

use crate::catalogue::{self, Lookup, Platform, Scope};
use crate::{Action, Commit, Instant, Origin, Overrides, Owner, Scenario, Setting};

/// Something that the scenario says and that has no effect, or probably not the one meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub path: String,
    /// A sentence that stands without the path.
    pub text: String,
}

impl Scenario {
    /// Settings that are not modelled or not in this release, events after the end, and topic
    /// names that look like slips.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for owner in self.owners() {
            note_config(
                self.config(owner),
                owner.scope(),
                self.platform(owner),
                &owner.path(),
                &mut notes,
            );
        }
        for (index, event) in self.events.iter().enumerate() {
            let path = format!("events[{index}]");
            if let Action::Set(set) = &event.action {
                let owner = self.owner_of(event.target.as_ref());
                let scope = owner.map_or(Scope::Topic, Owner::scope);
                let platform = self.platform(owner.unwrap_or(Owner::Cluster));
                note_config(&set.config, scope, platform, &format!("{path}.config"), &mut notes);
            }
            if event.at > Instant::ZERO + self.duration {
                let text = format!(
                    "The {} at {} comes after the end. Raise `duration`.",
                    event.action.name(),
                    self.write_time(event.at)
                );
                notes.push(Note { path, text });
            }
        }
        for (index, producer) in self.producers.iter().enumerate() {
            let id = self.name_in(Owner::Producer(index), Setting::TransactionalId);
            if producer.transaction_records.is_some() && id.is_none() {
                let text = "transaction_records has no effect without a transactional.id.".into();
                notes.push(Note { path: format!("producers[{index}].transaction_records"), text });
            }
        }
        for (index, consumer) in self.consumers.iter().enumerate() {
            let driver = consumer.driver();
            let mut note = |field: &str, is_idle: bool, text: &str| {
                let path = format!("consumers[{index}].{field}");
                notes.extend(is_idle.then(|| Note { path, text: text.to_owned() }));
            };
            let commit = consumer.commit.unwrap_or(driver.commit);
            note(
                "commit_interval",
                consumer.commit_interval.is_some()
                    && !matches!(commit, Commit::Periodic | Commit::Transaction),
                "commit_interval has no effect unless `commit` is periodic or transaction.",
            );
            note(
                "backoff",
                consumer.backoff.is_some() && consumer.attempts.unwrap_or(driver.attempts) == 1,
                "backoff has no effect unless `attempts` is above 1.",
            );
        }
        if self.cluster.combined && self.cluster.controllers.is_none() {
            let text = "With no `controllers`, only broker 1 is a controller. Write controllers = 3 for a quorum.";
            notes.push(Note { path: "cluster.combined".to_owned(), text: text.to_owned() });
        }
        self.note_near_topics(&mut notes);
        notes
    }

    /// The defaults that were lowered to fit a small cluster, and that one of its clients needs.
    /// A lesson has none, because its reader is not rehearsing a real cluster.
    pub fn lowered_defaults(&self) -> Vec<Note> {
        if self.teaches() {
            return Vec::new();
        }
        let has_id = |owner| self.name_in(owner, Setting::TransactionalId).is_some();
        let transacts = self.owners().into_iter().any(has_id);
        let needs = [
            (Setting::OffsetsTopicReplicationFactor, !self.consumers.is_empty(), "group"),
            (Setting::TransactionStateLogReplicationFactor, transacts, "transaction"),
            (Setting::TransactionStateLogMinIsr, transacts, "transaction"),
        ];
        let note = |(setting, is_needed, user): (Setting, bool, &str)| {
            let used = self.effective_value(Owner::Cluster, setting)?;
            let is_lowered = matches!(used.origin, Origin::Adjusted(_));
            let (name, value, default) = (used.entry.name, used.text, used.entry.default?);
            (is_needed && is_lowered).then(|| Note {
                path: Owner::Cluster.path(),
                text: format!(
                    "Highwater uses {name}={value}, because Kafka's default of {default} needs more \
                     brokers. Set it on a real cluster too, or no {user} can start."
                ),
            })
        };
        needs.into_iter().filter_map(note).collect()
    }

    /// Kafka would quietly create `Orders` beside `orders`, and so does the model.
    fn note_near_topics(&self, notes: &mut Vec<Note>) {
        let fold = |name: &str| name.to_ascii_lowercase().replace(['.', '_', '-'], "");
        let folded: Vec<String> = self.topics.iter().map(|topic| fold(&topic.name)).collect();
        let mut check = |list: &str, index: usize, name: &str| {
            let is_declared = self.topics.iter().any(|topic| topic.name == name);
            let wanted = fold(name);
            if !is_declared && let Some(near) = folded.iter().position(|it| *it == wanted) {
                let near = &self.topics[near].name;
                let text = format!("Topic {name} is not declared. Did you mean {near}?");
                notes.push(Note { path: format!("{list}[{index}].topic"), text });
            }
        };
        for (index, producer) in self.producers.iter().enumerate() {
            check("producers", index, &producer.topic);
        }
        for (index, consumer) in self.consumers.iter().enumerate() {
            consumer.topics.iter().for_each(|topic| check("consumers", index, topic));
        }
    }
}

fn note_config(
    config: &Overrides,
    scope: Scope,
    platform: Platform,
    path: &str,
    notes: &mut Vec<Note>,
) {
    let release = platform.release;
    for (name, value) in config.iter() {
        let text = match catalogue::look_up(name, scope, platform.client) {
            Lookup::NotModelled => format!("{name} is not modelled."),
            Lookup::Modelled(_) if value == catalogue::NOT_KEPT => {
                format!("The value of {name} was not kept, so the default is used.")
            }
            Lookup::Modelled(entry) if release < entry.since => {
                format!("Kafka {release} ignores {name}, which arrived in {}.", entry.since)
            }
            Lookup::Modelled(entry) if !entry.exists_on(platform) => {
                let mode = if platform.zookeeper { "ZooKeeper" } else { "KRaft" };
                format!("{name} has no effect under {mode}.")
            }
            Lookup::Modelled(entry) => match entry.parse(value, release) {
                Ok(None) => format!("This {name} is not modelled; the default is used."),
                _ => continue,
            },
            Lookup::Unknown => continue,
        };
        notes.push(Note { path: format!("{path}.{name}"), text });
    }
}
