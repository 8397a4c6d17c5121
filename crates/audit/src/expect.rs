//! A scenario's `[expect]` table, held against the report.

use std::fmt;

use highwater_history::{ErrorCode, LeaderEpoch, Leadership, Offset};
use highwater_scenario::plan::Action;
use highwater_scenario::scenario::{Expectation, Expected};
use highwater_scenario::{BrokerId, Error, Partition, Plan, TopicId};

use crate::tree::Value;
use crate::{Cause, GroupReport, PartitionReport, Report};

/// An expectation that the run did not meet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub expectation: Expectation,
    pub found: Value,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} is {}, expected ", self.expectation.path.join("."), self.found)?;
        match &self.expectation.expected {
            Expected::Exactly(number) => write!(f, "{number}"),
            Expected::Above(number) => write!(f, "more than {number}"),
            Expected::Below(number) => write!(f, "less than {number}"),
            Expected::Between(low, high) => write!(f, "{low} to {high}"),
            Expected::Brokers(brokers) => Value::brokers(brokers).fmt(f),
            Expected::Nothing => Value::Null.fmt(f),
        }
    }
}

/// Finds, without running, any unknown field, group, partition, error or cause.
pub fn validate(plan: &Plan, expectations: &[Expectation]) -> Result<(), Error> {
    if expectations.is_empty() {
        return Ok(());
    }
    let everything = fullest_report(plan).tree(plan);
    expectations.iter().try_for_each(|expectation| {
        let problem = unknown_key(&everything, &expectation.path)
            .or_else(|| wrong_kind(everything.find(&expectation.path)?, expectation));
        problem
            .map_or(Ok(()), |error| Err(Error { line: expectation.line, ..error }.under("expect")))
    })
}

/// The expectations, already validated, that the report does not meet.
pub fn check(plan: &Plan, report: &Report, expectations: &[Expectation]) -> Vec<Mismatch> {
    let tree = report.tree(plan);
    let mismatch = |expectation: &Expectation| {
        let counts = match expectation.path.as_slice() {
            [table, _] => table == "errors" || table == "causes",
            [_, _, table, _] => table == "behind",
            _ => false,
        };
        let absent = if counts { Value::Number(0) } else { Value::Null };
        let found = tree.find(&expectation.path).cloned().unwrap_or(absent);
        let met = meets(&found, &expectation.expected);
        (!met).then(|| Mismatch { expectation: expectation.clone(), found })
    };
    expectations.iter().filter_map(mismatch).collect()
}

fn meets(found: &Value, expected: &Expected) -> bool {
    match (found, expected) {
        (Value::Number(found), Expected::Exactly(number)) => found == number,
        (Value::Number(found), Expected::Above(number)) => found > number,
        (Value::Number(found), Expected::Below(number)) => found < number,
        (Value::Number(found), Expected::Between(low, high)) => (low..=high).contains(&found),
        (Value::List(found), Expected::Brokers(brokers)) => {
            found.len() == brokers.len()
                && found.iter().all(|it| brokers.iter().any(|id| *it == Value::Number(id.0.into())))
        }
        (Value::Null, Expected::Nothing) => true,
        _ => false,
    }
}

fn unknown_key(everything: &Value, path: &[String]) -> Option<Error> {
    let depth = (0..path.len()).find(|&depth| everything.find(&path[..=depth]).is_none())?;
    let (known, key) = (&path[..depth], &path[depth]);
    let Some(Value::Table(fields)) = everything.find(known) else {
        let error = Error::new("this is a single value, with no fields", "End the name here.");
        return Some(error.under(&known.join(".")));
    };
    let noun = match known.last().map(String::as_str) {
        Some("groups") if depth == 1 => "group",
        Some("errors") if depth == 1 => "error",
        Some("causes") if depth == 1 => "cause",
        Some("behind") if depth == 3 => "cause",
        Some("partitions" | "committed") if depth != 2 => "partition",
        Some("log_end") if depth == 3 => "replica",
        _ => "field",
    };
    let names: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
    Some(Error::unknown(noun, key, &names).under(&known.join(".")))
}

fn wrong_kind(value: &Value, expectation: &Expectation) -> Option<Error> {
    let (cause, remedy) = match (value, &expectation.expected) {
        (Value::Table(_), _) => ("this is a table", "Name one of its fields."),
        _ if matches!(expectation.path[0].as_str(), "outages" | "operations") => {
            ("this is a list of intervals", "Use `price.unavailable_us` or `unfinished`.")
        }
        (Value::List(_), Expected::Brokers(_)) => return None,
        (Value::List(_), _) => ("this is a list", "Write one, such as [1, 2, 3]."),
        (Value::Text(_), _) => ("this changes with every version", "Remove the line."),
        (_, Expected::Brokers(_)) => ("this is a number", r#"Write one, "> 0" or "1..5"."#),
        _ => return None,
    };
    Some(Error::new(cause, remedy).under(&expectation.path.join(".")))
}

fn possible_replicas(plan: &Plan, partition: Partition) -> impl Iterator<Item = BrokerId> {
    let moves = plan.events.iter().filter_map(move |event| match &event.action {
        Action::Reassign { topic, assignment } if *topic == partition.topic => {
            assignment.get(usize::from(partition.index))
        }
        _ => None,
    });
    plan.replicas(partition).iter().chain(moves.flatten()).copied()
}

/// A report with every key that a run of the plan could give.
fn fullest_report(plan: &Plan) -> Report {
    let topics = (0..).map(TopicId).zip(plan.topics.iter());
    let partitions = topics.flat_map(|(topic, spec)| {
        (0..spec.assignment.len() as u16).map(move |index| Partition { topic, index })
    });
    let leader_epoch = LeaderEpoch(0);
    let partitions: Vec<_> = partitions
        .map(|partition| PartitionReport {
            partition,
            state: Leadership { leader: None, leader_epoch, isr: Vec::new(), elr: Vec::new() },
            adding: Vec::new(),
            removing: Vec::new(),
            high_watermark: Offset(0),
            log_start: Offset(0),
            log_end: possible_replicas(plan, partition).map(|broker| (broker, Offset(0))).collect(),
        })
        .collect();
    let readable =
        partitions.iter().filter(|it| !plan.topic(it.partition.topic).kind.is_internal());
    let committed = readable.map(|it| (it.partition, Offset(0))).collect();
    let causes: Vec<_> = Cause::ALL.iter().map(|&cause| (cause, 0)).collect();
    let group = GroupReport { committed, behind: causes.clone(), ..GroupReport::default() };
    Report {
        errors: ErrorCode::ALL.iter().map(|&error| (error, 0)).collect(),
        causes,
        groups: vec![group; plan.groups.len()],
        partitions,
        ..Report::default()
    }
}
