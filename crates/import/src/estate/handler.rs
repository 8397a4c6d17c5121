//! What a consumer's application is taken to do: how it commits, and what follows an error.

use highwater_scenario::catalogue::{Platform, Scope};
use highwater_scenario::{Client as Library, Commit, Framework, OnError, Setting, Span};

use super::Builder;
use crate::choices::{self, assumed};
use crate::facts::{ConsumerBehaviour, Entry, Listener, Section};
use crate::merge::Merged;
use crate::{Caveat, CaveatKind, Error, ValueSource, names, placeholder};

const AUTO: &str = "auto";
const UNKNOWN: &str = "unknown";
/// A run is shorter than these, and a scenario refuses much more.
const LONGEST_WAIT: u64 = 3_600_000;

pub struct Handler {
    pub members: u32,
    pub processing: Span,
    pub framework: Option<Framework>,
    /// Unset: it leaves commits to `enable.auto.commit`.
    pub commit: Option<Commit>,
    pub commit_step: Option<&'static str>,
    /// These are unset where the framework's or the library's defaults hold.
    pub commit_interval: Option<Span>,
    pub attempts: Option<u32>,
    pub backoff: Option<Span>,
    pub on_error: Option<OnError>,
    /// The settings with which it writes a result for each record, if it does.
    pub output: Option<Merged>,
}

/// What decides how a consumer commits.
struct Evidence<'a> {
    behaviour: &'a mut ConsumerBehaviour,
    listener: Option<&'a Listener>,
    library: Library,
    merged: &'a mut Merged,
}

impl Builder<'_> {
    pub(super) fn handler(
        &mut self,
        sections: &[&Section],
        merged: &mut Merged,
        platform: Platform,
    ) -> Result<Handler, Error> {
        let mut behaviour = ConsumerBehaviour::of(sections);
        let listeners = sections.iter().filter_map(|section| section.listener.clone());
        let listener = listeners.reduce(|earlier, later| Listener {
            ack_mode: later.ack_mode.or(earlier.ack_mode),
            ack_count: later.ack_count.or(earlier.ack_count),
            concurrency: later.concurrency.or(earlier.concurrency),
        });
        let members = self.members(listener.as_ref().and_then(|it| it.concurrency.as_ref()))?;
        let parse = |text: &str| text.parse::<Span>().map_err(|error| error.remedy);
        let fallback = assumed(Span::millis(20), "a handler that keeps up");
        let processing = self.assumptions.ask(choices::PROCESSING, fallback, Vec::new(), parse)?;

        let (listener, library) = (listener.as_ref(), platform.client);
        let commit =
            self.commit(Evidence { behaviour: &mut behaviour, listener, library, merged })?;
        let mut doubts = Vec::new();
        if self.assumptions.is_answered(choices::COMMIT.0) {
            // A framework turns auto-commit off unless it is set.
            let is_on = commit.is_none() && behaviour.framework.is_some();
            merged.choose(Setting::EnableAutoCommit, is_on.then(|| "true".into()));
        } else {
            doubts.extend(sections.iter().filter_map(|it| it.commit_caveat.clone()));
            let is_manual = commit.is_some_and(|it| it != Commit::None);
            doubts.extend(behaviour.without_auto_commit.clone().filter(|_| is_manual));
            let is_free = commit.is_none() && doubts.is_empty();
            doubts.extend(behaviour.with_auto_commit.clone().filter(|_| is_free));
        }
        let on_error = self.on_error(sections, &behaviour, platform)?;
        if !self.assumptions.is_answered(choices::ON_ERROR.0) {
            doubts.extend(behaviour.error_caveat.clone());
        }
        for caveat in doubts {
            self.merger.warnings.add(&caveat.at, "", &caveat.message);
            merged.add_caveat(caveat);
        }

        let writes =
            commit == Some(Commit::Transaction) || behaviour.framework == Some(Framework::Streams);
        let output =
            writes.then(|| self.output(&behaviour.output, merged, platform)).transpose()?;
        let is_timed = matches!(commit, Some(Commit::Periodic | Commit::Transaction));
        let interval = behaviour.commit_interval.as_ref().filter(|_| is_timed);
        let mut number = |entry: Option<&Entry>, kind| self.number(entry?, kind, merged);
        let wait = |millis: u64| Span::millis(millis.min(LONGEST_WAIT));
        Ok(Handler {
            members,
            processing,
            framework: behaviour.framework.filter(|_| library == Library::Java),
            commit,
            commit_step: behaviour.commit_step,
            commit_interval: number(interval, CaveatKind::Consumer).map(wait),
            attempts: number(behaviour.attempts.as_ref(), CaveatKind::Errors)
                .map(|it| it.clamp(1, u32::MAX.into()) as u32),
            backoff: number(behaviour.backoff.as_ref(), CaveatKind::Errors).map(wait),
            on_error,
            output,
        })
    }

    /// One that cannot be read leaves the framework's default, and a caveat of this kind.
    fn number(&mut self, entry: &Entry, kind: CaveatKind, merged: &mut Merged) -> Option<u64> {
        let number = entry.value.trim().parse().ok();
        let is_settled =
            kind == CaveatKind::Errors && self.assumptions.is_answered(choices::ON_ERROR.0);
        if number.is_none() && !is_settled {
            let message = "This is not a number that can be read from these files. Write the number in its place.";
            self.merger.warnings.add(&entry.at, "", message);
            let caveat = Caveat::new(kind, &entry.at, message);
            merged.add_caveat(match kind {
                CaveatKind::Errors => caveat.settled_by(choices::ON_ERROR.0, OnError::Skip.name()),
                _ => caveat,
            });
        }
        number
    }

    fn members(&mut self, concurrency: Option<&Entry>) -> Result<u32, Error> {
        let stated =
            concurrency.and_then(|it| Some((it.value.trim().parse::<u32>().ok()?.max(1), &it.at)));
        let fallback = match (stated, concurrency) {
            (Some((count, at)), _) => (count, ValueSource::File(at.clone())),
            (None, Some(entry)) => {
                assumed(1, &format!("the value at {} cannot be read from these files", entry.at))
            }
            (None, None) => assumed(1, "the files don't say"),
        };
        let members = self.assumptions.count(choices::CONSUMERS, fallback, 10_000)?;
        if stated.is_none() && concurrency.is_some() {
            self.assumptions.try_each([1, 2]);
        }
        Ok(members)
    }

    fn output(
        &mut self,
        sections: &[Section],
        consumer: &mut Merged,
        platform: Platform,
    ) -> Result<Merged, Error> {
        let sections: Vec<&Section> = sections.iter().collect();
        let mut output = self.merger.merge(&sections, Scope::Producer, platform)?;
        self.settle(&mut output, Scope::Producer, platform)?;
        // The scenario names one for each member.
        output.settings.remove(&Setting::TransactionalId);
        std::mem::take(&mut output.caveats).into_iter().for_each(|it| consumer.add_caveat(it));
        Ok(output)
    }

    fn on_error(
        &mut self,
        sections: &[&Section],
        behaviour: &ConsumerBehaviour,
        platform: Platform,
    ) -> Result<Option<OnError>, Error> {
        let own = platform.client.rules(platform.release).on_error;
        let mut fallback = match (&behaviour.on_error, behaviour.framework) {
            (Some((policy, source)), _) => (policy.name(), source.clone()),
            (None, Some(it @ (Framework::SpringKafka | Framework::SpringCloudStream))) => {
                let reason = match &behaviour.error_caveat {
                    Some(caveat) => format!("in place of what {} does", caveat.at),
                    None => "as the files show no other".into(),
                };
                let why = format!("{}'s default error handler, {reason}", it.title());
                assumed(OnError::Skip.name(), &why)
            }
            (None, Some(it)) => {
                assumed(OnError::Close.name(), &format!("{}'s default", it.title()))
            }
            (None, None) if own != OnError::Crash => {
                assumed(own.name(), &format!("{}'s default", platform.client.title()))
            }
            (None, None) => assumed(UNKNOWN, "the files don't say"),
        };
        if let (Some(callee), ValueSource::Assumed(why)) = (&behaviour.unseen, &mut fallback.1)
            && behaviour.error_caveat.is_none()
        {
            *why += &format!(", if {}, which is not in these files, lets errors out", callee.name);
        }
        let options: Vec<&str> =
            [UNKNOWN].into_iter().chain(OnError::ALL.iter().map(|it| it.name())).collect();
        let answer = self.assumptions.pick(choices::ON_ERROR, fallback, &options)?;
        // Which of several handlers this consumer has is not known.
        let mut shown: Vec<&str> = sections
            .iter()
            .filter_map(|it| Some(it.behaviour.on_error.as_ref()?.0.name()))
            .collect();
        shown.sort_by_key(|it| (*it != answer, *it));
        shown.dedup();
        if shown.len() > 1 {
            self.assumptions.try_each(shown);
        }
        let is_stated =
            behaviour.on_error.is_some() || self.assumptions.is_answered(choices::ON_ERROR.0);
        Ok(answer.parse().ok().filter(|_| is_stated))
    }

    fn commit(&mut self, mut evidence: Evidence) -> Result<Option<Commit>, Error> {
        let mut fallback = self.shown_commit(&mut evidence);
        let other = evidence.behaviour.other_commit;
        if let (Some(_), ValueSource::File(at)) = (other, &fallback.1) {
            fallback.1 =
                ValueSource::Assumed(format!("the value at {at} may or may not be in force"));
        }
        let Evidence { behaviour, listener, merged, .. } = evidence;
        let options: Vec<&str> =
            [AUTO].into_iter().chain(Commit::ALL.iter().map(|it| it.name())).collect();
        let commit = self.assumptions.pick(choices::COMMIT, fallback, &options)?;
        let ack_mode = listener.and_then(|it| it.ack_mode.as_ref());
        if let Some(other) = other {
            self.assumptions.try_each([commit.as_str(), other.name()]);
        } else if ack_mode.is_some_and(|mode| placeholder::is_open(&mode.value))
            && commit == Commit::Sync.name()
        {
            self.assumptions.try_each([Commit::Sync.name(), Commit::Each.name()]);
        } else if behaviour.awaits_handler && !behaviour.shows_handler && behaviour.commit.is_none()
        {
            self.assumptions.try_each([commit.as_str(), Commit::Before.name()]);
        }
        if commit == Commit::None.name() && !self.assumptions.is_answered(choices::COMMIT.0) {
            // With no group to commit to, auto-commit does nothing.
            merged
                .settings
                .retain(|setting, it| *setting != Setting::EnableAutoCommit || it.is("false"));
        }
        Ok(commit.parse().ok())
    }

    fn shown_commit(&mut self, evidence: &mut Evidence) -> (&'static str, ValueSource) {
        let Evidence { behaviour, listener, library, merged } = evidence;
        let auto = merged.value(Setting::EnableAutoCommit, *library);
        let ack_mode = listener.and_then(|it| it.ack_mode.as_ref());
        let (sync, periodic) = (Commit::Sync.name(), Commit::Periodic.name());
        match (&behaviour.commit, auto) {
            (Some(commit), auto)
                if commit.value == Commit::None || auto.is_none_or(|it| it.0 == 0) =>
            {
                return (commit.value.name(), ValueSource::File(commit.at.clone()));
            }
            (_, Some((1, auto))) => {
                let at = auto.at.clone();
                if let Some(mode) = ack_mode {
                    let remedy =
                        format!("while auto-commit is on ({at}). Turn that off, or remove this.");
                    if names::letters(&mode.value).starts_with("manual") {
                        let message = format!("Spring refuses a manual ack mode {remedy}");
                        merged.add_caveat(self.cannot_start(&mode.at, &mode.spelt, &message));
                    } else {
                        let message = format!("Spring ignores the ack mode {remedy}");
                        self.merger.warnings.add(&mode.at, &mode.spelt, message);
                    }
                }
                return (AUTO, ValueSource::File(at));
            }
            _ => {}
        }
        let is_off = auto.is_some();
        if let Some(mode) = ack_mode {
            return self.spring_commit(mode, listener.and_then(|it| it.ack_count.as_ref()), merged);
        }
        // Only kafka-go's interval holds with auto-commit off.
        let timer = merged
            .value(Setting::AutoCommitIntervalMs, *library)
            .filter(|it| it.0 > 0 && *library == Library::KafkaGo);
        match (behaviour.framework, timer) {
            (Some(Framework::SpringKafka | Framework::SpringCloudStream), _) => {
                assumed(sync, "Spring's default ack mode, BATCH, commits after each poll's records")
            }
            (Some(Framework::Connect), _) => {
                assumed(periodic, "the connector flushes what it was given before Connect commits")
            }
            (Some(Framework::Quarkus), _) => {
                assumed(periodic, "the application acknowledges each record after processing it")
            }
            (Some(Framework::Streams), _) => assumed(
                periodic,
                "the topology keeps no state, and writes one result for each record",
            ),
            (None, Some((millis, given))) if is_off => {
                behaviour.commit_interval =
                    Some(Entry::new("CommitInterval", &millis.to_string(), given.at.clone()));
                (periodic, ValueSource::File(given.at.clone()))
            }
            _ if behaviour.awaits_handler && !behaviour.shows_handler => assumed(
                if is_off { sync } else { AUTO },
                "ConsumeClaim, which marks the offsets, is not in these files",
            ),
            _ if is_off => assumed(
                sync,
                "auto-commit is off, so the application commits after each poll's records",
            ),
            _ => assumed(AUTO, "enable.auto.commit is on by default"),
        }
    }

    fn spring_commit(
        &mut self,
        mode: &Entry,
        count: Option<&Entry>,
        merged: &mut Merged,
    ) -> (&'static str, ValueSource) {
        let (sync, each, at) = (Commit::Sync.name(), Commit::Each.name(), &mode.at);
        let manual = format!("the listener acknowledges each record after processing it ({at})");
        let counts_one = count.is_none_or(|it| it.value.trim() == "1");
        match names::letters(&mode.value).as_str() {
            "batch" => (sync, ValueSource::File(at.clone())),
            "count" | "counttime" if counts_one => (sync, ValueSource::File(at.clone())),
            "record" => (each, ValueSource::File(at.clone())),
            "manual" => assumed(sync, &manual),
            "manualimmediate" => assumed(each, &manual),
            "time" => (Commit::Periodic.name(), ValueSource::File(at.clone())),
            "counttime" => assumed(
                Commit::Periodic.name(),
                &format!("the time runs out before the count at {at} is reached"),
            ),
            "count" => {
                if !self.assumptions.is_answered(choices::COMMIT.0) {
                    let message = "Commits after a count of records are not modelled. Use BATCH, RECORD or TIME, or assume commit=periodic to check it as TIME.";
                    merged.add_caveat(Caveat::new(CaveatKind::Consumer, at, message));
                }
                assumed(sync, &format!("the nearest to the ack mode at {at}"))
            }
            _ if placeholder::is_open(&mode.value) => {
                self.merger.warnings.add(at, &mode.spelt, placeholder::UNRESOLVED);
                assumed(sync, &format!("the value at {at} cannot be read from these files"))
            }
            _ => {
                let message = "Spring refuses this value. Use one of: record, batch, time, count, count_time, manual, manual_immediate.";
                merged.add_caveat(self.cannot_start(at, &mode.spelt, message));
                assumed(sync, &format!("Spring's default, as it refuses the value at {at}"))
            }
        }
    }
}
