//! A whole check: search, shrink, fix.

use highwater_scenario::library::RetryOrder;
use highwater_scenario::{Acks, Instant, Plan, Scenario, Setting, Settings, Span};

use crate::availability::{outages, surest};
use crate::explore::Explorer;
use crate::remedy::Fixer;
use crate::repair::{Breach, price, repair};
use crate::rig::System;
use crate::runner::Runner;
use crate::scale::{Scaled, scale_down};
use crate::seeds::{Finding, Picker};
use crate::service::Service;
use crate::shrink::shrink;
use crate::workload::Workload;
use crate::{
    Counterexample, Drill, DrillHarm, Fix, Guarantee, Memo, Progress, Stage, drill, errors,
    pipeline, wording,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The most faults in one schedule.
    pub faults: u8,
    /// The most of those that destroy data.
    pub destructive: u8,
    /// Changes the speed and nothing else. Ignored in a browser.
    pub threads: usize,
    /// The guarantees to check.
    pub guarantees: Vec<Guarantee>,
    /// Whether to look for fixes.
    pub fixes: bool,
    /// More downtime than this breaks a drill.
    pub max_outage: Option<Span>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            faults: 2,
            destructive: 1,
            threads: 1,
            guarantees: Guarantee::ALL.to_vec(),
            fixes: true,
            max_outage: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// Of searching, shrinking and fixing together.
    pub runs: u64,
    pub verdicts: Vec<Verdict>,
    /// How the scenario was scaled down, and the timers that no fault outlasts.
    pub notes: Vec<String>,
    /// False if Kafka refuses the settings, or a client gets nothing done even with no fault.
    /// Nothing is then `NoneFound`.
    pub in_service: bool,
    /// A `retention.ms` above this played no part, so any other such value gives the same verdicts.
    pub horizon: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub guarantee: Guarantee,
    pub outcome: Outcome,
    /// The harm; or the bounds of a search that found none; or why nothing was judged, and what
    /// the user can do about it.
    pub sentence: String,
    pub fix: Option<Fix>,
    /// Where no setting helps, or the fix goes only part of the way: what else would.
    pub advice: Option<String>,
    /// Of a drill that was judged.
    pub drill: Option<Box<Drill>>,
}

impl Verdict {
    pub fn new(guarantee: Guarantee, outcome: Outcome, sentence: String) -> Self {
        Self { guarantee, outcome, sentence, fix: None, advice: None, drill: None }
    }

    /// It is a zone's drill, and the cluster has no zones.
    pub fn lacks_zones(&self) -> bool {
        self.sentence == drill::wording::NO_ZONES
    }

    /// It is not judged for want of something that most inputs leave out: zones, what follows a
    /// handler's error, or a pipeline. That is nothing to mend, and makes no finding.
    pub fn lacks_premise(&self) -> bool {
        self.lacks_zones() || [errors::NO_POLICY, pipeline::NO_PIPELINE].contains(&&*self.sentence)
    }

    /// It is a drill in which acknowledged records were lost.
    pub fn loses_records(&self) -> bool {
        self.drill.as_ref().is_some_and(|it| it.harm == DrillHarm::Loss)
    }

    pub fn downtime(&self) -> Option<Span> {
        self.drill.as_ref().map(|it| it.downtime)
    }

    pub fn holds(&self) -> bool {
        matches!(self.outcome, Outcome::NoneFound | Outcome::NotApplicable)
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.outcome {
            Outcome::Broken(counterexample) => Some(counterexample),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Broken(Box<Counterexample>),
    /// The whole search ran and found nothing, which is no proof.
    NoneFound,
    /// Nothing in the scenario could break it.
    NotApplicable,
    NotJudged,
}

/// Checks the scenario's settings and applications; its own events play no part. Blocks until done.
pub fn check(scenario: &Scenario, options: Options, progress: &mut dyn FnMut(Progress)) -> Check {
    let scaled = scale_down(scenario);
    let mut check = check_scaled(&scaled, options, &Memo::default(), progress);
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
    progress: &mut dyn FnMut(Progress),
) -> Check {
    let mut notes = Vec::new();
    let consumers = scaled.own_consumers();
    let verdict = |&guarantee: &Guarantee| {
        let (outcome, sentence) = match guarantee {
            _ if guarantee.needs_consumer() && consumers.is_empty() => {
                (Outcome::NotApplicable, wording::NO_CONSUMER)
            }
            Guarantee::NoSkipsOnError if !consumers.iter().any(errors::has_policy) => {
                (Outcome::NotJudged, errors::NO_POLICY)
            }
            Guarantee::ExactlyOnce if consumers.iter().all(|it| it.output.is_none()) => {
                (Outcome::NotJudged, pipeline::NO_PIPELINE)
            }
            _ => (Outcome::NotJudged, ""),
        };
        Verdict::new(guarantee, outcome, sentence.to_owned())
    };
    let mut verdicts: Vec<_> = options.guarantees.iter().map(verdict).collect();
    let mut runner = Runner::new(options, memo, progress);
    let open = verdicts.iter_mut().filter(|it| it.sentence.is_empty());

    let in_service = match System::new(scaled) {
        Ok(system) => {
            notes.extend(system.rig(Workload::Steady).timers.notes.iter().cloned());
            notes.extend(system.has_slow_handler().then(wording::slow_handler));
            judge(&mut runner, &system, &mut open.collect::<Vec<_>>())
        }
        Err(error) => {
            open.for_each(|it| it.sentence = wording::refused(&error));
            scaled.plain.plan().is_ok()
        }
    };
    // One consumer's policy does not speak for another's.
    if !consumers.iter().all(errors::has_policy) {
        let cleared = verdicts.iter_mut().filter(|it| it.outcome == Outcome::NoneFound);
        for verdict in cleared.filter(|it| it.guarantee == Guarantee::NoSkipsOnError) {
            (verdict.outcome, verdict.sentence) =
                (Outcome::NotJudged, errors::NO_POLICY.to_owned());
        }
    }
    if scaled.placed.cluster.racks.is_empty() {
        let zonal = verdicts.iter_mut().filter(|it| it.guarantee.needs_zones());
        zonal.for_each(|it| it.sentence = drill::wording::NO_ZONES.to_owned());
    }
    let until = if runner.doubts.is_empty() { runner.until } else { Instant::NEVER };
    Check { runs: runner.runs, verdicts, notes, in_service, horizon: scaled.horizon(until) }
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
        (picker, error_runs) = errors::search(runner, system, service);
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
                None => drill::judge(runner, system, service, &mut fixer, verdict),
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
                errors::none_found(error_runs, &system.scenario(), &system.plan()),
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
    let mut open: Vec<_> = harms.map(|guarantee| (guarantee, Picker::default())).collect();
    let mut breaches = Vec::new();
    while !open.is_empty() {
        let stage = Stage::Searching { faults: explorer.faults.max(1).min(runner.options.faults) };
        runner.stage = stage;
        let batch = explorer.step(runner);
        for (schedule, trial) in batch.iter().flatten() {
            for (guarantee, picker) in &mut open {
                if let Some(sign) = trial.breach(*guarantee) {
                    picker.offer(runner, system, schedule, sign);
                }
            }
        }
        let ends_depth = batch.is_none();
        let is_over = ends_depth && explorer.is_at_its_depth();
        let is_chosen = |picker: &Picker| {
            let is_good_enough = |best: &Finding| is_over || ends_depth && best.is_repeatable();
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
    picker: Picker,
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
