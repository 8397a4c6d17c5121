//! Facts that count only under a choice: of a cluster, of Compose profiles, or of a chart's version.

use std::collections::{BTreeMap, BTreeSet};

use crate::choices::{self, AssumptionLog, assumed};
use crate::facts::{Branch, ClusterName, Condition, Facts};
use crate::{CaveatKind, Error, Place, ValueSource, names};

const NO_PROFILE: &str = "none";
/// Each cluster is compared with the parts of all the others.
pub const MAX_CLUSTERS: usize = 100;

/// The files' facts, and those of the branches that are taken.
pub fn resolve(files: &[Facts], assumptions: &mut AssumptionLog) -> Result<Vec<Facts>, Error> {
    let mut taken = files.to_vec();
    for choose in [cluster, chart, profiles] {
        let open = taken.iter_mut().flat_map(|it| std::mem::take(&mut it.branches)).collect();
        let mut choice = Choice { open, taken: &mut taken, notes: Facts::default(), assumptions };
        choose(&mut choice)?;
        let Choice { open, notes, .. } = choice;
        taken.push(Facts { branches: open, ..notes });
    }
    Ok(taken)
}

struct Choice<'a, 'i> {
    open: Vec<Branch>,
    taken: &'a mut Vec<Facts>,
    /// What there is to say of the choice itself.
    notes: Facts,
    assumptions: &'a mut AssumptionLog<'i>,
}

impl Choice<'_, '_> {
    /// Removes the branches that `pick` has something to say of.
    fn extract<T>(&mut self, pick: impl Fn(&Condition) -> Option<T>) -> Vec<(T, Branch)> {
        let picked = self.open.extract_if(.., |it| pick(&it.condition).is_some());
        picked.filter_map(|it| Some((pick(&it.condition)?, it))).collect()
    }
}

struct Cluster {
    id: ClusterName,
    /// Its name in the assumption, which no other cluster has.
    label: String,
    at: Place,
    parts: Vec<Facts>,
}

fn add_cluster(all: &mut Vec<Cluster>, id: ClusterName, branch: Branch) -> Result<(), Error> {
    if all.len() == MAX_CLUSTERS {
        let message = format!(
            "The files describe more than {MAX_CLUSTERS} clusters, which is the limit. Check fewer at once."
        );
        return Err(Error::at(&branch.at, message));
    }
    let name = names::typable(&id.name);
    let mut labels = [name.clone()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
    let label = labels.find(|label| all.iter().all(|it| it.label != *label)).unwrap_or_default();
    all.push(Cluster { id, label, at: branch.at, parts: vec![branch.facts] });
    Ok(())
}

fn cluster(choice: &mut Choice) -> Result<(), Error> {
    let mut named = choice.extract(|condition| match condition {
        Condition::IsCluster(id) => Some((id.clone(), true)),
        Condition::InCluster(id) => Some((id.clone(), false)),
        _ => None,
    });
    named.sort_by_key(|((_, is_cluster), _)| !is_cluster);
    let mut all: Vec<Cluster> = Vec::new();
    for ((id, is_cluster), mut branch) in named {
        let nearness = |it: &Cluster| {
            let shared = it.id.home.split('/').zip(id.home.split('/')).take_while(|(a, b)| a == b);
            (it.id.name == id.name).then_some(shared.count())
        };
        match all.iter().filter_map(nearness).max().filter(|_| !is_cluster) {
            Some(nearest) => {
                let owners = all.iter_mut().filter(|it| nearness(it) == Some(nearest));
                owners.for_each(|it| it.parts.push(branch.facts.clone()));
            }
            None => {
                branch.facts.cluster.defined_at = is_cluster.then(|| branch.at.clone());
                add_cluster(&mut all, id, branch)?;
            }
        }
    }
    let labels: Vec<&str> = all.iter().map(|it| it.label.as_str()).collect();
    let Some(&first) = labels.first() else { return Ok(()) };
    let is_chosen = choice.assumptions.is_answered(choices::CLUSTER.0);
    let mut chosen = first.to_owned();
    if labels.len() > 1 || is_chosen {
        let fallback = assumed(first, "the first that the files describe");
        chosen = choice.assumptions.pick(choices::CLUSTER, fallback, &labels)?;
    }
    for Cluster { label, at, parts, .. } in all {
        if label == chosen {
            choice.taken.extend(parts);
        } else if !is_chosen {
            let message = format!(
                "This is part of a second cluster, and only {chosen} is checked. Check each in turn: assume cluster={chosen}, and then cluster={label}."
            );
            choice.notes.doubt_cluster(CaveatKind::Brokers, &at, "", &message);
        }
    }
    Ok(())
}

fn chart(choice: &mut Choice) -> Result<(), Error> {
    let readings = choice.extract(|condition| match condition {
        Condition::Chart { version, fits } => Some((*version, *fits)),
        _ => None,
    });
    let versions: Vec<&str> = readings.iter().map(|it| it.0.0).collect();
    let fitting: Vec<&str> = readings.iter().filter(|it| it.0.1).map(|it| it.0.0).collect();
    let Some(&newest) = fitting.last() else { return Ok(()) };
    let why = match fitting.len() {
        1 => "the newest that the values fit".to_owned(),
        _ => format!("the values at {} mix the keys of several versions", readings[0].1.at),
    };
    let chosen = choice.assumptions.pick(choices::CHART, assumed(newest, &why), &versions)?;
    if fitting.len() > 1 {
        choice.assumptions.try_each(fitting.iter().rev());
    }
    choice.taken.extend(readings.into_iter().filter(|it| it.0.0 == chosen).map(|it| it.1.facts));
    Ok(())
}

fn profiles(choice: &mut Choice) -> Result<(), Error> {
    let services = choice.extract(|condition| match condition {
        Condition::Profiles { any_of, chosen } => Some((any_of.clone(), chosen.clone())),
        _ => None,
    });
    let Some(((_, in_file), first)) = services.first() else { return Ok(()) };
    let has_brokers = |facts: &Facts| !facts.cluster.pools.is_empty();
    let mut brokers: BTreeMap<&String, usize> = BTreeMap::new();
    for ((any_of, _), service) in &services {
        for name in any_of {
            *brokers.entry(name).or_default() += usize::from(has_brokers(&service.facts));
        }
    }
    // With no broker there is no system, so one of the profiles that start some must be meant.
    let is_needed = !choice.taken.iter().any(has_brokers);
    let needed: Vec<&String> =
        brokers.iter().filter(|(_, count)| is_needed && **count > 0).map(|it| *it.0).collect();
    let fallback = match needed.first() {
        _ if !in_file.is_empty() => {
            (in_file.join(","), ValueSource::Derived("COMPOSE_PROFILES in .env".into()))
        }
        Some(name) => assumed(name.to_string(), "no broker starts without a profile"),
        None => assumed(NO_PROFILE.into(), "Compose starts no profile unless one is chosen"),
    };
    let options: Vec<String> =
        [NO_PROFILE.to_owned()].into_iter().chain(brokers.keys().copied().cloned()).collect();
    let parse = |text: &str| match text.split(',').all(|it| options.iter().any(|o| o == it.trim()))
    {
        true => Ok(text.to_owned()),
        false => Err(format!(
            "Use one or more of these, with commas between them: {}.",
            options[..options.len().min(20)].join(", ")
        )),
    };
    let chosen =
        choice.assumptions.ask(choices::COMPOSE_PROFILES, fallback, options.clone(), parse)?;
    if in_file.is_empty() && needed.len() > 1 {
        choice.assumptions.try_each(&needed);
    }
    let chosen: BTreeSet<&str> = chosen.split(',').map(str::trim).collect();
    let no_broker = (!needed.is_empty()).then(|| first.at.clone());
    for ((any_of, _), service) in services {
        if any_of.iter().any(|name| chosen.contains(name.as_str())) {
            choice.taken.push(service.facts);
        } else if let Some(name) = any_of.first() {
            let message = format!(
                "This service starts only under a profile, so it is left out. To count it, assume compose-profiles={name}."
            );
            choice.notes.warnings.add(&service.at, "profiles", message);
        }
    }
    if let Some(at) = no_broker.filter(|_| !choice.taken.iter().any(has_brokers)) {
        let message = "No broker starts under the chosen profiles. Choose one that has a broker.";
        choice.notes.doubt_cluster(CaveatKind::Unknown, &at, "profiles", message);
    }
    Ok(())
}
