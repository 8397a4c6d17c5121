//! The sentences of a check, for the page and the command line alike. None of them says "safe".

use std::fmt;

use highwater_audit::Report;
use highwater_explain::{list, plural, span, time};
use highwater_replay::Change;
use highwater_replay::change::Edit;
use highwater_scenario::{Action, Commit, Event, LinkFault, Outage, Setting, Span, Target};

use crate::fix::Exhausted;
use crate::{Counterexample, Fix, Guarantee, Stage};

pub(crate) const NO_CONSUMER: &str = "Not tried: there is no consumer.";
pub(crate) const NO_SERVICE: &str = "Even with no fault, a producer is never acknowledged or a \
    group never commits, so a guarantee may hold only because nothing happens.";
pub(crate) const IDLE: &str = "That shows little: these settings do not work even with no fault.";

impl Guarantee {
    /// The promise in words.
    pub fn promise(self) -> &'static str {
        match self {
            Self::NoLoss => "No acknowledged record is lost",
            Self::NoSkips => "No record goes unprocessed",
            Self::NoDuplicates => "No record is stored twice",
            Self::InOrder => "Records stay in order",
            Self::NoReprocessing => "No record is processed twice",
            Self::Available => "Writes and commits resume with a broker down",
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Searching { faults } => write!(f, "Trying {}", plural(faults.into(), "fault")),
            Self::Shrinking(it) => write!(f, "Shrinking the failure of {}", it.name()),
            Self::Fixing(it) => write!(f, "Looking for a fix for {}", it.name()),
        }
    }
}

pub(crate) fn none_found(runs: u64, faults: u8) -> String {
    format!("None found in {} with up to {}.", plural(runs, "run"), plural(faults.into(), "fault"))
}

pub(crate) fn broken(counterexample: &Counterexample) -> String {
    match counterexample.faults() as u64 {
        0 => format!("Broken with no fault at all. {}", counterexample.sentence),
        faults => format!("Broken by {}. {}", plural(faults, "fault"), counterexample.sentence),
    }
}

pub(crate) fn stalled(group: Option<&str>, waited: Span, report: &Report) -> String {
    let what =
        group.map_or("No write succeeds".to_owned(), |it| format!("Group {it} commits nothing"));
    let commonest = report.errors.iter().max_by_key(|&&(_, times)| times);
    let error = commonest.map(|(error, _)| format!(" Clients get {}.", error.name()));
    format!("{what} in the next {}.{}", span(waited), error.unwrap_or_default())
}

fn name(target: &Target) -> String {
    match target {
        Target::Broker(id) => format!("Broker {}", id.0),
        Target::Producer(name) | Target::Consumer(name) => name.clone(),
        _ => "the controller".to_owned(),
    }
}

pub(crate) fn fault(fault: &Event) -> String {
    let peers = match fault.peers.is_empty() {
        true => "everyone".to_owned(),
        false => list(&fault.peers.iter().map(name).collect::<Vec<_>>()),
    };
    let what = match fault.action {
        Action::Down(Outage::Crash) => "crashes".to_owned(),
        Action::Down(Outage::Stop) => "shuts down".to_owned(),
        Action::Down(Outage::PowerOff) => "loses power".to_owned(),
        Action::Down(Outage::Wipe) => "loses its disk".to_owned(),
        Action::Link(LinkFault::Cut) => format!("is cut off from {peers}"),
        Action::Link(LinkFault::DropReplies) => format!("has its replies to {peers} held"),
        Action::Link(LinkFault::Slow { by }) => format!("is {} further from {peers}", span(by)),
        _ => "freezes".to_owned(),
    };
    let how_long = match (fault.lasts, &fault.action) {
        (None, _) => ", and stays down".to_owned(),
        (Some(lasts), Action::Down(_)) => format!(", and starts again {} later", span(lasts)),
        (Some(lasts), _) => format!(" for {}", span(lasts)),
    };
    let target = fault.target.as_ref().map(name).unwrap_or_default();
    format!("At {}, {target} {what}{how_long}.", time(fault.at))
}

pub(crate) fn changes(changes: &[Change]) -> String {
    let phrase = |change: &Change| match change.edit {
        Edit::ThreeBrokers => "three brokers".to_owned(),
        Edit::Upgrade => format!("Kafka {}, with eligible leader replicas", change.value()),
        _ => format!("{} on the {}", change.label(), change.owners[0].scope().name()),
    };
    list(&changes.iter().map(phrase).collect::<Vec<_>>())
}

pub(crate) fn price(fix: &Fix) -> String {
    let ([Some(calm_before), Some(calm)], [Some(before), Some(after)]) =
        (fix.calm, fix.under_faults)
    else {
        return "The price is unknown, because a run that measures it could not be finished."
            .to_owned();
    };
    let versus = |after: String, before: String| match after == before {
        true => format!("{after}, as before"),
        false => format!("{after} instead of {before}"),
    };
    let latency = versus(span(calm.ack_median), span(calm_before.ack_median));
    let length = |time| if time == Span::ZERO { "no time".to_owned() } else { span(time) };
    let downtime = versus(length(after.unavailable), length(before.unavailable));
    let mut sentences = vec![format!("A write takes {latency}.")];
    if after.unavailable.max(before.unavailable) > Span::ZERO {
        sentences.push(format!("Under these faults writes are unavailable for {downtime}."));
    }
    // Clients can wait far longer than a partition is out, so the outage alone understates it.
    if after.ack_max > before.ack_max * 5 / 4 {
        let slowest = versus(span(after.ack_max), span(before.ack_max));
        sentences.push(format!("The slowest write under these faults takes {slowest}."));
    }
    if after.failed_writes > before.failed_writes {
        sentences
            .push(format!("The application sees {}.", plural(after.failed_writes, "failed write")));
    }
    sentences.push(match fix.available {
        [Some(true), Some(false)] => "Service no longer resumes with a broker down.".to_owned(),
        [_, Some(false)] => "Service still stops with a broker down.".to_owned(),
        [_, Some(true)] => "Service resumes with any one broker down.".to_owned(),
        [_, None] => "Whether service resumes with a broker down could not be judged.".to_owned(),
    });
    for (setting, caveat) in [
        (Setting::FlushMessages, "The time that a disk sync takes is not simulated."),
        (
            Setting::EnableAutoOffsetStore,
            "The application must then store each offset after processing, or nothing is committed.",
        ),
    ] {
        if fix.settings.iter().any(|it| it.key == setting.name()) {
            sentences.push(caveat.to_owned());
        }
    }
    sentences.join(" ")
}

pub(crate) fn advice(exhausted: &Exhausted, rewrite: Option<&Change>) -> String {
    let tried = plural(exhausted.tried, "combination");
    let settings = match exhausted {
        Exhausted { cut_short: true, .. } => {
            format!("No fix was found in {tried} of settings, and the rest were left untried.")
        }
        Exhausted { tried: 0, .. } => "No setting bears on this.".to_owned(),
        _ => format!("No setting helps ({tried} tried)."),
    };
    let must = match rewrite.map(|change| change.edit) {
        Some(Edit::Deduplicate) => "make its handler idempotent, or remember what it has finished",
        Some(Edit::Commit(Commit::Transaction)) => {
            "write its output and offsets in one transaction"
        }
        Some(Edit::Commit(_)) => "commit by itself, after processing",
        Some(Edit::NoThreads) => "process records on the polling thread, not hand them to others",
        Some(Edit::NoResend) => "leave retries to the producer, not send a failed record again",
        Some(Edit::CrashOnError) => "stop at a record that fails, without committing past it",
        _ if exhausted.cut_short => return settings,
        _ => return format!("{settings} The application must be able to live with this failure."),
    };
    format!("{settings} The application must {must}; with that, these faults do no such harm.")
}

pub(crate) fn limits(cut_short: bool, given_up: u64, unsound: u64) -> Vec<String> {
    let notes = [
        (
            cut_short,
            "The search reached its limit of work, and left some schedules untried.".into(),
        ),
        (given_up > 0, format!("{} took too many events to judge.", plural(given_up, "run"))),
        (
            unsound > 0,
            format!("{} broke an invariant: a fault in Highwater.", plural(unsound, "run")),
        ),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note).collect()
}
