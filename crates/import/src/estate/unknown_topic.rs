//! The stand-in for a topic that a client uses and that no file names.
//!
//! It has the cluster's defaults, raised to what a sound topic has, so that a failure on it is not
//! our own doing. Each way in which a real topic is weaker keeps some verdicts from being cleared.

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client as Library, Owner, Setting};

use super::nodes::USUAL_SIZE;
use super::{Cluster, Topic, client_topics};
use crate::merge::Given;
use crate::{Caveat, CaveatKind, Place};

const EXAMPLE: &str = "some-topic";
/// With less than these, a consumer that is away for a while may find its records gone.
const LEAST_RETENTION: [(Setting, i64); 2] =
    [(Setting::RetentionMs, 3_600_000), (Setting::RetentionBytes, 1 << 30)];

pub struct UnknownTopic {
    pub topic: Topic,
    /// For each kind of caveat, the first topic that earns it, and why.
    weaknesses: Vec<(CaveatKind, String)>,
}

/// A topic's values, with `None` for one that the files leave in doubt.
struct Values {
    replicas: Option<i64>,
    settings: Vec<(Setting, Option<i64>)>,
}

impl Values {
    fn of(topic: &Topic, cluster: &Cluster) -> Self {
        let is_open = |it: &Given| !it.is_chosen && (it.value.is_none() || !it.rivals.is_empty());
        let scenario = cluster.with_topics(&[topic], 0);
        let value = |setting| {
            let value = scenario.effective_value(Owner::Topic(0), setting).and_then(|it| it.value);
            (setting, value.filter(|_| !topic.merged.get(setting).is_some_and(is_open)))
        };
        let settings = [
            Setting::MinInsyncReplicas,
            Setting::UncleanLeaderElectionEnable,
            Setting::MaxMessageBytes,
        ];
        let settings = settings.into_iter().chain(LEAST_RETENTION.map(|it| it.0));
        let is_known = !topic.replicas.given.as_ref().is_some_and(is_open);
        Self {
            replicas: is_known.then_some(topic.replicas.value.into()),
            settings: settings.map(value).collect(),
        }
    }

    fn get(&self, setting: Setting) -> Option<i64> {
        self.settings.iter().find(|it| it.0 == setting)?.1
    }

    fn short_retentions(&self) -> impl Iterator<Item = Setting> {
        let is_short =
            |it: &(Setting, i64)| self.get(it.0).is_none_or(|value| (0..it.1).contains(&value));
        LEAST_RETENTION.into_iter().filter(is_short).map(|it| it.0)
    }

    /// How it is weaker than the stand-in.
    fn weaknesses(&self, sound: &Self) -> Vec<(CaveatKind, &'static str)> {
        use CaveatKind::{Loss, Outage, Skips};
        let (least, unclean) = (Setting::MinInsyncReplicas, Setting::UncleanLeaderElectionEnable);
        let spare = |it: &Self| Some(it.replicas? - it.get(least)?);
        let all = [
            (
                self.replicas < sound.replicas.min(Some(USUAL_SIZE.into())),
                Loss,
                "may have fewer replicas",
            ),
            (
                self.get(least) < sound.get(least).min(Some(2)),
                Loss,
                "may have a lower min.insync.replicas",
            ),
            (self.get(unclean) != Some(0), Loss, "may allow unclean leader election"),
            (self.replicas < sound.replicas.min(Some(2)), Outage, "may have one replica"),
            (
                spare(self) < spare(sound).min(Some(1)),
                Outage,
                "may need all its replicas for a write",
            ),
            (
                self.get(Setting::MaxMessageBytes)
                    < sound.get(Setting::MaxMessageBytes).min(Some(1_000_000)),
                Outage,
                "may take only smaller batches",
            ),
            (self.short_retentions().next().is_some(), Skips, "may delete records soon"),
        ];
        all.into_iter().filter(|it| it.0).map(|it| (it.1, it.2)).collect()
    }
}

impl UnknownTopic {
    /// `topic` is what the cluster would make of a topic that nothing declares.
    pub(super) fn new(mut topic: Topic, real: &[Topic], cluster: &Cluster) -> Self {
        // Names with an underscore belong to tools such as a schema registry.
        let real: Vec<&Topic> = real
            .iter()
            .filter(|it| !it.name.starts_with('_') && it.can_be_created(cluster))
            .collect();
        let by_default = Values::of(&topic, cluster);
        make_sound(&mut topic, &by_default, cluster);
        // Order and rebalances need several partitions to go wrong.
        topic.partitions.value =
            real.iter().map(|it| it.partitions.value).fold(topic.partitions.value.max(2), u32::max);
        let sound = Values::of(&topic, cluster);

        let mut weaknesses: Vec<(CaveatKind, String)> = Vec::new();
        let mut note = |kind, whom: &str, why: &str| {
            if weaknesses.iter().all(|it| it.0 != kind) {
                weaknesses.push((kind, format!("{whom}, which {why}")));
            }
        };
        for topic in &real {
            let name = &topic.name;
            for (kind, why) in Values::of(topic, cluster).weaknesses(&sound) {
                note(kind, name, why);
            }
            if !topic.placed.is_empty() {
                note(CaveatKind::Zones, name, "has its replicas in places of its own");
            }
            for caveat in &topic.merged.caveats {
                let is_total = matches!(caveat.kind, CaveatKind::CannotStart | CaveatKind::Unknown);
                note(
                    if is_total { CaveatKind::Unread } else { caveat.kind },
                    name,
                    "cannot be cleared itself",
                );
            }
        }
        if cluster.creates_topics() || real.is_empty() {
            for (kind, why) in by_default.weaknesses(&sound) {
                note(kind, "a topic with the brokers' defaults", why);
            }
        }
        Self { topic, weaknesses }
    }

    /// Those for a client that uses a topic at `at` which cannot be told.
    pub fn caveats(&self, scope: Scope, at: &Place) -> Vec<Caveat> {
        let (question, verb) = (
            client_topics::question(scope).0,
            if scope == Scope::Producer { "writes to" } else { "reads" },
        );
        let mut caveats = Vec::new();
        for (kind, cause) in &self.weaknesses {
            let message = format!(
                "The files do not tell which topic this {} {verb}, and it could be {cause}. Name its topics with the assumption `{question}`.",
                scope.name()
            );
            // A consumer misses the records that a log loses, and those that take their offsets.
            let kinds = match (*kind, scope) {
                (CaveatKind::Skips, Scope::Producer) => Vec::new(),
                (CaveatKind::Loss, Scope::Consumer) => vec![CaveatKind::Skips, CaveatKind::Loss],
                _ => vec![*kind],
            };
            caveats.extend(
                kinds
                    .into_iter()
                    .map(|kind| Caveat::new(kind, at, &message).settled_by(question, EXAMPLE)),
            );
        }
        caveats
    }
}

fn make_sound(topic: &mut Topic, values: &Values, cluster: &Cluster) {
    let replicas = topic.replicas.value.max(USUAL_SIZE).min(cluster.brokers);
    topic.replicas.value = replicas;
    (topic.replicas.given, topic.merged.caveats) = (None, Vec::new());
    let least = values.get(Setting::MinInsyncReplicas);
    let sound = match replicas {
        ..USUAL_SIZE => 1..=i64::from(replicas),
        _ => 2..=i64::from(replicas) - 1,
    };
    if !least.is_some_and(|it| sound.contains(&it)) {
        topic.merged.choose(Setting::MinInsyncReplicas, Some(sound.start().to_string()));
    }
    let is_unclean = values.get(Setting::UncleanLeaderElectionEnable) != Some(0);
    for setting in
        values.short_retentions().chain(is_unclean.then_some(Setting::UncleanLeaderElectionEnable))
    {
        let entry = setting.entry(Library::Java);
        topic
            .merged
            .choose(setting, entry.default_in(cluster.platform.release).map(|it| entry.format(it)));
    }
}
