//! The failures that a team had when it adopted the gate.
//!
//! An entry is one guarantee of one flow, and has no line number. So it outlives edits, while a new
//! topic with an old fault, or a new fault on an old topic, still fails.

use std::collections::BTreeSet;

use highwater_scenario::{Error, catalogue};
use highwater_search::{FixSetting, Verdict};
use serde::{Deserialize, Serialize};
use toml::Value;

use super::toml_text::TomlText;
use crate::{FlowReport, Report, Waiver, name};

const VERSION: u32 = 1;
const REMEDY: &str = "Write the file again with --write-baseline.";

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    version: u32,
    #[serde(default)]
    known: BTreeSet<Entry>,
    #[serde(default)]
    unread: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    environment: String,
    application: Option<String>,
    topic: String,
    guarantee: String,
    outcome: String,
    /// What its fix changes, with the values that those have now.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    causes: BTreeSet<String>,
}

impl Entry {
    fn new(flow: &FlowReport, verdict: &Verdict) -> Self {
        let settings = verdict.fix.iter().flat_map(|it| &it.settings);
        Self {
            environment: flow.environment.name.clone(),
            application: flow.application.clone(),
            topic: flow.topic.clone(),
            guarantee: verdict.guarantee.name().into(),
            outcome: if flow.in_service { name(&verdict.outcome) } else { "does_not_work" }.into(),
            causes: settings.map(|it| cause(it, verdict)).collect(),
        }
    }

    fn covers(&self, new: &Self) -> bool {
        new.causes.is_subset(&self.causes)
            && *self == Self { causes: self.causes.clone(), ..new.clone() }
    }
}

/// Such as `acks=1`, or only the key of what is no setting.
fn cause(setting: &FixSetting, verdict: &Verdict) -> String {
    let FixSetting { owner, key, .. } = *setting;
    let now = verdict.counterexample().filter(|_| setting.is_setting).and_then(|failure| {
        let entry = catalogue::find(key, owner.scope(), failure.scenario.platform(owner).client)?;
        failure.scenario.effective_value(owner, entry.setting)
    });
    now.map_or(key.into(), |it| format!("{key}={}", it.text))
}

impl Baseline {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let baseline: Self = TomlText::new(bytes)?.parse(REMEDY)?;
        match baseline.version {
            VERSION => Ok(baseline),
            other => Err(Error::new(format!("this release cannot read version {other}"), REMEDY)),
        }
    }

    /// All that fails the gate, or would without its baseline.
    pub fn of(report: &Report) -> Self {
        let findings = report.findings.iter();
        let findings = findings.filter(|it| matches!(it.waiver, None | Some(Waiver::Baseline)));
        let cells =
            findings.flat_map(|it| it.cells.iter().filter(|cell| it.required.contains(&cell.1)));
        let entry = |&(index, guarantee): &(usize, _)| {
            let flow = &report.flows[index];
            Some(Entry::new(flow, flow.verdict(guarantee)?))
        };
        let unread = report.unread.iter().map(|it| it.at.file.clone()).collect();
        Self { version: VERSION, known: cells.filter_map(entry).collect(), unread }
    }

    pub fn entries(&self) -> usize {
        self.known.len() + self.unread.len()
    }

    /// One entry on each line, so that changes are easy to review and to merge.
    pub fn to_toml(&self) -> String {
        fn list(items: &BTreeSet<impl Serialize>) -> String {
            let line =
                |it| format!("  {},\n", Value::try_from(it).expect("an entry is plain text"));
            items.iter().map(line).collect()
        }
        format!(
            "# Written by `highwater check --write-baseline`. These do not fail the check.\n\
             version = {VERSION}\nknown = [\n{}]\nunread = [\n{}]\n",
            list(&self.known),
            list(&self.unread),
        )
    }

    pub(crate) fn knows(&self, flow: &FlowReport, verdict: &Verdict) -> bool {
        let new = Entry::new(flow, verdict);
        let first = Entry { causes: BTreeSet::new(), ..new.clone() };
        let same_cell = self.known.range(&first..).take_while(|it| it.covers(&first));
        same_cell.into_iter().any(|it| it.covers(&new))
    }

    pub(crate) fn knows_unread(&self, file: &str) -> bool {
        self.unread.contains(file)
    }

    /// How many of its entries the report no longer needs.
    pub(crate) fn spare(&self, report: &Report) -> usize {
        let now = Self::of(report);
        let cell = |it: &Entry| Entry { causes: BTreeSet::new(), ..it.clone() };
        let cells: BTreeSet<Entry> = now.known.iter().map(cell).collect();
        let is_checked = |it: &&Entry| !report.skipped_environments.contains(&it.environment);
        self.known.iter().filter(is_checked).filter(|it| !cells.contains(&cell(it))).count()
            + self.unread.difference(&now.unread).count()
    }
}
