//! Everyone's settings at time zero, and after each `set`.

use std::rc::Rc;

use crate::error::ErrorPath;
use crate::plan::{Topic, TopicKind};
use crate::resolve::{self, Given, Resolved};
use crate::{BrokerId, Config, Error, Owner, Scenario, Settings, TopicId, limits};

pub(super) fn cluster(scenario: &Scenario) -> Result<Resolved, Error> {
    let given = scenario.given(Owner::Cluster)?;
    resolve::server::broker(scenario.platform(Owner::Cluster), scenario.cluster.brokers, &given)
        .under(&Owner::Cluster.path())
}

/// Whose settings a `set` changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Cluster,
    Broker(BrokerId),
    Topic(TopicId),
    Client(Owner),
}

/// What the file or one event says of one subject. Undoing an event removes its layers, so
/// events that overlap unwind in any order.
struct Layer {
    subject: Subject,
    event: Option<usize>,
    given: Given,
}

pub(super) struct SettingsHistory<'a> {
    scenario: &'a Scenario,
    kinds: Vec<TopicKind>,
    layers: Vec<Layer>,
    cluster: Resolved,
    /// By broker, for those with settings of their own.
    brokers: Vec<Option<Resolved>>,
    /// How many times settings have been resolved.
    work: u64,
    pub config: Config,
}

impl<'a> SettingsHistory<'a> {
    pub fn new(scenario: &'a Scenario, cluster: Resolved, topics: &[Topic]) -> Result<Self, Error> {
        let brokers = usize::from(scenario.cluster.brokers);
        let shared = Rc::new(cluster.settings());
        let config = Config {
            servers: vec![shared.clone(); brokers + 1],
            topics: Vec::new(),
            producers: vec![shared.clone(); scenario.producers.len()],
            consumers: vec![shared.clone(); scenario.consumers.len()],
            outputs: vec![shared; scenario.consumers.len()],
        };
        let kinds = topics.iter().map(|topic| topic.kind).collect();
        let brokers = vec![None; brokers];
        let mut history =
            Self { scenario, kinds, layers: Vec::new(), cluster, brokers, work: 0, config };

        let mut owners = scenario.owners();
        // A consumer with no output still has the settings that its producer would have.
        let idle = (0..scenario.consumers.len())
            .filter(|index| scenario.consumers[*index].output.is_none());
        owners.extend(idle.map(Owner::Output));
        for owner in owners {
            let subject = match owner {
                Owner::Cluster => Subject::Cluster,
                Owner::Topic(index) => Subject::Topic(TopicId(index as u16)),
                client => Subject::Client(client),
            };
            history.layers.push(Layer { subject, event: None, given: scenario.given(owner)? });
            if matches!(subject, Subject::Client(_)) {
                history.refresh_client(owner).under(&owner.path())?;
            }
        }
        history.refresh_topics()?;
        Ok(history)
    }

    pub fn apply(
        &mut self,
        event: usize,
        subjects: &[Subject],
        given: &Given,
    ) -> Result<(), Error> {
        let layer = |subject: &Subject| Layer {
            subject: *subject,
            event: Some(event),
            given: given.clone(),
        };
        self.layers.extend(subjects.iter().map(layer));
        self.refresh(subjects)
    }

    pub fn undo(&mut self, event: usize, subjects: &[Subject]) -> Result<(), Error> {
        self.layers.retain(|layer| layer.event != Some(event));
        self.refresh(subjects)
    }

    fn given(&self, subject: Subject) -> Given {
        let layers = self.layers.iter().filter(|layer| layer.subject == subject);
        layers.flat_map(|layer| layer.given.iter().copied()).collect()
    }

    /// Several subjects are always brokers.
    fn refresh(&mut self, subjects: &[Subject]) -> Result<(), Error> {
        match *subjects {
            [Subject::Client(owner)] => self.refresh_client(owner),
            [Subject::Topic(topic)] => {
                self.config.topics[topic.index()] = self.topic(topic)?;
                Ok(())
            }
            _ => self.refresh_servers(),
        }
    }

    fn refresh_client(&mut self, owner: Owner) -> Result<(), Error> {
        let resolved =
            self.scenario.resolve(owner, &self.cluster, &self.given(Subject::Client(owner)))?;
        let settings = Rc::new(resolved.settings());
        match owner {
            Owner::Producer(index) => self.config.producers[index] = settings,
            Owner::Consumer(index) => self.config.consumers[index] = settings,
            Owner::Output(index) => self.config.outputs[index] = settings,
            Owner::Cluster | Owner::Topic(_) => {}
        }
        Ok(())
    }

    fn refresh_servers(&mut self) -> Result<(), Error> {
        let shared = self.given(Subject::Cluster);
        self.cluster = self.scenario.resolve(Owner::Cluster, &self.cluster, &shared)?;
        for index in 0..self.brokers.len() {
            let own = self.given(Subject::Broker(BrokerId(index as u16 + 1)));
            self.brokers[index] = match own.is_empty() {
                true => None,
                false => {
                    let both = [&shared[..], &own].concat();
                    Some(self.scenario.resolve(Owner::Cluster, &self.cluster, &both)?)
                }
            };
        }
        self.config.servers = self.on_each_server(&Resolved::settings)?;
        self.refresh_topics()
    }

    fn refresh_topics(&mut self) -> Result<(), Error> {
        let topics = (0..self.kinds.len()).map(|index| self.topic(TopicId(index as u16)));
        self.config.topics = topics.collect::<Result<_, _>>()?;
        Ok(())
    }

    fn topic(&mut self, topic: TopicId) -> Result<Rc<[Rc<Settings>]>, Error> {
        let (kind, given) = (self.kinds[topic.index()], self.given(Subject::Topic(topic)));
        Ok(self
            .on_each_server(&|broker| resolve::server::topic(broker, kind, &given).settings())?
            .into())
    }

    /// For the controller and then each broker. Those with no settings of their own share one.
    fn on_each_server(
        &mut self,
        settings: &dyn Fn(&Resolved) -> Settings,
    ) -> Result<Vec<Rc<Settings>>, Error> {
        self.work += 1 + self.brokers.iter().flatten().count() as u64;
        limits::SETTING_CHANGES.check(self.work)?;
        let shared = Rc::new(settings(&self.cluster));
        let mut all = vec![shared.clone()];
        for broker in &self.brokers {
            all.push(broker.as_ref().map_or_else(|| shared.clone(), |own| Rc::new(settings(own))));
        }
        Ok(all)
    }
}
