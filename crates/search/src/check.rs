//! A whole check: search, shrink, fix.

use highwater_scenario::library::RetryOrder;
use highwater_scenario::{Acks, Instant, Plan, Scenario, Setting, Settings};

use crate::availability::{outages, surest};
use crate::explore::Explorer;
use crate::fix_search::Fixer;
use crate::repair::{Breach, price, repair};
use crate::runner::Runner;
use crate::scale::{Scaled, scale_down};
use crate::seeds::{HarmfulSchedule, SchedulePicker};
use crate::service::Service;
use crate::shrink::shrink;
use crate::system::System;
use crate::workload::Workload;
use crate::{
    Check, Counterexample, Guarantee, Memo, Missing, Options, Outcome, Progress, Share, Stage,
    Verdict, drill, handler_errors, pipeline, wording,
};

/// Checks the scenario's settings and applications; its own events play no part. Blocks until done.
pub fn check(scenario: &Scenario, options: Options, progress: &mut dyn FnMut(Progress)) -> Check {
    let scaled = scale_down(scenario);
    let mut check = check_scaled(&scaled, options, &Memo::default(), &Share::whole(), progress);
    check.verdicts.iter_mut().for_each(|it| scaled.name(it, &[]));
    check.notes.splice(..0, scaled.notes);
    check
}

/// What holds for every scenario that is scaled down to the same. It lacks the notes on scaling,
/// and its verdicts have yet to be [named](Scaled::name).
pub fn check_scaled(
    scaled: &Scaled,
    options: Options,
    memo: &Memo,
    share: &Share,
    progress: &mut dyn FnMut(Progress),
) -> Check {
    let mut notes = Vec::new();
    let consumers = scaled.own_consumers();
    let verdict = |&guarantee: &Guarantee| match guarantee {
        _ if guarantee.needs_consumer() && consumers.is_empty() => {
            Verdict::new(guarantee, Outcome::NotApplicable, wording::NO_CONSUMER.to_owned())
        }
        Guarantee::NoSkipsOnError if !consumers.iter().any(handler_errors::has_policy) => {
            lacking(guarantee, Missing::ErrorPolicy)
        }
        Guarantee::ExactlyOnce if consumers.iter().all(|it| it.output.is_none()) => {
            lacking(guarantee, Missing::Pipeline)
        }
        _ => Verdict::new(guarantee, Outcome::NotJudged, String::new()),
    };
    let mut verdicts: Vec<_> = options.guarantees.iter().map(verdict).collect();
    let mut runner = Runner::new(options, memo, share, progress);
    let open = verdicts.iter_mut().filter(|it| it.sentence.is_empty());

    let in_service = match System::new(&scaled.plain, &scaled.placed) {
        Ok(system) => {
            notes.extend(system.testbed(Workload::Steady).timers.notes.iter().cloned());
            notes.extend(system.has_slow_handler().then(wording::slow_handler));
            judge(&mut runner, &system, &mut open.collect::<Vec<_>>())
        }
        Err(error) => {
            open.for_each(|it| it.sentence = wording::refused(&error));
            scaled.plain.plan().is_ok()
        }
    };
    // One consumer's policy does not speak for another's.
    if !consumers.iter().all(handler_errors::has_policy) {
        let cleared = verdicts.iter_mut().filter(|it| it.outcome == Outcome::NoneFound);
        for verdict in cleared.filter(|it| it.guarantee == Guarantee::NoSkipsOnError) {
            *verdict = lacking(verdict.guarantee, Missing::ErrorPolicy);
        }
    }
    if scaled.placed.cluster.racks.is_empty() {
        let zonal = verdicts.iter_mut().filter(|it| it.guarantee.needs_zones());
        zonal.for_each(|it| *it = lacking(it.guarantee, Missing::Zones));
    }
    let until = if runner.doubts.is_empty() { runner.until } else { Instant::NEVER };
    Check { runs: runner.runs, verdicts, notes, in_service, horizon: scaled.horizon(until) }
}

fn lacking(guarantee: Guarantee, missing: Missing) -> Verdict {
    let sentence = match missing {
        Missing::Zones => drill::wording::NO_ZONES,
        Missing::ErrorPolicy => handler_errors::NO_POLICY,
        Missing::Pipeline => pipeline::NO_PIPELINE,
    };
    let verdict = Verdict::new(guarantee, Outcome::NotJudged, sentence.to_owned());
    Verdict { missing: Some(missing), ..verdict }
}

/// Fills in the verdicts, which start as not judged. False for a system that does not work.
fn judge(runner: &mut Runner, system: &System, verdicts: &mut [&mut Verdict]) -> bool {
    let most = runner.options.faults;
    let Some(service) = &Service::of(runner, system) else {
        let reason = wording::in_doubt(&runner.doubts).unwrap_or_default();
        verdicts.iter_mut().for_each(|it| it.sentence.clone_from(&reason));
        return true;
    };
    let searched = &system.with_stuck_group(service.stuck_group());
    let mut explorer = Explorer::new(searched, service, service.faults_worth_trying(most));
    let sought: Vec<_> = verdicts.iter().map(|it| it.guarantee).collect();
    let mut breaches = search(runner, searched, &mut explorer, &sought);
    let mut outage_runs = 0;
    if sought.contains(&Guarantee::Available) || service.stall.is_some() {
        let found;
        (found, outage_runs) = outages(runner, system, service, most);
        breaches.extend(surest(runner, system, found).and_then(|(outage, seeds)| {
            let counterexample = runner.count(Counterexample::of_outage(system, &outage, seeds))?;
            let (guarantee, schedule) = (Guarantee::Available, outage.schedule);
            if sought.contains(&guarantee) {
                (runner.progress)(Progress::Found(guarantee, &counterexample));
            }
            Some(Breach { guarantee, fewest_faults: schedule.faults(), schedule, counterexample })
        }));
    }
    // Runs of changed settings say nothing of the user's own, so the doubts are taken first. Nor
    // do those with a handler that throws bear on any other guarantee.
    let doubt = wording::in_doubt(&runner.doubts);
    let (doubts, mut error_runs) = (runner.doubts.len(), 0);
    if sought.contains(&Guarantee::NoSkipsOnError) && service.stall.is_none() {
        runner.stage = Stage::Throwing;
        let picker;
        (picker, error_runs) = handler_errors::search(runner, system, service);
        breaches.extend(conclude(runner, system, Guarantee::NoSkipsOnError, picker));
    }
    let error_doubt = wording::in_doubt(&runner.doubts[doubts..]);
    let breach_of = |guarantee| breaches.iter().find(|it| it.guarantee == guarantee);

    let mut fixer = Fixer::new(system);
    let cure = service
        .stall
        .as_ref()
        .and_then(|(calm, _)| fixer.remedy(runner, Guarantee::Available, calm, 0).ok());
    let out_of_service = service.stall.as_ref().map(|_| {
        wording::out_of_service(
            breach_of(Guarantee::Available).map(|it| &it.counterexample),
            cure.as_ref(),
        )
    });
    for verdict in verdicts {
        if verdict.guarantee.is_drill() {
            match &out_of_service {
                Some(reason) => verdict.sentence.clone_from(reason),
                None => drill::judge::judge(runner, system, service, &mut fixer, verdict),
            }
            continue;
        }
        if let Some(breach) = breach_of(verdict.guarantee) {
            verdict.sentence = wording::broken(&breach.counterexample, breach.fewest_faults);
            let mut counterexample = breach.counterexample.clone();
            if runner.options.fixes {
                runner.stage = Stage::Fixing(verdict.guarantee);
                let remedy;
                (remedy, verdict.advice) = repair(runner, &mut fixer, breach, cure.as_ref());
                verdict.fix = remedy
                    .map(|it| price(runner, system, &it, breach, &mut counterexample.scenario));
            }
            verdict.outcome = Outcome::Broken(Box::new(counterexample));
            continue;
        }
        let (guarantee, destructive) = (verdict.guarantee, runner.options.destructive);
        let (reason, found) = match guarantee {
            Guarantee::Available => (
                doubt.clone(),
                wording::none_found(guarantee, outage_runs, most.min(1), destructive),
            ),
            Guarantee::NoSkipsOnError => (
                error_doubt.clone(),
                handler_errors::none_found(error_runs, &system.scenario(), &system.plan()),
            ),
            _ => (
                doubt.clone().or(explorer.cut_short_at.map(wording::cut_short)),
                wording::none_found(guarantee, explorer.runs, most, destructive),
            ),
        };
        let unseen = match guarantee {
            Guarantee::InOrder => racing_retries(&system.plan()),
            Guarantee::NoDuplicates if most > 0 => unguarded_retries(&system.plan()),
            _ => None,
        };
        (verdict.outcome, verdict.sentence) = match out_of_service.clone().or(reason).or(unseen) {
            Some(reason) => (Outcome::NotJudged, reason),
            None => (Outcome::NoneFound, found),
        };
    }
    service.stall.is_none()
}

/// Retries that keep their place overtake each other only in a race that a real client can have
/// and the simulated one all but never does.
fn racing_retries(plan: &Plan) -> Option<String> {
    let producers = plan.producers.iter().map(|it| (it.client, it.rules));
    let outputs = plan.consumers.iter().filter(|it| it.output.is_some());
    let libraries = producers.chain(outputs.map(|it| (it.client, it.rules)));
    libraries.zip(plan.writers(&plan.config)).find_map(|((client, rules), (settings, _))| {
        let races = rules.retry_order == RetryOrder::Kept
            && !rules.one_batch_per_partition
            && !settings.flag(Setting::EnableIdempotence)
            && settings.number(Setting::Retries) > 0
            && settings.number(Setting::MaxInFlightRequestsPerConnection) > 1;
        races.then(|| wording::racing_retries(client))
    })
}

/// No fault resets a connection and leaves its broker up, which would make such a retry a duplicate.
fn unguarded_retries(plan: &Plan) -> Option<String> {
    let is_unguarded = |(settings, _): (&Settings, _)| {
        !settings.flag(Setting::EnableIdempotence)
            && settings.number(Setting::Retries) > 0
            && settings.acks() != Acks::Zero
    };
    plan.writers(&plan.config).any(is_unguarded).then(|| wording::UNGUARDED_RETRIES.to_owned())
}

/// Goes on past a counterexample that depends on chance, in the hope of one that does not.
fn search(
    runner: &mut Runner,
    system: &System,
    explorer: &mut Explorer,
    sought: &[Guarantee],
) -> Vec<Breach> {
    let harms = Guarantee::ALL.into_iter().filter(|it| sought.contains(it) && it.is_explored());
    let mut open: Vec<_> = harms.map(|guarantee| (guarantee, SchedulePicker::default())).collect();
    let mut breaches = Vec::new();
    while !open.is_empty() {
        let stage = Stage::Searching { faults: explorer.faults.max(1).min(runner.options.faults) };
        runner.stage = stage;
        let batch = explorer.step(runner);
        for (schedule, trial) in batch.iter().flatten() {
            for (guarantee, picker) in &mut open {
                if let Some(harm) = trial.breach(*guarantee) {
                    picker.offer(runner, system, schedule, harm);
                }
            }
        }
        let ends_depth = batch.is_none();
        let is_over = ends_depth && explorer.is_at_its_depth();
        let is_chosen = |picker: &SchedulePicker| {
            let is_good_enough =
                |best: &HarmfulSchedule| is_over || ends_depth && best.is_repeatable();
            picker.is_sure() || picker.best.as_ref().is_some_and(is_good_enough)
        };
        let chosen: Vec<_> = open.extract_if(.., |(_, picker)| is_chosen(picker)).collect();
        for (guarantee, picker) in chosen {
            breaches.extend(conclude(runner, system, guarantee, picker));
        }
        if is_over {
            break;
        }
        if ends_depth && !open.is_empty() {
            runner.stage = stage;
            explorer.deepen(runner);
            open.iter_mut().for_each(|(_, picker)| picker.measured = 0);
        }
    }
    breaches
}

fn conclude(
    runner: &mut Runner,
    system: &System,
    guarantee: Guarantee,
    picker: SchedulePicker,
) -> Option<Breach> {
    let best = picker.best?;
    runner.stage = Stage::Shrinking(guarantee);
    let finding = shrink(runner, system, best);
    let counterexample = runner.count(Counterexample::of_harm(system, &finding))?;
    (runner.progress)(Progress::Found(guarantee, &counterexample));
    Some(Breach {
        guarantee,
        schedule: finding.schedule,
        counterexample,
        fewest_faults: picker.fewest_faults?,
    })
}
