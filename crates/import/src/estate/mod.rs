//! The system that the files describe. Every topic and client keeps its own settings.

mod application;
mod applications;
mod builder;
mod client_topics;
mod cluster;
mod code_uses;
mod combinations;
mod doubtful;
mod eligible;
mod handler;
mod nodes;
mod pieces;
mod placement;
mod processes;
mod quorum;
mod racks;
mod release;
mod service;
mod spread;
mod topic;
mod topics;
mod topology;
mod unknown_topic;
mod unmatched;
mod versions;

use std::collections::BTreeSet;

pub use application::{Application, Client};
use builder::Builder;
pub use cluster::Cluster;
pub use handler::Handler;
use highwater_scenario::catalogue::Platform;
use highwater_scenario::{Client as Library, Release};
pub use topic::{Topic, UNKNOWN_TOPIC};
pub use topology::MOST_BROKERS;
use unknown_topic::UnknownTopic;

use crate::choices::{self, AssumptionLog};
use crate::facts::{ClusterFacts, Facts};
use crate::merge::Merger;
use crate::{Assumption, Caveat, CaveatKind, Choices, Error, Place, Warning, branches, group};

pub struct Estate {
    pub assumptions: Vec<Assumption>,
    pub warnings: Vec<Warning>,
    /// What the files hold that has no bearing on the model.
    pub not_modelled: BTreeSet<String>,
    /// Where code uses a topic, and no application's client was found for it.
    pub(crate) clientless_uses: Vec<Warning>,
    pub(crate) cluster: Cluster,
    /// The least replicated first.
    pub(crate) topics: Vec<Topic>,
    /// Set in a repository, if some client's topics are not all known.
    pub(crate) unknown: Option<UnknownTopic>,
    pub(crate) applications: Vec<Application>,
    /// A producer and a consumer for the topics that no file gives one.
    pub(crate) stand_in: Application,
}

impl Estate {
    pub fn kafka(&self) -> Release {
        self.cluster.platform.release
    }

    /// The real cluster's size.
    pub fn brokers(&self) -> u32 {
        self.cluster.brokers
    }

    pub fn topic_names(&self) -> impl Iterator<Item = &str> {
        self.topics.iter().map(|it| it.name.as_str())
    }

    /// Each place that creates or configures a topic, with the topic's name.
    pub fn topic_declarations(&self) -> impl Iterator<Item = (&str, &Place)> {
        self.topics.iter().flat_map(|it| it.sections.iter().map(|own| (it.name.as_str(), &own.at)))
    }

    /// The real topics, and then the stand-in for those that are not known.
    pub(crate) fn all_topics(&self) -> impl Iterator<Item = &Topic> {
        self.topics.iter().chain(self.unknown.iter().map(|it| &it.topic))
    }
}

/// Files that name no release, and that only the 4.x releases refuse, are taken to be older.
/// `whole` stands for all the files in a message.
pub(crate) fn build(files: &[Facts], whole: &Place, choices: &Choices) -> Result<Estate, Error> {
    let names_release = |it: &Facts| {
        let ClusterFacts { release, client_release, unpinned_release, .. } = &it.cluster;
        release.is_some() || client_release.is_some() || unpinned_release.is_some()
    };
    let mut assumptions = AssumptionLog::new(choices);
    let files = &branches::resolve(files, &mut assumptions)?;
    let is_open = !files.iter().any(names_release) && !assumptions.is_answered(choices::KAFKA.0);
    attempt(files, whole, assumptions.clone(), None).or_else(|error| {
        match is_open && error.at.is_some() {
            true => attempt(files, whole, assumptions, Some(&error)).map_err(|_| error),
            false => Err(error),
        }
    })
}

/// `refusal` is what the newest release made of the files.
fn attempt(
    files: &[Facts],
    whole: &Place,
    mut assumptions: AssumptionLog,
    refusal: Option<&Error>,
) -> Result<Estate, Error> {
    let mut groups = group::group(files, &mut assumptions)?;
    let mut uses = code_uses::distribute(files, &mut groups).into_iter();
    let mut merger = Merger::default();
    (merger.warnings, merger.not_modelled) = (groups.warnings, groups.not_modelled);
    if let Some(Error { at: Some(at), message }) = refusal {
        merger.warnings.add(at, "", format!("This would stop an upgrade. {message}"));
    }
    if groups.brokers.is_empty()
        && groups.cluster.pools.is_empty()
        && groups.cluster.service.is_none()
        && groups.cluster.caveats.iter().all(|it| it.kind != CaveatKind::Unknown)
        && groups.topics.is_empty()
        && groups.applications.is_empty()
    {
        let message = "No Kafka setting was read from these files. Add those of the brokers, the topics or the clients.";
        groups.cluster.caveats.push(Caveat::new(CaveatKind::Unknown, whole, message));
    }
    let platform = Platform { release: Release::DEFAULT, zookeeper: false, client: Library::Java };
    let mut builder = Builder { assumptions, merger, dependencies: groups.dependencies, platform };
    nodes::note(&groups.brokers, &mut groups.cluster);
    let hint = builder.review_hint(&groups.brokers, &mut groups.cluster);
    builder.choose_release(&mut groups.cluster, refusal.is_some())?;
    let cluster = builder.cluster(groups.brokers, groups.cluster, &groups.topics)?;
    let chosen = builder.chosen_applications(&groups.applications);
    let applications = groups.applications.into_iter().chain(chosen);
    let applications =
        applications.map(|it| builder.application(it, &uses.next().unwrap_or_default(), &cluster));
    let mut applications = applications.collect::<Result<Vec<_>, _>>()?;
    applications.retain(|it| it.clients().next().is_some());
    hint.iter().for_each(|it| builder.doubt_old_producers(it, &mut applications));
    let (topics, unknown) = builder.topics(groups.topics, &applications, &cluster)?;
    let all: Vec<&Topic> = topics.iter().chain(unknown.iter().map(|it| &it.topic)).collect();
    let stand_in = builder.stand_in(&applications, &all, &cluster)?;
    builder.warn_of_undeclared(&applications, &topics, &cluster);
    builder.warn_of_unasked(&applications, &topics);

    let Builder { assumptions, merger, .. } = builder;
    let mut assumptions = assumptions.finish(topics.len(), applications.len());
    assumptions.extend(groups.assumptions);
    let (warnings, not_modelled) = (merger.warnings.into_sorted(), merger.not_modelled);
    let estate = Estate {
        assumptions,
        warnings,
        not_modelled,
        clientless_uses: groups.clientless_uses,
        cluster,
        topics,
        unknown,
        applications,
        stand_in,
    };
    estate.check_size()?;
    Ok(estate)
}
