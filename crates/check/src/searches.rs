//! Runs the search, once for all flows that differ only in their names.

use std::collections::BTreeMap;

use highwater_scenario::{Owner, Scenario, Setting};
use highwater_search::{
    Check, Guarantee, Options, Progress, Queue, check_scaled, queue, scale_down,
};

use crate::wording;

/// The most flows that differ, fixed ones and those with supposed values included.
pub const MAX_SEARCHES: usize = 150;

pub struct Searches<'a> {
    options: &'a Options,
    /// By the shape of what the search runs.
    done: BTreeMap<String, Vec<Done>>,
    queues: BTreeMap<String, Result<Queue, String>>,
    pub runs: u64,
}

struct Done {
    check: Check,
    has_fixes: bool,
    /// The shape of what the drills run.
    layout: String,
}

impl<'a> Searches<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, done: BTreeMap::new(), queues: BTreeMap::new(), runs: 0 }
    }

    /// Has a verdict on each of `guarantees`. `None` past [`MAX_SEARCHES`]. Progress counts the runs
    /// of all searches.
    pub fn search(
        &mut self,
        scenario: &Scenario,
        partitions: &[u32],
        guarantees: &[Guarantee],
        fixes: bool,
        progress: &mut dyn FnMut(Progress),
    ) -> Option<Check> {
        let scaled = scale_down(scenario);
        let layout = shape(scaled.placed.clone());
        let shape = format!("{}{}", scaled.own_consumers().len(), shape(scaled.plain.clone()));
        if self.done.len() == MAX_SEARCHES && !self.done.contains_key(&shape) {
            return None;
        }
        let done = self.done.entry(shape).or_default();
        let known = |done: &[Done], guarantee: Guarantee| {
            let serves = |it: &&Done| {
                (it.has_fixes || !fixes) && (it.layout == layout || !guarantee.depends_on_layout())
            };
            let mut verdicts = done.iter().filter(serves).flat_map(|it| &it.check.verdicts);
            verdicts.find(|it| it.guarantee == guarantee).cloned()
        };
        let missing: Vec<_> =
            guarantees.iter().copied().filter(|&it| known(done, it).is_none()).collect();
        if !missing.is_empty() || done.is_empty() {
            let options = Options { guarantees: missing, fixes, ..self.options.clone() };
            let check = check_scaled(&scaled, options, &mut |it| match it {
                Progress::Working { stage, runs } => {
                    progress(Progress::Working { stage, runs: self.runs + runs })
                }
                found => progress(found),
            });
            self.runs += check.runs;
            done.push(Done { check, has_fixes: fixes, layout: layout.clone() });
        }
        // A counterexample keeps the names of the first such flow, but the rest is for this one.
        let mut verdicts: Vec<_> = guarantees.iter().filter_map(|&it| known(done, it)).collect();
        verdicts.iter_mut().for_each(|it| scaled.name(it, partitions));
        let Check { runs, ref notes, in_service, .. } = done[0].check;
        Some(Check { runs, verdicts, notes: [&scaled.notes[..], notes].concat(), in_service })
    }

    /// What the producer of that name can drop.
    pub fn queue(&mut self, scenario: &Scenario, name: &str) -> Result<Queue, String> {
        let mut alone = Scenario { consumers: Vec::new(), ..scenario.clone() };
        alone.producers.retain(|it| it.name == name);
        let scaled = scale_down(&alone);
        let shape = shape(scaled.plain.clone());
        if self.queues.len() == MAX_SEARCHES && !self.queues.contains_key(&shape) {
            return Err(wording::too_many_flows());
        }
        self.queues.entry(shape).or_insert_with(|| queue(&scaled, &mut self.runs)).clone()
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
    let ids = [Setting::GroupId, Setting::GroupInstanceId, Setting::TransactionalId];
    for owner in scenario.owners().into_iter().filter(|it| *it != Owner::Cluster) {
        let client = scenario.platform(owner).client;
        let config = &mut scenario.config_mut(owner).0;
        config.sort_by(|a, b| a.0.cmp(&b.0));
        for (key, value) in config {
            let named = ids.iter().filter(|id| id.entry(client).is_called(key));
            named.for_each(|id| rename(id.name(), value));
        }
    }
    scenario.to_toml()
}
