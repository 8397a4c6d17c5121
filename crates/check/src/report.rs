//! What a check finds, as data.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use highwater_import::{Assumption, Diff, Place, Warning};
use highwater_scenario::{Instant, Release, link};
use highwater_search::{Drill, Guarantee, Outcome, Queue, Verdict};

use crate::change::ProposedChange;
use crate::{Edit, EnvironmentSummary};

#[derive(Clone, Debug)]
pub struct Report {
    /// The first environment's.
    pub kafka: Release,
    pub environments: Vec<EnvironmentSummary>,
    /// The names of those that the gate leaves out.
    pub skipped_environments: Vec<String>,
    pub flows: Vec<FlowReport>,
    /// One for each change to make or doubt to settle, the worst first.
    pub findings: Vec<Finding>,
    /// All the findings' changes together, if they have any.
    pub remedy: Option<Remedy>,
    /// Of searching, shrinking, fixing and checking again.
    pub runs: u64,
    /// False if something cannot start, or gets nothing done even with no fault.
    pub in_service: bool,
    /// How the searches scaled the flows down, and the bounds that they share.
    pub notes: Vec<String>,
    /// The guarantees that the gate requires of any flow.
    pub required: Vec<Guarantee>,
    /// Files that look like Kafka's and could not be read.
    pub unread: Vec<Warning>,
    /// What the gate names in vain, such as an exception that nothing needs.
    pub stale: Vec<Warning>,
    /// The unread files that the baseline has.
    pub(crate) known_unread: BTreeSet<String>,
    /// With unread files, the verdicts on the whole in place of any that holds.
    pub(crate) doubts: Vec<Verdict>,
    /// Downtime is limited, and no zone could be tried.
    pub(crate) lacks_zones_for_limit: bool,
}

/// One application on one topic.
#[derive(Clone, Debug)]
pub struct FlowReport {
    pub environment: Rc<EnvironmentSummary>,
    /// Unset for a topic that no application uses.
    pub application: Option<String>,
    pub library: String,
    pub topic: String,
    /// One for each guarantee that was asked for. In a partial report, those that are known.
    pub verdicts: Vec<Verdict>,
    /// One for each of the application's own producers here. The second check has none.
    pub queues: Vec<ProducerQueue>,
    pub in_service: bool,
    /// The guarantees that the gate requires here.
    pub required: Vec<Guarantee>,
    /// For those that do not hold, and that the gate lets pass.
    pub waivers: BTreeMap<Guarantee, Waiver>,
}

/// A guarantee that is broken or not judged, for one reason, in one or more flows.
#[derive(Clone, Debug)]
pub struct Finding {
    /// That of its first flow.
    pub verdict: Verdict,
    /// The other guarantees that the same change or the same answer is for.
    pub also: Vec<Guarantee>,
    /// Those of its guarantees that the gate requires.
    pub required: Vec<Guarantee>,
    pub waiver: Option<Waiver>,
    /// Places in the report's list.
    pub flows: Vec<usize>,
    pub places: Vec<Place>,
    /// What no file gives, and the verdict may depend on.
    pub rests_on: Vec<Assumption>,
    /// What the user can answer to have it judged.
    pub questions: Vec<Assumption>,
    /// Other assumptions that would have it judged, each with an example of a value.
    pub settled_by: Vec<(String, String)>,
    /// The lines for `highwater.toml` that would settle it, if it is not judged.
    pub settle: Vec<String>,
    /// The harm at the user's rate, as a sentence.
    pub size: Option<String>,
    /// Its own part of the report's remedy.
    pub diffs: Vec<Diff>,
    pub steps: Vec<String>,
    /// What the second check, with the whole remedy, made of these guarantees in these flows.
    /// Unset if its change is no part of the remedy.
    pub after: Option<Outcome>,
    /// Those of its guarantees for which the second check found none in all these flows.
    pub(crate) confirmed: Vec<Guarantee>,
    /// An earlier finding wants another value of one of its settings, and had its way.
    pub(crate) is_overruled: bool,
    pub(crate) changes: Vec<ProposedChange>,
    /// Each flow's place, with a guarantee of it that this is about.
    pub cells: Vec<(usize, Guarantee)>,
}

#[derive(Clone, Debug)]
pub struct Remedy {
    pub edits: Vec<Edit>,
    /// What may be shown of the edits.
    pub diffs: Vec<Diff>,
    /// What no edit of the files can do. The second check takes these as done.
    pub steps: Vec<String>,
    /// The second check, which looks for no fixes, or why the changed files were refused.
    pub after: Result<Box<Report>, String>,
    /// The guarantees that held in every flow, and that the changes break.
    pub(crate) newly_broken: Vec<Guarantee>,
}

/// Higher is worse.
pub fn rank(outcome: &Outcome) -> u8 {
    match outcome {
        Outcome::NotApplicable => 0,
        Outcome::NoneFound => 1,
        Outcome::NotJudged => 2,
        Outcome::Broken(_) => 3,
    }
}

impl Finding {
    /// It is about records that are lost or skipped.
    pub fn is_grave(&self) -> bool {
        self.verdict.guarantee <= Guarantee::NoSkips || self.verdict.loses_records()
    }

    pub fn fails_gate(&self) -> bool {
        self.waiver.is_none() && !self.required.is_empty()
    }

    /// The address that plays its failure, in the playground that is served at `base`.
    pub fn link(&self, base: &str) -> Option<String> {
        let fragment = link::encode(&self.verdict.counterexample()?.scenario, Instant::ZERO);
        Some(link::address(base, &fragment))
    }

    /// Tells it from the report's other findings, and stays the same when lines move.
    pub fn fingerprint(&self, report: &Report) -> String {
        let (environment, application, topic) = report.flows[self.flows[0]].id();
        let (guarantee, outcome) =
            (self.verdict.guarantee.name(), crate::name(&self.verdict.outcome));
        [guarantee, outcome, environment, application.unwrap_or_default(), topic].join(":")
    }
}

impl FlowReport {
    pub fn verdict(&self, guarantee: Guarantee) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| verdict.guarantee == guarantee)
    }

    /// The verdicts that fail the gate.
    pub fn failures(&self) -> impl Iterator<Item = &Verdict> {
        self.verdicts.iter().filter(|it| {
            !it.holds()
                && self.required.contains(&it.guarantee)
                && !self.waivers.contains_key(&it.guarantee)
        })
    }

    /// The first of the worst verdicts on a guarantee, which of drills has the most downtime.
    pub fn worst(flows: &[Self], guarantee: Guarantee) -> Option<&Verdict> {
        flows
            .iter()
            .rev()
            .filter_map(|flow| flow.verdict(guarantee))
            .max_by_key(|it| (rank(&it.outcome), it.loses_records(), it.downtime()))
    }

    /// The same before and after a change.
    pub(crate) fn id(&self) -> (&str, Option<&str>, &str) {
        (&self.environment.name, self.application.as_deref(), &self.topic)
    }
}

fn worst_of_each(flows: &[FlowReport]) -> impl Iterator<Item = &Verdict> + Clone {
    Guarantee::ALL.into_iter().filter_map(|it| FlowReport::worst(flows, it))
}

impl Report {
    /// The second check if there was one, or else this one.
    pub fn after_remedy(&self) -> &Self {
        self.remedy.as_ref().and_then(|it| it.after.as_deref().ok()).unwrap_or(self)
    }

    /// The findings that fail the gate, and whose failure the remedy leaves in place.
    pub fn still_broken(&self) -> impl Iterator<Item = &Finding> {
        let broken = self.after_remedy().flows.iter().flat_map(|flow| {
            let failures = flow.failures().filter(|it| it.counterexample().is_some());
            failures.map(|it| (flow.id(), it.guarantee))
        });
        let broken: BTreeSet<_> = broken.collect();
        self.findings.iter().filter(move |finding| {
            finding.fails_gate()
                && finding.verdict.counterexample().is_some()
                && finding.cells.iter().any(|it| broken.contains(&(self.flows[it.0].id(), it.1)))
        })
    }

    /// For each guarantee, the worst over all flows and unread files.
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        worst_of_each(&self.flows).map(|worst| {
            let doubt = self.doubts.iter().find(|it| it.guarantee == worst.guarantee);
            doubt.filter(|_| worst.holds()).unwrap_or(worst)
        })
    }

    /// The drill's runs in the flow that had the most downtime. Unset unless every flow has a
    /// measure, or the worst is broken: the most of some would pass for the most of all.
    pub fn longest(&self, drill: Guarantee) -> Option<&Drill> {
        self.verdicts().find(|it| it.guarantee == drill)?.drill.as_ref()?;
        let drills = self.flows.iter().rev().filter_map(|it| it.verdict(drill)?.drill.as_deref());
        drills.max_by_key(|it| (it.lasts_with_fault, it.downtime))
    }
}

impl Remedy {
    /// The same for the second check. There are none if the changed files were refused.
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> + Clone {
        worst_of_each(self.after.as_ref().map_or(&[], |it| &it.flows))
    }
}

/// Why a finding does not fail the gate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Waiver {
    /// With its reason.
    Exception(String),
    Baseline,
    ReleaseLimit,
}

impl Display for Waiver {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Exception(reason) => write!(f, "An exception accepts this: {reason}"),
            Self::Baseline => f.write_str("This is in the baseline."),
            Self::ReleaseLimit => {
                f.write_str("This is accepted, as only a newer Kafka can fix it.")
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct ProducerQueue {
    /// In the flow's scenario.
    pub name: String,
    /// Or why it was not measured.
    pub queue: Result<Queue, String>,
}

impl ProducerQueue {
    pub fn summary(&self) -> String {
        match &self.queue {
            Ok(queue) => queue.summary(),
            Err(reason) => format!("Not measured. {reason}"),
        }
    }
}
