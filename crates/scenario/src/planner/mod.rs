//! Checks a scenario and resolves it into a plan.

mod checks;
mod clients;
mod events;
mod paces;
mod quorum;
mod sends;
mod settings;
mod shape;
mod topics;
mod work;

use std::rc::Rc;

use self::checks::{check_name, check_time};
use self::settings::SettingsHistory;
use crate::error::{ErrorPath, refuse};
use crate::{Error, Owner, Plan, Rules, Scenario, Setting, Span, limits};

impl Scenario {
    /// Fails on anything that Kafka would refuse, that names nothing, or that is over a limit.
    pub fn plan(&self) -> Result<Plan, Error> {
        check_sizes(self)?;
        let rules = Rules::new(self.kafka, &self.cluster)?;
        let racks = racks(self)?;
        let cluster = settings::cluster(self)?;
        let topics = topics::plan(self, &cluster, &racks)?;
        let config = SettingsHistory::new(self, cluster, &topics)?.config;
        self.add_clients_and_events(Plan {
            release: self.kafka,
            rules,
            seed: self.seed,
            duration: self.duration,
            starts_at: self.starts_at,
            brokers: self.cluster.brokers,
            voters: quorum::voters(&self.cluster, rules.zookeeper)?,
            voter_racks: quorum::racks(&self.cluster, &racks)?,
            racks,
            latency: self.cluster.latency,
            rack_latency: self.cluster.rack_latency,
            writeback: self.cluster.writeback,
            timing: self.cluster.timing,
            topics: topics.into(),
            producers: Vec::new(),
            consumers: Vec::new(),
            groups: Vec::new(),
            transactional_ids: Vec::new(),
            given_keys: Vec::new(),
            config: Rc::new(config),
            events: Vec::new(),
        })
    }

    /// As [`Scenario::plan`], in a fraction of the time. `alike` is the plan of a scenario with the
    /// same cluster, topics and settings, and neither of the two may add partitions.
    pub fn plan_like(&self, alike: &Plan) -> Result<Plan, Error> {
        check_sizes(self)?;
        self.add_clients_and_events(Plan {
            seed: self.seed,
            duration: self.duration,
            racks: alike.racks.clone(),
            voters: alike.voters.clone(),
            voter_racks: alike.voter_racks.clone(),
            topics: alike.topics.clone(),
            config: alike.config.clone(),
            producers: Vec::new(),
            consumers: Vec::new(),
            groups: Vec::new(),
            transactional_ids: Vec::new(),
            given_keys: Vec::new(),
            events: Vec::new(),
            ..*alike
        })
    }

    fn add_clients_and_events(&self, mut plan: Plan) -> Result<Plan, Error> {
        clients::add(self, &mut plan)?;
        plan.events = events::plan(self, &plan)?;
        sends::add(self, &mut plan)?;
        work::check(&plan)?;
        Ok(plan)
    }
}

fn check_sizes(scenario: &Scenario) -> Result<(), Error> {
    let cluster = &scenario.cluster;
    limits::TEXT_BYTES.check_len(scenario.title.len()).under("title")?;
    limits::BROKERS.check(cluster.brokers.into()).under("cluster.brokers")?;
    refuse(cluster.brokers == 0, "cluster.brokers", "there are no brokers", "Write 1 or more.")?;
    refuse(scenario.duration == Span::ZERO, "duration", "the run has no length", "Try \"60s\".")?;
    limits::TOPICS.check_len(scenario.topics.len()).under("topics")?;
    limits::CLIENTS.check_len(scenario.producers.len()).under("producers")?;
    limits::CLIENTS
        .check_len(scenario.producers.len() + scenario.consumers.len())
        .under("consumers")?;
    limits::EVENTS.check_len(scenario.events.len()).under("events")?;
    check_time(scenario.duration, "duration")?;
    check_time(cluster.latency, "cluster.latency")?;
    check_time(cluster.rack_latency, "cluster.rack_latency")?;
    check_time(cluster.writeback, "cluster.writeback")
}

fn racks(scenario: &Scenario) -> Result<Vec<String>, Error> {
    let (racks, brokers) = (&scenario.cluster.racks, usize::from(scenario.cluster.brokers));
    if let Some(rack) = scenario.name_in(Owner::Cluster, Setting::BrokerRack) {
        let path = "cluster.config.broker.rack";
        refuse(
            !racks.is_empty(),
            path,
            "`racks` already places the brokers",
            "Remove one of them.",
        )?;
        check_name(rack).under(path)?;
        return Ok(vec![rack.to_owned(); brokers]);
    }
    refuse(
        !racks.is_empty() && racks.len() != brokers,
        "cluster.racks",
        &format!("there are {} racks for {brokers} brokers", racks.len()),
        "Name each broker's rack, in order; a name may repeat.",
    )?;
    for (index, rack) in racks.iter().enumerate() {
        check_name(rack).at("cluster.racks", index)?;
    }
    Ok(racks.clone())
}
