//! Flows: one application on one topic, with all that its verdicts depend on.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client as Library, Commit, Scenario, Setting};

use crate::estate::{Application, Client, Topic, UNKNOWN_TOPIC};
use crate::scenario::MOST_PLACED;
use crate::{Assumption, Caveat, Error, Estate, Place, Subject, choices};

const MAX_FLOWS: usize = 20_000;

pub struct Flow {
    /// Unset for a topic that no application uses.
    pub application: Option<String>,
    /// Such as `java`.
    pub library: String,
    /// In a repository, `(unknown)` stands for those that a client uses and no file names.
    pub topic: String,
    /// Where its application names the topic or sets up a client, or else where the topic is declared.
    pub at: Option<Place>,
    /// Unset if the topic cannot be created, which a caveat then says.
    pub scenario: Option<Scenario>,
    /// The user's number for each of the scenario's partitions, if their replicas are known.
    pub partitions: Vec<u32>,
    /// Set if other applications write all the records. Their own flows judge the writing.
    pub only_reads: bool,
    pub caveats: Vec<Caveat>,
    /// Those about its cluster, its topic and its clients.
    pub assumptions: Vec<Assumption>,
    /// Its cluster, its topic, and the applications of its clients.
    pub subjects: BTreeSet<Subject>,
    /// The application's place in the estate.
    owner: Option<usize>,
    /// By their names in the scenario.
    pub(crate) clients: BTreeMap<String, ClientId>,
    pub(crate) libraries: BTreeMap<ClientId, Library>,
}

impl Flow {
    /// The names in the scenario of its application's producers.
    pub fn own_producers(&self) -> impl Iterator<Item = &String> {
        let is_own = move |id: &ClientId| {
            id.is_producer && id.application.is_some() && id.application == self.owner
        };
        self.clients.iter().filter(move |it| is_own(it.1)).map(|it| it.0)
    }
}

/// A client's place in the estate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ClientId {
    /// Unset for a stand-in.
    pub application: Option<usize>,
    pub is_producer: bool,
    pub index: usize,
}

impl ClientId {
    pub fn scope(self) -> Scope {
        if self.is_producer { Scope::Producer } else { Scope::Consumer }
    }

    pub const fn stand_in(is_producer: bool) -> Self {
        Self { application: None, is_producer, index: 0 }
    }
}

/// Spares each flow a walk through all the clients and assumptions. Those under `None` are everyone's.
#[derive(Default)]
struct Lookup<'a> {
    users: BTreeMap<Option<&'a str>, Vec<ClientId>>,
    /// The questions that are asked of one client, and not of its whole application.
    of_clients: BTreeSet<&'a str>,
    assumptions: BTreeMap<Option<&'a Subject>, Vec<usize>>,
}

/// One with a plain name is about every topic or application, unless it is open.
fn is_general(assumption: &Assumption) -> bool {
    assumption.tries.is_empty() && !assumption.name.contains('/')
}

impl<'a> Lookup<'a> {
    fn of(estate: &'a Estate) -> Self {
        let mut lookup = Self::default();
        for id in estate.client_ids() {
            let client = estate.client(id);
            let own = client.topics().map(Some).filter(|_| !client.may_use_any);
            for topic in own.chain(client.may_use_any.then_some(None)) {
                lookup.users.entry(topic).or_default().push(id);
            }
        }
        let clients =
            estate.applications.iter().chain([&estate.stand_in]).flat_map(Application::clients);
        lookup.of_clients = clients.flat_map(|it| &it.answers).map(|it| it.0.as_str()).collect();
        for (index, it) in estate.assumptions.iter().enumerate() {
            lookup
                .assumptions
                .entry((!is_general(it)).then_some(&it.subject))
                .or_default()
                .push(index);
        }
        lookup
    }

    fn is_clients(&self, assumption: &Assumption) -> bool {
        matches!(assumption.subject, Subject::Application(_))
            && self.of_clients.contains(choices::plain(&assumption.name))
    }

    /// In the order of the estate.
    fn users(&self, topic: &Topic) -> Vec<ClientId> {
        let lists =
            [None, Some(topic.name.as_str())].into_iter().filter_map(|key| self.users.get(&key));
        let mut users: Vec<ClientId> = lists.flatten().copied().collect();
        users.sort_by_key(|id| (id.application, !id.is_producer, id.index));
        users
    }

    /// Their places in the estate's list, in order.
    fn assumptions(&self, subjects: &BTreeSet<Subject>) -> impl Iterator<Item = usize> {
        let keys = subjects.iter().map(Some).chain([None]);
        let all = keys.filter_map(|key| self.assumptions.get(&key)).flatten();
        all.copied().collect::<BTreeSet<_>>().into_iter()
    }
}

impl Estate {
    /// Every application on each topic that it may use, and then each topic that none uses.
    pub fn flows(&self) -> Vec<Flow> {
        let mut flows = Vec::new();
        let lookup = Lookup::of(self);
        for topic in self.all_topics() {
            let users = lookup.users(topic);
            let applications: BTreeSet<_> = users.iter().map(|id| id.application).collect();
            flows.extend(
                applications.iter().map(|it| (*it, self.flow(*it, topic, &users, &lookup))),
            );
            if users.is_empty() {
                let stand_ins = [true, false].map(ClientId::stand_in);
                flows.push((None, self.flow(None, topic, &stand_ins, &lookup)));
            }
        }
        flows.sort_by_key(|(application, _)| (application.is_none(), *application));
        flows.into_iter().map(|(_, flow)| flow).collect()
    }

    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let clients = self.applications.iter().flat_map(Application::clients);
        let uses =
            clients.map(|it| if it.may_use_any { self.topics.len() } else { it.topics().count() });
        match uses.sum::<usize>() {
            ..=MAX_FLOWS => Ok(()),
            uses => Err(Error::general(format!(
                "The clients may use the topics in {uses} ways, which is over the limit of {MAX_FLOWS}. Check fewer applications at once, or choose a topic."
            ))),
        }
    }

    pub(crate) fn application(&self, id: ClientId) -> &Application {
        id.application.map_or(&self.stand_in, |index| &self.applications[index])
    }

    pub(crate) fn client(&self, id: ClientId) -> &Client {
        &self.application(id).of_scope(id.scope())[id.index]
    }

    /// Every client that the files give.
    pub(crate) fn client_ids(&self) -> impl Iterator<Item = ClientId> {
        self.applications.iter().enumerate().flat_map(|(application, it)| {
            let ids = move |is_producer, count| {
                (0..count).map(move |index| ClientId {
                    application: Some(application),
                    is_producer,
                    index,
                })
            };
            ids(true, it.producers.len()).chain(ids(false, it.consumers.len()))
        })
    }

    /// Whether the assumption was made about this client, on this topic.
    fn rests_on(&self, id: ClientId, assumption: &Assumption, topic: &Topic) -> bool {
        let (name, value) = (choices::plain(&assumption.name), &assumption.value);
        let lists_topics = [choices::READS.0, choices::WRITES.0].contains(&name);
        (is_general(assumption) || assumption.subject.name() == self.application(id).name)
            && self.client(id).answers.iter().any(|it| (it.0.as_str(), &it.1) == (name, value))
            && (!lists_topics || value.split(',').any(|it| it == topic.name))
    }

    fn flow(
        &self,
        application: Option<usize>,
        topic: &Topic,
        users: &[ClientId],
        lookup: &Lookup,
    ) -> Flow {
        let unknown = self.unknown.as_ref().filter(|_| topic.name == UNKNOWN_TOPIC);
        let (own, others): (Vec<ClientId>, Vec<_>) =
            users.iter().partition(|id| id.application == application);
        let (writes, reads) =
            (own.iter().any(|id| id.is_producer), own.iter().any(|id| !id.is_producer));
        // What a consumer reads comes from whoever is known to write there, else from whoever may.
        // Nothing says that two unknown topics are the same one.
        let mut writers: Vec<ClientId> =
            others.into_iter().filter(|id| id.is_producer && reads && unknown.is_none()).collect();
        let names_it = |id: &ClientId| self.client(*id).named.contains_key(&topic.name);
        if writes || writers.iter().any(names_it) {
            writers.retain(names_it);
        }
        let has_output =
            |id: &ClientId| self.client(*id).handler.as_ref().is_some_and(|it| it.output.is_some());
        let only_reads =
            !writes && (!writers.is_empty() || unknown.is_some()) && !own.iter().any(has_output);
        if !writes && writers.is_empty() {
            writers.push(ClientId::stand_in(true));
        }

        let mut scenario = self.cluster.with_topics(&[topic], MOST_PLACED);
        let mut caveats = [&self.cluster.merged.caveats[..], &topic.merged.caveats].concat();
        let mut subjects = BTreeSet::from([Subject::Cluster, Subject::Topic(topic.name.clone())]);
        let mut clients = BTreeMap::new();
        for &id in own.iter().chain(&writers) {
            let client = self.client(id);
            clients.extend(
                client
                    .join(&mut scenario, &[topic.legal_name()])
                    .into_iter()
                    .map(|name| (name, id)),
            );
            let transacts =
                client.handler.as_ref().is_some_and(|it| it.commit == Some(Commit::Transaction));
            let blocked = match id.is_producer {
                true => client
                    .merged
                    .get(Setting::TransactionalId)
                    .and(self.cluster.without_transactions.as_ref()),
                false => self.cluster.without_groups.as_ref().or(self
                    .cluster
                    .without_transactions
                    .as_ref()
                    .filter(|_| transacts)),
            };
            let open =
                unknown.zip(client.unknown.as_ref()).map(|(it, at)| it.caveats(id.scope(), at));
            let owner = Subject::Application(self.application(id).name.clone());
            let own = client.merged.caveats.iter().cloned().chain(open.into_iter().flatten()).map(
                |mut it| {
                    it.settled_by
                        .iter_mut()
                        .for_each(|it| it.0 = choices::qualified(&owner, &it.0));
                    it
                },
            );
            for caveat in own.chain(blocked.cloned()) {
                if !caveats.contains(&caveat) {
                    caveats.push(caveat);
                }
            }
            subjects.insert(owner);
        }
        let is_its = |it: &&Assumption| {
            !lookup.is_clients(it) || clients.values().any(|id| self.rests_on(*id, it, topic))
        };
        let assumptions = lookup.assumptions(&subjects).map(|index| &self.assumptions[index]);
        let assumptions = assumptions.filter(is_its).cloned().collect();
        let libraries: BTreeSet<&str> =
            own.iter().map(|id| self.client(*id)).map(Client::kind).collect();
        let named_at = |client: &Client| {
            let first = || client.sections.first().map(|it| &it.at);
            let at =
                client.named.get(&topic.name).or(client.unknown.as_ref()).filter(|it| it.line > 0);
            at.or_else(first).cloned()
        };
        let at = own.iter().find_map(|id| named_at(self.client(*id)));
        Flow {
            at: at.or_else(|| topic.sections.last().map(|it| it.at.clone())),
            application: application.map(|index| self.applications[index].name.clone()),
            library: libraries.into_iter().collect::<Vec<_>>().join(", "),
            topic: topic.name.clone(),
            scenario: topic.can_be_created(&self.cluster).then_some(scenario),
            partitions: topic.kept(MOST_PLACED).iter().map(|it| it.index).collect(),
            only_reads,
            caveats,
            assumptions,
            subjects,
            owner: application,
            libraries: clients.values().map(|id| (*id, self.client(*id).library)).collect(),
            clients,
        }
    }
}
