//! Whether a record is passed over for good when its handler throws for a while.

use highwater_explain::{plural, span};
use highwater_scenario::scenario::Consumer;
use highwater_scenario::{
    Action, ConsumerId, Event, Instant, Node, OnError, Plan, Scenario, Span, plan,
};

use crate::Guarantee::NoSkipsOnError;
use crate::moves::{Move, Role};
use crate::runner::Runner;
use crate::schedule::{self, Schedule};
use crate::seeds::SchedulePicker;
use crate::service::Service;
use crate::system::System;
use crate::testbed::Testbed;
use crate::timers::{LONGEST, whole_seconds};
use crate::workload::Workload;

pub(crate) const NO_POLICY: &str = "Nothing says what the application does when its handler \
    throws, and that decides it. Give on_error in a scenario, or for files assume on-error=crash, \
    close, skip, skip_batch, retry or dead_letter.";

/// The scenario, a framework or the library says what follows an exception. Otherwise the
/// simulation lets the process crash, which is only a guess at the user's code.
pub(crate) fn has_policy(consumer: &Consumer) -> bool {
    consumer.on_error.is_some()
        || consumer.framework.is_some()
        || consumer.driver().on_error != OnError::Crash
}

/// Each member that has a policy throws until its attempts are used up, at each moment that
/// matters to it, and then for as long as any fault lasts.
pub(crate) fn schedules(runner: &mut Runner, system: &System, service: &Service) -> Vec<Schedule> {
    let (testbed, since) = (system.testbed(Workload::Steady), service.since(Workload::Steady));
    let plan = testbed.plan();
    let calm = [Schedule::calm(Workload::Steady, 0), Schedule::calm(Workload::Brisk, 0)];
    let moments = runner.map(system, &calm, |_| since, Testbed::moments);
    let (mut short, mut long) = (Vec::new(), Vec::new());
    for (id, planned) in (0..).map(ConsumerId).zip(&plan.consumers) {
        if !has_policy(&testbed.consumers[id.index()]) {
            continue;
        }
        let node = Node::Consumer(id);
        let throws = |lasts| {
            let fault = Event::new(Instant::ZERO, Action::Poison, Some(plan.target_of(node)));
            Move { node, fault: Event { lasts: Some(lasts), ..fault }, role: Role::Alone }
        };
        let attempts =
            (planned.processing + planned.driver.backoff_max) * planned.driver.attempts.into();
        let brief = throws((whole_seconds(attempts) + testbed.timers.margin * 2).min(LONGEST));
        for on in moments.iter().flatten() {
            short.push(on.schedule(&brief, on.quiet));
            short.extend(on.aimed(&brief));
        }
        // A new group has no commit to go back to.
        let first = service.first_records[planned.group.index()];
        short.extend(first.map(|at| calm[0].with(vec![brief.at(at)])));
        long.push(calm[0].with(vec![throws(LONGEST).at(since)]));
    }
    short.into_iter().chain(long).map(with_restart).collect()
}

/// A supervisor starts whatever has exited, and it is then that an early commit shows.
fn with_restart(mut schedule: Schedule) -> Schedule {
    let over = schedule.events.iter().map(schedule::end).max().unwrap_or_default();
    schedule.events.push(Event::new(over + Span::seconds(1), Action::Start, None));
    schedule
}

/// The schedules that skip a record, and how many were tried.
pub(crate) fn search(
    runner: &mut Runner,
    system: &System,
    service: &Service,
) -> (SchedulePicker, u64) {
    let (mut picker, mut runs) = (SchedulePicker::default(), 0);
    for batch in schedules(runner, system, service).chunks(4) {
        runs += batch.len() as u64;
        for (schedule, trial) in batch.iter().zip(runner.trials(system, batch)) {
            if let Some(harm) = trial.and_then(|it| it.breach(NoSkipsOnError)) {
                picker.offer(runner, system, schedule, harm);
            }
        }
        if picker.is_sure() {
            break;
        }
    }
    (picker, runs)
}

pub(crate) fn none_found(runs: u64, scenario: &Scenario, plan: &Plan) -> String {
    format!(
        "None found in {} in which a handler throws for up to {}, with no other fault. {}",
        plural(runs, "run"),
        span(LONGEST),
        policies(scenario, plan)
    )
}

/// What each kind of consumer was taken to do, and on whose word.
pub(crate) fn policies(scenario: &Scenario, plan: &Plan) -> String {
    let mut sentences = Vec::new();
    for (given, planned) in scenario.consumers.iter().zip(&plan.consumers) {
        let sentence = policy(given, planned);
        if has_policy(given) && !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    sentences.join(" ")
}

fn policy(given: &Consumer, planned: &plan::Consumer) -> String {
    let then = match planned.driver.on_error {
        OnError::Crash => "exits without closing the consumer",
        OnError::Close => "closes the consumer and stops until it is started again",
        OnError::Skip => "goes on with the next record",
        OnError::SkipBatch => "drops the rest of the poll",
        OnError::Retry => "goes back to the record, for as long as it takes",
        OnError::DeadLetter => "sets the record aside as a dead letter",
    };
    let when = match planned.driver.attempts {
        1 => "When its handler throws".to_owned(),
        attempts => format!("After {} at a record", plural(attempts.into(), "attempt")),
    };
    let mut text = match given.on_error {
        Some(_) => format!("{when}, the application {then}."),
        None => format!(
            "{when}, {} by default {then}. This assumes that no code of yours handles the error.",
            planned.framework.map_or(planned.client.title(), |it| it.title())
        ),
    };
    if planned.driver.on_error == OnError::DeadLetter {
        text = format!("{text} {DEAD_LETTERS}");
    }
    text
}

pub(crate) const DEAD_LETTERS: &str = "A dead letter does not count as skipped, but it stays \
    unprocessed until someone replays it, and writing it is taken to succeed.";
