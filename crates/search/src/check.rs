//! A whole check: search, shrink, fix.

use highwater_replay::change::Edit;
use highwater_scenario::{Client, Instant, Plan, ProducerId, Scenario, Setting, Span};

use crate::availability::{outages, surest};
use crate::explore::Explorer;
use crate::remedy::{Fixer, Remedy, parts};
use crate::rig::{Schedule, System};
use crate::runner::Runner;
use crate::scale::{Scaled, scale_down};
use crate::seeds::{Finding, Picker};
use crate::service::Service;
use crate::shrink::shrink;
use crate::workload::Workload;
use crate::{Counterexample, Drill, DrillHarm, Fix, Guarantee, Progress, Stage, drill, wording};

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
    let mut check = check_scaled(&scaled, options, progress);
    check.verdicts.iter_mut().for_each(|it| scaled.name(it, &[]));
    check.notes.splice(..0, scaled.notes);
    check
}

/// What holds for every scenario that is scaled down to the same. It lacks the notes on scaling,
/// and its verdicts have yet to be [named](Scaled::name).
pub fn check_scaled(
    scaled: &Scaled,
    options: Options,
    progress: &mut dyn FnMut(Progress),
) -> Check {
    let mut notes = Vec::new();
    let applies = |it: Guarantee| !(it.needs_consumer() && scaled.plain.consumers.is_empty());
    let verdict = |&guarantee: &Guarantee| {
        let (outcome, sentence) = match applies(guarantee) {
            true => (Outcome::NotJudged, String::new()),
            false => (Outcome::NotApplicable, wording::NO_CONSUMER.to_owned()),
        };
        Verdict::new(guarantee, outcome, sentence)
    };
    let mut verdicts: Vec<_> = options.guarantees.iter().map(verdict).collect();
    let mut runner = Runner::new(options, progress);
    let open = verdicts.iter_mut().filter(|it| applies(it.guarantee));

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
    if scaled.placed.cluster.racks.is_empty() {
        let zonal = verdicts.iter_mut().filter(|it| it.guarantee.needs_zones());
        zonal.for_each(|it| it.sentence = drill::wording::NO_ZONES.to_owned());
    }
    Check { runs: runner.runs, verdicts, notes, in_service }
}

/// A counterexample, with the schedule that it was made from.
struct Breach {
    guarantee: Guarantee,
    schedule: Schedule,
    counterexample: Counterexample,
    /// With which the guarantee broke on any seed.
    fewest_faults: usize,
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
    let breach_of = |guarantee| breaches.iter().find(|it| it.guarantee == guarantee);

    // Runs of changed settings say nothing of the user's own, so the doubts are taken first.
    let doubt = wording::in_doubt(&runner.doubts);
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
        let (runs, faults, cut_short_at) = match verdict.guarantee {
            Guarantee::Available => (outage_runs, most.min(1), None),
            _ => (explorer.runs, most, explorer.cut_short_at),
        };
        let reason =
            out_of_service.clone().or(doubt.clone()).or(cut_short_at.map(wording::cut_short));
        let may_reorder =
            verdict.guarantee == Guarantee::InOrder && has_racing_retries(&system.plan());
        let reason = reason.or(may_reorder.then(|| wording::RACING_RETRIES.to_owned()));
        (verdict.outcome, verdict.sentence) = match reason {
            Some(reason) => (Outcome::NotJudged, reason),
            None => (
                Outcome::NoneFound,
                wording::none_found(verdict.guarantee, runs, faults, runner.options.destructive),
            ),
        };
    }
    service.stall.is_none()
}

/// librdkafka sends retries in order, so they overtake each other only in a race that the real one
/// can have and the simulated one all but never does.
fn has_racing_retries(plan: &Plan) -> bool {
    (0..).map(ProducerId).zip(&plan.producers).any(|(id, producer)| {
        let settings = plan.config.producer(id);
        producer.client == Client::Librdkafka
            && !settings.flag(Setting::EnableIdempotence)
            && settings.number(Setting::Retries) > 0
            && settings.number(Setting::MaxInFlightRequestsPerConnection) > 1
    })
}

/// Goes on past a counterexample that depends on chance, in the hope of one that does not.
fn search(
    runner: &mut Runner,
    system: &System,
    explorer: &mut Explorer,
    sought: &[Guarantee],
) -> Vec<Breach> {
    let harms =
        Guarantee::ALL.into_iter().filter(|it| sought.contains(it) && !it.counts().is_empty());
    let mut open: Vec<_> = harms.map(|guarantee| (guarantee, Picker::default())).collect();
    let mut breaches = Vec::new();
    while !open.is_empty() {
        let stage = Stage::Searching { faults: explorer.faults.max(1).min(runner.options.faults) };
        runner.stage = stage;
        let batch = explorer.step(runner);
        for (schedule, trial) in batch.iter().flatten() {
            for (guarantee, picker) in &mut open {
                if let Some(count) = trial.breach(*guarantee) {
                    picker.offer(runner, system, schedule, count);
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
            runner.stage = Stage::Shrinking(guarantee);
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
    let finding = shrink(runner, system, picker.best?);
    let counterexample = runner.count(Counterexample::of_harm(system, guarantee, &finding))?;
    (runner.progress)(Progress::Found(guarantee, &counterexample));
    Some(Breach {
        guarantee,
        schedule: finding.schedule,
        counterexample,
        fewest_faults: picker.fewest_faults?,
    })
}

/// A remedy, advice, or both. `cure` gets a system working that does not work with no fault.
fn repair(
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
        (Err(exhausted), None) => {
            let (changes, schedule) =
                exhausted.partial.as_ref().map_or((&[][..], schedule), |it| (&it.0, &it.1));
            let struck = schedule.events.first().and_then(|it| it.target.as_ref());
            let no_majority = struck.filter(|_| goal == Guarantee::Available).and_then(|target| {
                drill::wording::no_majority(&breach.counterexample.scenario.plan().ok()?, target)
            });
            let rewrite = fixer.rewrite(runner, goal, changes, schedule);
            (None, Some(wording::advice(&exhausted, rewrite.as_ref(), cure, no_majority)))
        }
    }
}

fn price(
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
