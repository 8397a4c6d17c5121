//! Which Kafka the files are for, and whether it runs with ZooKeeper.

use highwater_scenario::Release;
use highwater_scenario::scenario::Cluster;

use super::Builder;
use crate::choices::{self, assumed};
use crate::facts::{ClusterFacts, Stated};
use crate::{Caveat, CaveatKind, Error, Source};

const LAST_BEFORE_4: Release = Release::new(3, 9);

impl Builder<'_> {
    pub(super) fn choose_release(
        &mut self,
        facts: &mut ClusterFacts,
        is_refused_by_newest: bool,
    ) -> Result<(), Error> {
        let fallback = self.stated_release(facts, is_refused_by_newest);
        let mut options: Vec<Release> = Release::ALL.into_iter().chain([fallback.0]).collect();
        options.sort_unstable_by(|a, b| b.cmp(a));
        options.dedup();
        let options = options.iter().map(Release::to_string).collect();
        let parse =
            |text: &str| text.parse().map_err(|error: highwater_scenario::Error| error.remedy);
        self.platform.release = self.interview.ask(choices::KAFKA, fallback, options, parse)?;
        self.platform.zookeeper = self.uses_zookeeper(facts)?;
        Ok(())
    }

    fn stated_release(
        &mut self,
        facts: &mut ClusterFacts,
        is_refused_by_newest: bool,
    ) -> (Release, Source) {
        let has_zookeeper = facts.zookeeper.as_ref().is_some_and(|stated| stated.value);
        let client = facts.client_release.clone().filter(|it| !has_zookeeper || it.value.major < 4);
        let Some(Stated { value, at }) = facts.release.clone().or(client) else {
            return match has_zookeeper {
                true => assumed(LAST_BEFORE_4, "the last release with ZooKeeper"),
                false if is_refused_by_newest => {
                    assumed(LAST_BEFORE_4, "later releases refuse these settings")
                }
                false => assumed(Release::DEFAULT, "no file names a release"),
            };
        };
        if value.to_string().parse::<Release>().is_err() {
            let nearest = Release::ALL.into_iter().rfind(|known| *known <= value);
            let nearest = nearest.unwrap_or(Release::OLDEST);
            let message = format!(
                "Kafka {value} is not modelled, so {nearest} stands in for it. Its defaults and rules may differ. To accept that, assume kafka={nearest}."
            );
            self.merger.warnings.add(&at, "", &message);
            if !self.interview.is_answered(choices::KAFKA.0) {
                facts.caveats.push(Caveat::new(CaveatKind::Brokers, &at, message));
            }
            return assumed(nearest, &format!("the nearest to Kafka {value}"));
        }
        match facts.release {
            Some(_) => (value, Source::File(at)),
            None => assumed(value, &format!("the brokers match the client at {at}")),
        }
    }

    fn uses_zookeeper(&mut self, facts: &mut ClusterFacts) -> Result<bool, Error> {
        let release = self.platform.release;
        let usual = Cluster::default().uses_zookeeper(release);
        let name = |zookeeper| if zookeeper { "zookeeper" } else { "kraft" };
        // Only the releases from 3.3 to 3.9 run in production either way.
        if !usual && release.major < 4 {
            let fallback = match &facts.zookeeper {
                Some(Stated { value, at }) => (name(*value), Source::File(at.clone())),
                None => assumed(name(false), "no file mentions ZooKeeper"),
            };
            let mode = self.interview.pick(choices::MODE, fallback, &[name(false), name(true)])?;
            return Ok(mode == name(true));
        }
        let Some(Stated { at, .. }) = facts.zookeeper.as_ref().filter(|it| it.value != usual)
        else {
            return Ok(usual);
        };
        if self.interview.answer(choices::MODE.0) == Some(name(usual)) {
            self.interview.pick(choices::MODE, (name(usual), Source::Chosen), &[name(usual)])?;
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
