//! Keeps a control from being a dead end. When a new value conflicts with something else in the
//! scenario, that something gives way, and a remark says so. The value itself is never altered.

use highwater_explain::{event_label, plural};
use highwater_scenario::catalogue;
use highwater_scenario::scenario::Topic;
use highwater_scenario::{Client, Commit, Error, OnError, Owner, Release, Scenario, Setting};

use super::edited::Edited;
use super::fields::Field;
use super::knob::Key;
use super::library::{self, written};
use super::racks;

/// Plans tried for one edit, which bounds the time that a huge scenario can take.
const MAX_ATTEMPTS: usize = 300;

pub fn after_setting(edited: &mut Edited, owners: &[Owner], key: Key) {
    match (key, owners) {
        (Key::Field(Field::Brokers), _) => fit_to_brokers(edited),
        (Key::Field(Field::Racks | Field::Controllers | Field::Combined), _) => {
            fit_controllers(edited, key);
        }
        (Key::Field(Field::Partitions | Field::ReplicationFactor), [Owner::Topic(index)]) => {
            drop_assignment(&mut edited.scenario.topics[*index], &mut edited.remarks);
        }
        _ => {}
    }
    repair(edited, owners, Some(key));
}

fn fit_to_brokers(Edited { scenario, remarks }: &mut Edited) {
    let brokers = scenario.cluster.brokers;
    if brokers == 0 {
        return;
    }
    let racks = &mut scenario.cluster.racks;
    let mut pattern: Vec<String> = racks::distinct(racks).into_iter().cloned().collect();
    let before = pattern.len();
    // Brokers that each had a rack of their own go on getting one, up to the usual three.
    if before == racks.len() && before > 0 {
        let unused = ["a", "b", "c"].map(String::from).into_iter().filter(|it| !racks.contains(it));
        pattern.extend(unused.take(3_usize.saturating_sub(before)));
    }
    racks.extend(pattern.into_iter().cycle().take(brokers.into()).skip(racks.len()));
    racks.truncate(brokers.into());
    let after = racks::distinct(racks).len();
    if after != before {
        remarks.push(format!("The cluster now has {}.", plural(after as u64, "rack")));
    }

    let mut lowered = Vec::new();
    let cluster = &mut scenario.cluster;
    if cluster.combined && cluster.controllers > Some(brokers) {
        cluster.controllers = Some(brokers);
        remarks.push(format!("The cluster now has {}.", plural(brokers.into(), "controller")));
    }
    for topic in &mut scenario.topics {
        if topic.assignment.iter().flatten().any(|broker| broker.0 > brokers) {
            drop_assignment(topic, remarks);
        }
        if topic.replication_factor > Some(brokers) {
            topic.replication_factor = Some(brokers);
            lowered.push(format!("the replication factor of {}", topic.name));
        }
    }
    for setting in [
        Setting::DefaultReplicationFactor,
        Setting::OffsetsTopicReplicationFactor,
        Setting::TransactionStateLogReplicationFactor,
    ] {
        let value = scenario.cluster.config.get(setting.name()).and_then(|it| it.parse().ok());
        if value > Some(brokers) {
            scenario.set(Owner::Cluster, setting, Some(&brokers.to_string()));
            lowered.push(setting.name().into());
        }
    }
    if lowered.len() > 3 {
        lowered = vec![plural(lowered.len() as u64, "replication factor")];
    }
    if !lowered.is_empty() {
        remarks.push(format!(
            "Lowered {} to {brokers}, the number of brokers.",
            lowered.join(" and ")
        ));
    }
}

fn fit_controllers(Edited { scenario, remarks }: &mut Edited, key: Key) {
    let cluster = &mut scenario.cluster;
    let is_combining = key == Key::Field(Field::Combined) && cluster.combined;
    if is_combining && cluster.controllers > Some(cluster.brokers) {
        cluster.controllers = Some(cluster.brokers);
        let left = plural(cluster.brokers.into(), "controller");
        remarks.push(format!("The cluster now has {left}."));
    }
    let count = usize::from(cluster.controllers.unwrap_or(1));
    let still_fit = key != Key::Field(Field::Racks)
        && !cluster.combined
        && cluster.controller_racks.len() == count;
    if !still_fit && !std::mem::take(&mut cluster.controller_racks).is_empty() {
        remarks.push("The controllers no longer have racks of their own.".into());
    }
}

/// Keeps the shape that the assignment gave the topic, where nothing else says it.
fn drop_assignment(topic: &mut Topic, remarks: &mut Vec<String>) {
    let assignment = std::mem::take(&mut topic.assignment);
    if let Some(first) = assignment.first() {
        topic.partitions.get_or_insert(assignment.len() as u16);
        topic.replication_factor.get_or_insert(first.len() as u16);
        remarks.push(format!("The replicas of {} are now placed round robin.", topic.name));
    }
}

/// Takes, for as long as the scenario is refused, the first concession that leads to a new complaint.
/// If that does not end in a plan, nothing is conceded, and the first complaint stands.
pub fn repair(edited: &mut Edited, owners: &[Owner], key: Option<Key>) {
    let (mut scenario, mut remarks) = (edited.scenario.clone(), Vec::new());
    let mut complaint = scenario.plan().err();
    let (mut attempts, mut heard) = (0..MAX_ATTEMPTS, Vec::new());
    while let Some(error) = complaint {
        heard.push(error.clone());
        let progress =
            concessions(&scenario, &error, owners, key).into_iter().find_map(|concession| {
                attempts.next()?;
                let mut trial = scenario.clone();
                let remark = concession.make(&mut trial)?;
                let next = trial.plan().err();
                let helps = next.as_ref().is_none_or(|it| !heard.contains(it))
                    || trial.events != scenario.events;
                helps.then_some((trial, next, remark))
            });
        let Some((trial, next, remark)) = progress else { return };
        let remark = format!("{remark}: {}.", error.cause);
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
        (scenario, complaint) = (trial, next);
    }
    if remarks.len() > 3 {
        let more = plural(remarks.split_off(2).len() as u64, "more change");
        remarks.push(format!("It took {more}; undo brings everything back."));
    }
    edited.scenario = scenario;
    edited.remarks.append(&mut remarks);
}

enum Concession {
    Unset(Owner, String),
    /// The value is in Java's spelling.
    Set(Owner, Setting, String),
    DropEvent(usize),
    DropPeer(usize, usize),
    DefaultMode(Field),
    Release(Release),
    /// Gives the controllers processes of their own.
    Separate,
    /// Gives a transactional consumer somewhere to write.
    AddOutput(usize),
    /// Puts back to its default a field that asks much of a consumer's others.
    Simplify(usize, Field),
}

fn concessions(
    scenario: &Scenario,
    error: &Error,
    owners: &[Owner],
    key: Option<Key>,
) -> Vec<Concession> {
    if let Some(event) = event_blamed(error) {
        let peer =
            index_after(&error.path, "peers[").filter(|_| scenario.events[event].peers.len() > 1);
        return vec![
            peer.map_or(Concession::DropEvent(event), |peer| Concession::DropPeer(event, peer)),
        ];
    }
    let mut list = Vec::new();
    let consumer = index_after(&error.path, "consumers[");
    // A consumer's output can be blamed before it has a topic.
    let mut suspects = scenario.owners().into_iter().chain(consumer.map(Owner::Output));
    let blamed = suspects.find(|owner| error.path.starts_with(&owner.path()));
    if let Some(owner) = blamed {
        let edited = key.filter(|_| owners.contains(&owner));
        list.extend(of_settings(scenario, error, owner, edited));
    }
    list.extend(match key {
        Some(Key::Field(Field::Zookeeper)) => Some(Concession::Release(Release::new(3, 9))),
        Some(Key::Field(Field::Elr)) => Some(Concession::Release(Release::DEFAULT)),
        _ => None,
    });
    let is_free = |field: &Field| Some(Key::Field(*field)) != key;
    list.extend(
        [Field::Zookeeper, Field::Elr].into_iter().filter(is_free).map(Concession::DefaultMode),
    );
    if ["cluster.combined", "cluster.controller"].iter().any(|it| error.path.starts_with(it)) {
        list.push(match is_free(&Field::Combined) {
            true => Concession::Separate,
            false => Concession::Release(Release::DEFAULT),
        });
    }
    if let Some(index) = consumer {
        list.extend(is_free(&Field::Output).then_some(Concession::AddOutput(index)));
        let waiting = error.path.ends_with("threads").then_some([Field::OnError, Field::Output]);
        let fields =
            [Field::Threads, Field::Commit].into_iter().chain(waiting.into_iter().flatten());
        let fields = fields.filter(is_free);
        list.extend(fields.map(|field| Concession::Simplify(index, field)));
    }
    list
}

/// What can give way among one owner's settings. `key` is what the user has just set there.
fn of_settings(
    scenario: &Scenario,
    error: &Error,
    owner: Owner,
    key: Option<Key>,
) -> Vec<Concession> {
    use Setting::{Acks, EnableIdempotence, MaxInFlightRequestsPerConnection as InFlight, Retries};
    let client = scenario.platform(owner).client;
    let is_edited = |setting| key == Some(Key::Setting(setting));
    let set = |setting, value: &str| {
        (!is_edited(setting)).then(|| Concession::Set(owner, setting, value.into()))
    };
    let is_written = |setting| written(scenario, owner, setting).is_some();
    let default =
        |setting: Setting| setting.entry(client).default_in(scenario.platform(owner).release);
    let is_transactional = scenario.name_in(owner, Setting::TransactionalId).is_some();
    let is_asked_for = written(scenario, owner, EnableIdempotence)
        .and_then(|(_, value)| library::respelt(EnableIdempotence, value, client, Client::Java))
        .is_some_and(|value| value == "true");
    let rules_it_out = [Acks, InFlight, Retries].into_iter().any(is_edited);

    let mut list = Vec::from_iter(companion(scenario, owner, key));
    if !is_transactional && !is_asked_for {
        list.extend(set(EnableIdempotence, "false"));
    } else if !rules_it_out {
        // Some libraries fit nothing to idempotence by themselves.
        list.extend(set(EnableIdempotence, "true").filter(|_| !is_written(EnableIdempotence)));
        list.extend(set(Acks, "all").filter(|_| default(Acks) != Some(-1)));
        list.extend(set(InFlight, "1").filter(|_| !is_written(InFlight)));
    }
    let setting_of = |name| catalogue::find(name, owner.scope(), client).map(|it| it.setting);
    let others = scenario.config(owner).iter().map(|(name, _)| name);
    let mut others =
        Vec::from_iter(others.filter(|name| {
            setting_of(name).is_none_or(|it| !is_edited(it) && it != Setting::GroupId)
        }));
    others.sort_by_key(|name| {
        let is_in_the_way =
            matches!(setting_of(name), Some(EnableIdempotence | Setting::TransactionalId));
        (!error.path.ends_with(name), !(rules_it_out && is_in_the_way))
    });
    list.extend(others.into_iter().map(|name| Concession::Unset(owner, name.into())));
    list.extend(set(EnableIdempotence, "false"));
    list
}

/// A default that stands in the way of the edited setting.
fn companion(scenario: &Scenario, owner: Owner, key: Option<Key>) -> Option<Concession> {
    let number = |setting| -> Option<u64> { written(scenario, owner, setting)?.1.parse().ok() };
    let Key::Setting(edited) = key? else { return None };
    let (setting, value) = match edited {
        Setting::DeliveryTimeoutMs => {
            let platform = scenario.platform(owner);
            let default = Setting::LingerMs.entry(platform.client).default_in(platform.release);
            let linger = number(Setting::LingerMs).or(default.map(i64::unsigned_abs))?;
            (Setting::RequestTimeoutMs, number(edited)?.checked_sub(linger)?.to_string())
        }
        Setting::GroupRemoteAssignor => (Setting::GroupProtocol, "consumer".into()),
        _ => return None,
    };
    Some(Concession::Set(owner, setting, value))
}

/// The place in `Scenario::events` that an error is about.
pub fn event_blamed(error: &Error) -> Option<usize> {
    index_after(&error.path, "events[")
}

fn index_after(path: &str, opening: &str) -> Option<usize> {
    path.split_once(opening)?.1.split_once(']')?.0.parse().ok()
}

impl Concession {
    /// What it did, as a clause; `None` if there was nothing to concede.
    fn make(self, scenario: &mut Scenario) -> Option<String> {
        Some(match self {
            Self::Unset(owner, name) => {
                scenario.config_mut(owner).remove(&name);
                format!("Unset {name}")
            }
            Self::Set(owner, setting, value) => {
                library::has(scenario, owner, setting).then_some(())?;
                let client = scenario.platform(owner).client;
                let value = library::respelt(setting, &value, Client::Java, client)?;
                scenario.set(owner, setting, Some(&value));
                format!("Set {}={value}", setting.entry(client).name)
            }
            Self::DropEvent(event) => {
                format!("Dropped “{}”", event_label(&scenario.events.remove(event)))
            }
            Self::DropPeer(event, peer) => {
                scenario.events[event].peers.remove(peer);
                format!("Narrowed “{}”", event_label(&scenario.events[event]))
            }
            Self::DefaultMode(field) => {
                let cluster = &mut scenario.cluster;
                match field {
                    Field::Zookeeper => cluster.zookeeper.take()?,
                    _ => cluster.eligible_leader_replicas.take()?,
                };
                format!("Left {} to the release", field.label())
            }
            Self::Release(release) => {
                scenario.kafka = release;
                format!("Switched to Kafka {release}")
            }
            Self::Separate => {
                std::mem::take(&mut scenario.cluster.combined).then_some(())?;
                "Took the controllers out of the brokers".into()
            }
            Self::AddOutput(index) => add_output(scenario, index)?,
            Self::Simplify(index, Field::Threads) => {
                (std::mem::take(&mut scenario.consumers[index].threads) > 0).then_some(())?;
                "Turned worker threads off".into()
            }
            Self::Simplify(index, Field::OnError) => {
                scenario.consumers[index].on_error.take_if(|it| *it == OnError::Retry)?;
                "Unset on_error".into()
            }
            Self::Simplify(index, Field::Output) => {
                let consumer = &mut scenario.consumers[index];
                consumer.output_config.0.clear();
                format!("The handler no longer writes to {}", consumer.output.take()?)
            }
            Self::Simplify(index, _) => {
                let consumer = &mut scenario.consumers[index];
                consumer.commit.take()?;
                if consumer.output.is_none() {
                    consumer.output_config.0.clear();
                }
                "Unset the application's commits".into()
            }
        })
    }
}

fn add_output(scenario: &mut Scenario, index: usize) -> Option<String> {
    const OUTPUT: &str = "results";
    let consumer = &mut scenario.consumers[index];
    (consumer.commit == Some(Commit::Transaction) && consumer.output.is_none()).then_some(())?;
    consumer.output = Some(OUTPUT.into());
    if scenario.topics.iter().all(|topic| topic.name != OUTPUT) {
        let replication_factor = Some(scenario.cluster.brokers.min(3));
        scenario.topics.push(Topic { replication_factor, ..Topic::new(OUTPUT) });
    }
    Some(format!("The handler now writes to {OUTPUT}"))
}
