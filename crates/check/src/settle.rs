//! The lines for `highwater.toml` that settle a verdict that is not judged.

use std::collections::{BTreeMap, BTreeSet};

use highwater_import::{Assumption, ValueSource};
use highwater_search::{Guarantee, Verdict};
use toml::Value;

use crate::{Finding, FlowReport, Report};

const NAMES_IN_LINE: usize = 4;

/// The assumption that gives a verdict what it lacks, if it lacks a premise, with an example.
pub fn premise(verdict: &Verdict, flow: &FlowReport) -> Option<(String, String)> {
    let own = |name| flow.application.as_ref().map(|it| format!("{it}/{name}"));
    let (name, example) = match verdict.guarantee {
        _ if verdict.lacks_zones() => ("racks".into(), "a,b,c"),
        _ if !verdict.lacks_premise() => return None,
        Guarantee::NoSkipsOnError => (own("on-error").unwrap_or("on-error".into()), "retry"),
        Guarantee::ExactlyOnce => (own("commit")?, "transaction"),
        _ => return None,
    };
    Some((name, example.into()))
}

fn line(name: &str, value: &str, others: &[String]) -> String {
    let comment = match others {
        [] => "an example: write what is true".to_owned(),
        _ => format!("or {}", others.iter().map(|it| quoted(it)).collect::<Vec<_>>().join(", ")),
    };
    format!("{} = {}  # {comment}", quoted(name), quoted(value))
}

fn quoted(text: &str) -> String {
    Value::from(highwater_scenario::text::one_line(text)).to_string()
}

/// Where no fact would have a finding judged, an exception settles it.
pub fn finish(report: &mut Report) {
    let is_open = |it: &&mut Finding| it.verdict.counterexample().is_none() && it.waiver.is_none();
    for finding in report.findings.iter_mut().filter(is_open) {
        let open = finding.questions.iter().filter(|it| overriding(it).is_none());
        let asked = open.map(|it| line(&it.name, &it.tries[0], &it.tries[1..]));
        let lifted = finding.settled_by.iter().map(|(name, example)| line(name, example, &[]));
        let overrides = finding.questions.iter().filter_map(overriding);
        finding.settle =
            [table("assume", asked.chain(lifted)), table("override", overrides)].concat();
        if finding.settle.is_empty() {
            finding.settle = exceptions(finding, &report.flows);
        }
    }
}

/// The line that upholds an assumption which the files contradict.
fn overriding(question: &Assumption) -> Option<String> {
    let ValueSource::Contradicted(at) = &question.source else { return None };
    let (name, value) = (quoted(&question.own_name()), quoted(&question.value));
    Some(format!("{name} = {value}  # only if your deployment overrides {at}"))
}

/// Nothing if it has no lines.
fn table(name: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines = lines.peekable();
    lines.peek().map(|_| format!("[{name}]")).into_iter().chain(lines).collect()
}

/// Each names its environment and its applications or topics, so that it accepts no later ones.
fn exceptions(finding: &Finding, flows: &[FlowReport]) -> Vec<String> {
    let mut owners: BTreeMap<_, BTreeSet<&String>> = BTreeMap::new();
    for flow in finding.flows.iter().map(|it| &flows[*it]) {
        let (key, name) =
            flow.application.as_ref().map_or(("topic", &flow.topic), |it| ("application", it));
        owners.entry((&flow.environment.name, key)).or_default().insert(name);
    }
    let guarantees = Value::from(Vec::from_iter(finding.at_stake().iter().map(|it| it.name())));
    let mut lines = Vec::new();
    for ((environment, key), names) in owners {
        lines.push("[[exceptions]]".into());
        if !environment.is_empty() {
            lines.push(format!("environment = {}", quoted(environment)));
        }
        match &Vec::from_iter(names.into_iter().map(|it| quoted(it)))[..] {
            [only] => lines.push(format!("{key} = {only}")),
            names => {
                lines.push(format!("{key} = ["));
                lines.extend(names.chunks(NAMES_IN_LINE).map(|it| format!("  {},", it.join(", "))));
                lines.push("]".into());
            }
        }
        lines.push(format!("guarantee = {guarantees}"));
        lines.push("reason = \"\"  # why this may go unchecked".into());
    }
    lines
}

impl Report {
    /// The line that leaves out the files that could not be read.
    pub fn settle_unread(&self) -> Option<String> {
        // The repository's top stands for all of it, which cannot be left out.
        let files = self.unread.iter().filter(|it| self.fails_gate(it) && it.at.file != ".");
        let mut files: Vec<String> = files.map(|it| quoted(&it.at.file)).collect();
        files.dedup();
        (!files.is_empty()).then(|| format!("exclude = [{}]", files.join(", ")))
    }

    /// The line that leaves out the environments that seem to be for development, if one fails.
    pub fn settle_development(&self) -> Option<String> {
        let mut failing = self.flows.iter().filter(|it| it.failures().next().is_some());
        let others = self.environments.iter().filter(|it| !it.is_development);
        let others: Vec<String> = others.map(|it| quoted(&it.name)).collect();
        (!others.is_empty() && failing.any(|it| it.environment.is_development))
            .then(|| format!("environments = [{}]", others.join(", ")))
    }
}
