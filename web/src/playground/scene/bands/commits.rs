//! A group's latest commits, read from its partition of `__consumer_offsets`, and who holds that.

use highwater_explain::{self as explain, Tone};
use highwater_scenario::{BrokerId, ConsumerId, GroupId, Node};
use highwater_sim::view::{Cell as Stored, Internal, PartitionView, Status};

use super::{Band, Body};
use crate::playground::model::labels::{broker_list, commit_label};
use crate::playground::model::picture::Picture;
use crate::playground::scene::cells::{Cell, CellLook};
use crate::playground::scene::lane::Lane;

const TOPIC: &str = "__consumer_offsets";
const MAX_COMMITS: usize = 4;
/// The log is read backwards, this many offsets at a time.
const PAGE: u64 = 32;

pub fn band(open: &Lane) -> Band {
    let picture = open.input.picture;
    let empty = |words: &str| Body::Words(vec![(Tone::Neutral, words.into())]);
    let band = |title, remark, body| Band { title, term: TOPIC, remark, body };
    let Some(group) = group(open) else {
        return band(TOPIC.into(), None, empty("There is no consumer group."));
    };
    let planned = &picture.plan.groups[group.index()];
    let Some(home) = picture.partition(planned.home) else {
        return band(TOPIC.into(), None, empty("It has not been created yet."));
    };
    let commits = latest(open, home, group);
    let body = match commits.is_empty() {
        true => empty(&format!("It holds no commit of {}.", planned.name)),
        false => Body::Records(commits),
    };
    band(picture.plan.partition_name(home.partition), Some(holders(picture, home, group)), body)
}

/// The first that has to do with the open partition, or else the first of all.
fn group(open: &Lane) -> Option<GroupId> {
    let (plan, partition) = (&open.input.picture.plan, open.view.partition);
    let concerned = plan.consumers.iter().find(|consumer| {
        consumer.topics.contains(&partition.topic)
            || plan.groups[consumer.group.index()].home == partition
    });
    concerned.or(plan.consumers.first()).map(|consumer| consumer.group)
}

fn holders(picture: &Picture, home: &PartitionView, group: GroupId) -> (Tone, String) {
    let leader = picture.acting_leader(home).map(|leader| Node::Broker(leader.broker));
    let leader = leader.filter(|leader| picture.snapshot.status(*leader) != Status::Paused);
    let is_cut_off = |leader: Node| {
        let consumers = (0..).map(ConsumerId).zip(&picture.plan.consumers);
        consumers.filter(|(_, spec)| spec.group == group).all(|(id, _)| {
            let mut links = picture.snapshot.faulty_links.iter();
            links.any(|it| (it.from, it.to) == (leader, Node::Consumer(id)) && it.holds_replies)
        })
    };
    let (tone, state) = match leader {
        None => (Tone::Bad, "unavailable"),
        Some(leader) if is_cut_off(leader) => (Tone::Bad, "cut off"),
        Some(_) if home.state.isr.len() < home.min_isr.into() => (Tone::Bad, "too few in sync"),
        Some(_) => (Tone::Good, "available"),
    };
    // A broker that is down or behind is no reason to trust what is available.
    let serves = |id: &BrokerId| home.state.isr.contains(id) && !picture.is_down(*id);
    let brokers = home.replicas.iter().map(|replica| replica.broker);
    let mut brokers: Vec<_> = brokers.filter(|id| leader.is_none() || serves(id)).collect();
    brokers.sort_unstable();
    let place = match (home.replicas.len(), brokers.len()) {
        (1, _) => "only on Broker",
        (_, 1) => "on Broker",
        _ => "on brokers",
    };
    (tone, format!("{place} {}: {state}", broker_list(&brokers)))
}

/// Newest first.
fn latest(open: &Lane, home: &PartitionView, group: GroupId) -> Vec<Cell> {
    let lane = Lane::new(open.input, home, false, 0);
    let (replica, mut cells) = (lane.reference, Vec::new());
    let mut end = replica.log_end.0;
    while end > replica.log_start.0 && cells.len() < MAX_COMMITS {
        let start = end.saturating_sub(PAGE);
        for stored in lane.stored(replica.broker, start..end).iter().rev() {
            cells.extend(records(&lane, stored, group));
        }
        end = start;
    }
    cells.truncate(MAX_COMMITS);
    cells
}

/// One for each partition, as Kafka writes them.
fn records(lane: &Lane, stored: &Stored, wanted: GroupId) -> Vec<Cell> {
    let plan = &lane.input.picture.plan;
    let Some(internal) = &stored.internal else { return Vec::new() };
    let texts: Vec<String> = match internal {
        Internal::Commit { group, offsets, in_transaction } if *group == wanted => {
            let proviso = if *in_transaction { " in a txn" } else { "" };
            offsets.iter().map(|it| commit_label(plan, *it) + proviso).collect()
        }
        Internal::Expired { group, partitions } if *group == wanted => {
            partitions.iter().map(|it| format!("{} expired", plan.partition_name(*it))).collect()
        }
        _ => return Vec::new(),
    };
    let (name, sentence) =
        (&plan.groups[wanted.index()].name, explain::internal(plan, internal).sentence);
    let cell = |text| Cell {
        contents: Some(sentence.clone()),
        is_above: stored.offset.0 >= lane.high_watermark,
        ..Cell::new(format!("{name}: {text}"), CellLook::Stored(0))
    };
    texts.into_iter().rev().map(cell).collect()
}
