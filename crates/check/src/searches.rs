//! Runs the search, once for all flows that differ only in their names.

use std::collections::BTreeMap;

use highwater_scenario::{Owner, Scenario, Setting};
use highwater_search::{Check, Guarantee, Options, Progress, scale_down};

/// The most flows that differ, fixed ones and those with supposed values included.
pub const MAX_SEARCHES: usize = 150;

pub struct Searches<'a> {
    options: &'a Options,
    /// By shape, with whether fixes were sought.
    done: BTreeMap<String, Vec<(Check, bool)>>,
    pub runs: u64,
}

impl<'a> Searches<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, done: BTreeMap::new(), runs: 0 }
    }

    /// Has a verdict on each of `guarantees`, and maybe others. `None` past [`MAX_SEARCHES`].
    /// Progress counts the runs of all searches.
    pub fn search(
        &mut self,
        scenario: &Scenario,
        guarantees: &[Guarantee],
        fixes: bool,
        progress: &mut dyn FnMut(Progress),
    ) -> Option<Check> {
        let (scaled, _) = scale_down(scenario);
        let shape = shape(scaled.clone());
        if self.done.len() == MAX_SEARCHES && !self.done.contains_key(&shape) {
            return None;
        }
        let done = self.done.entry(shape).or_default();
        let serves = |(check, has_fixes): &&(Check, bool)| {
            let has = |guarantee| check.verdicts.iter().any(|it| it.guarantee == guarantee);
            (*has_fixes || !fixes) && guarantees.iter().copied().all(has)
        };
        let mut check = match done.iter().find(serves) {
            Some((check, _)) => check.clone(),
            None => {
                let options =
                    Options { guarantees: guarantees.to_vec(), fixes, ..self.options.clone() };
                let check = highwater_search::check(scenario, options, &mut |it| match it {
                    Progress::Working { stage, runs } => {
                        progress(Progress::Working { stage, runs: self.runs + runs })
                    }
                    found => progress(found),
                });
                self.runs += check.runs;
                done.push((check.clone(), fixes));
                check
            }
        };
        // The counterexample keeps the names of the first such flow, but a fix is for this one.
        for setting in
            check.verdicts.iter_mut().flat_map(|it| &mut it.fix).flat_map(|it| &mut it.settings)
        {
            setting.name = scaled.name_of(setting.owner).cloned();
        }
        Some(check)
    }
}

/// The scenario's text, with each name replaced by the order in which it first appears.
fn shape(mut scenario: Scenario) -> String {
    let mut seen: BTreeMap<(&str, String), usize> = BTreeMap::new();
    let mut rename = |kind: &'static str, name: &mut String| {
        let next = seen.len();
        *name = format!("{kind}{}", seen.entry((kind, name.clone())).or_insert(next));
    };
    scenario.topics.iter_mut().for_each(|it| rename("topic", &mut it.name));
    for producer in &mut scenario.producers {
        rename("client", &mut producer.name);
        rename("topic", &mut producer.topic);
    }
    for consumer in &mut scenario.consumers {
        rename("client", &mut consumer.name);
        consumer.topics.iter_mut().chain(&mut consumer.output).for_each(|it| rename("topic", it));
    }
    let ids =
        [Setting::GroupId, Setting::GroupInstanceId, Setting::TransactionalId].map(Setting::name);
    for owner in scenario.owners().into_iter().filter(|it| *it != Owner::Cluster) {
        let config = &mut scenario.config_mut(owner).0;
        config.sort_by(|a, b| a.0.cmp(&b.0));
        for (key, value) in config {
            ids.iter().filter(|id| *id == key).for_each(|id| rename(id, value));
        }
    }
    scenario.to_toml()
}
