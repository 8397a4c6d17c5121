//! From a broken guarantee to its fix and that fix's price, or else to advice.

use highwater_audit::{Cause, Harm};
use highwater_history::RecordSource;
use highwater_replay::change::Edit;
use highwater_scenario::library::Sequences;
use highwater_scenario::{Instant, Owner, Scenario, Setting};

use crate::bounded::BoundedRun;
use crate::fix_search::{Fixer, Remedy, parts};
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::system::System;
use crate::{Counterexample, Fix, Guarantee, drill, wording};

/// A counterexample, with the schedule that it was made from.
pub(crate) struct Breach {
    pub guarantee: Guarantee,
    pub schedule: Schedule,
    pub counterexample: Counterexample,
    /// With which the guarantee broke on any seed.
    pub fewest_faults: usize,
}

/// A remedy, advice, or both. `cure` gets a system working that does not work with no fault.
pub(crate) fn repair(
    runner: &mut Runner,
    fixer: &mut Fixer,
    breach: &Breach,
    cure: Option<&Remedy>,
) -> (Option<Remedy>, Option<String>) {
    let Breach { guarantee: goal, ref schedule, .. } = *breach;
    let most = if goal == Guarantee::Available {
        runner.options.faults.min(1)
    } else {
        runner.options.faults
    };
    let adds_brokers = |it: &Remedy| parts(&it.changes).any(|it| it.edit == Edit::ThreeBrokers);
    // A cluster that is too small should first be made to work as it is.
    let as_it_is = cure.filter(|it| goal == Guarantee::Available && !adds_brokers(it));
    match (fixer.remedy(runner, goal, schedule, most), as_it_is) {
        (Ok(whole), Some(cure)) if adds_brokers(&whole) => {
            (Some(cure.clone()), Some(wording::only_a_cure(Some(&whole))))
        }
        (Ok(whole), _) => (Some(whole), None),
        (Err(_), Some(cure)) => (Some(cure.clone()), Some(wording::only_a_cure(None))),
        (Err(no_fix), None) => {
            let (changes, schedule) =
                no_fix.partial.as_ref().map_or((&[][..], schedule), |it| (&it.0, &it.1));
            let struck = schedule.events.first().and_then(|it| it.target.as_ref());
            let no_majority = struck.filter(|_| goal == Guarantee::Available).and_then(|target| {
                drill::wording::no_majority(&breach.counterexample.scenario.plan().ok()?, target)
            });
            let lack = no_majority.or_else(|| lacks_idempotence(&breach.counterexample, goal));
            let rewrite = fixer.rewrite(runner, goal, changes, schedule);
            (None, Some(wording::advice(&no_fix, rewrite.as_ref(), cure, lack)))
        }
    }
}

/// Says so, if a retry did the harm and the library has nothing sound against that.
fn lacks_idempotence(counterexample: &Counterexample, goal: Guarantee) -> Option<String> {
    let scenario = &counterexample.scenario;
    let judgement = BoundedRun::complete(scenario).ok()?.1;
    let is_retry = |it: &&Harm| matches!(it.cause, Cause::ProducerRetry | Cause::RetryOvertaken);
    let harms = judgement.harms.iter().filter(|it| goal.counts().contains(&it.count));
    let platforms = harms.filter(is_retry).map(|it| match it.record.source {
        RecordSource::Producer(id) => scenario.platform(Owner::Producer(id.index())),
        RecordSource::Consumer(id) => scenario.platform(Owner::Output(id.index())),
    });
    platforms.into_iter().find_map(|it| match Setting::EnableIdempotence.own_entry(it.client) {
        Some(entry) if entry.exists_on(it) => (it.client.rules(it.release).sequences
            == Sequences::WindBack)
            .then(|| wording::unsound_idempotence(it, entry)),
        entry => Some(wording::no_idempotence(it, entry)),
    })
}

pub(crate) fn price(
    runner: &mut Runner,
    system: &System,
    remedy: &Remedy,
    breach: &Breach,
    broken: &mut Scenario,
) -> Fix {
    // The two are compared on one clock, so both get the time that the slower one needs.
    if breach.guarantee != Guarantee::Available
        && let Some(fixed) = runner.trial(&remedy.system, &breach.schedule)
    {
        broken.duration = broken.duration.max(fixed.settled_at - Instant::ZERO);
    }
    Fix::priced(runner, system, remedy, broken, breach.schedule.workload)
}
