//! Keeps a control from being a dead end. When a new value conflicts with something else in the
//! scenario, that something gives way, and a remark says so. The value itself is never altered.

use highwater_explain::plural;
use highwater_scenario::catalogue;
use highwater_scenario::scenario::Topic;
use highwater_scenario::{Commit, Error, Owner, Release, Scenario, Setting};

use super::edit::Edited;
use super::fields::{self, Field};
use super::knob::Key;
use super::labels::event_label;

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
    let mut pattern: Vec<String> = fields::distinct(racks).into_iter().cloned().collect();
    let before = pattern.len();
    // Brokers that each had a rack of their own go on getting one, up to the usual three.
    if before == racks.len() && before > 0 {
        let unused = ["a", "b", "c"].map(String::from).into_iter().filter(|it| !racks.contains(it));
        pattern.extend(unused.take(3_usize.saturating_sub(before)));
    }
    racks.extend(pattern.into_iter().cycle().take(brokers.into()).skip(racks.len()));
    racks.truncate(brokers.into());
    let after = fields::distinct(racks).len();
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

/// Takes, for as long as the scenario is refused, the first concession that changes the complaint.
/// If that does not end in a plan, nothing is conceded, and the first complaint stands.
pub fn repair(edited: &mut Edited, owners: &[Owner], key: Option<Key>) {
    let (mut scenario, mut remarks) = (edited.scenario.clone(), Vec::new());
    let mut complaint = scenario.plan().err();
    let mut attempts = 0..MAX_ATTEMPTS;
    while let Some(error) = complaint {
        let progress =
            concessions(&scenario, &error, owners, key).into_iter().find_map(|concession| {
                attempts.next()?;
                let mut trial = scenario.clone();
                let remark = concession.make(&mut trial)?;
                let next = trial.plan().err();
                let helps = next.as_ref() != Some(&error) || trial.events != scenario.events;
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
    Set(Owner, Setting, String),
    DropEvent(usize),
    DropPeer(usize, usize),
    DefaultMode(Field),
    Release(Release),
    /// Gives the controllers processes of their own.
    Separate,
    /// Gives a transactional consumer somewhere to write.
    AddOutput(usize),
    /// Ends transactions and worker threads, which ask the most of a consumer's other fields.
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
    let blamed = scenario.owners().into_iter().find(|owner| error.path.starts_with(&owner.path()));
    if let Some(owner) = blamed {
        list.extend(companion(scenario, owner, key));
        let is_edited = |name| {
            let entry = catalogue::find(name, owner.scope(), scenario.platform(owner).client);
            owners.contains(&owner) && entry.is_some_and(|it| Some(Key::Setting(it.setting)) == key)
        };
        let others = scenario.config(owner).iter().map(|(name, _)| name);
        let others = others.filter(|name| !is_edited(name) && *name != Setting::GroupId.name());
        let (named, rest): (Vec<_>, Vec<_>) = others.partition(|name| error.path.ends_with(name));
        list.extend(
            named.into_iter().chain(rest).map(|name| Concession::Unset(owner, name.into())),
        );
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
    if let Some(index) = index_after(&error.path, "consumers[") {
        list.extend(is_free(&Field::Output).then_some(Concession::AddOutput(index)));
        let fields = [Field::Threads, Field::Commit].into_iter().filter(is_free);
        list.extend(fields.map(|field| Concession::Simplify(index, field)));
    }
    list
}

/// A default that stands in the way of the edited setting.
fn companion(scenario: &Scenario, owner: Owner, key: Option<Key>) -> Option<Concession> {
    let number = |setting: Setting| -> Option<u64> {
        scenario.config(owner).get(setting.name())?.parse().ok()
    };
    let Key::Setting(edited) = key? else { return None };
    let (setting, value) = match edited {
        Setting::DeliveryTimeoutMs => {
            let default =
                Setting::LingerMs.entry(scenario.platform(owner).client).default_in(scenario.kafka);
            let linger = number(Setting::LingerMs).or(default.map(i64::unsigned_abs))?;
            (Setting::RequestTimeoutMs, number(edited)?.checked_sub(linger)?.to_string())
        }
        Setting::MaxInFlightRequestsPerConnection => (Setting::EnableIdempotence, "false".into()),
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
                scenario.set(owner, setting, Some(&value));
                format!("Set {}={value}", setting.name())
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
            Self::Simplify(index, _) => {
                scenario.consumers[index].commit.take()?;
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
