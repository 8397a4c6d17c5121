//! Each node's rack. Where the files leave one open, no zone is made up.

use std::collections::{BTreeMap, BTreeSet};

use super::Builder;
use super::processes::{NodeProcess, NodeSettings};
use super::quorum::Quorum;
use crate::choices::{self, Question, assumed};
use crate::facts::layout::{Layout, is_zone_label};
use crate::facts::{ClusterFacts, Located};
use crate::managed::Service;
use crate::merge::Merged;
use crate::{Caveat, CaveatKind, Error, Place, ValueSource, caveats, placeholder};

const NONE: &str = "none";
const UNKNOWN: &str = "unknown";
const MOST_ZONES: u32 = 64;
const ASK_BROKERS: &str = "Add the output of kafka-broker-api-versions, or assume racks=a,b,c.";

/// A node's rack, as the files give it.
#[derive(Clone)]
struct GivenRack {
    name: String,
    at: Place,
    /// It is the node's `broker.rack`, and not a zone that its pod is put in.
    is_written: bool,
    /// The node's id is known to be in this rack.
    is_by_id: bool,
}

#[derive(Default)]
pub struct Racks {
    /// In the order of the processes that are brokers. Empty if they have none.
    pub brokers: Vec<Located<String>>,
    /// In the order of the processes that vote, if they are simulated apart from the brokers.
    pub controllers: Vec<String>,
}

/// A rack's name is repeated only if it cannot be a host's or a secret.
fn is_plain(name: &str) -> bool {
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    (1..=24).contains(&name.len()) && name.bytes().all(is_legal)
}

fn numbered(number: u32) -> String {
    format!("zone-{}", number + 1)
}

/// By process.
fn find(layout: &Layout, processes: &[NodeProcess]) -> Vec<Option<GivenRack>> {
    let zones: BTreeMap<_, _> =
        layout.groups.keys().filter_map(|it| Some((it, layout.zones(it)?))).collect();
    let written =
        |process: &NodeProcess| process.rack.clone().filter(|it| !placeholder::is_open(&it.value));
    // Zones that only have a number are those that other pods name, as far as they go.
    let named = processes.iter().filter_map(written).map(|it| it.value);
    let named: BTreeSet<String> =
        named.chain(zones.values().flat_map(|it| it.names.clone())).collect();
    let named = Vec::from_iter(named);
    let scheduled = |process: &NodeProcess| {
        let (group, rank) = process.group.as_ref()?;
        let zones = zones.get(group)?;
        let turn = zones.first.saturating_add(*rank) % zones.count;
        let name = zones.names.get(turn as usize).or(named.get(turn as usize));
        Some(GivenRack {
            name: name.cloned().unwrap_or_else(|| numbered(turn)),
            at: zones.at.clone(),
            is_written: false,
            is_by_id: zones.count == 1 && process.id.is_some() && !process.id_is_guessed,
        })
    };
    let mut aliases = BTreeMap::new();
    let found = |process: &NodeProcess| {
        let own = written(process).map(|Located { value: name, at }| {
            let is_listed = process.id.is_some_and(|id| layout.listed.contains_key(&id));
            let is_by_id = process.id.is_some() && (is_listed || !process.id_is_guessed);
            GivenRack { name, at, is_written: true, is_by_id }
        });
        let mut found = own.or_else(|| scheduled(process))?;
        if !is_plain(&found.name) {
            let alias = format!("unnamed-rack-{}", aliases.len() + 1);
            found.name = aliases.entry(found.name.clone()).or_insert(alias).clone();
        }
        Some(found)
    };
    processes.iter().map(found).collect()
}

/// The shortest list that gives these names when it is repeated.
fn in_turn(names: &[&str]) -> String {
    let repeats = |len: &usize| names.iter().zip(&names[*len..]).all(|(a, b)| a == b);
    let len = (1..names.len().min(MOST_ZONES as usize)).find(repeats).unwrap_or(names.len());
    names[..len].join(",")
}

/// Why the brokers' zones are not known, where the files show that they have some.
fn doubt(
    layout: &Layout,
    brokers: &[(&NodeProcess, &Option<GivenRack>)],
) -> Option<(Place, String)> {
    let racks = || brokers.iter().filter_map(|it| it.0.rack.as_ref());
    let pods =
        brokers.iter().filter_map(|it| layout.pod(layout.groups.get(&it.0.group.as_ref()?.0)?));
    let mut rules = pods.filter_map(|it| it.spreads.first());
    let (known, all) = (racks().count(), brokers.len());
    if let Some(open) = racks().find(|it| placeholder::is_open(&it.value)) {
        Some((open.at.clone(), format!("This rack cannot be read from these files. {ASK_BROKERS}")))
    } else if let Some(rack) = racks().next() {
        let message = format!(
            "The files give the racks of only {known} of the {all} brokers. Add the other brokers' files or the output of kafka-broker-api-versions, or assume racks=a,b,c."
        );
        Some((rack.at.clone(), message))
    } else if let Some(label) = &layout.rack_label {
        let message = match is_zone_label(&label.value) {
            true => {
                "Brokers take their racks from their zones, but nothing says how many zones they must run in. Spread each pool's own pods with maxSkew: 1, DoNotSchedule and minDomains, or assume racks=3."
            }
            false => {
                "Brokers take their racks from a label that does not name a zone, so replicas may share one. Use topology.kubernetes.io/zone, or assume racks=3."
            }
        };
        Some((label.at.clone(), message.into()))
    } else {
        let at = brokers.iter().find_map(|it| it.1.as_ref()).map(|it| &it.at);
        let message = "The pods are put in zones, but Kafka is not told which, so it may keep all of a partition's replicas in one. Give the brokers racks, as Strimzi's rack.topologyKey does.";
        Some((at.or(rules.next().map(|it| &it.at))?.clone(), message.into()))
    }
}

impl Builder<'_> {
    /// How many zones a managed service spreads the brokers over.
    fn managed_zones(
        &self,
        facts: &ClusterFacts,
        service: &Located<Service>,
    ) -> Option<Located<u32>> {
        let is_chosen = self.assumptions.is_answered(choices::SERVICE.0);
        // MSK has as many brokers in each of its two or three zones.
        let is_sized =
            facts.pools.values().any(|it| it.value.is_some_and(|n| (n % 2 == 0) != (n % 3 == 0)));
        let is_open = !is_chosen && facts.zones.is_none();
        let value = match service.value {
            Service::Msk | Service::MskInTwoZones if is_open && !is_sized => return None,
            Service::Msk | Service::MskExpress => 3,
            Service::MskInTwoZones => 2,
            _ => return facts.zones.clone(),
        };
        Some(Located { value, at: facts.zones.as_ref().map_or(&service.at, |it| &it.at).clone() })
    }

    /// `is_described` says that real placements will be laid over the brokers' ids.
    pub(super) fn racks(
        &mut self,
        NodeSettings { facts, .. }: NodeSettings,
        processes: &[NodeProcess],
        (quorum, service): (Option<&Quorum>, Option<&Located<Service>>),
        is_described: bool,
        merged: &mut Merged,
    ) -> Result<Racks, Error> {
        let layout = &facts.layout;
        let mut found = find(layout, processes);
        let managed = service.and_then(|it| self.managed_zones(facts, it));
        let managed = managed.filter(|_| found.iter().all(Option::is_none));
        for (turn, rack) in (0..).zip(&mut found) {
            if let Some(Located { value, at }) = managed.clone() {
                *rack = Some(GivenRack {
                    name: numbered(turn % value),
                    at,
                    is_written: false,
                    is_by_id: false,
                });
            }
        }
        let all = || processes.iter().zip(&found);
        let brokers: Vec<_> = all().filter(|it| it.0.is_broker).collect();
        let given: Option<Vec<&GivenRack>> = brokers.iter().map(|it| it.1.as_ref()).collect();
        let is_aware = managed.is_some()
            || layout.rack_label.as_ref().is_some_and(|it| is_zone_label(&it.value));
        // With one broker in each zone, or with one zone, any placement is as good as another.
        let is_symmetric = |racks: &[&GivenRack]| {
            let distinct = racks.iter().map(|it| &it.name).collect::<BTreeSet<_>>().len();
            distinct == 1 || distinct == racks.len()
        };
        let given = match given {
            Some(racks) if is_symmetric(&racks) => Ok(racks),
            Some(racks) if !is_aware && racks.iter().any(|it| !it.is_written) => {
                Err(doubt(layout, &brokers))
            }
            Some(racks) if is_described && racks.iter().any(|it| !it.is_by_id) => {
                let message = format!(
                    "The topics' replicas are given by broker id, and no file says which id is in which zone. {ASK_BROKERS}"
                );
                Err(Some((racks[0].at.clone(), message)))
            }
            Some(racks) => Ok(racks),
            None => Err(doubt(layout, &brokers)),
        };
        let fallback = match &given {
            Ok(racks) => {
                let GivenRack { at, is_written, .. } = racks[0];
                let source = match is_written {
                    true => ValueSource::File(at.clone()),
                    false => {
                        ValueSource::Derived(format!("the zones that {at} puts the brokers in"))
                    }
                };
                (in_turn(&racks.iter().map(|it| it.name.as_str()).collect::<Vec<_>>()), source)
            }
            Err(Some((at, _))) => assumed(NONE.into(), &format!("{at} does not settle the zones")),
            Err(None) => assumed(NONE.into(), "no file gives the brokers' racks or zones"),
        };
        let shown = [fallback.0.clone()];
        let chosen = self.rack_list(choices::RACKS, fallback, NONE, brokers.len(), &[])?;
        if let Ok(racks) = &given {
            self.assumptions.compare(&shown, &racks[0].at);
        }
        let stated = |value: &String, at: &Place| Located { value: value.clone(), at: at.clone() };
        let mut racks = Racks::default();
        match (&chosen, given) {
            (Some(names), _) => {
                racks.brokers.extend(names.iter().map(|it| stated(it, &Place::of_choices())))
            }
            (None, Ok(given)) => {
                racks.brokers.extend(given.iter().map(|it| stated(&it.name, &it.at)))
            }
            (None, Err(Some((at, message)))) => self.doubt_zones(merged, &at, &message),
            (None, Err(None)) => {}
        }
        if let Some(quorum) = quorum.filter(|it| !it.combined && !racks.brokers.is_empty()) {
            let mut of_brokers = racks.brokers.iter();
            // The brokers' chosen racks need not have the names that the files use.
            let voters = all().filter_map(|(process, found)| {
                let own = process.is_broker.then(|| of_brokers.next()).flatten().cloned();
                let found = found.as_ref().filter(|_| chosen.is_none());
                process.votes.then(|| own.or(found.map(|it| stated(&it.name, &it.at))))
            });
            racks.controllers = self.controller_racks(quorum, voters.collect(), &racks, merged)?;
        }
        Ok(racks)
    }

    fn controller_racks(
        &mut self,
        quorum: &Quorum,
        given: Option<Vec<Located<String>>>,
        racks: &Racks,
        merged: &mut Merged,
    ) -> Result<Vec<String>, Error> {
        let mut known: Vec<&str> = Vec::new();
        for rack in &racks.brokers {
            if known.len() < MOST_ZONES as usize && !known.contains(&rack.value.as_str()) {
                known.push(&rack.value);
            }
        }
        let names: Vec<&str> = given.iter().flatten().map(|it| it.value.as_str()).collect();
        let fallback = match &given {
            Some(given) => (in_turn(&names), ValueSource::File(given[0].at.clone())),
            None => assumed(UNKNOWN.into(), "no file gives their zones"),
        };
        let size = usize::from(quorum.size);
        let chosen = self.rack_list(choices::CONTROLLER_RACKS, fallback, UNKNOWN, size, &known)?;
        let holds_quorum =
            |name: &str| size - names.iter().filter(|it| **it == name).count() < quorum.majority();
        let stray = given
            .iter()
            .flatten()
            .find(|it| !known.contains(&it.value.as_str()) && holds_quorum(&it.value));
        if let Some(rack) = stray.filter(|_| chosen.is_none()) {
            let message = "The quorum depends on this zone, and no broker's rack has its name, so it may be one of theirs under another. Assume controller-racks with the brokers' names.";
            self.doubt_zones(merged, &rack.at, message);
        }
        let names = chosen.unwrap_or(names.into_iter().map(String::from).collect());
        if !names.is_empty() {
            return Ok(names);
        }
        // Out of the brokers' zones they do no harm, so a failure that is found does not rest on them.
        merged.add_caveat(caveats::unknown_zones(&quorum.at));
        Ok((1..=size).map(|number| format!("{}{number}", caveats::UNKNOWN_ZONE)).collect())
    }

    fn doubt_zones(&mut self, merged: &mut Merged, at: &Place, message: &str) {
        self.merger.warnings.add(at, "", message);
        merged.add_caveat(Caveat::new(CaveatKind::Zones, at, message));
    }

    /// The user's racks for `nodes` nodes, if there is an answer. It is empty for `nothing`.
    /// A number stands for that many zones, of which the `known` ones come first.
    fn rack_list(
        &mut self,
        question: Question,
        fallback: (String, ValueSource),
        nothing: &str,
        nodes: usize,
        known: &[&str],
    ) -> Result<Option<Vec<String>>, Error> {
        let parse = |text: &str| {
            let zone =
                |turn: u32| known.get(turn as usize).map_or(numbered(turn), |it| it.to_string());
            let names: Vec<String> = match text.parse::<u32>() {
                Ok(count @ ..=MOST_ZONES) => (0..count).map(zone).collect(),
                Ok(_) => Vec::new(),
                Err(_) => text.split(',').map(|it| it.trim().into()).collect(),
            };
            let is_valid = !names.is_empty() && names.iter().all(|it| is_plain(it));
            is_valid.then(|| names.join(",")).ok_or_else(|| {
                format!("Write a number of zones from 1 to {MOST_ZONES}, short names with commas that the nodes take in turn, as in a,b,c, or {nothing}.")
            })
        };
        let answer = self.assumptions.ask(question, fallback, Vec::new(), parse)?;
        let names = answer.split(',').filter(|_| answer != nothing).cycle().take(nodes);
        Ok(self.assumptions.is_answered(question.0).then(|| names.map(String::from).collect()))
    }
}
