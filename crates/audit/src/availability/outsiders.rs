//! The followers outside the ISR that a leader still waits for.
//!
//! A leader holds its high watermark for an unfenced follower that was caught up within
//! `replica.lag.time.max.ms`, so that it can rejoin. It does so too for one that it has asked the
//! controller to add. No timer ends the wait: the leader looks again only when it next appends.

use std::collections::BTreeMap;

use highwater_history::{LeaderEpoch, Leadership, Offset};
use highwater_scenario::{BrokerId, Instant, Node, Partition, Setting, Span};

use super::cluster::Cluster;
use crate::partition::PartitionBook;

/// How long a high watermark may go on rising before the leader has heard that it must wait.
const NEWS: Span = Span::seconds(1);

type Key = (Partition, BrokerId);

#[derive(Clone, Default)]
pub(super) struct Outsiders {
    /// The followers that are silent or outside the ISR, and that their leader has seen at work.
    contacts: BTreeMap<Key, (LeaderEpoch, Contact)>,
    waits: BTreeMap<Key, Wait>,
}

/// `until` is when the leader stops taking a silent follower for caught up.
#[derive(Clone, Copy)]
enum Contact {
    SilentMember { until: Instant },
    FetchingOutsider,
    SilentOutsider { until: Instant },
}

#[derive(Clone, Copy)]
struct Wait {
    leader: BrokerId,
    since: Instant,
    until: Instant,
    /// Where the leader's high watermark stands still.
    held_at: Offset,
}

impl Outsiders {
    #[inline]
    pub fn are_awaited(&self) -> bool {
        !self.waits.is_empty()
    }

    pub fn awaited(&self) -> BTreeMap<Partition, BrokerId> {
        self.waits.keys().copied().collect()
    }

    /// The followers of these partitions, after the cluster has changed.
    pub fn reviewed(
        &self,
        cluster: &Cluster,
        partitions: impl Iterator<Item = Partition>,
        at: Instant,
    ) -> Self {
        let mut new = Self::default();
        for partition in partitions {
            let Some(leader) = cluster.in_office(partition) else { continue };
            let known = cluster.known_to(leader);
            let Some(state) = known.partition(partition) else { continue };
            let replicas = known.replicas(&cluster.plan, partition);
            for &follower in replicas.iter().filter(|&&replica| replica != leader) {
                let (key, epoch) = ((partition, follower), state.leader_epoch);
                let old = self.contacts.get(&key).filter(|it| it.0 == epoch).map(|it| it.1);
                let trouble = cluster.keeps_from_fetching(partition, follower, leader, state);
                let is_silent = trouble.is_some() || cluster.host(Node::Broker(follower)).stopping;
                let contact = match is_silent {
                    true => cluster.silent_contact(old, follower, leader, state, at),
                    false => (!state.isr.contains(&follower)).then_some(Contact::FetchingOutsider),
                };
                new.contacts.extend(contact.map(|contact| (key, (epoch, contact))));

                if let Some(Contact::SilentOutsider { until }) = contact
                    && cluster.may_join_isr(follower)
                {
                    let begun = Wait { leader, since: at, until, held_at: Offset(0) };
                    let wait = self.waits.get(&key).copied().or((at < until).then_some(begun));
                    new.waits.extend(wait.map(|wait| (key, Wait { until, ..wait })));
                }
            }
        }
        new
    }

    /// Ends the first wait that is over before `now`, and says when it ended. The logs in `book`
    /// have not changed since `last`.
    pub fn end_a_wait<'a>(
        &mut self,
        (last, now): (Instant, Instant),
        book: impl Fn(Partition) -> Option<&'a PartitionBook>,
    ) -> Option<Instant> {
        let ends = self.waits.iter_mut().filter_map(|(&key, wait)| {
            // A history without high watermarks cannot show that a leader waits.
            let book = book(key.0).filter(|book| book.highest_watermark.is_some());
            let Some(leader) = book.and_then(|book| book.replica(Some(wait.leader))) else {
                return Some((last, key));
            };
            if last <= wait.since + NEWS {
                wait.held_at = leader.high_watermark;
            }
            if leader.high_watermark != wait.held_at {
                return Some((last, key));
            }
            let is_idle = leader.log.end() <= leader.high_watermark;
            (is_idle && wait.until < now).then_some((wait.until.max(last), key))
        });
        let (at, key) = ends.min()?;
        self.contacts.remove(&key);
        self.waits.remove(&key);
        Some(at)
    }
}

impl Cluster {
    /// What becomes of a follower that does not fetch. `None` if its leader has given up on it.
    fn silent_contact(
        &self,
        old: Option<Contact>,
        follower: BrokerId,
        leader: BrokerId,
        state: &Leadership,
        at: Instant,
    ) -> Option<Contact> {
        use Contact::*;
        let lag = self.known_to(leader).config.broker(leader).span(Setting::ReplicaLagTimeMaxMs);
        // A request to add the follower stands for as long as the controller cannot answer it.
        let can_ask = self.can_call(Node::Broker(leader), Node::Controller);
        let latest = if can_ask { at + lag } else { Instant::NEVER };
        Some(match (old, state.isr.contains(&follower)) {
            (Some(member @ SilentMember { .. }), true) => member,
            (_, true) => SilentMember { until: at + lag },
            // It was not fenced, so the leader itself dropped it for lagging.
            (Some(SilentMember { .. }), false) if self.may_join_isr(follower) => return None,
            (Some(SilentMember { until } | SilentOutsider { until }), false) => {
                SilentOutsider { until: until.min(latest) }
            }
            (Some(FetchingOutsider), false) => SilentOutsider { until: latest },
            (None, false) => return None,
        })
    }

    /// Under ZooKeeper, a leader makes no test of liveness.
    fn may_join_isr(&self, broker: BrokerId) -> bool {
        let host = self.host(Node::Broker(broker));
        self.plan.rules.zookeeper || !(host.fenced || host.stopping)
    }
}
