//! Whether a report passes its gate, and what in the gate is no longer needed.

use std::collections::BTreeSet;

use highwater_explain::{list, plural};
use highwater_import::{Place, Warning};
use highwater_search::{Guarantee, Outcome, Verdict};

use super::{Exception, Gate};
use crate::{FlowReport, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passes,
    Broken,
    NotJudged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GateResult {
    pub status: Status,
    pub sentence: String,
}

impl Report {
    pub fn gate_result(&self) -> GateResult {
        self.gate_result_of(&self.flows)
    }

    /// As it is once the remedy's diffs are applied.
    pub fn gate_result_after_remedy(&self) -> GateResult {
        self.gate_result_of(&self.after_remedy().flows)
    }

    fn gate_result_of(&self, flows: &[FlowReport]) -> GateResult {
        let names = |is: fn(&Outcome) -> bool| {
            let verdicts = flows.iter().flat_map(FlowReport::failures).filter(|it| is(&it.outcome));
            let guarantees: BTreeSet<Guarantee> = verdicts.map(|it| it.guarantee).collect();
            guarantees.into_iter().map(Guarantee::name).collect::<Vec<_>>().join(", ")
        };
        let broken = names(|it| matches!(it, Outcome::Broken(_)));
        let unjudged = names(|it| *it == Outcome::NotJudged);
        let is_idle = |it: &FlowReport| {
            !it.in_service && (it.waivers.is_empty() || it.failures().next().is_some())
        };
        let is_gate = !self.required.is_empty();
        let unread = self.unread.iter().filter(|it| self.fails_gate(it)).count() as u64;
        let (status, mut sentence) = if !broken.is_empty() {
            (Status::Broken, format!("Required and broken: {broken}."))
        } else if is_gate && flows.iter().any(is_idle) {
            (Status::Broken, "These settings do not work even with no fault.".to_owned())
        } else if !unjudged.is_empty() {
            (Status::NotJudged, format!("Required and not judged: {unjudged}."))
        } else if unread > 0 {
            let files = plural(unread, "file");
            (Status::NotJudged, format!("Not judged in full, as {files} could not be read."))
        } else if flows.iter().any(|it| it.waivers.keys().any(|it| self.required.contains(it))) {
            (Status::Passes, "The check passes, with findings that were accepted.".to_owned())
        } else {
            (Status::Passes, "No required guarantee was broken.".to_owned())
        };
        let beyond_all = self.broken_beyond_all(flows);
        if status == Status::Passes && !beyond_all.is_empty() {
            sentence += &format!(" Broken, but not part of `all`: {}.", beyond_all.join(", "));
        }
        if self.lacks_zones_for_limit {
            sentence +=
                " The loss of a zone was not tried, because nothing gives the brokers' racks.";
        }
        let assumed = self.environments.iter().find(|it| it.at.is_none() && !it.name.is_empty());
        if let Some(environment) = assumed {
            sentence += &format!(
                " No file here gives the cluster of {}, so it was assumed. If its files are in another folder, check both together.",
                environment.name
            );
        }
        if !self.skipped_environments.is_empty() {
            sentence +=
                &format!(" Not checked, as you chose: {}.", list(&self.skipped_environments));
        }
        GateResult { status, sentence }
    }

    /// Whoever requires `all` may take a pass to mean that nothing is broken.
    fn broken_beyond_all(&self, flows: &[FlowReport]) -> Vec<&'static str> {
        if !Gate::all().all(|it| self.required.contains(&it)) {
            return Vec::new();
        }
        let is_broken = |guarantee: &Guarantee| {
            let mut verdicts = flows.iter().filter_map(|it| it.verdict(*guarantee));
            verdicts.any(|it| it.counterexample().is_some())
        };
        let others = Guarantee::ALL.into_iter().filter(|it| !self.required.contains(it));
        others.filter(is_broken).map(Guarantee::name).collect()
    }

    /// Whether a file that could not be read keeps the check from passing.
    pub fn fails_gate(&self, unread: &Warning) -> bool {
        !self.required.is_empty() && !self.known_unread.contains(&unread.at.file)
    }
}

impl Gate {
    /// The exceptions, entries of the baseline and rates that nothing in the report calls for.
    pub(crate) fn stale(&self, report: &Report) -> Vec<Warning> {
        let warn = |file: &str, line, message| Warning {
            at: Place { file: file.into(), line },
            key: String::new(),
            message,
        };
        let exception = |it: &Exception| Some(warn(&self.file, it.line, it.why_stale(report)?));
        let is_used = |name: &&String| {
            report
                .flows
                .iter()
                .any(|it| it.topic == **name || it.application.as_ref() == Some(name))
        };
        let rates = self.rated().filter(|it| !is_used(it)).map(|name| {
            let message = format!("{name}/rate is for no application or topic that was checked. Correct the name, or remove it.");
            warn(&self.file, 0, message)
        });
        let spare = self.baseline.spare(report) as u64;
        let baseline = self.baseline_file.iter().filter(|_| spare > 0).map(|file| {
            let message = format!(
                "This check did not need {} of the baseline. Write it again with --write-baseline, so that what was mended cannot come back.",
                plural(spare, "line")
            );
            warn(file, 0, message)
        });
        self.exceptions.iter().filter_map(exception).chain(rates).chain(baseline).collect()
    }
}

impl Exception {
    fn why_stale(&self, report: &Report) -> Option<String> {
        if self.environment.as_ref().is_some_and(|it| report.skipped_environments.contains(it)) {
            return None;
        }
        let mut flows =
            Vec::from_iter(report.flows.iter().filter(|it| self.is_for(it, self.guarantee)));
        let guarantee = self.guarantee.name();
        if flows.is_empty() {
            return Some(format!(
                "This exception to {guarantee} is stale: it matches no application or topic that was checked. Correct its names, or remove it."
            ));
        }
        flows.retain(|it| !it.verdict(self.guarantee).is_some_and(Verdict::holds));
        if flows.is_empty() {
            return Some(format!(
                "This exception is stale: nothing that it names breaks {guarantee}. Remove it."
            ));
        }
        let spare = self.names_not_in(&flows);
        (!spare.is_empty()).then(|| {
            format!(
                "This exception to {guarantee} is not needed for {}. Shorten its list.",
                list(&spare)
            )
        })
    }
}
