//! A fix, its price, and the advice where there is none, in sentences.

use highwater_audit::Cause;
use highwater_explain::{list, number, plural, span};
use highwater_replay::Candidate;
use highwater_replay::change::{Edit, Symptom};
use highwater_scenario::catalogue::{Entry, Platform};
use highwater_scenario::{Commit, OnError, Setting, Span};

use crate::fix_search::{NoFix, Remedy, parts};
use crate::{Fix, handler_errors};

const SHORT_SESSION: &str = "A broker that only pauses for that long then loses its leaderships.";

pub(crate) fn changes(changes: &[Candidate]) -> String {
    let phrase = |change: &Candidate| match change.edit {
        Edit::ThreeBrokers => "three brokers".to_owned(),
        Edit::Upgrade => format!("Kafka {}, with eligible leader replicas", change.value()),
        Edit::EligibleLeaderReplicas => {
            "the feature eligible.leader.replicas.version raised to 1".to_owned()
        }
        Edit::Commit(Commit::Transaction) => {
            "one transaction for the output and the offsets".to_owned()
        }
        Edit::Commit(_) if change.bears_on(&[Symptom::By(Cause::NeverCommits)]) => {
            "a fixed group that commits after processing".to_owned()
        }
        Edit::Commit(_) => "a commit by the application after processing".to_owned(),
        Edit::OnError(OnError::DeadLetter) => {
            "a dead-letter topic for records that fail".to_owned()
        }
        Edit::OnError(OnError::Retry) => {
            "retrying a record that fails until it succeeds".to_owned()
        }
        Edit::OnError(_) => "exiting at a record that fails, without a commit".to_owned(),
        _ => format!("{}={}", change.key(), change.value()),
    };
    // Settings in a row that have one owner name it once.
    let owner = |change: &Candidate| {
        let is_pair = change.is_setting() || change.edit == Edit::DefaultPartitioner;
        is_pair.then(|| change.owners[0].scope().name())
    };
    let parts: Vec<_> = parts(changes).collect();
    let alike = parts.chunk_by(|a, b| owner(a).is_some() && owner(a) == owner(b));
    let phrases = alike.map(|run| {
        let edits = list(&run.iter().map(|it| phrase(it)).collect::<Vec<_>>());
        owner(run[0]).map_or(edits.clone(), |owner| format!("{edits} on the {owner}"))
    });
    list(&phrases.collect::<Vec<_>>())
}

pub(crate) fn price(fix: &Fix) -> String {
    let versus = |after: String, before: String| match after == before {
        true => format!("{after}, as before"),
        false => format!("{after} instead of {before}"),
    };
    let mut sentences = vec![match fix.calm.map(|it| it.map(|it| span(it.ack_median))) {
        [Some(before), Some(after)] => format!("A write takes {}.", versus(after, before)),
        [None, Some(after)] => format!("A write takes {after}."),
        [_, None] => "The time that a write takes could not be measured.".to_owned(),
    }];
    let [Some(before), Some(after)] = fix.under_faults else {
        sentences.push("The price under these faults could not be measured.".to_owned());
        return sentences.into_iter().chain(caveats(fix)).collect::<Vec<_>>().join(" ");
    };
    let length = |time| if time == Span::ZERO { "no time".to_owned() } else { span(time) };
    let when = if fix.scenario.events.is_empty() { "In this run" } else { "Under these faults" };
    if after.unavailable.max(before.unavailable) > Span::ZERO {
        let downtime = versus(length(after.unavailable), length(before.unavailable));
        sentences.push(format!("{when} writes are unavailable for {downtime}."));
    }
    // Clients can wait far longer than a partition is out, so the outage alone understates it.
    if after.ack_max > before.ack_max * 5 / 4 && before.ack_max > Span::ZERO {
        let slowest = versus(span(after.ack_max), span(before.ack_max));
        sentences.push(format!("{when} the slowest write takes {slowest}."));
    }
    if after.failed_writes > before.failed_writes {
        sentences
            .push(format!("The application sees {}.", plural(after.failed_writes, "failed write")));
    }
    sentences.extend(caveats(fix));
    sentences.join(" ")
}

fn caveats(fix: &Fix) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.push(match fix.available {
        [Some(true), Some(false)] => {
            "Service can now stop, after a backlog or with a broker down.".to_owned()
        }
        [_, Some(false)] => {
            "Service can still stop, after a backlog or with a broker down.".to_owned()
        }
        [_, Some(true)] => "Service resumes with any one broker down.".to_owned(),
        [_, None] => "Whether service resumes with a broker down could not be judged.".to_owned(),
    });
    for (setting, caveat) in [
        (
            Setting::FlushMessages,
            "A sync takes the time of one measured disk, and yours may be slower.",
        ),
        (Setting::BrokerSessionTimeoutMs, SHORT_SESSION),
        (Setting::ZookeeperSessionTimeoutMs, SHORT_SESSION),
        (
            Setting::EnableAutoOffsetStore,
            "The application must then store each offset after processing, or nothing is committed.",
        ),
    ] {
        if fix.settings.iter().any(|it| it.key == setting.name()) {
            sentences.push(caveat.to_owned());
        }
    }
    let policy =
        fix.settings.iter().find_map(|it| it.value.parse().ok().filter(|_| it.is_in_application));
    sentences.extend(policy.map(|it| match it {
        OnError::DeadLetter => handler_errors::DEAD_LETTERS.to_owned(),
        OnError::Retry | OnError::Crash | OnError::Close => {
            "A record that always fails then holds up its partition.".to_owned()
        }
        OnError::Skip | OnError::SkipBatch => "A record that fails is then passed over.".to_owned(),
    }));
    sentences
}

/// Beside a fix that gets the system working, and no more. `whole` would also keep it available.
pub(crate) fn only_a_cure(whole: Option<&Remedy>) -> String {
    let rest = match whole {
        Some(whole) => {
            format!("To ride out the loss of a broker, use {} instead.", changes(&whole.changes))
        }
        None => "No change was found with which it also rides out the loss of a broker.".to_owned(),
    };
    format!("This fix only makes the system work with no fault. {rest}")
}

pub(crate) fn advice(
    no_fix: &NoFix,
    rewrite: Option<&Candidate>,
    cure: Option<&Remedy>,
    obstacle: Option<String>,
) -> String {
    let tried = plural(no_fix.tried, "combination");
    let mut sentences = vec![match no_fix {
        NoFix { cut_short: true, .. } => {
            format!("No fix was found in {tried} of settings, and the rest were left untried.")
        }
        NoFix { in_doubt: 1.., .. } => format!(
            "No fix was found. The search could not judge {} of settings, and {} failed.",
            plural(no_fix.in_doubt, "combination"),
            number(no_fix.tried)
        ),
        NoFix { tried: 0, .. } => "Highwater knows no setting that prevents this.".to_owned(),
        _ => format!("No setting removes this harm ({tried} tried)."),
    }];
    let cure = cure.filter(|_| no_fix.partial.is_none());
    sentences.extend(
        cure.map(|it| format!("To work at all, the system needs {}.", changes(&it.changes))),
    );
    sentences.extend(no_fix.partial.as_ref().map(|(partial, _)| {
        format!(
            "With {} this run does no such harm, but one with other faults does.",
            changes(partial)
        )
    }));
    let must = rewrite.and_then(|change| match change.edit {
        Edit::Deduplicate => Some("make its handler idempotent, or remember what it has finished"),
        Edit::Commit(Commit::Transaction) => {
            Some("write its output and offsets in one transaction")
        }
        Edit::Commit(_) => Some("commit by itself, after processing"),
        Edit::NoThreads => Some("process records on the polling thread, not hand them to others"),
        Edit::NoResend => Some("leave retries to the producer, not send a failed record again"),
        Edit::DefaultPartitioner => {
            Some("leave partitioner.class unset, so that a key stays in one partition")
        }
        Edit::OnError(_) => Some("stop at a record that fails, without committing past it"),
        _ => None,
    });
    let which = if no_fix.partial.is_some() { "those" } else { "these" };
    match must {
        Some(must) => sentences.push(format!(
            "The application must {must}; with that, {which} faults do no such harm."
        )),
        None if obstacle.is_some() => sentences.extend(obstacle),
        None if no_fix.cut_short || no_fix.in_doubt > 0 => {}
        None => {
            sentences.push("The application must be able to live with this failure.".to_owned())
        }
    }
    sentences.join(" ")
}

/// `later` is the setting, if a later version of the library has it.
pub(crate) fn no_idempotence(platform: Platform, later: Option<&Entry>) -> String {
    let title = platform.client.title();
    let (library, way_out) = match later {
        Some(entry) => (
            format!("{title} {}", platform.release),
            format!("upgrade to {} or later and set {}", entry.since, entry.name),
        ),
        None => (title.to_owned(), "use a library that has one".to_owned()),
    };
    format!(
        "{library} has no idempotent producer, so no setting makes a retry harmless. Make whatever \
         reads the topic able to live with that, or {way_out}."
    )
}

pub(crate) fn unsound_idempotence(platform: Platform, entry: &Entry) -> String {
    format!(
        "In {}, {} is no cure while sends overlap: a failed send's sequence number goes to the \
         next, which the broker can drop as a repeat. Make whatever reads the topic able to live \
         with this, or use another library.",
        platform.client.title(),
        entry.name
    )
}
