//! Gathers verdicts into one finding for each change to make, and tests the changes together.

use highwater_import::{Assumption, Source};
use highwater_scenario::Owner;
use highwater_search::{Fix, Guarantee, Outcome, Verdict};

use crate::flow::Flow;
use crate::judge::{Judge, Judged};
use crate::system::Change;
use crate::{Finding, FlowReport, Remedy, Report, System, rank};

/// Records a verdict on the flow at `index`.
pub fn add(report: &mut Report, system: &System, index: usize, flow: &Flow, judged: Judged) {
    let Judged { verdict, place, questions } = judged;
    report.flows[index].verdicts.push(verdict.clone());
    if verdict.holds() || verdict.lacks_premise() {
        return;
    }
    let settings = verdict.fix.iter().flat_map(|fix| &fix.settings);
    let changes: Vec<Change> = settings.flat_map(|it| system.changes(flow, it)).collect();
    let places = changes.iter().filter_map(|change| system.place(change)).chain(place).collect();
    let new = Finding {
        also: Vec::new(),
        flows: vec![index],
        cells: vec![(index, verdict.guarantee)],
        places,
        rests_on: flow.assumptions.iter().filter(|it| rests_on(&verdict, it)).cloned().collect(),
        questions,
        diffs: Vec::new(),
        steps: Vec::new(),
        after: None,
        confirmed: Vec::new(),
        is_overruled: false,
        changes,
        verdict,
    };
    let is_same_application =
        |it: &Finding| report.flows[it.flows[0]].application == flow.application;
    let known =
        report.findings.iter().position(|it| is_one_with(it, &new, is_same_application(it)));
    let known = known.unwrap_or_else(|| {
        report.findings.push(Finding { places: Vec::new(), changes: Vec::new(), ..new.clone() });
        report.findings.len() - 1
    });
    let finding = &mut report.findings[known];
    if new.verdict.guarantee != finding.verdict.guarantee {
        extend(&mut finding.also, [new.verdict.guarantee]);
    }
    extend(&mut finding.flows, new.flows);
    extend(&mut finding.cells, new.cells);
    extend(&mut finding.places, new.places);
    extend(&mut finding.changes, new.changes);
    // What no change of settings cures comes after what one does.
    report.findings.sort_by_key(|it| {
        (
            !it.is_grave(),
            std::cmp::Reverse(rank(&it.verdict.outcome)),
            it.verdict.fix.is_none(),
            it.verdict.guarantee,
        )
    });
}

fn extend<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn is_one_with(known: &Finding, new: &Finding, is_same_application: bool) -> bool {
    let (a, b) = (&known.verdict, &new.verdict);
    match (&a.outcome, &b.outcome, &a.fix, &b.fix) {
        // A drill's loss must not be told as something milder.
        _ if b.loses_records() && !known.is_grave() => false,
        (Outcome::NotJudged, Outcome::NotJudged, ..) => {
            a.sentence == b.sentence
                || !new.questions.is_empty() && known.questions == new.questions
        }
        (Outcome::Broken(_), Outcome::Broken(_), Some(known_fix), Some(fix)) => {
            let has_clients =
                fix.settings.iter().any(|it| !matches!(it.owner, Owner::Cluster | Owner::Topic(_)));
            let is_covered = !new.changes.is_empty()
                && a.guarantee <= b.guarantee
                && new.changes.iter().all(|it| known.changes.contains(it));
            is_covered
                || a.guarantee == b.guarantee
                    && words(known_fix) == words(fix)
                    && (is_same_application || !has_clients)
        }
        (Outcome::Broken(_), Outcome::Broken(_), None, None) => {
            (a.guarantee, &a.advice, &a.sentence) == (b.guarantee, &b.advice, &b.sentence)
                || is_same_application
                    && a.advice == b.advice
                    && a.loses_records() == b.loses_records()
                    && (a.guarantee == b.guarantee
                        || a.guarantee.needs_zones() && b.guarantee.needs_zones())
        }
        _ => false,
    }
}

fn words(fix: &Fix) -> Vec<(&str, &str, &str)> {
    fix.settings.iter().map(|it| (it.owner.scope().name(), it.key, it.value.as_str())).collect()
}

/// Whether a failure may be the assumption's doing, and not the files'.
fn rests_on(verdict: &Verdict, assumption: &Assumption) -> bool {
    use Guarantee::*;
    let name = assumption.name.rsplit('/').next().unwrap_or_default();
    let bears_on: &[Guarantee] = match name {
        "topic" | "partitions" => &[],
        // These suppose the best, so no failure is their doing.
        "racks" | "controller-racks" | "combined" => &[],
        "controllers" | "storage" if ["unknown", "persistent"].contains(&&*assumption.value) => &[],
        "consumer-client" | "consumers" | "commit" | "processing" => {
            &[NoSkips, NoReprocessing, NoSkipsOnError, ExactlyOnce]
        }
        "on-error" => &[NoSkipsOnError],
        "producer-client" => &[NoLoss, NoDuplicates, InOrder],
        "profile" => &Guarantee::ALL,
        _ => &[NoLoss, Available],
    };
    matches!(verdict.outcome, Outcome::Broken(_))
        && matches!(assumption.source, Source::Assumed(_))
        && assumption.tries.is_empty()
        && bears_on.contains(if verdict.guarantee.is_drill() {
            &Available
        } else {
            &verdict.guarantee
        })
}

/// Makes all the findings' changes in the user's files, and checks those again.
pub fn remedy(system: &System, report: &mut Report, judge: &mut Judge) -> Option<Remedy> {
    let mut all: Vec<Change> = Vec::new();
    for finding in report.findings.iter_mut().filter(|it| !it.changes.is_empty()) {
        let changed = system.changed(&finding.changes);
        (finding.diffs, finding.steps) = (changed.diffs, changed.steps);
        // Where two findings want different values, the worse one has its way.
        let new: Vec<_> = finding
            .changes
            .iter()
            .filter(|it| !all.iter().any(|known| known.has_same_target(it)))
            .cloned()
            .collect();
        finding.is_overruled =
            finding.changes.iter().any(|it| !all.contains(it) && !new.contains(it));
        all.extend(new);
    }
    if all.is_empty() {
        return None;
    }
    // A change may break what held, so all is checked but what no setting cures anywhere.
    let may_hold = |guarantee: &Guarantee| {
        let mut verdicts = report.flows.iter().filter_map(|flow| flow.verdict(*guarantee));
        verdicts.any(|it| {
            it.fix.is_some()
                || matches!(it.outcome, Outcome::NoneFound | Outcome::NotJudged)
                    && !it.lacks_premise()
        })
    };
    let guarantees: Vec<Guarantee> = Guarantee::ALL.into_iter().filter(may_hold).collect();
    let changed = system.changed(&all);
    let after = changed.system.map(|system| judge.again(&system, &guarantees));
    for finding in report.findings.iter_mut().filter(|it| !it.changes.is_empty()) {
        let outcome = |&(index, guarantee): &(usize, Guarantee)| {
            let before = &report.flows[index];
            let is_it = |it: &&FlowReport| {
                (&it.application, &it.topic) == (&before.application, &before.topic)
            };
            let verdicts =
                after.iter().flatten().filter(is_it).filter_map(|it| it.verdict(guarantee));
            verdicts.map(|it| it.outcome.clone()).max_by_key(rank).unwrap_or(Outcome::NotJudged)
        };
        finding.after = finding.cells.iter().map(outcome).max_by_key(rank);
        let is_confirmed = |guarantee: &Guarantee| {
            let mut cells = finding.cells.iter().filter(|it| it.1 == *guarantee);
            cells.all(|it| outcome(it) == Outcome::NoneFound)
        };
        finding.confirmed = finding.guarantees().filter(is_confirmed).collect();
    }
    let is_broken_now = |guarantee: &Guarantee| {
        let verdict = FlowReport::worst(after.as_deref().unwrap_or_default(), *guarantee);
        verdict.is_some_and(|it| it.counterexample().is_some())
    };
    let unbroken = report.verdicts().filter(|it| it.counterexample().is_none());
    let newly_broken = unbroken.map(|it| it.guarantee).filter(is_broken_now).collect();
    Some(Remedy { diffs: changed.diffs, steps: changed.steps, after, newly_broken })
}
