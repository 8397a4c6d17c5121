//! A remedy as the settings to change, and its price.

use highwater_replay::Candidate;
use highwater_scenario::{Instant, Owner, Scenario};

use crate::availability::outages;
use crate::bounded::BoundedRun;
use crate::fix_search::{Remedy, parts};
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::service::Service;
use crate::system::System;
use crate::workload::Workload;
use crate::{Fix, FixSetting, wording};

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
            scenario.topics.clone_from(&remedy.system.testbed(workload).topics);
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
    let testbed = system.testbed(Workload::Steady);
    let end = Instant::ZERO + testbed.interval * 200;
    testbed.scenario(&Schedule::calm(Workload::Steady, 0), end, end + testbed.timers.margin)
}

fn is_available(runner: &mut Runner, system: &System) -> Option<bool> {
    let (doubts, service) = (runner.doubts.len(), Service::of(runner, system)?);
    let holds = outages(runner, system, &service, 1).0.is_empty();
    (!holds || runner.doubts.len() == doubts).then_some(holds)
}

fn settings(change: &Candidate, scenario: &Scenario) -> Vec<FixSetting> {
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
