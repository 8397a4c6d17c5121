//! The settings in which two compared scenarios differ.

use highwater_scenario::{Owner, Scenario};

use super::document::Setup;
use super::fields::{Field, UNSET};
use super::knob::{Key, Knob, knobs, owner_name};

/// Stands for the value of a setting that one run's library or release does not have.
const LACKED: &str = "no such setting";

#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    pub label: String,
    pub values: [String; 2],
    pub is_setting: bool,
}

/// Compares values in effect, so a default that differs between releases counts. What only follows
/// from a library or a framework does not, or it would bury the choice that explains it.
pub fn differences(a: &Setup, b: &Setup) -> Vec<Difference> {
    let named = |setup: &Setup| -> Vec<(String, Owner)> {
        let owners = setup.scenario.owners().into_iter();
        owners.map(|owner| (owner_name(&setup.scenario, owner), owner)).collect()
    };
    let (owners_a, owners_b) = (named(a), named(b));
    let mut found = Vec::new();
    let mut add = |label: &str, a: &str, b: &str, is_setting| {
        let values = [a.into(), b.into()];
        let difference = Difference { label: label.into(), values, is_setting };
        if a != b && !found.contains(&difference) {
            found.push(difference);
        }
    };
    for (name, owner_b) in &owners_b {
        let Some((_, owner_a)) = owners_a.iter().find(|other| other.0 == *name) else {
            add(name, "absent", "present", false);
            continue;
        };
        if is_alike(&a.scenario, &b.scenario, *owner_a, *owner_b) {
            continue;
        }
        let pairs = unlike((a, *owner_a), (b, *owner_b));
        let has_other_defaults = pairs.iter().any(Pair::brings_defaults);
        for pair in pairs.iter().filter(|it| !has_other_defaults || it.is_chosen) {
            let [a, b] =
                pair.sides.each_ref().map(|it| it.as_ref().map_or(LACKED.into(), Knob::shown));
            add(&pair.label(), &a, &b, true);
        }
    }
    for (name, _) in owners_a.iter().filter(|(name, _)| owners_b.iter().all(|it| it.0 != *name)) {
        add(name, "present", "absent", false);
    }
    found
}

/// Names each of two runs by what was set to tell it from the other, such as `acks=1`. Settings
/// that only follow from those are left out.
pub fn labels(a: &Setup, b: &Setup) -> [String; 2] {
    const MOST: usize = 3;
    let mut apart: Vec<[String; 2]> = Vec::new();
    let in_a = a.scenario.owners();
    let is_open = |it: &Owner| in_a.contains(it) && !is_alike(&a.scenario, &b.scenario, *it, *it);
    for owner in b.scenario.owners().into_iter().filter(is_open) {
        for Pair { sides, .. } in unlike((a, owner), (b, owner)).iter().filter(|it| it.is_chosen) {
            let [Some(old), Some(new)] = sides else { continue };
            let pair = [old, new].map(|it| match it.value.is_empty() || it.value == UNSET {
                true => format!("{} unset", it.name),
                false => format!("{}={}", it.name, it.value),
            });
            if !apart.contains(&pair) {
                apart.push(pair);
            }
        }
    }
    let faults = (a.scenario.events != b.scenario.events).then(|| "its own faults".to_owned());
    let more = (apart.len() > MOST).then(|| format!("{} more", apart.len() - MOST));
    [0, 1].map(|run| {
        let named = apart.iter().take(MOST).map(|pair| pair[run].clone());
        named.chain(more.clone()).chain(faults.clone()).collect::<Vec<_>>().join(", ")
    })
}

/// One control in two runs. A side is `None` where its library lacks the control.
struct Pair {
    sides: [Option<Knob>; 2],
    /// One of the runs sets it, so it does not merely follow from something else.
    is_chosen: bool,
}

impl Pair {
    fn label(&self) -> String {
        let mut labels = Vec::from_iter(self.sides.iter().flatten().map(|it| it.label));
        labels.dedup();
        labels.join(" / ")
    }

    fn brings_defaults(&self) -> bool {
        let brings = |it: &Knob| matches!(it.key, Key::Field(it) if it.brings_defaults());
        self.sides.iter().flatten().any(brings)
    }
}

/// The controls of an owner whose values differ in meaning, and not just in spelling.
fn unlike(a: (&Setup, Owner), b: (&Setup, Owner)) -> Vec<Pair> {
    let [in_a, in_b] = [a, b].map(|(setup, owner)| knobs(&setup.scenario, &setup.plan, owner));
    let is_chosen = |(setup, owner): (&Setup, Owner), knob: &Knob| match knob.key {
        Key::Setting(_) => knob.is_set,
        Key::Field(Field::CommitFirstPosition) => {
            Field::CommitFirstPosition.is_unusual(&setup.scenario, owner)
        }
        Key::Field(field) => {
            field.is_written(&setup.scenario, owner).unwrap_or(knob.value != UNSET)
        }
    };
    let only_in_a = in_a.iter().filter(|old| in_b.iter().all(|new| new.key != old.key));
    let pair = |key: Key| {
        let sides = [&in_a, &in_b].map(|all| all.iter().find(|it| it.key == key).cloned());
        let mut both = [a, b].into_iter().zip(&sides);
        let is_chosen = both.any(|(run, knob)| knob.as_ref().is_some_and(|it| is_chosen(run, it)));
        let differs = match &sides {
            [Some(old), Some(new)] => old.in_java() != new.in_java(),
            _ => is_chosen,
        };
        differs.then_some(Pair { sides, is_chosen })
    };
    in_b.iter().chain(only_in_a).filter_map(|knob| pair(knob.key)).collect()
}

/// Spares resolving the settings of thousands of topics that cannot differ.
fn is_alike(a: &Scenario, b: &Scenario, owner_a: Owner, owner_b: Owner) -> bool {
    let (Owner::Topic(in_a), Owner::Topic(in_b)) = (owner_a, owner_b) else { return false };
    (a.kafka, &a.cluster.config, &a.topics[in_a]) == (b.kafka, &b.cluster.config, &b.topics[in_b])
}
