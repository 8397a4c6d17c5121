//! Settings that Kafka accepts one by one, and that together do not do what they seem to.

use highwater_scenario::{Client as Library, Origin, Owner, Scenario, Setting};

use super::{Builder, Client, Cluster, Topic};
use crate::Place;
use crate::facts::Precedence;
use crate::merge::Given;

fn number(given: &Given) -> Option<u32> {
    given.value.as_ref()?.parse().ok()
}

impl Builder<'_> {
    fn warn(&mut self, given: Option<&Given>, message: &str) {
        if let Some(given) = given {
            self.merger.warnings.add(&given.at, &given.spelt, message);
        }
    }

    /// `alone` is a scenario with just this producer.
    pub(super) fn review_idempotence(&mut self, client: &Client, alone: &Scenario) {
        let given = |setting| client.merged.get(setting);
        if let Some(acks) =
            given(Setting::Acks).filter(|it| it.precedence == Precedence::Preset && it.is("1"))
        {
            let message = "This sends with acks=1 unless it is told otherwise, and so without idempotence. Set acks=all.";
            return self.merger.warnings.add(&acks.at, "", message);
        }
        let effective = alone.effective_value(Owner::Producer(0), Setting::EnableIdempotence);
        let is_silently_off = effective
            .is_some_and(|it| it.value == Some(0) && matches!(it.origin, Origin::Adjusted(_)));
        if !is_silently_off || client.library != Library::Java || client.other_library.is_some() {
            return;
        }
        let in_flight = given(Setting::MaxInFlightRequestsPerConnection);
        let culprits = [
            (given(Setting::Acks).filter(|it| it.is("0") || it.is("1")), "acks=all"),
            (given(Setting::Retries).filter(|it| it.is("0")), "retries above 0"),
            (in_flight.filter(|it| number(it) > Some(5)), "at most 5 requests in flight"),
        ];
        if let Some(section) =
            client.sections.first().filter(|_| culprits.iter().all(|it| it.0.is_none()))
        {
            let message = format!(
                "The {} producer ignores its own default and runs without idempotence. Set enable.idempotence=true.",
                client.version.unwrap_or(self.platform.release)
            );
            self.merger.warnings.add(&section.at, "", message);
        }
        for (given, need) in culprits {
            self.warn(given, &format!("This silently switches idempotence off, which needs {need}. Change it, or set enable.idempotence=false to say that you mean it."));
        }
    }

    pub(super) fn review_topic(&mut self, topic: &mut Topic, cluster: &Cluster) {
        let (name, width, brokers) = (&topic.name, topic.replicas.value, cluster.brokers);
        let given = |own, inherited| topic.merged.get(own).or(cluster.merged.get(inherited));
        let mut caveats = Vec::new();
        if !topic.can_be_created(cluster) {
            let cause = match topic.partitions.value {
                0 => topic.partitions.given.as_ref(),
                _ => topic
                    .replicas
                    .given
                    .as_ref()
                    .or(cluster.merged.get(Setting::DefaultReplicationFactor)),
            };
            let (at, key) =
                cause.map_or((Place::of_choices(), ""), |it| (it.at.clone(), &it.spelt));
            let message = format!(
                "Kafka cannot create topic {name} with {} partitions and {width} replicas on {brokers} brokers. Use at least one of each, and no more replicas than brokers.",
                topic.partitions.value
            );
            caveats.push(self.cannot_start(&at, key, &message));
        }
        let least = given(Setting::MinInsyncReplicas, Setting::MinInsyncReplicas);
        self.warn(least.filter(|it| number(it) > Some(width)), &format!("This is above the replication factor of {name} ({width}), so it cannot be met. Lower it, or add replicas."));
        let timed_flush = given(Setting::FlushMs, Setting::LogFlushIntervalMs).filter(|it| {
            !it.precedence.is_printed()
                && cluster.merged.get(Setting::LogFlushSchedulerIntervalMs).is_none()
        });
        self.warn(timed_flush, "Brokers only look at this every log.flush.scheduler.interval.ms, which by default is never. Set that too.");
        caveats.into_iter().for_each(|caveat| topic.merged.add_caveat(caveat));
    }
}
