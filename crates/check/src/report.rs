//! What a check finds, as data.

use highwater_import::{Assumption, Diff, Place};
use highwater_scenario::Release;
use highwater_search::{Drill, Guarantee, Outcome, Verdict};

use crate::ProducerQueue;
use crate::system::Change;

#[derive(Clone, Debug)]
pub struct Report {
    pub kafka: Release,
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
}

/// One application on one topic.
#[derive(Clone, Debug)]
pub struct FlowReport {
    /// Unset for a topic that no application uses.
    pub application: Option<String>,
    pub library: String,
    pub topic: String,
    /// One for each guarantee that was asked for. In a partial report, those that are known.
    pub verdicts: Vec<Verdict>,
    /// One for each of the application's own producers here. The second check has none.
    pub queues: Vec<ProducerQueue>,
}

/// A guarantee that is broken or not judged, for one reason, in one or more flows.
#[derive(Clone, Debug)]
pub struct Finding {
    /// That of its first flow.
    pub verdict: Verdict,
    /// The other guarantees that the same change or the same answer is for.
    pub also: Vec<Guarantee>,
    /// Places in the report's list.
    pub flows: Vec<usize>,
    pub places: Vec<Place>,
    /// What no file gives, and the verdict may depend on.
    pub rests_on: Vec<Assumption>,
    /// What the user can answer to have it judged.
    pub questions: Vec<Assumption>,
    /// Its own part of the report's remedy.
    pub diffs: Vec<Diff>,
    pub steps: Vec<String>,
    /// What the second check, with the whole remedy, made of these guarantees in these flows.
    pub after: Option<Outcome>,
    /// Those of its guarantees for which the second check found none in all these flows.
    pub(crate) confirmed: Vec<Guarantee>,
    /// An earlier finding wants another value of one of its settings, and had its way.
    pub(crate) is_overruled: bool,
    pub(crate) changes: Vec<Change>,
    /// Each flow's place, with a guarantee of it that this is about.
    pub cells: Vec<(usize, Guarantee)>,
}

#[derive(Clone, Debug)]
pub struct Remedy {
    pub diffs: Vec<Diff>,
    /// What no edit of the files can do. The second check takes these as done.
    pub steps: Vec<String>,
    /// The second check's flows, or why the changed files were refused.
    pub after: Result<Vec<FlowReport>, String>,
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
}

impl FlowReport {
    pub fn verdict(&self, guarantee: Guarantee) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| verdict.guarantee == guarantee)
    }

    /// The first of the worst verdicts on a guarantee, which of drills has the most downtime.
    pub fn worst(flows: &[Self], guarantee: Guarantee) -> Option<&Verdict> {
        flows
            .iter()
            .rev()
            .filter_map(|flow| flow.verdict(guarantee))
            .max_by_key(|it| (rank(&it.outcome), it.loses_records(), it.downtime()))
    }
}

fn worst_of_each(flows: &[FlowReport]) -> impl Iterator<Item = &Verdict> + Clone {
    Guarantee::ALL.into_iter().filter_map(|it| FlowReport::worst(flows, it))
}

impl Report {
    /// For each guarantee, the worst over all flows.
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        worst_of_each(&self.flows)
    }

    /// The drill's runs in the flow that had the most downtime. Unset unless every flow has a
    /// measure, or the worst is broken: the most of some would pass for the most of all.
    pub fn longest(&self, drill: Guarantee) -> Option<&Drill> {
        FlowReport::worst(&self.flows, drill)?.drill.as_ref()?;
        let drills = self.flows.iter().rev().filter_map(|it| it.verdict(drill)?.drill.as_deref());
        drills.max_by_key(|it| (it.lasts_with_fault, it.downtime))
    }
}

impl Remedy {
    /// The same for the second check. There are none if the changed files were refused.
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> + Clone {
        worst_of_each(self.after.as_deref().unwrap_or_default())
    }
}
