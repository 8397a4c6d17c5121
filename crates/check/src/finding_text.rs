//! The sentences about a finding and about the remedy.

use std::collections::BTreeSet;

use highwater_explain::{list, plural};
use highwater_import::UNKNOWN_TOPIC;
use highwater_search::{Guarantee, Outcome};

use crate::wording::{harm_in, heading, label, name};
use crate::{Finding, FlowReport, Remedy, Report};

pub(crate) fn headings(guarantees: impl Iterator<Item = Guarantee>) -> String {
    list(&guarantees.map(|it| heading(it).to_lowercase()).collect::<Vec<_>>())
}

/// Such as "till and stock", "Topic refunds" or "12 topics".
pub(crate) fn who<'a>(
    flows: impl Iterator<Item = &'a FlowReport> + Clone,
    all: &[FlowReport],
) -> String {
    let few = |names: BTreeSet<&String>, kind: &str| match names.len() {
        0 => None,
        1..=3 => Some(format!(
            "{kind}{} {}",
            if names.len() > 1 { "s" } else { "" },
            list(&Vec::from_iter(names.into_iter().cloned()))
        )),
        count => Some(plural(count as u64, kind)),
    };
    let applications: BTreeSet<_> =
        flows.clone().filter_map(|it| it.application.as_ref()).collect();
    let own_topics: BTreeSet<_> =
        flows.clone().filter(|it| it.application.is_some()).map(|it| &it.topic).collect();
    let is_on_others = |it: &FlowReport| {
        it.application.as_ref().is_some_and(|name| applications.contains(name))
            && !own_topics.contains(&it.topic)
    };
    let on = few(own_topics.clone(), "topic").filter(|_| all.iter().any(is_on_others));
    let on = on.map(|topics| match own_topics.iter().all(|it| *it == UNKNOWN_TOPIC) {
        true => " on topics that no file names".to_owned(),
        false => format!(" on {topics}"),
    });
    let on = on.unwrap_or_default();
    let is_only =
        all.iter().all(|it| it.application == all[0].application && it.environment.name.is_empty());
    let applications = few(applications, "application")
        .map(|names| if is_only { "your application".into() } else { names });
    let unused = flows.clone().filter(|it| it.application.is_none()).map(|it| &it.topic);
    let unused = few(unused.collect(), "topic");
    let who = list(&Vec::from_iter(applications.map(|it| it + &on).into_iter().chain(unused)));
    let mut environments: Vec<String> = flows.map(|it| it.environment.name.clone()).collect();
    environments.sort();
    environments.dedup();
    let is_everywhere = all.iter().all(|it| environments.contains(&it.environment.name));
    match environments.len() {
        _ if is_everywhere => who,
        ..=3 => format!("in {}, {who}", list(&environments)),
        count => format!("in {count} environments, {who}"),
    }
}

pub(crate) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Finding {
    pub fn title(&self, report: &Report) -> String {
        let is_broken = self.verdict.counterexample().is_some();
        let cells = self.cells.iter().filter(|it| !is_broken || it.1 == self.verdict.guarantee);
        let who = who(cells.map(|it| &report.flows[it.0]), &report.flows);
        match self.verdict.outcome {
            Outcome::Broken(_) => format!("{} can {}", capital(&who), harm_in(&self.verdict)),
            _ => format!(
                "{} could not be judged for {}",
                capital(&who),
                headings(self.at_stake().into_iter())
            ),
        }
    }

    /// Its own guarantee, and then the others that it is about.
    pub fn guarantees(&self) -> impl Iterator<Item = Guarantee> {
        [self.verdict.guarantee].into_iter().chain(self.also.iter().copied())
    }

    /// The guarantees that a title or a label names: the required ones, if it has any.
    pub fn at_stake(&self) -> Vec<Guarantee> {
        self.guarantees()
            .filter(|it| self.required.is_empty() || self.required.contains(it))
            .collect()
    }

    /// The sentences that follow the verdict's own.
    pub fn remarks(&self) -> Vec<String> {
        let assumed: Vec<String> =
            self.rests_on.iter().map(|it| format!("{}={}", it.name, it.value)).collect();
        let remarks = [
            (!assumed.is_empty()).then(|| {
                format!(
                    "This rests on what no file gives, so it was assumed: {}.",
                    assumed.join(", ")
                )
            }),
            (self.verdict.fix.is_some() && !self.also.is_empty()).then(|| {
                format!(
                    "The same change is also the fix for {}.",
                    headings(self.also.iter().copied())
                )
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// What the second check made of it.
    pub fn proof(&self) -> Option<String> {
        let made = match (self.diffs.is_empty(), self.steps.is_empty()) {
            _ if self.is_overruled => {
                "An earlier finding needs another value, so this change was left out. With the others"
            }
            (false, true) => "With all the changes applied to your files",
            (false, false) => {
                "With all the changes applied to your files, and the steps taken as done"
            }
            (true, _) => "With all the changes taken as done",
        };
        let rest = headings(self.guarantees().filter(|it| !self.confirmed.contains(it)));
        Some(match self.after.as_ref()? {
            Outcome::NotJudged if !self.confirmed.is_empty() => format!(
                "{made}, a second check found none for {}, and could not judge {rest}.",
                headings(self.confirmed.iter().copied())
            ),
            Outcome::Broken(_) => {
                format!("{made}, a second check still breaks this, so the fix is not enough.")
            }
            Outcome::NotJudged => {
                format!("{made}, a second check could not judge this, so the fix is not confirmed.")
            }
            _ => format!("{made}, a second check found none."),
        })
    }
}

impl Remedy {
    /// What the second check made of all the changes together.
    pub fn summary(&self) -> String {
        if let Err(why) = &self.after {
            return format!("The changes could not be checked together. {why}");
        }
        let outcomes = self.verdicts();
        let parts = ["none_found", "broken", "not_judged"].into_iter().filter_map(|outcome| {
            let mut alike = outcomes.clone().filter(|it| name(&it.outcome) == outcome).peekable();
            let label = label(&alike.peek()?.outcome);
            Some(format!("{label} for {}", headings(alike.map(|it| it.guarantee))))
        });
        let mut summary = format!(
            "Checked again with all the changes: {}.",
            parts.collect::<Vec<_>>().join("; ")
        );
        if !self.newly_broken.is_empty() {
            let new = headings(self.newly_broken.iter().copied());
            summary +=
                &format!(" That is new for {new}, so check again once the changes are made.");
        }
        summary
    }
}
