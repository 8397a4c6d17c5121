//! Which Kafka the files are for, and whether it runs with ZooKeeper.

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::scenario::Cluster;
use highwater_scenario::{Client, Release, Setting};

use super::{Application, Builder};
use crate::choices::{self, assumed};
use crate::facts::{ClusterFacts, Located, Precedence, Section, Unpinned};
use crate::{Caveat, CaveatKind, Error, Place, ValueSource};

const LAST_BEFORE_4: Release = Release::new(3, 9);
/// Tried for a release that cannot be read, beside the newest: before 3.0, clients had acks=1.
const LAST_BEFORE_3: Release = Release::new(2, 8);
const FIRST_WITH_KRAFT: Release = Release::new(3, 3);

impl Builder<'_> {
    /// A client's release is no hint of the brokers' if their own files need a later one.
    /// Returns a hint that is set aside.
    pub(super) fn review_hint(
        &mut self,
        brokers: &[Section],
        facts: &mut ClusterFacts,
    ) -> Option<Located<Release>> {
        if facts.client_release.is_none() || facts.release.is_some() {
            return None;
        }
        let written = brokers.iter().filter(|it| it.precedence != Precedence::Preset);
        let known = written
            .flat_map(|it| &it.entries)
            .filter_map(|it| catalogue::find(&it.key, Scope::Broker, Client::Java));
        let kraft = facts.zookeeper.iter().filter(|it| !it.value).map(|_| FIRST_WITH_KRAFT);
        let oldest = known.map(|it| it.since).filter(|it| *it > Release::OLDEST).chain(kraft).max();
        let hint = facts.client_release.take_if(|it| Some(it.value) < oldest)?;
        if !self.assumptions.is_answered(choices::KAFKA.0) {
            let message = format!(
                "The brokers' files need a later release than this client's {}, so it is not taken for theirs. Give their release with --assume kafka=RELEASE.",
                hint.value
            );
            self.merger.warnings.add(&hint.at, "", message);
        }
        Some(hint)
    }

    /// Clients are simulated with the defaults of the brokers' release, which `client` may not have.
    pub(super) fn doubt_old_producers(&self, client: &Located<Release>, all: &mut [Application]) {
        if client.value.major >= 3 || self.platform.release.major < 3 {
            return;
        }
        let message = "Before Kafka 3.0 a producer's default is acks=1, and a producer in these files sets no acks. Set it, or assume producer.acks=all if that client is newer.";
        for producer in all.iter_mut().flat_map(|it| &mut it.producers) {
            let is_open = producer.library == Client::Java && producer.version.is_none();
            if is_open && producer.merged.get(Setting::Acks).is_none() {
                producer.merged.add_caveat(Caveat::new(CaveatKind::Producer, &client.at, message));
            }
        }
    }

    pub(super) fn choose_release(
        &mut self,
        facts: &mut ClusterFacts,
        is_refused_by_newest: bool,
    ) -> Result<(), Error> {
        let (fallback, tries) = self.stated_release(facts, is_refused_by_newest);
        let mut options: Vec<Release> = Release::ALL.into_iter().chain([fallback.0]).collect();
        options.sort_unstable_by(|a, b| b.cmp(a));
        options.dedup();
        let options = options.iter().map(Release::to_string).collect();
        let parse =
            |text: &str| text.parse().map_err(|error: highwater_scenario::Error| error.remedy);
        self.platform.release = self.assumptions.ask(choices::KAFKA, fallback, options, parse)?;
        self.assumptions.try_each(tries);
        self.platform.zookeeper = self.uses_zookeeper(facts)?;
        Ok(())
    }

    /// The release, and those to try if the files leave it in doubt.
    fn stated_release(
        &mut self,
        facts: &mut ClusterFacts,
        is_refused_by_newest: bool,
    ) -> ((Release, ValueSource), Vec<Release>) {
        let zookeeper = facts.zookeeper.as_ref().map(|stated| stated.value);
        let newest = if zookeeper == Some(true) { LAST_BEFORE_4 } else { Release::DEFAULT };
        let stated: Vec<_> = facts.release.iter().chain(&facts.other_releases).cloned().collect();
        let mut all: Vec<(Release, ValueSource)> = Vec::new();
        for Located { value, at } in stated {
            let source = ValueSource::File(at.clone());
            all.push(self.nearest_modelled(facts, value, &at).unwrap_or((value, source)));
        }
        match facts.unpinned_release.clone() {
            Some(Located { value: Unpinned::Unreadable, at }) => {
                let oldest =
                    if zookeeper == Some(false) { FIRST_WITH_KRAFT } else { LAST_BEFORE_3 };
                let why = format!("the release at {at} cannot be read from these files");
                all.extend([newest, LAST_BEFORE_4, oldest].map(|it| assumed(it, &why)));
            }
            Some(Located { value: Unpinned::Bundled(release), at }) if all.is_empty() => {
                all.push(assumed(release, &format!("the last that comes with what {at} deploys")));
            }
            Some(Located { value: Unpinned::Latest, at }) if zookeeper == Some(true) => {
                let message = format!(
                    "This image has no fixed tag, and Kafka 4 and later have no ZooKeeper mode, so a fresh pull cannot start. Give it a tag. To check an older pull, assume kafka={LAST_BEFORE_4}."
                );
                if !self.assumptions.is_answered(choices::KAFKA.0) {
                    facts.caveats.push(self.cannot_start(&at, "image", &message));
                }
            }
            Some(Located { value: Unpinned::Latest, at }) if all.is_empty() => {
                all.push(assumed(newest, &format!("the image at {at} has no fixed tag")));
            }
            _ => {}
        }
        let mut tries: Vec<Release> = all.iter().map(|it| it.0).collect();
        tries.sort_unstable_by(|a, b| b.cmp(a));
        tries.dedup();
        let client = facts.client_release.clone().filter(|it| it.value.major <= newest.major);
        let fallback = match (&all[..], client) {
            ([(release, ValueSource::File(at)), (_, ValueSource::File(other)), ..], _) => {
                assumed(*release, &format!("{at} and {other} disagree"))
            }
            ([only, ..], _) => only.clone(),
            ([], Some(Located { value, at })) => {
                let matching = assumed(value, &format!("the brokers match the client at {at}"));
                self.nearest_modelled(facts, value, &at).unwrap_or(matching)
            }
            _ if zookeeper == Some(true) => assumed(newest, "the last release with ZooKeeper"),
            _ if is_refused_by_newest => {
                assumed(LAST_BEFORE_4, "later releases refuse these settings")
            }
            _ => assumed(newest, "no file names a release"),
        };
        (fallback, if tries.len() > 1 { tries } else { Vec::new() })
    }

    /// What stands in for a release, if it is not modelled itself.
    fn nearest_modelled(
        &mut self,
        facts: &mut ClusterFacts,
        release: Release,
        at: &Place,
    ) -> Option<(Release, ValueSource)> {
        release.to_string().parse::<Release>().err()?;
        let nearest = Release::ALL.into_iter().rfind(|known| *known <= release);
        let nearest = nearest.unwrap_or(Release::OLDEST);
        let message = format!(
            "Kafka {release} is not modelled, so {nearest} stands in for it. Its defaults and rules may differ. To accept that, assume kafka={nearest}."
        );
        self.merger.warnings.add(at, "", &message);
        if !self.assumptions.is_answered(choices::KAFKA.0) {
            facts.caveats.push(Caveat::new(CaveatKind::Brokers, at, message));
        }
        Some(assumed(nearest, &format!("the nearest to Kafka {release}")))
    }

    fn uses_zookeeper(&mut self, facts: &mut ClusterFacts) -> Result<bool, Error> {
        let release = self.platform.release;
        let usual = Cluster::default().uses_zookeeper(release);
        let name = |zookeeper| if zookeeper { "zookeeper" } else { "kraft" };
        // Only the releases from 3.3 to 3.9 run in production either way.
        if !usual && release.major < 4 {
            let hosts =
                facts.hosts.iter().filter(|_| facts.pools.is_empty()).flat_map(|it| it.value);
            let is_msk = facts.service.iter().map(|it| it.value).chain(hosts).any(|it| it.is_msk());
            let fallback = match &facts.zookeeper {
                Some(Located { value, at }) => (name(*value), ValueSource::File(at.clone())),
                None if is_msk => assumed(name(true), "MSK's releases have it unless named .kraft"),
                None => assumed(name(false), "no file mentions ZooKeeper"),
            };
            let mode =
                self.assumptions.pick(choices::MODE, fallback, &[name(false), name(true)])?;
            return Ok(mode == name(true));
        }
        let Some(Located { at, .. }) = facts.zookeeper.as_ref().filter(|it| it.value != usual)
        else {
            return Ok(usual);
        };
        if self.assumptions.answer(choices::MODE.0) == Some(name(usual)) {
            self.assumptions.pick(
                choices::MODE,
                (name(usual), ValueSource::Chosen),
                &[name(usual)],
            )?;
        } else if usual {
            let message = format!(
                "KRaft was not ready for production in Kafka {release}, which is simulated with ZooKeeper. To accept that, assume mode=zookeeper."
            );
            self.merger.warnings.add(at, "", &message);
            facts.caveats.push(Caveat::new(CaveatKind::Brokers, at, message));
        } else {
            let message = format!(
                "Kafka {release} has no ZooKeeper mode, so the brokers cannot start with this. Move to KRaft, or run 3.9. To check as if you had moved, assume mode=kraft."
            );
            facts.caveats.push(self.cannot_start(at, "", &message));
        }
        Ok(usual)
    }
}
