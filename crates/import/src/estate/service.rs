//! Which managed service runs the cluster, if any, and what that means for its settings.

use super::Builder;
use crate::choices::{self, assumed};
use crate::facts::{Audience, ClusterFacts, Entry, Located, Precedence, Section};
use crate::managed::Service;
use crate::merge::Merged;
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Error, Place, ValueSource};

const NO_SERVICE: &str = "none";

fn name(service: Option<Service>) -> &'static str {
    service.map_or(NO_SERVICE, Service::name)
}

/// The services that the files may mean. MSK's defaults depend on its number of zones, and
/// it has as many brokers in each.
fn candidates(facts: &ClusterFacts) -> Vec<Located<Option<Service>>> {
    let Some(Located { value, at }) = &facts.service else { return facts.hosts.clone() };
    let brokers = facts.pools.values().next().map(|pool| pool.value);
    let fits = |zones: u32| match (&facts.zones, brokers) {
        (Some(stated), _) => stated.value.clamp(2, 3) == zones,
        (None, Some(count)) => count.is_none_or(|it| it % zones == 0),
        (None, None) => zones == 3,
    };
    let services = match (value, fits(3), fits(2)) {
        (Service::Msk, true, true) => vec![Service::Msk, Service::MskInTwoZones],
        (Service::Msk, false, true) => vec![Service::MskInTwoZones],
        _ => vec![*value],
    };
    services.into_iter().map(|it| Located { value: Some(it), at: at.clone() }).collect()
}

impl Located<Service> {
    pub(super) fn preset(&self) -> Section {
        let defaults = self.value.defaults().into_iter();
        let entries = defaults.map(|(key, value)| Entry::new(key, value, self.at.clone()));
        let mut section =
            Section::new(Audience::Broker, Precedence::Preset, Syntax::Commands, entries.collect());
        if self.value == Service::EventHubs {
            let message = "Azure Event Hubs is not Kafka inside, so simulated brokers say nothing about it. To check the clients as if they used Kafka, assume service=none.";
            section.caveats.push(Caveat::new(CaveatKind::Unknown, &self.at, message));
        }
        section
    }
}

impl Builder<'_> {
    /// A client's address counts only if the files have no brokers of their own.
    pub(super) fn service(
        &mut self,
        facts: &ClusterFacts,
        has_brokers: bool,
    ) -> Result<Option<Located<Service>>, Error> {
        let mut candidates = candidates(facts);
        candidates.sort_by_key(|it| it.value.is_none());
        let mut first = candidates.first().filter(|it| it.value.is_some());
        if let Some(host) = first.take_if(|_| has_brokers && facts.service.is_none()) {
            let message = "This points to a managed service, but the brokers that are checked are those in the files. To check the service, leave their files out.";
            self.merger.warnings.add(&host.at, "", message);
        }
        if first.is_none() && !self.assumptions.is_answered(choices::SERVICE.0) {
            return Ok(None);
        }
        let at = first.map_or_else(Place::of_choices, |it| it.at.clone());
        let usual = name(first.and_then(|it| it.value));
        let fallback = match candidates.len() {
            1 if facts.service.is_some() => (usual, ValueSource::File(at.clone())),
            1 => assumed(usual, &format!("{at} points to it, and it has its own defaults")),
            _ if facts.service.is_some() => assumed(usual, "the zones cannot be read"),
            _ => assumed(usual, "the clients' files have addresses of several kinds"),
        };
        let options: Vec<&str> =
            [NO_SERVICE].into_iter().chain(Service::ALL.map(Service::name)).collect();
        let chosen = self.assumptions.pick(choices::SERVICE, fallback, &options)?;
        if candidates.len() > 1 {
            self.assumptions.try_each(candidates.iter().map(|it| name(it.value)));
        }
        let value = Service::ALL.into_iter().find(|it| it.name() == chosen);
        let at = candidates.iter().find(|it| it.value == value).map_or(at, |it| it.at.clone());
        Ok(value.map(|value| Located { value, at }))
    }

    pub(super) fn check_fixed_defaults(&mut self, service: Service, merged: &mut Merged) {
        let mut caveats = Vec::new();
        for (key, value) in service.defaults().into_iter().filter(|_| service.has_fixed_defaults())
        {
            let given = merged.settings.iter().find(|it| it.0.name() == key).map(|it| it.1);
            let is_asked_for =
                |it: &&crate::merge::Given| !it.precedence.is_printed() && !it.is(value);
            if let Some(given) = given.filter(is_asked_for) {
                let message = format!(
                    "The brokers of {} keep this at {value}, and refuse another value. Remove it.",
                    service.name()
                );
                caveats.push(self.cannot_start(&given.at, &given.spelt, &message));
            }
        }
        caveats.into_iter().for_each(|caveat| merged.add_caveat(caveat));
    }
}
