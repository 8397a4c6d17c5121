//! Reading and changing one setting of a scenario.

use crate::catalogue::{self, Entry, Kind, Platform, Scope};
use crate::error::ErrorPath;
use crate::plan::TopicKind;
use crate::resolve::{self, Given, Resolved};
use crate::{Client, Error, Origin, Overrides, Scenario, Setting, Target};

/// Whose `config`. The numbers are places in the scenario's lists, and must exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Cluster,
    Topic(usize),
    Producer(usize),
    Consumer(usize),
    /// The producer that writes this consumer's `output`.
    Output(usize),
}

impl Owner {
    pub fn scope(self) -> Scope {
        match self {
            Self::Cluster => Scope::Broker,
            Self::Topic(_) => Scope::Topic,
            Self::Producer(_) | Self::Output(_) => Scope::Producer,
            Self::Consumer(_) => Scope::Consumer,
        }
    }

    /// As errors spell it.
    pub fn path(self) -> String {
        match self {
            Self::Cluster => "cluster.config".to_owned(),
            Self::Topic(index) => format!("topics[{index}].config"),
            Self::Producer(index) => format!("producers[{index}].config"),
            Self::Consumer(index) => format!("consumers[{index}].config"),
            Self::Output(index) => format!("consumers[{index}].output_config"),
        }
    }
}

/// What a setting is at time zero, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effective {
    pub entry: &'static Entry,
    /// In the setting's own unit. `None` is unset.
    pub value: Option<i64>,
    /// As a file would spell it. Empty if unset.
    pub text: String,
    pub origin: Origin,
}

impl Scenario {
    /// Everyone who has a `config`.
    pub fn owners(&self) -> Vec<Owner> {
        let mut owners = vec![Owner::Cluster];
        owners.extend((0..self.topics.len()).map(Owner::Topic));
        owners.extend((0..self.producers.len()).map(Owner::Producer));
        for (index, consumer) in self.consumers.iter().enumerate() {
            owners.push(Owner::Consumer(index));
            owners.extend(consumer.output.as_ref().map(|_| Owner::Output(index)));
        }
        owners
    }

    /// Whose settings a `set` event with this target changes. `None` if it names nobody, or a
    /// topic that is not declared.
    pub fn owner_of(&self, target: Option<&Target>) -> Option<Owner> {
        match target {
            None | Some(Target::Broker(_) | Target::Rack(_)) => Some(Owner::Cluster),
            Some(Target::Topic(name)) => {
                self.topics.iter().position(|it| it.name == *name).map(Owner::Topic)
            }
            Some(Target::Producer(name)) => {
                self.producers.iter().position(|it| it.name == *name).map(Owner::Producer)
            }
            Some(Target::Consumer(name)) => {
                self.consumers.iter().position(|it| it.name == *name).map(Owner::Consumer)
            }
            Some(_) => None,
        }
    }

    /// The name of a topic or a client. The cluster has none.
    pub fn name_of(&self, owner: Owner) -> Option<&String> {
        match owner {
            Owner::Cluster => None,
            Owner::Topic(index) => self.topics.get(index).map(|it| &it.name),
            Owner::Producer(index) => self.producers.get(index).map(|it| &it.name),
            Owner::Consumer(index) | Owner::Output(index) => {
                self.consumers.get(index).map(|it| &it.name)
            }
        }
    }

    pub fn config(&self, owner: Owner) -> &Overrides {
        match owner {
            Owner::Cluster => &self.cluster.config,
            Owner::Topic(index) => &self.topics[index].config,
            Owner::Producer(index) => &self.producers[index].config,
            Owner::Consumer(index) => &self.consumers[index].config,
            Owner::Output(index) => &self.consumers[index].output_config,
        }
    }

    pub fn config_mut(&mut self, owner: Owner) -> &mut Overrides {
        match owner {
            Owner::Cluster => &mut self.cluster.config,
            Owner::Topic(index) => &mut self.topics[index].config,
            Owner::Producer(index) => &mut self.producers[index].config,
            Owner::Consumer(index) => &mut self.consumers[index].config,
            Owner::Output(index) => &mut self.consumers[index].output_config,
        }
    }

    pub fn platform(&self, owner: Owner) -> Platform {
        let (client, version) = match owner {
            Owner::Cluster | Owner::Topic(_) => (Client::Java, None),
            Owner::Producer(index) => {
                (self.producers[index].client, self.producers[index].client_version)
            }
            Owner::Consumer(index) | Owner::Output(index) => {
                (self.consumers[index].client, self.consumers[index].client_version)
            }
        };
        let release = version.unwrap_or(client.default_version(self.kafka));
        Platform { release, zookeeper: self.cluster.uses_zookeeper(self.kafka), client }
    }

    /// Writes a setting under its usual name, in place of any alias. `None` unsets it.
    /// The value is in the library's own spelling; see [`Entry::translate`].
    /// Nothing is checked until [`Scenario::plan`].
    pub fn set(&mut self, owner: Owner, setting: Setting, value: Option<&str>) {
        let entry = setting.entry(self.platform(owner).client);
        let config = self.config_mut(owner);
        config.0.retain(|(name, _)| name == entry.name || !entry.is_called(name));
        match value {
            Some(value) => config.set(entry.name, value),
            None => config.remove(entry.name),
        }
    }

    /// Every setting that the owner has in this release, in the catalogue's order.
    pub fn effective(&self, owner: Owner) -> Result<Vec<Effective>, Error> {
        let cluster = self.given(Owner::Cluster)?;
        let cluster =
            resolve::server::broker(self.platform(Owner::Cluster), self.cluster.brokers, &cluster);
        let cluster = cluster.under(&Owner::Cluster.path())?;
        let resolved = self.resolve(owner, &cluster, &self.given(owner)?).under(&owner.path())?;
        let platform = self.platform(owner);
        let entries = catalogue::entries(owner.scope(), platform.client);
        let describe = |entry: &'static Entry| {
            let value = resolved.value(entry.setting);
            let text = match entry.kind {
                Kind::Text => self.name_in(owner, entry.setting).map(str::to_owned),
                _ => value.map(|value| entry.format(value)),
            };
            let origin = resolved.origin(entry.setting);
            Effective { entry, value, text: text.unwrap_or_default(), origin }
        };
        Ok(entries.filter(|entry| entry.exists_on(platform)).map(describe).collect())
    }

    /// `None` if the owner has no such setting, or its settings are refused.
    pub fn effective_value(&self, owner: Owner, setting: Setting) -> Option<Effective> {
        self.effective(owner).ok()?.into_iter().find(|it| it.entry.setting == setting)
    }

    /// The value of a setting that is a name, such as `group.id`.
    pub fn name_in(&self, owner: Owner, setting: Setting) -> Option<&str> {
        let entry = setting.entry(self.platform(owner).client);
        let written = self.config(owner).iter().filter(|(name, _)| entry.is_called(name)).last();
        let written = written.map(|(_, value)| value.trim_ascii());
        match (owner, setting) {
            (Owner::Output(index), Setting::TransactionalId) => {
                let consumer = &self.consumers[index];
                written.or(consumer.transacts().then_some(&consumer.name))
            }
            _ => written,
        }
    }

    pub(crate) fn given(&self, owner: Owner) -> Result<Given, Error> {
        let given = resolve::read(self.config(owner), owner.scope(), self.platform(owner));
        let mut given = given.map_err(|error| error.under(&owner.path()))?;
        if matches!(owner, Owner::Output(_))
            && self.name_in(owner, Setting::TransactionalId).is_some()
        {
            given.push((Setting::TransactionalId, 1));
        }
        Ok(given)
    }

    pub(crate) fn resolve(
        &self,
        owner: Owner,
        cluster: &Resolved,
        given: &Given,
    ) -> Result<Resolved, Error> {
        let platform = self.platform(owner);
        match owner {
            Owner::Cluster => resolve::server::broker(platform, self.cluster.brokers, given),
            Owner::Topic(_) => Ok(resolve::server::topic(cluster, TopicKind::Declared, given)),
            Owner::Producer(_) => resolve::client::producer(platform, cluster, &[], given),
            Owner::Output(index) => {
                let it = &self.consumers[index];
                let defaults =
                    it.framework.map_or(&[][..], |own| own.output_defaults(it.transacts()));
                resolve::client::producer(platform, cluster, defaults, given)
            }
            Owner::Consumer(index) => {
                let it = &self.consumers[index];
                let defaults =
                    it.framework.map_or(&[][..], |own| own.consumer_defaults(it.transacts()));
                let commits_itself = it.commit.is_some() || it.framework.is_some();
                resolve::client::consumer(platform, cluster, commits_itself, defaults, given)
            }
        }
    }
}
