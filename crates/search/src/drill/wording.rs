//! The sentences of a drill.

use std::collections::BTreeMap;

use highwater_audit::{Count, Judgement};
use highwater_explain::{event_clause, number, plural, span, target_name, zone_name};
use highwater_scenario::{Action, Node, Plan, Scenario, Setting, Span, Target};

use super::schedules::{RESTART, absence};
use super::{DrillRun, Failure};
use crate::layout::{self, Exposure};
use crate::service::Stall;
use crate::{Drill, Guarantee};

pub(crate) const NO_ZONES: &str = "Nothing says which zone each broker is in. Add the files that \
    give broker.rack or the pods' zones, or assume racks=a,b,c. In a scenario, give the cluster racks.";

pub(crate) fn too_many_zones(zones: usize, most: usize) -> String {
    format!(
        "The cluster has {zones} racks, and a drill tries at most {most}. Give the brokers \
         that can fail together one rack's name."
    )
}

impl Drill {
    /// Such as `down 11 s`.
    pub fn downtime_in_words(&self) -> String {
        match self.downtime {
            _ if self.lasts_with_fault => "down throughout".to_owned(),
            Span::ZERO => "no downtime".to_owned(),
            time => format!("down {}", seconds(time)),
        }
    }
}

/// Always in seconds, which are what a limit is given in.
fn seconds(time: Span) -> String {
    match time.0.div_ceil(100_000) {
        tenths if tenths % 10 == 0 => format!("{} s", number(tenths / 10)),
        tenths => format!("{}.{} s", number(tenths / 10), tenths % 10),
    }
}

fn measured(drill: &Drill) -> String {
    let slowest = seconds(drill.slowest_write);
    match drill.downtime {
        Span::ZERO => format!("There was no downtime, and the slowest write took {slowest}."),
        time if drill.lasts_with_fault => {
            format!("The downtime was {} here, and lasts as long as the fault.", seconds(time))
        }
        time => format!(
            "The downtime was {} at worst, and the slowest write took {slowest}.",
            seconds(time)
        ),
    }
}

pub(crate) fn none_found(
    goal: Guarantee,
    drill: &Drill,
    runs: usize,
    away: Span,
    limit: Option<Span>,
) -> String {
    let cluster = &drill.scenario.cluster;
    let (away, restart) = (span(away), span(RESTART));
    let (loses, disk) = match cluster.ephemeral {
        true => ("loses power and its disks", ", comes back with an empty disk"),
        false => ("loses power", ""),
    };
    let tried = match goal {
        Guarantee::NoFailedWrites => format!(
            "One broker crashes or stops, for {away}. Whether that can lose a record is for no_loss to say."
        ),
        Guarantee::SurvivesZoneOutage => format!("Each zone {loses}, or is cut off, for {away}."),
        Guarantee::SurvivesRollingRestart => format!(
            "Each broker is down for {restart}{disk}, and is in sync again before the next one stops."
        ),
        _ => format!(
            "Each zone {loses}, or is cut off, for {away}, while a roll has another broker down for {restart}. The roll then waits."
        ),
    };
    let within = limit.map(|it| format!(" The downtime is within the limit of {}.", seconds(it)));
    format!(
        "None found in {}. {tried} {}{}{}",
        plural(runs as u64, "run"),
        measured(drill),
        within.unwrap_or_default(),
        assumed(goal, &drill.scenario)
    )
}

pub(crate) fn broken(goal: Guarantee, drill: &Drill, sentence: &str) -> String {
    format!("{sentence} {}{}", measured(drill), assumed(goal, &drill.scenario))
}

fn assumed(goal: Guarantee, scenario: &Scenario) -> &'static str {
    match scenario.cluster.controllers {
        None if goal.needs_zones() && scenario.cluster.controller_racks.is_empty() => {
            " Nothing says where the controllers are, so their quorum is assumed to outlive any zone."
        }
        None if !scenario.cluster.combined && !goal.needs_zones() => {
            " Nothing says where the controllers are, so they are assumed to run apart from the brokers."
        }
        _ => "",
    }
}

pub(crate) fn failure(
    scenario: &Scenario,
    plan: &Plan,
    judgement: &Judgement,
    run: &DrillRun,
) -> String {
    let rolls = scenario.events.iter().any(|it| matches!(it.action, Action::Roll(_)));
    let occasion = match absence(&scenario.events) {
        Some(fault) => {
            format!("When {}{}", event_clause(fault), if rolls { " during a roll" } else { "" })
        }
        None if scenario.cluster.ephemeral => {
            "In a roll that replaces each broker's disk".to_owned()
        }
        None => "In a rolling restart".to_owned(),
    };
    let report = &judgement.report;
    let group = |id: highwater_scenario::GroupId| &plan.groups[id.index()].name;
    let are = |count| if count == 1 { "is" } else { "are" };
    let failing = format!(
        "{} {}",
        plural(report.failed, "write"),
        if report.failed == 1 { "fails" } else { "fail" }
    );
    let (what, count) = match run.failure {
        Some(Failure::Lost) => (
            format!("{} {} lost", plural(report.lost, "acknowledged record"), are(report.lost)),
            Count::Lost,
        ),
        Some(Failure::Unwritable) => {
            let and = if report.failed > 0 { format!(", and {failing}") } else { String::new() };
            (format!("a partition takes no writes until it is back{and}"), Count::Failed)
        }
        Some(Failure::Stalled(Stall::Group(id))) => {
            (format!("group {} stops making progress", group(id)), Count::Failed)
        }
        Some(Failure::Stalled(Stall::Output(id))) => {
            (format!("what group {} writes no longer succeeds", group(id)), Count::Failed)
        }
        Some(Failure::Stalled(Stall::Writes)) => {
            ("a producer's writes do not resume".to_owned(), Count::Failed)
        }
        Some(Failure::TooLong(limit)) => (
            format!(
                "a partition takes no writes for {}, which is over the limit of {}",
                seconds(run.downtime),
                seconds(limit)
            ),
            Count::Failed,
        ),
        Some(Failure::Failed) | None => (failing, Count::Failed),
    };
    // No broker is named, since a drill's brokers may be numbered unlike the user's.
    let mut causes = BTreeMap::new();
    for harm in judgement.harms.iter().filter(|harm| harm.count == count) {
        *causes.entry(harm.cause).or_insert(0) += 1;
    }
    let commonest = causes.into_iter().max_by_key(|it| it.1);
    let why = commonest.map(|it| format!(" {}", highwater_explain::cause(it.0)));
    format!("{occasion}, {what}.{}", why.unwrap_or_default())
}

/// Which of the user's partitions the run had. `index` is unset if it is only one that Kafka
/// might place so.
pub(crate) struct Placed<'a> {
    pub topic: &'a str,
    pub index: Option<usize>,
    pub is_assigned: bool,
    /// The zone, how many of the partition's replicas it holds, and how many there are.
    pub zone: Option<(&'a str, usize, usize)>,
    /// The topic's other partitions with at least as many replicas in some zone.
    pub others: usize,
}

pub(crate) fn placed(Placed { topic, index, is_assigned, zone, others }: Placed) -> String {
    let partition = match index {
        Some(index) => format!("partition {index} of {topic}"),
        None => format!("a partition of {topic}"),
    };
    let zone = zone.map(|(zone, held, all)| (zone_name(zone), held, all));
    let share = zone.map(|(zone, held, all)| match (held, all) {
        (0, _) => format!("none of its replicas in {zone}"),
        (_, 1) => format!("its only replica in {zone}"),
        _ => format!("{held} of its {all} replicas in {zone}"),
    });
    let mut text = match (share, is_assigned) {
        (Some(share), true) => format!(" The worst run had {partition}, which has {share}."),
        (Some(share), false) => format!(
            " The replicas are assumed to be where Kafka would put them, so {partition} has {share}."
        ),
        (None, _) => format!(" The worst run had {partition}."),
    };
    if others > 0 {
        let verb = if others == 1 { "is" } else { "are" };
        text += &format!(
            " At least {} {verb} placed as badly.",
            plural(others as u64, "other partition")
        );
    }
    text
}

/// What would help, where no setting does. `plan` is that of the failed run.
pub(crate) fn advice(scenario: &Scenario, plan: &Plan, failure: Failure) -> Option<String> {
    let target = absence(&scenario.events).and_then(|it| it.target.as_ref());
    let mut sentences = Vec::from_iter(target.and_then(|it| no_majority(plan, it)));
    if let Some(Target::Rack(zone)) = target {
        sentences.extend(too_few_outside(plan, zone));
    }
    match failure {
        Failure::Lost if scenario.cluster.ephemeral => {
            sentences.push("Give the brokers storage that outlives them.".to_owned())
        }
        Failure::TooLong(_) if sentences.is_empty() => sentences.push(
            "Much of the downtime is the time that it takes to notice a failure, or to restart a \
             broker that a partition cannot do without. Allow more, or keep more replicas in sync."
                .to_owned(),
        ),
        _ => {}
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// If the quorum goes with the target.
pub(crate) fn no_majority(plan: &Plan, target: &Target) -> Option<String> {
    let goes = |&&voter: &&Node| match target {
        Target::Rack(zone) => plan.rack_of(voter) == Some(zone),
        _ => plan.target_of(voter) == *target,
    };
    let (gone, all) = (plan.voters.iter().filter(goes).count(), plan.voters.len());
    let noun = if plan.rules.zookeeper { "ZooKeeper server" } else { "controller" };
    let share = match all {
        1 => format!("the only {noun}"),
        _ => format!("{gone} of the {all} {noun}s"),
    };
    let remedy = match target {
        Target::Rack(_) => format!("Run three {noun}s, each in a zone of its own."),
        _ => format!("Run three {noun}s."),
    };
    (all - gone < plan.majority()).then(|| {
        let target = target_name(target);
        format!(
            "Losing {target} takes {share}, which leaves no majority to elect a leader. {remedy}"
        )
    })
}

/// If the zone takes more replicas of a partition in use than it can spare.
fn too_few_outside(plan: &Plan, zone: &str) -> Option<String> {
    let exposure = Exposure::HeldIn(zone.to_owned());
    let zones = layout::zones(plan).into_iter().filter(|it| plan.racks.contains(it)).count();
    crate::moves::partitions_in_use(plan).into_iter().find_map(|partition| {
        let (topic, replicas) = (plan.topic(partition.topic), plan.replicas(partition));
        let least = plan.config.topic(partition.topic).number(Setting::MinInsyncReplicas) as usize;
        let (all, outside) = (replicas.len(), replicas.len() - exposure.count(plan, replicas));
        let spare = all.saturating_sub(least);
        let remedy = match spare {
            0 => "It needs more replicas, in other zones.".to_owned(),
            _ if spare * zones >= all => format!(
                "Reassign its partitions so that no zone holds more than {} of any.",
                plural(spare as u64, "replica")
            ),
            _ => format!(
                "No placement over {} avoids that. Spread the brokers over {} zones, and then reassign the partitions.",
                plural(zones as u64, "zone"),
                all.div_ceil(spare)
            ),
        };
        (outside < least.min(all)).then(|| {
            format!(
                "Without {}, a partition of {} has {} left, and min.insync.replicas is {least}. {remedy}",
                zone_name(zone),
                topic.name,
                plural(outside as u64, "replica")
            )
        })
    })
}
