//! Lays the verdicts out as the page's table, and keeps a long one short.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use highwater_check::{Finding, FlowReport, Report, heading};
use highwater_messages::{self as page, Grounds, Row};
use highwater_scenario::{Instant, link};
use highwater_search::{Guarantee, Outcome};

/// With more flows than this, an application's topics that fare alike share a row.
const SHORT: usize = 6;

pub fn outcome(outcome: &Outcome) -> page::Outcome {
    match outcome {
        Outcome::Broken(_) => page::Outcome::Broken,
        Outcome::NoneFound => page::Outcome::NoneFound,
        Outcome::NotApplicable => page::Outcome::NotApplicable,
        Outcome::NotJudged => page::Outcome::NotJudged,
    }
}

/// A verdict is in one finding only, so the first names it for good.
pub fn id(finding: &Finding) -> String {
    format!("finding-{}-{}", finding.flows[0], finding.verdict.guarantee.name())
}

pub fn rows(report: &Report, guarantees: &[Guarantee]) -> Vec<Row> {
    let findings: BTreeMap<_, _> = report
        .findings
        .iter()
        .flat_map(|it| it.cells.iter().map(move |cell| (*cell, it)))
        .collect();
    let rows = report.flows.iter().enumerate().map(|(index, flow)| {
        let verdict = |&guarantee: &Guarantee| {
            let verdict = flow.verdict(guarantee)?;
            let grounds = match findings.get(&(index, guarantee)) {
                Some(finding) => Grounds::Finding(id(finding)),
                None => Grounds::Sentence(verdict.sentence.clone()),
            };
            let downtime = verdict.drill.as_ref().map(|it| it.downtime_in_words());
            Some(page::Verdict { outcome: outcome(&verdict.outcome), grounds, downtime })
        };
        Row {
            application: flow.application.clone(),
            library: flow.library.clone(),
            topics: vec![flow.topic.clone()],
            verdicts: guarantees.iter().map(verdict).collect(),
        }
    });
    if report.flows.len() > SHORT { condense(rows) } else { rows.collect() }
}

/// The worst come first, because the page shows only the first few until it is asked for more.
fn condense(flows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut alike = BTreeMap::<_, Vec<String>>::new();
    for Row { application, library, topics, verdicts } in flows {
        alike.entry((application, library, verdicts)).or_default().extend(topics);
    }
    let row =
        |((application, library, verdicts), topics)| Row { application, library, topics, verdicts };
    let mut rows: Vec<Row> = alike.into_iter().map(row).collect();
    rows.sort_by_cached_key(|row| {
        let trouble = |it: &Option<page::Verdict>| {
            it.as_ref().map(|it| it.outcome).filter(|it| *it > page::Outcome::NoneFound)
        };
        Reverse(row.verdicts.iter().map(trouble).collect::<Vec<_>>())
    });
    rows
}

pub fn columns(rows: &[Row], guarantees: &[Guarantee]) -> Vec<page::Guarantee> {
    let column = |(index, guarantee): (usize, &Guarantee)| {
        let verdicts = || rows.iter().map(|row| row.verdicts[index].as_ref());
        let is_complete = verdicts().all(|it| it.is_some());
        let worst = verdicts().flatten().min_by_key(|it| Reverse(it.outcome));
        page::Guarantee {
            name: guarantee.name().into(),
            heading: heading(*guarantee).into(),
            promise: guarantee.promise().into(),
            worst: worst.filter(|it| is_complete || it.outcome == page::Outcome::Broken).cloned(),
            worst_run: None,
        }
    };
    guarantees.iter().enumerate().map(column).collect()
}

/// A drill speaks by the flow that fares worst in it, and gives the most downtime of any.
pub fn drills(report: &Report, rows: &[Row], drills: &[Guarantee]) -> Vec<page::Guarantee> {
    let mut columns = columns(rows, drills);
    for (column, &drill) in columns.iter_mut().zip(drills) {
        let is_complete = report.flows.iter().all(|it| it.verdict(drill).is_some());
        let worst = FlowReport::worst(&report.flows, drill).filter(|_| is_complete);
        let Some((verdict, longest)) = worst.zip(report.longest(drill)) else { continue };
        let shown = verdict.drill.as_deref().unwrap_or(longest);
        if let Some(page::Verdict { grounds: Grounds::Sentence(sentence), .. }) = &mut column.worst
        {
            sentence.clone_from(&verdict.sentence);
        }
        column.worst_run = Some(page::Run {
            downtime: longest.downtime_in_words(),
            sentence: verdict.sentence.clone(),
            link: link::encode(&shown.scenario, Instant::ZERO),
        });
    }
    columns
}

#[cfg(test)]
mod tests {
    use page::Outcome::{Broken, NoneFound};

    use super::*;

    fn row(topic: &str, outcome: Option<page::Outcome>) -> Row {
        let verdict = |outcome| page::Verdict {
            outcome,
            grounds: Grounds::Sentence("".into()),
            downtime: None,
        };
        let (topics, verdicts) = (vec![topic.into()], vec![outcome.map(verdict)]);
        Row { application: None, library: "java".into(), topics, verdicts }
    }

    #[test]
    fn topics_that_fare_alike_share_a_row_below_the_worse() {
        let flows = [("a", NoneFound), ("b", Broken), ("c", NoneFound)];
        let rows = condense(flows.into_iter().map(|(topic, it)| row(topic, Some(it))));
        assert_eq!(Vec::from_iter(rows.iter().map(|it| it.topics.join(" "))), ["b", "a c"]);
    }

    #[test]
    fn a_guarantee_is_not_cleared_while_a_row_is_open() {
        let worst = |outcomes: [_; 2]| {
            let columns = columns(&outcomes.map(|it| row("a", it)), &[Guarantee::NoLoss]);
            columns[0].worst.as_ref().map(|it| it.outcome)
        };
        assert_eq!(worst([Some(NoneFound), None]), None);
        assert_eq!(worst([Some(Broken), None]), Some(Broken));
        assert_eq!(worst([Some(NoneFound); 2]), Some(NoneFound));
    }
}
