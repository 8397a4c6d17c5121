//! Makes the findings' changes together in the user's files, and checks those again.

use std::collections::BTreeMap;

use highwater_import::Purpose;
use highwater_search::{Guarantee, Outcome};

use crate::change::ProposedChange;
use crate::judge::Judge;
use crate::{FlowReport, Gate, Remedy, Report, System, Waiver, rank, settle};

pub fn find(
    system: &System,
    gate: &Gate,
    report: &mut Report,
    judge: &mut Judge,
) -> Option<Remedy> {
    let purpose = if gate.edits_only { Purpose::Write } else { Purpose::Show };
    // Places in the list of findings.
    let mut chosen = Vec::new();
    for (index, finding) in report.findings.iter_mut().enumerate() {
        if finding.changes.is_empty() || matches!(finding.waiver, Some(Waiver::Exception(_))) {
            continue;
        }
        let changed = system.changed(&finding.changes, purpose);
        (finding.diffs, finding.steps) = (changed.diffs, changed.steps);
        if !gate.edits_only || !changed.needs_more && !finding.required.is_empty() {
            chosen.push(index);
        }
    }
    while !chosen.is_empty() {
        let changed = system.changed(&together(report, &chosen), purpose);
        let guarantees = worth_checking(report, gate);
        let mut after = (changed.system)().map(|it| Box::new(judge.again(&it, &guarantees)));
        if let Ok(after) = &mut after {
            keep_waivers(&report.flows, &mut after.flows);
            settle::finish(after);
        }
        let flows = after.as_ref().map_or(&[][..], |it| &it.flows);
        let before = chosen.len();
        match &after {
            _ if !gate.edits_only => {}
            Ok(_) if !changed.needs_more => leave_out_harmful(report, flows, &mut chosen),
            _ => chosen.truncate(before / 2),
        }
        if chosen.len() == before {
            confirm(report, &chosen, flows);
            let newly_broken = newly_broken(report, flows);
            return Some(Remedy {
                edits: changed.edits,
                diffs: changed.diffs,
                steps: changed.steps,
                after,
                newly_broken,
            });
        }
    }
    None
}

/// Where two findings want different values, the worse one has its way.
fn together(report: &mut Report, chosen: &[usize]) -> Vec<ProposedChange> {
    let mut all: Vec<ProposedChange> = Vec::new();
    for &index in chosen {
        let finding = &mut report.findings[index];
        let is_free = |it: &&ProposedChange| !all.iter().any(|known| known.has_same_target(it));
        let new: Vec<_> = finding.changes.iter().filter(is_free).cloned().collect();
        finding.is_overruled =
            finding.changes.iter().any(|it| !all.contains(it) && !new.contains(it));
        all.extend(new);
    }
    all
}

/// A change may break what held, so all is checked but what no setting cures anywhere.
fn worth_checking(report: &Report, gate: &Gate) -> Vec<Guarantee> {
    let may_hold = |guarantee: &Guarantee| {
        let mut verdicts = report.flows.iter().filter_map(|flow| flow.verdict(*guarantee));
        verdicts.any(|it| {
            it.fix.is_some()
                || gate.edits_only && gate.requires(it)
                || matches!(it.outcome, Outcome::NoneFound | Outcome::NotJudged)
                    && !it.lacks_premise()
        })
    };
    Guarantee::ALL.into_iter().filter(may_hold).collect()
}

type ById<'a> = BTreeMap<(&'a str, Option<&'a str>, &'a str), &'a FlowReport>;

fn by_id(flows: &[FlowReport]) -> ById<'_> {
    flows.iter().map(|it| (it.id(), it)).collect()
}

/// The second check looks for no fixes, so it cannot tell a release's limit by itself.
fn keep_waivers(before: &[FlowReport], after: &mut [FlowReport]) {
    let before = by_id(before);
    for flow in after {
        let waivers = before.get(&flow.id()).map(|it| it.waivers.clone()).unwrap_or_default();
        let limits = waivers.into_iter().filter(|it| it.1 == Waiver::ReleaseLimit);
        flow.waivers.extend(limits);
    }
}

/// Nothing is written that makes a required guarantee worse anywhere, or stops a flow from working.
fn leave_out_harmful(report: &Report, after: &[FlowReport], chosen: &mut Vec<usize>) {
    let before = by_id(&report.flows);
    let is_worse = |flow: &&FlowReport| {
        let Some(old) = before.get(&flow.id()) else { return flow.failures().next().is_some() };
        let rank_before = |guarantee| old.verdict(guarantee).map_or(0, |it| rank(&it.outcome));
        old.in_service && !flow.in_service
            || flow.failures().any(|it| rank(&it.outcome) > rank_before(it.guarantee))
    };
    let harmed: Vec<&FlowReport> = after.iter().filter(is_worse).collect();
    let is_near = |flow: &FlowReport| {
        let shares = |it: &&FlowReport| {
            it.topic == flow.topic || it.application.is_some() && it.application == flow.application
        };
        harmed.iter().any(shares)
    };
    let count = chosen.len();
    chosen.retain(|it| !report.findings[*it].flows.iter().any(|it| is_near(&report.flows[*it])));
    if chosen.len() == count && !harmed.is_empty() {
        chosen.truncate(count / 2);
    }
}

fn confirm(report: &mut Report, chosen: &[usize], after: &[FlowReport]) {
    let after = by_id(after);
    let outcome = |&(index, guarantee): &(usize, Guarantee)| {
        let verdict = after.get(&report.flows[index].id()).and_then(|it| it.verdict(guarantee));
        verdict.map_or(&Outcome::NotJudged, |it| &it.outcome)
    };
    for &index in chosen {
        let finding = &mut report.findings[index];
        finding.after = finding.cells.iter().map(outcome).max_by_key(|it| rank(it)).cloned();
        let is_confirmed = |guarantee: &Guarantee| {
            let mut cells = finding.cells.iter().filter(|it| it.1 == *guarantee);
            cells.all(|it| *outcome(it) == Outcome::NoneFound)
        };
        finding.confirmed = finding.guarantees().filter(is_confirmed).collect();
    }
}

fn newly_broken(report: &Report, after: &[FlowReport]) -> Vec<Guarantee> {
    let is_broken_now = |guarantee: &Guarantee| {
        FlowReport::worst(after, *guarantee).is_some_and(|it| it.counterexample().is_some())
    };
    let unbroken = report.verdicts().filter(|it| it.counterexample().is_none());
    unbroken.map(|it| it.guarantee).filter(is_broken_now).collect()
}
