//! What must be true at the end of a random scenario.

use std::rc::Rc;

use highwater_audit::{Count, Obstacle, PartitionReport, WriteOutage};
use highwater_history::Leadership;
use highwater_replay::Run;
use highwater_scenario::plan::{Action, Event, Target};
use highwater_scenario::{Commit, GroupId, Instant, LinkFault, Node, Outage, Plan, Scenario, Span};

use crate::Temper;
use crate::recount::Recount;

/// Far above what any generated scenario needs, so that reaching it means the model is spinning.
const MAX_EVENTS: u64 = 20_000_000;

/// Runs the scenario, and returns how many events it took or what is wrong.
pub fn check(text: &str, temper: Temper) -> Result<u64, String> {
    let plan = Scenario::parse(text).and_then(|scenario| scenario.plan());
    let mut run = Run::new(Rc::new(plan.map_err(|error| format!("refused: {error}"))?));
    let mut recount = Recount::default();
    settle(&mut run, temper, &mut recount)?;
    let judgement = run.judge();
    let report = &judgement.report;
    if let Some(violation) = report.violations.first() {
        return Err(format!("broken: {} ({violation:?})", violation.invariant.rule()));
    }
    if report.partitions.iter().any(awaits_a_removed_replica) {
        return Ok(run.events());
    }
    recount.compare(&run, &judgement)?;
    require(report.price.unavailable <= run.now() - Instant::ZERO, "outages fit in the run")?;
    // No topic is created with more replicas than there are brokers, and before 3.7 a minimum
    // above the replication factor can never be met.
    let is_by_design = |outage: &WriteOutage| {
        run.plan().topic(outage.partition.topic).assignment.is_empty()
            || !run.plan().rules.strict_min_isr
                && matches!(outage.obstacle, Obstacle::TooFewInSync { .. })
    };
    require(judgement.open_outages().iter().all(is_by_design), "a mended cluster takes writes")?;
    if temper == Temper::Careful {
        for count in
            [Count::Lost, Count::Stranded, Count::Duplicated, Count::Skipped, Count::Phantom]
        {
            require(
                report.count(count) == 0,
                &format!("careful settings leave nothing {count:?}"),
            )?;
        }
        require(
            report.reordered == 0 || can_outlive_its_producer(run.plan()),
            "careful settings keep order",
        )?;
        for (group, counts) in (0..).map(GroupId).zip(&report.groups) {
            let mut members =
                run.plan().consumers.iter().filter(|consumer| consumer.group == group);
            let is_atomic = members.all(|consumer| consumer.driver.commit == Commit::External);
            require(
                !is_atomic || counts.reprocessed == 0,
                "offsets stored with the result repeat nothing",
            )?;
        }
    }
    Ok(run.events())
}

/// Runs until the mended cluster has caught up, and with careful settings every group too. A slow
/// consumer can need much longer than the rest.
fn settle(run: &mut Run, temper: Temper, recount: &mut Recount) -> Result<(), String> {
    let (mut until, mut budget) = (Instant::ZERO + Span::seconds(240), MAX_EVENTS);
    while until <= run.plan().end() {
        let arrived = run.watch(until, &mut budget, &mut |_, fact| recount.observe(fact));
        require(arrived, "the run ends within its events")?;
        let mut groups = (0..run.plan().groups.len() as u16).map(GroupId);
        let report = run.report();
        if report.partitions.iter().any(awaits_a_removed_replica) {
            return Ok(());
        }
        if run.audit().cluster_caught_up()
            && report.operations.iter().all(|operation| operation.until.is_some())
            && (temper != Temper::Careful || groups.all(|group| run.audit().group_caught_up(group)))
        {
            return Ok(());
        }
        until = until + Span::millis(7_321);
    }
    require(false, "all catch up once mended")
}

/// Kafka leaves such a partition offline, and nothing but an unclean election mends it.
fn awaits_a_removed_replica(partition: &PartitionReport) -> bool {
    let is_replica = |broker| partition.log_end.iter().any(|(replica, _)| replica == broker);
    let Leadership { leader, elr, .. } = &partition.state;
    leader.is_none() && !elr.is_empty() && !elr.iter().any(is_replica)
}

/// A request on a slowed link can arrive after its producer has crashed and started again.
/// Idempotence orders the writes of one process only.
fn can_outlive_its_producer(plan: &Plan) -> bool {
    let crashes = |event: &Event| {
        event.action == Action::Down(Outage::Crash)
            && matches!(event.targets[..], [Target::Node(Node::Producer(_))])
    };
    let slows = |event: &Event| matches!(event.action, Action::Link(LinkFault::Slow { .. }));
    plan.events.iter().any(crashes) && plan.events.iter().any(slows)
}

fn require(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("not so: {rule}")) }
}
