//! Whether the cluster has eligible leader replicas (KIP-966). One that was created with Kafka 4.1
//! or later has them, and one that was upgraded does not until someone turns them on.

use super::Builder;
use crate::choices::{self, assumed};
use crate::facts::layout::Storage;
use crate::facts::{ClusterFacts, Located, Precedence, Section};
use crate::{Error, Place, ValueSource};

/// How the names begin of settings that Kafka 4 no longer has.
const BEFORE_4: &[&str] =
    &["inter.broker.protocol.version", "log.message.format.version", "zookeeper."];

impl Builder<'_> {
    /// `written` are the nodes' own files.
    pub(super) fn has_eligible_replicas<'a>(
        &mut self,
        facts: &'a ClusterFacts,
        written: impl Iterator<Item = &'a Section>,
    ) -> Result<bool, Error> {
        let release = self.platform.release;
        if !release.is_at_least(4, 0) {
            return Ok(false);
        }
        let name = |on| if on { "on" } else { "off" };
        let fallback = match (&facts.eligible_leader_replicas, earlier_release(facts, written)) {
            (Some(Located { value, at }), _) => (name(*value), ValueSource::File(at.clone())),
            _ if !release.is_at_least(4, 1) => assumed(name(false), "the default of Kafka 4.0"),
            (None, Some(at)) if !is_disposable(facts) => assumed(
                name(false),
                &format!("{at} is for an earlier release, and an upgrade leaves them off"),
            ),
            (None, _) => assumed(
                name(true),
                "the cluster was created with 4.1 or later; an upgrade leaves them off",
            ),
        };
        let answer =
            self.assumptions.pick(choices::ELIGIBLE, fallback, &[true, false].map(name))?;
        Ok(answer == name(true))
    }
}

/// Where the files show that the cluster runs, or once ran, a release before 4.1.
fn earlier_release<'a>(
    facts: &'a ClusterFacts,
    written: impl Iterator<Item = &'a Section>,
) -> Option<&'a Place> {
    let mut releases = facts.release.iter().chain(&facts.other_releases);
    let release = releases.find(|it| !it.value.is_at_least(4, 1)).map(|it| &it.at);
    let zookeeper = facts.zookeeper.as_ref().filter(|it| it.value).map(|it| &it.at);
    let mut entries =
        written.filter(|it| it.precedence != Precedence::Preset).flat_map(|it| &it.entries);
    let leftover = entries.find(|it| BEFORE_4.iter().any(|start| it.key.starts_with(start)));
    release.or(zookeeper).or(leftover.map(|it| &it.at))
}

/// Compose containers with no volume are formatted afresh whenever their image changes.
fn is_disposable(facts: &ClusterFacts) -> bool {
    let groups = &facts.layout.groups;
    let mut disks = groups.values().map(|it| it.storage.as_ref().map(|it| it.value));
    !groups.is_empty() && disks.all(|it| it == Some(Storage::Container))
}
