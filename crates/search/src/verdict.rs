//! What a check gives, as plain data.

use highwater_audit::Price;
use highwater_scenario::{Owner, Scenario, Span, TopicId};

use crate::Guarantee;
use crate::schedule::is_fault;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// Of searching, shrinking and fixing together.
    pub runs: u64,
    pub verdicts: Vec<Verdict>,
    /// How the scenario was scaled down, and the timers that no fault outlasts.
    pub notes: Vec<String>,
    /// False if Kafka refuses the settings, or a client gets nothing done even with no fault.
    /// Nothing is then `NoneFound`.
    pub in_service: bool,
    /// A `retention.ms` above this played no part, so any other such value gives the same verdicts.
    pub horizon: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub guarantee: Guarantee,
    pub outcome: Outcome,
    /// The harm; or the bounds of a search that found none; or why nothing was judged, and what
    /// the user can do about it.
    pub sentence: String,
    pub fix: Option<Fix>,
    /// Where no setting helps, or the fix goes only part of the way: what else would.
    pub advice: Option<String>,
    /// Of a drill that was judged.
    pub drill: Option<Box<Drill>>,
    /// Set if that is why it is not judged.
    pub missing: Option<Missing>,
}

impl Verdict {
    pub fn new(guarantee: Guarantee, outcome: Outcome, sentence: String) -> Self {
        Self { guarantee, outcome, sentence, fix: None, advice: None, drill: None, missing: None }
    }

    /// It is a zone's drill, and the cluster has no zones.
    pub fn lacks_zones(&self) -> bool {
        self.missing == Some(Missing::Zones)
    }

    /// It is not judged because something is [`Missing`]. That needs no fix, and makes no finding.
    pub fn lacks_premise(&self) -> bool {
        self.missing.is_some()
    }

    /// It is a drill in which acknowledged records were lost.
    pub fn loses_records(&self) -> bool {
        self.drill.as_ref().is_some_and(|it| it.harm == DrillHarm::Loss)
    }

    pub fn downtime(&self) -> Option<Span> {
        self.drill.as_ref().map(|it| it.downtime)
    }

    pub fn holds(&self) -> bool {
        matches!(self.outcome, Outcome::NoneFound | Outcome::NotApplicable)
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.outcome {
            Outcome::Broken(counterexample) => Some(counterexample),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Broken(Box<Counterexample>),
    /// The whole search ran and found nothing, which is no proof.
    NoneFound,
    /// Nothing in the scenario could break it.
    NotApplicable,
    NotJudged,
}

/// Something that most inputs leave out, and without which a guarantee cannot be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Zones,
    /// What the application does when its handler throws.
    ErrorPolicy,
    Pipeline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// Its events are the faults and any backlog, and its `[expect]` states the harm.
    pub scenario: Scenario,
    /// The harm and its cause.
    pub sentence: String,
    /// Each event in a sentence.
    pub steps: Vec<String>,
    /// On how many of [`OTHER_SEEDS`](crate::OTHER_SEEDS) other seeds it does its harm too.
    /// A drill's is not tried on any.
    pub seeds: Option<u8>,
}

impl Counterexample {
    pub fn faults(&self) -> usize {
        self.scenario.events.iter().filter(|event| is_fault(event)).count()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub settings: Vec<FixSetting>,
    /// The counterexample with the fix applied.
    pub scenario: Scenario,
    /// The runs in which the search then found nothing.
    pub runs: u64,
    /// The most faults in those runs. It is 0, and so fewer than was asked for, if the fix only
    /// gets a system working that did not work at all; the verdict's advice then says so.
    pub faults: u8,
    /// Before and after, with no fault. A run that could not be judged has no price, and nor has
    /// one in which nothing is acknowledged.
    pub calm: [Option<Price>; 2],
    /// Before and after, under the counterexample's faults.
    pub under_faults: [Option<Price>; 2],
    /// Before and after: whether the `available` guarantee holds, if that could be judged.
    pub available: [Option<bool>; 2],
    /// The changes in a phrase, and the price in sentences.
    pub summary: String,
    pub price: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixSetting {
    /// A place in the lists of what [`scale_down`](crate::scale_down) gives, which are also the
    /// counterexample's. What is no setting belongs to the cluster.
    pub owner: Owner,
    /// The topic's or client's.
    pub name: Option<String>,
    /// As the owner's own client library spells it.
    pub key: &'static str,
    pub value: String,
    /// False for `brokers`, `kafka` and `eligible_leader_replicas`, which no configuration file
    /// sets, and for a change in the application.
    pub is_setting: bool,
    /// It is a consumer's `commit` or `on_error`, as a scenario spells them.
    pub is_in_application: bool,
}

/// What a drill measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drill {
    /// The most time in which one partition could not take writes, in any one run.
    pub downtime: Span,
    /// In some run a partition was out until the fault was undone, so a longer one costs more.
    pub lasts_with_fault: bool,
    /// The longest that any write waited for its acknowledgement.
    pub slowest_write: Span,
    /// The gravest in any run.
    pub harm: DrillHarm,
    /// The counterexample, or else the run with the most downtime.
    pub scenario: Scenario,
    /// The user's own partition that the one in that run stands for, as in `orders/3`.
    pub partition: Option<String>,
    /// The place of that run's exposure, and the topic that suffered most in it.
    pub(crate) subject: (usize, TopicId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrillHarm {
    None,
    /// More than is allowed.
    Downtime,
    FailedWrites,
    /// A partition or a client gets nowhere for as long as the fault lasts.
    Stop,
    Loss,
}
