//! When writes or consumption stood still, over the whole run: as marks on the timeline, and as a list.

use std::cmp::Reverse;
use std::ops::Range;

use highwater_audit::{Downtime, Judgement};
use highwater_explain::{self as explain, Step, Tone, plural};
use highwater_scenario::{Action, GroupId, Instant, Plan, Scenario, Span, Target};

use super::pins::Track;

/// In pixels, so that an outage of a millisecond can be seen and clicked.
const NARROWEST: i32 = 4;
const MAX_LISTED: usize = 40;
const MAX_GROUPS: usize = 6;

#[derive(Debug, PartialEq, Eq)]
pub struct Outages {
    /// In order of their starts.
    all: Vec<Downtime>,
    /// How far the run has been judged.
    known: Instant,
}

/// One or more outages of one kind that touch on the timeline.
pub struct Mark {
    pub of_writes: bool,
    pub at: Instant,
    pub x: Range<i32>,
    pub title: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct OutageList {
    /// The stretch of the run that it covers.
    pub scope: String,
    /// What was down, and for how long in all, if at all.
    pub totals: Vec<(String, Option<String>)>,
    pub operations: Vec<Step>,
    pub outages: Vec<Step>,
    /// What the two lists leave out.
    pub omitted: Option<String>,
}

/// Whether the scenario is about running a cluster, so that racks and outages are worth their room.
pub fn is_operated(scenario: &Scenario) -> bool {
    scenario.cluster.controllers.is_some()
        || scenario.events.iter().any(|event| {
            matches!(event.action, Action::Roll(_) | Action::Reassign { .. } | Action::FillDisk)
                || matches!(event.target, Some(Target::Rack(_)))
        })
}

impl Outages {
    pub fn of(judgement: &Judgement) -> Self {
        Self { all: judgement.report.outages.clone(), known: judgement.at }
    }

    /// However many outages there are, each kind has at most a mark for every few pixels.
    pub fn marks(&self, plan: &Plan, track: &Track) -> Vec<Mark> {
        let end = |outage: &Downtime| outage.until.unwrap_or(self.known);
        let mut marks = Vec::new();
        for of_writes in [true, false] {
            let mut spells: Vec<(Range<i32>, Vec<&Downtime>)> = Vec::new();
            let shown =
                self.all.iter().filter(|it| it.since <= track.end && end(it) >= track.start);
            for outage in shown.filter(|it| it.group.is_none() == of_writes) {
                let from = track.x(outage.since);
                let to = track.x(end(outage)).max(from + NARROWEST);
                match spells.last_mut() {
                    Some((x, outages)) if from < x.end => {
                        x.end = x.end.max(to);
                        outages.push(outage);
                    }
                    _ => spells.push((from..to, vec![outage])),
                }
            }
            marks.extend(spells.into_iter().map(|(x, outages)| Mark {
                of_writes,
                at: outages[0].since,
                x,
                title: self.title(plan, &outages),
            }));
        }
        marks
    }

    fn title(&self, plan: &Plan, outages: &[&Downtime]) -> String {
        let longest = outages.iter().min_by_key(|it| Reverse(it.length(self.known)));
        let sentence =
            longest.map(|it| explain::downtime(plan, it, self.known)).unwrap_or_default();
        let total = explain::span(Downtime::total(outages.iter().copied(), self.known));
        match outages.len() as u64 {
            1 => sentence,
            count => format!(
                "{sentence} It is the longest of {} here, which cover {total}.",
                plural(count, "outage")
            ),
        }
    }
}

pub fn list(plan: &Plan, judgement: &Judgement) -> OutageList {
    let (report, known) = (&judgement.report, judgement.at);
    let total = |group: Option<GroupId>| {
        Downtime::total(report.outages.iter().filter(|it| it.group == group), known)
    };
    let groups = (0..).map(GroupId).zip(&plan.groups);
    let mut groups: Vec<_> =
        groups.map(|(id, group)| (format!("Reads by {}", group.name), total(Some(id)))).collect();
    groups.sort_by_key(|group| Reverse(group.1));
    let totals = [("Writes".into(), total(None))].into_iter().chain(groups).take(1 + MAX_GROUPS);
    // What the application felt, which can be far more than the partition's own outage.
    let unanswered = judgement.overdue_writes.map_or(Span::ZERO, |(_, since)| known - since);
    let slowest = report.price.ack_max.max(unanswered);
    let totals =
        totals.chain((!report.outages.is_empty()).then(|| ("Slowest write".into(), slowest)));

    let mut outages: Vec<&Downtime> = report.outages.iter().collect();
    outages.sort_by_key(|it| Reverse(it.length(known)));
    outages.truncate(MAX_LISTED);
    outages.sort_by_key(|it| it.since);
    let outages = outages.into_iter().map(|it| Step {
        at: it.since,
        text: explain::downtime(plan, it, known),
        tone: Tone::Neutral,
    });
    // Those that have not ended come last in the report, and matter most.
    let operations = report.operations.iter().rev().take(MAX_LISTED).rev().map(|it| Step {
        at: it.since,
        text: explain::operation(plan, it, known),
        tone: if it.is_stuck { Tone::Warning } else { Tone::Neutral },
    });
    let left_out = |all: usize, noun, why| {
        (all > MAX_LISTED)
            .then(|| format!("Of {}, the {MAX_LISTED} {why} are listed.", plural(all as u64, noun)))
    };
    let omitted = [
        left_out(report.operations.len(), "operation", "latest"),
        left_out(report.outages.len(), "outage", "longest"),
    ];
    let until = explain::moment(plan, known);
    OutageList {
        scope: match known >= plan.end() {
            true => format!("Down in the whole run, to {until}"),
            false => format!("Down in the run as far as {until}"),
        },
        totals: totals
            .map(|(name, it)| (name, (it > Span::ZERO).then(|| explain::span(it))))
            .collect(),
        operations: operations.collect(),
        outages: outages.collect(),
        omitted: omitted.into_iter().flatten().reduce(|first, second| first + " " + &second),
    }
}
