//! What files say of the cluster, beside its settings.

use std::collections::BTreeMap;

use highwater_scenario::Release;

use super::entry::Located;
use super::layout::Layout;
use crate::managed::Service;
use crate::{Caveat, Place};

#[derive(Clone, Default)]
pub struct ClusterFacts {
    /// Groups of brokers that together are the whole cluster, by service or pool name.
    /// A group's size is `None` where a variable gives it.
    pub pools: BTreeMap<String, Located<Option<u32>>>,
    /// Brokers that the files mention. There may be others.
    pub broker_ids: BTreeMap<u32, Place>,
    pub layout: Layout,
    /// Where the files create the cluster, so that a setting which they lack is at its default.
    pub defined_at: Option<Place>,
    /// Where a node runs an image whose own settings we do not know.
    pub unknown_image: Option<Place>,
    /// The managed service that the files create the cluster in, and in how many zones.
    pub service: Option<Located<Service>>,
    pub zones: Option<Located<u32>>,
    /// Each kind of address that clients connect to: a managed service's, or another.
    pub hosts: Vec<Located<Option<Service>>>,
    pub release: Option<Located<Release>>,
    /// Those that other nodes or files state.
    pub other_releases: Vec<Located<Release>>,
    pub unpinned_release: Option<Located<Unpinned>>,
    /// A client's release, which hints at the brokers'.
    pub client_release: Option<Located<Release>>,
    pub zookeeper: Option<Located<bool>>,
    /// Set where the release's own default does not hold, as after an upgrade.
    pub eligible_leader_replicas: Option<Located<bool>>,
    pub caveats: Vec<Caveat>,
}

/// What an image or a chart runs, where no file gives the release's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unpinned {
    Latest,
    /// The last one that the image or the chart came with.
    Bundled(Release),
    /// A variable gives it.
    Unreadable,
}

impl ClusterFacts {
    pub fn note_release(&mut self, release: Located<Release>) {
        let mut known = self.release.iter().chain(&self.other_releases);
        if self.release.is_none() {
            self.release = Some(release);
        } else if known.all(|it| it.value != release.value) {
            self.other_releases.push(release);
        }
    }

    pub fn note_host(&mut self, host: Located<Option<Service>>) {
        if self.hosts.iter().all(|it| it.value != host.value) {
            self.hosts.push(host);
        }
    }

    /// Adds what another file says of the same cluster.
    pub fn absorb(&mut self, new: Self) {
        for (name, pool) in new.pools {
            // Where two files disagree on a pool's size, it is not known.
            let known = self.pools.entry(name).or_insert(pool.clone());
            known.value = known.value.filter(|_| known.value == pool.value);
        }
        self.layout.absorb(new.layout);
        // Strimzi's node pools replace the count in its Kafka resource.
        if self.pools.range("pool ".to_owned()..).next().is_some_and(|it| it.0.starts_with("pool "))
        {
            self.pools.remove("");
            self.layout.groups.remove("");
        }
        self.broker_ids.extend(new.broker_ids);
        new.hosts.into_iter().for_each(|it| self.note_host(it));
        new.release.into_iter().chain(new.other_releases).for_each(|it| self.note_release(it));
        self.unknown_image = new.unknown_image.or(self.unknown_image.take());
        self.defined_at = new.defined_at.or(self.defined_at.take());
        self.service = new.service.or(self.service.take());
        self.zones = new.zones.or(self.zones.take());
        self.unpinned_release = new.unpinned_release.or(self.unpinned_release.take());
        self.client_release = new.client_release.or(self.client_release.take());
        self.zookeeper = new.zookeeper.or(self.zookeeper.take());
        self.eligible_leader_replicas =
            new.eligible_leader_replicas.or(self.eligible_leader_replicas.take());
        self.caveats.extend(new.caveats);
    }
}
