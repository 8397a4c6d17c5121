//! What a team asks of a check: the guarantees that must hold, and the failures that it puts up with.
//!
//! A gate changes no verdict. It decides which findings count. `docs/gate.md` describes it.

mod baseline;
mod file;
mod result;
mod toml_text;

use std::collections::BTreeMap;

pub use baseline::Baseline;
use highwater_explain::plural;
use highwater_import::Choices;
use highwater_scenario::{Error, Span};
use highwater_search::{Guarantee, Options, Verdict};
pub use result::{GateResult, Status};
use wildmatch::WildMatch;

use crate::FlowReport;
use crate::report::Waiver;

const RATE: &str = "rate";
const MAX_RATE: u64 = 100_000_000;

#[derive(Clone, Debug)]
pub struct Gate {
    /// As messages name the file that it was read from.
    pub file: String,
    pub required: Vec<Guarantee>,
    pub faults: u8,
    pub destructive: u8,
    pub max_outage: Option<Span>,
    /// From the file's folder. Empty for everything.
    pub paths: Vec<String>,
    pub exclude: ignore::gitignore::Gitignore,
    /// Empty for all.
    pub environments: Vec<String>,
    pub choices: Choices,
    /// Records a second, by topic or application. The empty name is for all.
    pub rates: BTreeMap<String, u64>,
    pub exceptions: Vec<Exception>,
    pub accepts_release_limits: bool,
    /// From the file's folder. Whoever can read it sets `baseline`.
    pub baseline_file: Option<String>,
    pub baseline: Baseline,
    /// The playground's address.
    pub base: Option<String>,
    /// The remedy is only what can be written to the files, for the required guarantees.
    pub edits_only: bool,
}

/// An unset name or an empty list stands for any name, and `*` in a name for any characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    pub line: u32,
    pub environment: Option<String>,
    pub applications: Vec<String>,
    pub topics: Vec<String>,
    pub guarantee: Guarantee,
    pub reason: String,
}

impl Default for Gate {
    fn default() -> Self {
        let Options { faults, destructive, max_outage, .. } = Options::default();
        Self {
            file: Self::FILE.into(),
            required: vec![Guarantee::NoLoss, Guarantee::NoSkips],
            faults,
            destructive,
            max_outage,
            paths: Vec::new(),
            exclude: ignore::gitignore::Gitignore::empty(),
            environments: Vec::new(),
            choices: Choices::default(),
            rates: BTreeMap::new(),
            exceptions: Vec::new(),
            accepts_release_limits: false,
            baseline_file: None,
            baseline: Baseline::default(),
            base: None,
            edits_only: false,
        }
    }
}

impl Gate {
    pub const FILE: &str = "highwater.toml";
    pub const MAX_FAULTS: u8 = 6;
    pub const RELEASE_LIMITS: &str = "release-limits";

    /// The guarantees that a name in a list of required ones stands for.
    pub fn guarantees(name: &str) -> Result<Vec<Guarantee>, Error> {
        match name {
            "all" => Ok(Self::all().collect()),
            "none" => Ok(Vec::new()),
            _ => Ok(vec![guarantee(name)?]),
        }
    }

    /// A gate that says `all` must not start to fail because a guarantee was added.
    fn all() -> impl Iterator<Item = Guarantee> {
        Guarantee::ALL.into_iter().filter(|it| !it.is_drill() && !it.needs_application())
    }

    pub fn options(&self) -> Options {
        let Self { faults, destructive, max_outage, .. } = *self;
        Options { faults, destructive, max_outage, ..Options::default() }
    }

    /// A rate bears on no verdict, so it is kept here. Any other assumption is the import's.
    pub fn assume(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let (owner, plain) = name.trim().rsplit_once('/').unwrap_or(("", name.trim()));
        if plain != RATE {
            self.choices.set(name, value);
            return Ok(());
        }
        let rate = value.trim().parse().ok().filter(|it| (1..=MAX_RATE).contains(it));
        let remedy = format!("Write the records a second as a whole number from 1 to {MAX_RATE}.");
        let rate = rate.ok_or(Error::new("that is not a value for rate", remedy))?;
        self.rates.insert(owner.into(), rate);
        Ok(())
    }

    /// The topics and applications that have a rate of their own.
    pub(crate) fn rated(&self) -> impl Iterator<Item = &String> {
        self.rates.keys().filter(|it| !it.is_empty())
    }

    /// The topic's own, else the application's, else everyone's.
    pub(crate) fn rate(&self, flow: &FlowReport) -> Option<u64> {
        let owners = [Some(&*flow.topic), flow.application.as_deref(), Some("")];
        owners.into_iter().find_map(|it| self.rates.get(it?).copied())
    }

    /// `path` starts at the folder of the gate's file.
    pub fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.exclude.matched_path_or_any_parents(path, is_folder).is_ignore()
    }

    /// What a verdict of "none found" rests on. It is the same for every format and for the page.
    pub fn bounds(&self) -> String {
        format!(
            "\"None found\" is no proof: the search tried up to {} in a run, with at most {} that destroys data. Each drill has its own faults.",
            plural(self.faults.into(), "fault"),
            self.destructive.min(self.faults),
        )
    }

    /// A limit on downtime is for the drills that are named, or else for all that the cluster can have.
    pub(crate) fn requires(&self, verdict: &Verdict) -> bool {
        self.required.contains(&verdict.guarantee)
            || self.max_outage.is_some()
                && !self.required.iter().any(|it| it.is_drill())
                && verdict.guarantee.is_drill()
                && !verdict.lacks_zones()
    }

    /// Adds a verdict to its flow, with whether it is required and whether it is accepted.
    pub(crate) fn record(&self, flow: &mut FlowReport, verdict: Verdict) {
        flow.required.extend(self.requires(&verdict).then_some(verdict.guarantee));
        if let Some(waiver) = self.waiver(flow, &verdict).filter(|_| !verdict.holds()) {
            flow.waivers.insert(verdict.guarantee, waiver);
        }
        flow.verdicts.push(verdict);
    }

    /// For a verdict that does not hold.
    fn waiver(&self, flow: &FlowReport, verdict: &Verdict) -> Option<Waiver> {
        let exception = self.exceptions.iter().find(|it| it.is_for(flow, verdict.guarantee));
        let needs_only_upgrade = verdict.fix.as_ref().is_some_and(|fix| {
            !fix.settings.is_empty() && fix.settings.iter().all(|it| it.key == "kafka")
        });
        match exception {
            Some(exception) => Some(Waiver::Exception(exception.reason.clone())),
            None if self.accepts_release_limits && needs_only_upgrade => Some(Waiver::ReleaseLimit),
            None => self.baseline.knows(flow, verdict).then_some(Waiver::Baseline),
        }
    }
}

fn guarantee(name: &str) -> Result<Guarantee, Error> {
    let unknown = || Error::unknown("guarantee", name, &Guarantee::ALL.map(Guarantee::name));
    Guarantee::from_name(name).ok_or_else(unknown)
}

impl Exception {
    pub(crate) fn is_for(&self, flow: &FlowReport, guarantee: Guarantee) -> bool {
        let fits = |patterns: &[String], name: Option<&String>| {
            patterns.is_empty() || patterns.iter().any(|it| matches(it, name))
        };
        self.guarantee == guarantee
            && fits(self.environment.as_slice(), Some(&flow.environment.name))
            && fits(&self.applications, flow.application.as_ref())
            && fits(&self.topics, Some(&flow.topic))
    }

    /// The names in its lists that match none of these flows.
    pub(crate) fn names_not_in(&self, flows: &[&FlowReport]) -> Vec<String> {
        let applications = self.applications.iter();
        let applications = applications
            .filter(|name| !flows.iter().any(|it| matches(name, it.application.as_ref())));
        let topics = self
            .topics
            .iter()
            .filter(|name| !flows.iter().any(|it| matches(name, Some(&it.topic))));
        applications.chain(topics).cloned().collect()
    }
}

fn matches(pattern: &str, name: Option<&String>) -> bool {
    name.is_some_and(|name| match pattern.contains(['*', '?']) {
        true => WildMatch::new(pattern).matches(name),
        // A list may have thousands of plain names, each of which is compared with every flow.
        false => pattern == name,
    })
}
