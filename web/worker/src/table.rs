//! Lays the verdicts out as the page's table, and keeps a long one short.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use highwater_check::{Finding, FlowReport, Report, heading, rank};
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

pub fn column(guarantee: Guarantee) -> page::Guarantee {
    page::Guarantee {
        name: guarantee.name().into(),
        heading: heading(guarantee).into(),
        promise: guarantee.promise().into(),
        worst: None,
        worst_run: None,
    }
}

/// Its methods take flows by their places in the report.
pub struct Table<'a> {
    report: &'a Report,
    findings: BTreeMap<(usize, Guarantee), &'a Finding>,
    is_repository: bool,
}

impl<'a> Table<'a> {
    pub fn new(report: &'a Report, is_repository: bool) -> Self {
        let cells =
            report.findings.iter().flat_map(|it| it.cells.iter().map(move |cell| (*cell, it)));
        Self { report, findings: cells.collect(), is_repository }
    }

    fn cell(&self, index: usize, guarantee: Guarantee) -> Option<page::Verdict> {
        let flow = &self.report.flows[index];
        let verdict = flow.verdict(guarantee)?;
        Some(page::Verdict {
            outcome: outcome(&verdict.outcome),
            is_accepted: flow.waivers.contains_key(&guarantee),
            grounds: match self.findings.get(&(index, guarantee)) {
                Some(finding) => Grounds::Finding(id(finding)),
                None => Grounds::Sentence(verdict.sentence.clone()),
            },
            downtime: verdict.drill.as_ref().map(|it| it.downtime_in_words()),
        })
    }

    fn row(&self, index: usize, columns: &[Guarantee]) -> Row {
        let FlowReport { application, library, topic, .. } = &self.report.flows[index];
        Row {
            application: application.clone(),
            library: library.clone(),
            topics: vec![topic.clone()],
            verdicts: columns.iter().map(|it| self.cell(index, *it)).collect(),
            also_broken: Vec::new(),
        }
    }

    /// In a repository, a row also names what is broken and has no column.
    pub fn rows(&self, flows: &[usize], columns: &[Guarantee]) -> Vec<Row> {
        let others =
            Guarantee::ALL.into_iter().filter(|it| self.is_repository && !columns.contains(it));
        self.arrange(flows, |index| {
            let broken = others.clone().filter_map(|guarantee| {
                self.report.flows[index].verdict(guarantee)?.counterexample()?;
                Some((heading(guarantee).into(), id(self.findings.get(&(index, guarantee))?)))
            });
            let mut row = Row { also_broken: broken.collect(), ..self.row(index, columns) };
            // It would part topics that fare alike, and the drills' own table has it.
            row.verdicts.iter_mut().flatten().for_each(|it| it.downtime = None);
            row
        })
    }

    pub fn drill_rows(&self, flows: &[usize], drills: &[Guarantee]) -> Vec<Row> {
        self.arrange(flows, |index| self.row(index, drills))
    }

    fn arrange(&self, flows: &[usize], row: impl Fn(usize) -> Row) -> Vec<Row> {
        let failure =
            |index: usize| self.report.flows[index].failures().map(|it| rank(&it.outcome)).max();
        match self.is_repository || flows.len() > SHORT {
            true => condense(flows.iter().map(|it| (failure(*it), row(*it)))),
            false => flows.iter().map(|it| row(*it)).collect(),
        }
    }

    /// With the worst of these flows' verdicts, unless the search could still find worse.
    pub fn worst(&self, flows: &[usize], guarantee: Guarantee) -> page::Guarantee {
        let mut worst = worst(flows.iter().map(|it| self.cell(*it, guarantee)));
        let holds = |it: &&mut page::Verdict| it.outcome < page::Outcome::NotJudged;
        if let Some(verdict) =
            worst.as_mut().filter(holds).filter(|_| !self.report.unread.is_empty())
        {
            verdict.outcome = page::Outcome::NotJudged;
            let why =
                "No failure was found in the files that were read, but some could not be read.";
            verdict.grounds = Grounds::Sentence(why.into());
        }
        page::Guarantee { worst, ..column(guarantee) }
    }

    /// A drill speaks by the flow that fares worst in it, and gives the most downtime of any.
    pub fn drill(&self, flows: &[usize], drill: Guarantee) -> page::Guarantee {
        let mut column = self.worst(flows, drill);
        let verdicts = flows.iter().rev().map(|it| self.report.flows[*it].verdict(drill));
        let verdicts = verdicts.collect::<Option<Vec<_>>>().unwrap_or_default();
        let worst =
            verdicts.iter().max_by_key(|it| (rank(&it.outcome), it.loses_records(), it.downtime()));
        let worst = worst.filter(|it| {
            column.worst.as_ref().is_some_and(|shown| shown.outcome == outcome(&it.outcome))
        });
        let Some((verdict, shown)) = worst.and_then(|it| Some((it, it.drill.as_deref()?))) else {
            return column;
        };
        let runs = verdicts.iter().filter_map(|it| it.drill.as_deref());
        let longest = runs.max_by_key(|it| (it.lasts_with_fault, it.downtime)).unwrap_or(shown);
        if let Some(page::Verdict { grounds: Grounds::Sentence(sentence), .. }) = &mut column.worst
        {
            sentence.clone_from(&verdict.sentence);
        }
        column.worst_run = Some(page::Run {
            downtime: longest.downtime_in_words(),
            sentence: verdict.sentence.clone(),
            link: link::encode(&shown.scenario, Instant::ZERO),
        });
        column
    }
}

fn worst(cells: impl Iterator<Item = Option<page::Verdict>>) -> Option<page::Verdict> {
    let cells = Vec::from_iter(cells);
    let is_complete = cells.iter().all(Option::is_some);
    let worst = cells.into_iter().flatten().min_by_key(|it| (Reverse(it.outcome), it.is_accepted));
    worst.filter(|it| is_complete || it.outcome == page::Outcome::Broken)
}

/// The worst come first, because the page shows only the first few until it is asked for more.
/// Each row comes with the rank of the worst of its verdicts that fail the gate.
fn condense(flows: impl Iterator<Item = (Option<u8>, Row)>) -> Vec<Row> {
    let mut alike = BTreeMap::<_, Vec<Row>>::new();
    for (failure, row) in flows {
        let cells = row.verdicts.iter().map(Option::as_ref);
        let trouble = cells.clone().map(|it| {
            it.filter(|it| !it.is_accepted)
                .map(|it| it.outcome)
                .filter(|it| *it > page::Outcome::NoneFound)
        });
        // Sentences differ in their counts of runs, which is no reason for another row.
        let looks = cells.map(|it| {
            let mut verdict = it?.clone();
            if let Grounds::Sentence(sentence) = &mut verdict.grounds {
                sentence.clear();
            }
            Some(verdict)
        });
        let key = (
            Reverse((failure, Vec::from_iter(trouble))),
            (row.application.is_none(), row.application.clone(), row.library.clone()),
            (Vec::from_iter(looks), row.also_broken.clone()),
        );
        alike.entry(key).or_default().push(row);
    }
    alike.into_values().map(gather).collect()
}

/// A sentence that is not true of all the topics says which one it is about.
fn gather(rows: Vec<Row>) -> Row {
    let mut whole =
        Row { topics: rows.iter().flat_map(|it| it.topics.clone()).collect(), ..rows[0].clone() };
    for (column, verdict) in whole.verdicts.iter_mut().enumerate() {
        let differs = rows.iter().any(|it| it.verdicts[column] != *verdict);
        if let Some(page::Verdict { grounds: Grounds::Sentence(sentence), .. }) =
            verdict.as_mut().filter(|_| differs)
        {
            *sentence = format!("On {}, for one: {sentence}", whole.topics[0]);
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use page::Outcome::{Broken, NoneFound};

    use super::*;

    fn verdict(outcome: page::Outcome, sentence: &str) -> page::Verdict {
        page::Verdict {
            outcome,
            is_accepted: false,
            grounds: Grounds::Sentence(sentence.into()),
            downtime: None,
        }
    }

    #[test]
    fn topics_that_fare_alike_share_a_row_below_the_worse() {
        let flows = [
            ("a", verdict(NoneFound, "5 runs.")),
            ("b", page::Verdict { is_accepted: true, ..verdict(Broken, "") }),
            ("c", verdict(NoneFound, "6 runs.")),
            ("d", verdict(Broken, "")),
        ];
        let rows = condense(flows.into_iter().map(|(topic, verdict)| {
            (
                None,
                Row { topics: vec![topic.into()], verdicts: vec![Some(verdict)], ..Row::default() },
            )
        }));
        assert_eq!(Vec::from_iter(rows.iter().map(|it| it.topics.join(" "))), ["d", "a c", "b"]);
        assert_eq!(rows[1].verdicts, [Some(verdict(NoneFound, "On a, for one: 5 runs."))]);
    }

    #[test]
    fn a_guarantee_is_not_cleared_while_a_row_is_open() {
        let worst = |outcomes: [Option<_>; 2]| {
            worst(outcomes.into_iter().map(|it| Some(verdict(it?, "")))).map(|it| it.outcome)
        };
        assert_eq!(worst([Some(NoneFound), None]), None);
        assert_eq!(worst([Some(Broken), None]), Some(Broken));
        assert_eq!(worst([Some(NoneFound); 2]), Some(NoneFound));
    }
}
