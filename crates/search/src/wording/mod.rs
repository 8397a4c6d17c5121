//! The sentences of a check, for the page and the command line alike. None of them says "safe".

mod fixes;

use highwater_audit::{Count, Judgement};
use highwater_explain::{number, plural, span};
use highwater_scenario::{Client, Error, Instant, Plan, Scenario, Setting, Span};

pub(crate) use self::fixes::{
    advice, changes, no_idempotence, only_a_cure, price, unsound_idempotence,
};
use crate::bounded::{Doubt, RUN_EVENTS};
use crate::fix_search::Remedy;
use crate::seeds::{OTHER_SEEDS, REPEATABLE};
use crate::service::Stall;
use crate::timers::LONGEST;
use crate::workload::{SLOW_HANDLER, Workload};
use crate::{Counterexample, Guarantee, availability};

pub(crate) const NO_CONSUMER: &str = "There is no consumer, so nothing could break it.";

impl Guarantee {
    /// The promise in words.
    pub fn promise(self) -> &'static str {
        match self {
            Self::NoLoss => "No acknowledged record is lost",
            Self::NoSkips => "No record goes unprocessed",
            Self::NoDuplicates => "No record is stored twice",
            Self::InOrder => "Records stay in order",
            Self::NoReprocessing => "No record is processed twice",
            Self::NoSkipsOnError => "No record is passed over when its handler throws",
            Self::ExactlyOnce => "Each input has exactly one output",
            Self::Available => "Writes and commits resume with a broker down",
            Self::NoFailedWrites => "No write fails while one broker crashes or stops",
            Self::SurvivesZoneOutage => "Writes go on, and none is lost, without any one zone",
            Self::SurvivesRollingRestart => "A rolling restart loses and fails no write",
            Self::SurvivesZoneOutageInRoll => {
                "Writes go on, and none is lost, if a zone goes during a roll"
            }
        }
    }
}

pub(crate) fn none_found(guarantee: Guarantee, runs: u64, faults: u8, destructive: u8) -> String {
    let found = format!(
        "None found in {} with up to {}.",
        plural(runs, "run"),
        plural(faults.into(), "fault")
    );
    if faults == 0 || guarantee == Guarantee::Available {
        return found;
    }
    let destroying = match destructive.min(faults) {
        0 => "No fault destroyed data".to_owned(),
        most => format!("At most {} in a run destroyed data", plural(most.into(), "fault")),
    };
    format!("{found} {destroying}, and none was stretched past a timer of over {}.", span(LONGEST))
}

pub(crate) const UNGUARDED_RETRIES: &str = "No run stored a record twice, but the producer retries \
    without idempotence. One connection that is reset after a write would do it, and the search has no \
    such fault. Turn idempotence on, or make whatever reads the topic able to live with a repeat.";

pub(crate) fn racing_retries(client: Client) -> String {
    format!(
        "No run reordered records. Without idempotence, though, a real {} producer's retry can, in \
         a race that the simulation seldom has. Turn idempotence on, or set {}=1.",
        client.title(),
        Setting::MaxInFlightRequestsPerConnection.entry(client).name
    )
}

pub(crate) fn refused(error: &Error) -> String {
    format!("Nothing could be run: {error}")
}

/// `None` if there is no doubt.
pub(crate) fn in_doubt(doubts: &[Doubt]) -> Option<String> {
    let first = match doubts.first()? {
        Doubt::Refused(error) => format!("could not be set up: {error}"),
        Doubt::Abandoned => format!(
            "stopped at the limit of work for one run, which is {} events. Check fewer clients at \
             once, lengthen the shortest timers, or assume a quicker handler.",
            number(RUN_EVENTS)
        ),
        Doubt::Stopped(over) => format!("was stopped: {over}"),
        Doubt::Unfinished(after) => format!(
            "had a roll that was still waiting for a broker after {}, so the rest were not restarted.",
            span(*after)
        ),
        Doubt::Unsound(invariant) => format!(
            "broke the invariant \"{}\". That is a fault in Highwater; please report it with these settings.",
            invariant.rule()
        ),
    };
    Some(format!("{} gave no verdict. The first {first}", plural(doubts.len() as u64, "run")))
}

pub(crate) fn cut_short(faults: u8) -> String {
    let reached = format!(
        "With {} the search reached its limit of work, and left some schedules untried.",
        plural(faults.into(), "fault")
    );
    match faults {
        0 | 1 => format!("{reached} Check fewer clients at once, or lengthen the shortest timers."),
        _ => format!(
            "{reached} Check with at most {}, or with fewer clients at once.",
            plural(u64::from(faults) - 1, "fault")
        ),
    }
}

pub(crate) fn out_of_service(stalled: Option<&Counterexample>, cure: Option<&Remedy>) -> String {
    let what = stalled.map(|it| format!(" {}", it.sentence)).unwrap_or_default();
    let remedy = match cure {
        Some(cure) => {
            format!("They work with {}. Change that, and check again.", changes(&cure.changes))
        }
        None => "Put that right, and check again.".to_owned(),
    };
    format!("These settings do not work even with no fault.{what} {remedy}")
}

pub(crate) fn slow_handler() -> String {
    format!(
        "A handler of over {} takes its own time in a share of the runs, and is quicker in the rest.",
        span(SLOW_HANDLER)
    )
}

pub(crate) fn broken(counterexample: &Counterexample, fewest_faults: usize) -> String {
    let Counterexample { sentence, seeds, .. } = counterexample;
    let faults = |count: usize| {
        if count == 0 { "no fault".to_owned() } else { plural(count as u64, "fault") }
    };
    let mut text = match counterexample.faults() {
        0 if counterexample.steps.is_empty() => format!("Broken with no fault at all. {sentence}"),
        0 => format!("Broken by a backlog, with no fault. {sentence}"),
        count => format!("Broken by {}. {sentence}", faults(count)),
    };
    if let Some(seeds) = seeds.filter(|&seeds| seeds < REPEATABLE) {
        text += &format!(
            " It takes unlucky timing: the same happens on {seeds} of {OTHER_SEEDS} other seeds."
        );
    }
    if fewest_faults < counterexample.faults() {
        text += &format!(" With unlucky timing it takes {}.", faults(fewest_faults));
    }
    text
}

/// What a counterexample needs of the traffic, if that is anything unusual.
pub(crate) fn workload(workload: Workload, scenario: &Scenario) -> Option<String> {
    let producer = scenario.producers.first()?;
    let records = producer.rate.due_before(Span::seconds(1_000));
    match workload {
        Workload::Steady | Workload::OwnPace | Workload::Brisk | Workload::Placed(_) => None,
        Workload::Quiet => Some("Nothing more is written after the first few seconds, so even the newest segment can expire.".to_owned()),
        Workload::Heavy => {
            let kilobytes = records * u64::from(producer.record_bytes) / 1_000_000;
            Some(format!("In this run {} writes {} kB a second.", producer.name, number(kilobytes)))
        }
    }
}

pub(crate) fn stalled(plan: &Plan, outage: &availability::Outage, judgement: &Judgement) -> String {
    let report = &judgement.report;
    let failure = judgement
        .harms
        .iter()
        .rfind(|it| matches!(it.count, Count::Failed | Count::Stranded | Count::Lost));
    let (what, behind) = match outage.stall {
        Stall::Writes => ("A producer's writes do not succeed".to_owned(), None),
        Stall::Output(id) => {
            (format!("What group {} writes does not succeed", plan.groups[id.index()].name), None)
        }
        Stall::Group(id) => {
            let behind = report.groups[id.index()].behind.iter().max_by_key(|it| it.1);
            let repeats = judgement
                .harms
                .iter()
                .rfind(|it| (it.count, it.group) == (Count::Reprocessed, Some(id)));
            let what = format!("Group {} makes no progress", plan.groups[id.index()].name);
            (what, repeats.map(|it| it.cause).or(behind.map(|it| it.0)))
        }
    };
    let when = if outage.since == Instant::ZERO { "first" } else { "next" };
    let mut sentences = vec![format!("{what} in the {when} {}.", span(plan.end() - outage.since))];
    sentences.extend(behind.or(failure.map(|it| it.cause)).map(highwater_explain::cause));
    let commonest = report.errors.iter().max_by_key(|&&(_, times)| times);
    sentences.extend(commonest.map(|(error, _)| format!("Clients get {}.", error.name())));
    sentences.join(" ")
}

#[cfg(test)]
mod tests {
    use highwater_audit::Invariant;

    use super::*;

    #[test]
    fn only_a_fragile_counterexample_says_on_how_many_seeds() {
        let said = |seeds| {
            let (scenario, sentence) = (Scenario::default(), "Harm.".to_owned());
            broken(&Counterexample { scenario, sentence, steps: Vec::new(), seeds: Some(seeds) }, 0)
        };
        assert!(said(17).ends_with("on 17 of 20 other seeds."));
        assert_eq!(said(18), "Broken with no fault at all. Harm.");
    }

    #[test]
    fn a_broken_invariant_is_a_reason_not_to_judge() {
        let reason = in_doubt(&[Doubt::Unsound(Invariant::HarmHasCause), Doubt::Abandoned]);
        assert!(
            reason.unwrap().starts_with("2 runs gave no verdict. The first broke the invariant")
        );
    }
}
