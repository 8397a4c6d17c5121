//! Settings that are not modelled and yet decide a verdict, or that stop a client.

use highwater_scenario::catalogue::{self, Lookup};
use highwater_scenario::{Client, Scenario};

use crate::facts::{Audience, Entry, Located, Section};
use crate::names::{self, Scope};
use crate::{Caveat, CaveatKind, Place};

/// How the racks begin that stand in for controllers' zones that no file gives.
pub const UNKNOWN_ZONE: &str = "unknown-zone-";
pub const NEVER_COMMITS: &str = "Auto-commit is off and this code never commits. Commit after processing; if other code does, assume commit=sync. To check it as it is, assume commit=none.";
pub const NEVER_MARKS: &str = "Only marked offsets are committed, and this code never marks one. Mark each record after processing it; if other code does, assume commit=auto.";
pub const OWN_OFFSETS: &str = "This code chooses where to read from, and the choice cannot be followed. If it stores each offset with its results, assume commit=external; if it keeps none, assume commit=none.";
pub const OWN_PARTITIONER: &str = "This partitioner is not modelled, and it decides which records share a partition. If it keeps each key on one partition, leave it out to check the rest.";
pub const RETRY_TOPICS: &str = "With retry topics, a record that fails is processed after later ones, which is not modelled. Turn them off where order matters.";
const CLIENTS: [Scope; 2] = [Scope::Producer, Scope::Consumer];
/// Words in the names of plug-ins that only watch.
const WATCHERS: &[&str] = &["brave", "metric", "monitoring", "telemetry", "tracing"];
/// Java's names for what librdkafka calls otherwise. A scenario takes them; librdkafka does not.
const JAVA_NAMES: &[&str] = &["fetch.max.wait.ms", "max.request.size"];
/// How the names begin that librdkafka has beside the catalogue's, or that its bindings take out.
const ALSO_TAKEN: &[&str] = &[
    "basic.auth.",
    "client.software.",
    "consume.callback.",
    "default.topic.config",
    "dotnet.",
    "go.",
    "https.",
    "key.",
    "metadata.request.timeout.ms",
    "produce.offset.report",
    "queuing.strategy",
    "reconnect.backoff.jitter.ms",
    "schema.registry.",
    "socket.blocking.max.ms",
    "test.mock.",
    "topic.",
    "value.",
];

/// The same doubts as configuration files raise, for a scenario that was read from `file`.
pub fn of_scenario(scenario: &Scenario, file: &str) -> Vec<Caveat> {
    let at = Place { file: file.into(), line: 0 };
    let mut caveats = Vec::new();
    if scenario.cluster.controller_racks.iter().any(|it| it.starts_with(UNKNOWN_ZONE)) {
        let message = "The import did not know the controllers' zones, so one zone may hold their majority. Write the real ones in controller_racks.";
        caveats.push(Caveat::new(CaveatKind::Zones, &at, message));
    }
    for owner in scenario.owners() {
        let (scope, platform) = (owner.scope(), scenario.platform(owner));
        for (key, value) in scenario.config(owner).iter() {
            caveats.extend(match catalogue::look_up(key, scope, platform.client) {
                Lookup::Modelled(known) => (known.parse(value, platform.release) == Ok(None))
                    .then(|| own_plug_in(known, scope, &at)),
                _ => deciding(&Entry::new(key, value, at.clone()), scope),
            });
        }
    }
    // A scenario takes no assumptions.
    caveats.iter_mut().for_each(|it| it.settled_by = None);
    caveats
}

/// A broker's setting does nothing in a client's file, but pasted text may be a list of everyone's.
pub fn of_mixed_list(entry: &Entry, section: &Section, scope: Scope) -> Option<Caveat> {
    let is_servers = entry.key == "replication.factor"
        || [Scope::Broker, Scope::Topic].iter().any(|it| names::is_modelled(*it, &entry.key));
    let may_be_list =
        section.audience == Audience::Unknown && !entry.at.file.ends_with(".properties");
    (is_servers && may_be_list && CLIENTS.contains(&scope)).then(|| {
        let message = format!(
            "{} is a broker's or a topic's setting, and the rest looks like a client's file, where it does nothing. If the cluster has it, give it in a file of its own. Otherwise remove it.",
            entry.key
        );
        Caveat::new(CaveatKind::Unread, &entry.at, message)
    })
}

pub fn unknown_zones(at: &Place) -> Caveat {
    let message = "The zones of the controllers, or of ZooKeeper's servers, are not known, so one zone may hold their majority. Spread them over zones in the files, or assume controller-racks=3 if they are in three.";
    Caveat::new(CaveatKind::Zones, at, message)
}

/// A partition that was seen with fewer in-sync replicas than the `least` that a write needs.
pub fn outage(in_sync: &Located<u32>, least: u32) -> Option<Caveat> {
    let cause = match in_sync.value {
        0 => "has no leader, so it takes no writes".into(),
        count if count < least => format!(
            "has fewer replicas in sync ({count}) than min.insync.replicas ({least}), so it refuses writes with acks=all"
        ),
        _ => return None,
    };
    let message = format!(
        "This partition {cause} now, and a simulation starts from a healthy cluster. Bring its replicas back, and describe the topic again."
    );
    Some(Caveat::new(CaveatKind::Outage, &in_sync.at, message))
}

/// A partition that takes writes, but was seen with some of its `replicas` out of sync.
pub fn under_replication(in_sync: &Located<u32>, least: u32, replicas: u32) -> Option<Caveat> {
    let (kind, risk) = match in_sync.value {
        count if count < least || count >= replicas => return None,
        count if count == least => {
            (CaveatKind::Outage, "stopping one more broker stops its writes")
        }
        _ => (CaveatKind::Zones, "a zone may hold too many of them"),
    };
    let message = format!(
        "This partition has {} of its {replicas} replicas in sync now, so {risk}, and a simulation starts from a healthy cluster. Let the replicas catch up, and describe the topic again.",
        in_sync.value
    );
    Some(Caveat::new(kind, &in_sync.at, message))
}

/// A value that Kafka takes and the model does not, such as a partitioner of one's own.
pub fn own_plug_in(known: &catalogue::Entry, scope: Scope, at: &Place) -> Caveat {
    let (kind, decides) = match scope {
        Scope::Producer => (CaveatKind::Order, "which records share a partition"),
        _ => (CaveatKind::Consumer, "what a consumer reads"),
    };
    let message = format!(
        "This {} is not modelled, and it decides {decides}. If it acts as one of Kafka's own does, give that one for {}.{}.",
        known.name,
        scope.name(),
        known.setting.name()
    );
    let example = known.choices().first().copied().unwrap_or(crate::choices::UNSET);
    Caveat::new(kind, at, message).settled_by(&crate::choices::of_setting(scope, known), example)
}

/// A setting that the catalogue leaves aside, with a value that changes what happens to records.
pub fn deciding(entry: &Entry, scope: Scope) -> Option<Caveat> {
    let value = entry.value.trim().to_ascii_lowercase();
    let is_producer = scope == Scope::Producer;
    let own = CaveatKind::of(scope);
    let watches =
        |name: &str| name.trim().is_empty() || WATCHERS.iter().any(|it| name.contains(it));
    let (kind, cause) = match entry.key.as_str() {
        _ if matches!(value.as_str(), "" | "null" | "false" | "0" | "f") => return None,
        "interceptor.classes" | "plugin.library.paths" if !value.split([',', ';']).all(watches) => {
            (
                own,
                "a plug-in can change, drop or redirect records, and is not modelled. If it only watches them, leave this line out",
            )
        }
        "enable.gapless.guarantee" if is_producer => (
            own,
            "with this, any record that fails for good stops the producer, which is not modelled. Leave the line out to check the other settings",
        ),
        "queuing.strategy" if is_producer && value != "fifo" => {
            (CaveatKind::Order, "this sends later records first, which is not modelled. Use fifo")
        }
        "offset.store.method" if !is_producer && value != "broker" => {
            (own, "offsets that are not kept in Kafka are not modelled. Use broker")
        }
        "topic.blacklist" => (
            own,
            "the client takes these topics not to exist, which is not modelled. If the topics to check are not among them, leave this line out",
        ),
        "group.id" if !is_producer && (value.contains("{random.") || value.contains("uuid}")) => (
            CaveatKind::Skips,
            "the group is a new one at each start, so its commits are never used again. Give it a fixed name",
        ),
        _ => return None,
    };
    Some(Caveat::new(kind, &entry.at, format!("{}: {cause}.", entry.key)))
}

/// The advice on a name that librdkafka accepts and does not obey.
pub fn obsolete(entry: &Entry, client: Client) -> Option<String> {
    (client == Client::Librdkafka && entry.key == "auto.commit.enable")
        .then(|| names::advice(&entry.key, Scope::Consumer, client).0)
}

/// librdkafka never ignores a name that it does not know. `scopes` are all that read the entry.
pub fn refused_by_librdkafka(entry: &Entry, scopes: &[Scope]) -> Option<Caveat> {
    let refusal = |message: String| Some(Caveat::new(CaveatKind::CannotStart, &entry.at, message));
    // Under any other spelling, the application's own code decides what librdkafka is given.
    let key = Some(entry.key.as_str()).filter(|key| *key == entry.spelt && key.contains('.'))?;
    if key == "auto.offset.reset" && entry.value.trim() == "none" {
        return refusal("auto.offset.reset: librdkafka refuses none, so the consumer cannot be created. Its word for that is error.".into());
    }
    let knows =
        |scope: &Scope| catalogue::look_up(key, *scope, Client::Librdkafka) != Lookup::Unknown;
    // It only warns of a consumer's setting in a producer, and the reverse.
    let is_taken = CLIENTS.iter().chain(scopes).any(knows)
        || ALSO_TAKEN.iter().any(|start| key.starts_with(start));
    if is_taken && !JAVA_NAMES.contains(&key) {
        return None;
    }
    let own_name = CLIENTS.iter().find_map(|it| catalogue::find(key, *it, Client::Librdkafka));
    let near = || CLIENTS.iter().find_map(|it| catalogue::suggest(key, *it, Client::Librdkafka));
    let remedy = own_name.map(|known| known.name).or_else(near);
    let remedy = remedy.map_or("Remove it.".into(), |name| format!("Did you mean {name}?"));
    let is_safe = names::is_any(key) || names::is_slip(key) || names::is_in_kafkas_words(key);
    let name = if is_safe { key } else { "this name" };
    refusal(format!("librdkafka does not know {name}, so the client cannot be created. {remedy}"))
}

pub const NO_GROUP: &str = "Use a fixed group, whose commits say where to resume";
