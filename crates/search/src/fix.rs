//! A remedy as the settings to change, and its price.

use highwater_audit::Price;
use highwater_replay::Change;
use highwater_scenario::{Instant, Owner, Scenario};

use crate::availability::outages;
use crate::bounded::BoundedRun;
use crate::remedy::{Remedy, parts};
use crate::rig::{Schedule, System};
use crate::runner::Runner;
use crate::service::Service;
use crate::wording;
use crate::workload::Workload;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub settings: Vec<FixSetting>,
    /// The counterexample with the fix applied.
    pub scenario: Scenario,
    /// The runs in which the search then found nothing.
    pub runs: u64,
    /// The most faults in those runs. It is 0, and so fewer than was asked for, if the fix only
    /// gets a system working that did not work at all; the verdict's advice then says so.
    pub faults: u8,
    /// Before and after, with no fault. A run that could not be judged has no price, and nor has
    /// one in which nothing is acknowledged.
    pub calm: [Option<Price>; 2],
    /// Before and after, under the counterexample's faults.
    pub under_faults: [Option<Price>; 2],
    /// Before and after: whether the `available` guarantee holds, if that could be judged.
    pub available: [Option<bool>; 2],
    /// The changes in a phrase, and the price in sentences.
    pub summary: String,
    pub price: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixSetting {
    /// A place in the lists of what [`scale_down`](crate::scale_down) gives, which are also the
    /// counterexample's. What is no setting belongs to the cluster.
    pub owner: Owner,
    /// The topic's or client's.
    pub name: Option<String>,
    /// As the owner's own client library spells it.
    pub key: &'static str,
    pub value: String,
    /// False for `brokers`, `kafka` and `eligible_leader_replicas`, which no configuration file
    /// sets, and for a change in the application.
    pub is_setting: bool,
    /// It is a consumer's `commit` or `on_error`, as a scenario spells them.
    pub is_in_application: bool,
}

impl Fix {
    /// Measures the remedy against the counterexample.
    pub(crate) fn priced(
        runner: &mut Runner,
        system: &System,
        remedy: &Remedy,
        broken: &Scenario,
        workload: Workload,
    ) -> Self {
        let mut scenario = broken.clone();
        remedy.changes.iter().for_each(|change| change.apply(&mut scenario));
        if let Workload::Placed(_) = workload {
            // With other replicas, another placement is the worst.
            scenario.topics.clone_from(&remedy.system.rig(workload).topics);
        }
        scenario.expect.clear();
        let systems = [system, &remedy.system];
        let mut report = |scenario: &Scenario| {
            runner.until = runner.until.max(Instant::ZERO + scenario.duration);
            Some(runner.count(BoundedRun::complete(scenario))?.1.report)
        };
        let calm = systems
            .map(|it| report(&calm_scenario(it)).filter(|it| it.acked > 0).map(|it| it.price));
        let under_faults = [broken, &scenario].map(|it| Some(report(it)?.price));
        let mut fix = Self {
            settings: parts(&remedy.changes).flat_map(|it| settings(it, &scenario)).collect(),
            scenario,
            runs: remedy.runs,
            faults: remedy.faults,
            calm,
            under_faults,
            available: systems.map(|it| is_available(runner, it)),
            summary: wording::changes(&remedy.changes),
            price: String::new(),
        };
        fix.price = wording::price(&fix);
        fix
    }
}

/// Long enough for ordinary writes to outnumber the first, which waits for a connection.
fn calm_scenario(system: &System) -> Scenario {
    let rig = system.rig(Workload::Steady);
    let end = Instant::ZERO + rig.interval * 200;
    rig.scenario(&Schedule::calm(Workload::Steady, 0), end, end + rig.timers.margin)
}

fn is_available(runner: &mut Runner, system: &System) -> Option<bool> {
    let (doubts, service) = (runner.doubts.len(), Service::of(runner, system)?);
    let holds = outages(runner, system, &service, 1).0.is_empty();
    (!holds || runner.doubts.len() == doubts).then_some(holds)
}

fn settings(change: &Change, scenario: &Scenario) -> Vec<FixSetting> {
    let setting = |&owner: &Owner| FixSetting {
        owner,
        name: scenario.name_of(owner).cloned(),
        key: change.key(),
        value: change.value().to_owned(),
        is_setting: change.is_setting(),
        is_in_application: change.is_in_application(),
    };
    change.owners.iter().map(setting).collect()
}
