//! The cluster: how many brokers it has, the settings in force, and what it cannot create.

use std::collections::BTreeMap;

use highwater_scenario::Setting;
use highwater_scenario::catalogue::{Platform, Scope};

use super::Builder;
use super::nodes::{Node, USUAL_SIZE};
use super::processes::NodeSettings;
use super::topology::Topology;
use crate::choices::{self, assumed};
use crate::facts::{ClusterFacts, Located, Precedence, Section};
use crate::merge::Merged;
use crate::{Caveat, CaveatKind, Error, Place, ValueSource};

pub struct Cluster {
    pub platform: Platform,
    pub brokers: u32,
    /// Where the files give the brokers, so that a setting which they lack is at its default.
    pub given_at: Option<Place>,
    pub eligible_leader_replicas: bool,
    /// The sections that are for every node.
    pub shared: Vec<Section>,
    pub nodes: Vec<Node>,
    pub topology: Topology,
    pub merged: Merged,
    /// Why no consumer group, and why no transaction, can start.
    pub without_groups: Option<Caveat>,
    pub without_transactions: Option<Caveat>,
    /// Kafka's own sizes for its internal topics hold, even if the cluster is too small for them.
    pub has_strict_defaults: bool,
}

impl Cluster {
    /// Whether a topic comes to be when a client first names it.
    pub fn creates_topics(&self) -> bool {
        self.merged.get(Setting::AutoCreateTopicsEnable).is_none_or(|it| !it.is("false"))
    }
}

impl Builder<'_> {
    pub(super) fn cluster(
        &mut self,
        sections: Vec<Section>,
        facts: ClusterFacts,
        topics: &BTreeMap<String, Vec<Section>>,
    ) -> Result<Cluster, Error> {
        let (printed, written): (Vec<_>, Vec<_>) =
            sections.into_iter().partition(|it| it.precedence.is_printed());
        let (own, mut shared): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|it| it.member.is_some());
        let pool = facts.pools.values().next().map(|pool| &pool.at);
        let node = own.first().map(|section| &section.at);
        let given_at = pool.or(node).or(facts.defined_at.as_ref()).cloned();
        let service = self.service(&facts, given_at.is_some())?;
        shared.splice(..0, service.iter().map(Located::preset));
        let eligible_leader_replicas =
            self.has_eligible_replicas(&facts, own.iter().chain(&shared))?;
        let nodes = self.nodes(own, &shared)?;
        let mut merged = self.agreed(&nodes, eligible_leader_replicas);
        self.check_ids(&nodes, &mut merged);
        // What a running broker reports beats any file.
        let (dynamic, common): (Vec<_>, Vec<_>) =
            printed.iter().partition(|it| it.precedence == Precedence::Live && it.member.is_some());
        let live = self.merger.merge(&common, Scope::Broker, self.platform)?;
        merged.presumed.retain(|setting, _| live.get(*setting).is_none());
        let mut roles = common.iter().filter_map(|it| it.get("process.roles"));
        if let Some(entry) = roles.find(|it| it.value.trim() == "broker") {
            let why = format!(
                "only the controllers' value counts, and they are taken to match the broker at {}",
                entry.at
            );
            merged.presumed.insert(Setting::UncleanLeaderElectionEnable, why);
        }
        merged.settings.extend(live.settings);
        self.add_dynamic(&dynamic, &facts, &mut merged)?;
        shared.extend(printed.into_iter().map(|it| Section { member: None, ..it }));
        live.caveats.into_iter().chain(facts.caveats.clone()).for_each(|it| merged.add_caveat(it));
        service.iter().for_each(|it| self.check_fixed_defaults(it.value, &mut merged));
        self.settle(&mut merged, Scope::Broker, self.platform)?;

        let is_all_known = self.knows_image(&facts, &mut merged)?;
        let brokers = self.brokers(&facts, &mut merged, topics)?;
        let sources = NodeSettings { facts: &facts, nodes: &nodes, shared: &shared };
        let is_described = topics.values().flatten().any(|it| !it.placed.is_empty())
            || !facts.layout.internal.is_empty();
        let topology =
            self.topology(sources, brokers, service.as_ref(), is_described, &mut merged)?;
        let why = "an internal topic is simulated as Kafka would place it";
        topology.doubt_crowded(&facts.layout.internal, why, &mut merged);
        let mut cluster = Cluster {
            platform: self.platform,
            brokers,
            topology,
            // A managed service sizes the internal topics to the cluster.
            has_strict_defaults: given_at.is_some() && service.is_none() && is_all_known,
            given_at,
            eligible_leader_replicas,
            shared,
            nodes,
            merged,
            without_groups: None,
            without_transactions: None,
        };
        cluster.without_groups =
            self.internal_topic(&cluster, Setting::OffsetsTopicReplicationFactor);
        cluster.without_transactions = cluster.transactions_defect();
        cluster.check()?;
        Ok(cluster)
    }

    fn knows_image(&mut self, facts: &ClusterFacts, merged: &mut Merged) -> Result<bool, Error> {
        let Some(at) = &facts.unknown_image else { return Ok(true) };
        let fallback = assumed("unknown", &format!("Highwater does not know the image at {at}"));
        let is_plain =
            self.assumptions.pick(choices::IMAGE, fallback, &["unknown", "plain"])? == "plain";
        if !is_plain {
            let message = "Highwater does not know this image, which may have settings of its own. Check its server.properties instead, or assume image=plain if it has none.";
            self.merger.warnings.add(at, "image", message);
            merged.add_caveat(Caveat::new(CaveatKind::Brokers, at, message));
        }
        Ok(is_plain)
    }

    fn brokers(
        &mut self,
        facts: &ClusterFacts,
        merged: &mut Merged,
        topics: &BTreeMap<String, Vec<Section>>,
    ) -> Result<u32, Error> {
        let ClusterFacts { pools, broker_ids, .. } = facts;
        let counted = pools.values().filter_map(|pool| pool.value).fold(0, u32::saturating_add);
        let defaults = [Setting::DefaultReplicationFactor, Setting::OffsetsTopicReplicationFactor];
        let defaults = defaults.into_iter().filter_map(|it| Some(merged.number(it)?.0));
        let widths = topics
            .values()
            .flatten()
            .filter_map(|it| it.replicas.as_ref()?.value.trim().parse().ok());
        let least = widths.chain(defaults).fold(USUAL_SIZE, u32::max);
        let open = pools.values().find(|pool| pool.value.is_none());
        if let Some(pool) = pools.values().next().filter(|_| counted == 0 && open.is_none())
            && !self.assumptions.is_answered(choices::BROKERS.0)
        {
            let message =
                "This gives the cluster no brokers, so it cannot take a record. Add some.";
            merged.add_caveat(self.cannot_start(&pool.at, "", message));
        }
        let fallback = match (open, pools.values().next(), broker_ids.values().next()) {
            (Some(pool), ..) => assumed(
                least.max(counted),
                &format!("the count at {} cannot be read from these files", pool.at),
            ),
            (_, Some(pool), _) if counted > 0 => (counted, ValueSource::File(pool.at.clone())),
            (.., Some(at))
                if broker_ids.len() as u32 >= least || !facts.layout.listed.is_empty() =>
            {
                (broker_ids.len() as u32, ValueSource::File(at.clone()))
            }
            _ if least > USUAL_SIZE => assumed(least, "as many as the largest replication factor"),
            _ => assumed(least, "no file gives the cluster's size"),
        };
        let brokers = self.assumptions.count(choices::BROKERS, fallback, 10_000)?;
        if open.is_some() && counted.saturating_add(1) < brokers {
            self.assumptions.try_each([brokers, counted + 1]);
        }
        Ok(brokers)
    }

    fn internal_topic(&mut self, cluster: &Cluster, setting: Setting) -> Option<Caveat> {
        let (at, key, message) = cluster.too_wide(setting, "no consumer group can start")?;
        Some(self.cannot_start(&at, &key, &message))
    }
}

impl Cluster {
    /// Whether an internal topic's size is known to be Kafka's default. One that cannot be read is not.
    pub fn keeps_default(&self, setting: Setting) -> bool {
        self.has_strict_defaults && self.merged.get(setting).is_none_or(|it| it.is_chosen)
    }

    /// If an internal topic needs more brokers than there are: the place, the key and a message.
    fn too_wide(&self, setting: Setting, so: &str) -> Option<(Place, String, String)> {
        let (what, width, at, key) = match self.merged.number(setting) {
            Some((width, given)) => {
                ("This".to_owned(), width, given.at.clone(), given.spelt.clone())
            }
            None => {
                let at = self.given_at.clone().filter(|_| self.keeps_default(setting))?;
                (format!("Its default of {USUAL_SIZE}"), USUAL_SIZE, at, setting.name().into())
            }
        };
        let brokers = self.brokers;
        let message = format!(
            "{what} is above the number of brokers ({brokers}), so {so}. Set it to at most {brokers}, or add brokers."
        );
        (width > brokers).then_some((at, key, message))
    }

    fn transactions_defect(&self) -> Option<Caveat> {
        let setting = Setting::TransactionStateLogReplicationFactor;
        let (at, key, message) = self.too_wide(setting, "no transaction can start")?;
        Some(Caveat::new(CaveatKind::CannotStart, &at, format!("{key}: {message}")))
    }
}
