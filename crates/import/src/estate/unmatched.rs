//! Choices and names that lead to nothing in the files.

use std::collections::BTreeSet;

use highwater_scenario::closest;

use super::{Application, Builder, Cluster, Topic};
use crate::group::ApplicationFacts;
use crate::{Place, choices, fix};

fn suggestion(name: &str, known: &[&str]) -> String {
    closest(name, known).map(|near| format!(" Did you mean {near}?")).unwrap_or_default()
}

impl Builder<'_> {
    /// The applications that no file shows, and whose library and topics the user gives.
    pub(super) fn chosen_applications(
        &mut self,
        known: &[ApplicationFacts],
    ) -> Vec<ApplicationFacts> {
        let known: Vec<&str> = known.iter().map(|it| it.name.as_str()).collect();
        let mut names = self.assumptions.subjects_of(choices::LIBRARY.0);
        let users = [choices::READS, choices::WRITES].map(|it| self.assumptions.subjects_of(it.0));
        names.retain(|it| !known.contains(it) && users.iter().any(|users| users.contains(it)));
        let application = |name: &str| {
            let message = format!(
                "No file shows this application, so it is checked with its library's defaults.{}",
                suggestion(name, &known)
            );
            self.merger.warnings.add(&Place::of_choices(), name, message);
            ApplicationFacts { name: name.into(), programs: Vec::new(), created_topics: Vec::new() }
        };
        names.into_iter().map(application).collect()
    }

    pub(super) fn warn_of_unasked(&mut self, applications: &[Application], topics: &[Topic]) {
        let known = applications.iter().map(|it| &it.name).chain(topics.iter().map(|it| &it.name));
        let known: Vec<&str> = known.map(String::as_str).collect();
        for (name, at) in self.assumptions.unasked() {
            let message = match name.rsplit_once('/').filter(|it| !known.contains(&it.0)) {
                Some((subject, _)) => format!(
                    "These files have no application or topic of this name, so this is ignored.{}",
                    suggestion(subject, &known)
                ),
                None => {
                    "This does not apply to these files and this release, so it is ignored.".into()
                }
            };
            self.merger.warnings.add(&at, name, message);
        }
    }

    /// Warns of each topic that a client names and nothing creates, and of a chosen name that may be a slip.
    pub(super) fn warn_of_undeclared(
        &mut self,
        applications: &[Application],
        topics: &[Topic],
        cluster: &Cluster,
    ) {
        let (declared, undeclared): (Vec<&Topic>, Vec<_>) =
            topics.iter().partition(|it| fix::is_declared(it));
        let declared: Vec<&str> = declared.iter().map(|it| it.name.as_str()).collect();
        let undeclared: BTreeSet<&String> = undeclared.iter().map(|it| &it.name).collect();
        for application in applications.iter().filter(|it| it.created_topics.is_empty()) {
            for (name, at) in application.clients().flat_map(|it| &it.named) {
                let cause = match undeclared.contains(name) && !self.merger.warnings.is_full() {
                    true if !cluster.creates_topics() => {
                        ", and the brokers create none by themselves. Declare it, or it must be made in some other way"
                    }
                    true if *at == Place::of_choices() && !declared.is_empty() => {
                        ", so it is checked with the brokers' defaults"
                    }
                    _ => continue,
                };
                let message =
                    format!("No file declares topic {name}{cause}.{}", suggestion(name, &declared));
                self.merger.warnings.add(at, "", message);
            }
        }
    }
}
