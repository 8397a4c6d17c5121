//! Reading the world into [views](crate::view).

use std::ops::Range;

use highwater_history::Offset;
use highwater_scenario::plan::TopicKind;
use highwater_scenario::{
    BrokerId, ConsumerId, GroupId, Node, Partition, Plan, Setting, Settings, TopicId,
};

use super::{Host, Process, World};
use crate::broker::{Broker, Disk, Replica};
use crate::controller::Controller;
use crate::protocol::{
    Api, Body, FetchResult, GroupRecord, Phase, PlacedBatch, Request, Response, Roster, Stage,
};
use crate::runtime::Common;
use crate::runtime::{Packet, Payload};
use crate::view::{
    BrokerView, Cargo, Cell, Countdown, Flight, GroupView, Internal, LinkView, OldestSegment,
    OpenTransaction, PartitionView, ReplicaView, Snapshot, Status, TransactionStage,
};

impl Host {
    pub(super) fn shown_status(&self) -> Status {
        if self.frozen.is_some() { Status::Paused } else { self.status }
    }
}

impl World {
    pub fn snapshot(&self) -> Snapshot {
        let (plan, image) = (&*self.plan, self.controller().image());
        let partitions =
            (0..plan.topics.len() as u16).flat_map(|topic| image.partitions_of(TopicId(topic)));
        let mut snapshot = Snapshot {
            controller: self.hosts[0].shown_status(),
            quorum: self.quorum_view(),
            rolls: self.roll_views(),
            brokers: Vec::new(),
            partitions: partitions.filter_map(|partition| self.partition_view(partition)).collect(),
            producers: Vec::new(),
            consumers: Vec::new(),
            groups: (0..plan.groups.len() as u16)
                .map(|group| self.group_view(GroupId(group)))
                .collect(),
            faulty_links: self.faulty_links(),
        };
        for host in &self.hosts {
            let status = host.shown_status();
            match (&host.process, host.node) {
                (Process::Broker(broker), Node::Broker(id)) => {
                    let (fenced, session) = (
                        image.brokers[id.index()].fenced,
                        self.controller().session(Common::new(plan), id),
                    );
                    let listening = broker.is_listening();
                    let disk_full = broker.replicas.disk != Disk::Sound;
                    let view = BrokerView { status, fenced, listening, disk_full, session };
                    snapshot.brokers.push(view);
                }
                (Process::Producer(producer), _) => snapshot.producers.push(producer.view(status)),
                (Process::Consumer(consumer), Node::Consumer(id)) => {
                    snapshot.consumers.push(consumer.view(status, self.session(id)));
                }
                _ => {}
            }
        }
        snapshot
    }

    /// What the replica's log holds of `offsets`.
    pub fn cells(
        &self,
        broker: BrokerId,
        partition: Partition,
        offsets: Range<Offset>,
    ) -> Vec<Cell> {
        let Some(Replica { log, .. }) = self.replica(broker, partition) else { return Vec::new() };
        let (from, mut cells) = (offsets.start.max(log.start()), Vec::new());
        for placed in log.read(from).take_while(|placed| placed.base < offsets.end) {
            for offset in (from.max(placed.base).0..placed.end().min(offsets.end).0).map(Offset) {
                cells.push(Cell {
                    offset,
                    epoch: placed.epoch,
                    entry: placed.batch.entry(offset - placed.base),
                    timestamp: placed.batch.timestamp,
                    starts_segment: log.starts_segment(offset),
                    compacted: placed.batch.is_gap(offset - placed.base),
                    internal: internal(&placed.batch.body),
                });
            }
        }
        cells
    }

    /// With the settings that the replica runs with, which trail a change that it has yet to hear of.
    pub fn oldest_segment(
        &self,
        broker: BrokerId,
        partition: Partition,
    ) -> Option<(OldestSegment, &Settings)> {
        let replica = self.replica(broker, partition)?;
        Some((replica.log.oldest_segment()?, &replica.settings))
    }

    pub fn open_transactions(&self) -> impl Iterator<Item = OpenTransaction> {
        self.plan.transactional_ids.iter().enumerate().filter_map(|(id, planned)| {
            let coordinator = self.controller().image().leader(planned.home)?;
            let (source, timeout) = self.broker(coordinator)?.transactions.open(id)?;
            Some(OpenTransaction { source, coordinator, timeout })
        })
    }

    /// How many partitions the consumer's metadata gives the topic; 0 while it has none.
    pub fn known_partitions(&self, consumer: ConsumerId, topic: TopicId) -> u16 {
        match &self.hosts[self.plan.node_index(Node::Consumer(consumer))].process {
            Process::Consumer(consumer) => consumer.known_partitions(topic),
            _ => 0,
        }
    }

    pub fn flights(&self) -> Vec<Flight> {
        // A SYN that is yet to be sent again is not on its way.
        let waits = |packet: &Packet| {
            packet.sent > self.now && matches!(packet.payload, Payload::Connect | Payload::Accept)
        };
        let packets =
            self.agenda.packets().map(|(id, at, it)| (id, at, self.network.packets.get(it)));
        let packets = packets.filter(|(.., packet)| !waits(packet));
        let flights = packets.map(|(id, arrives, packet)| {
            let mut records = Vec::new();
            match &packet.payload {
                Payload::Request(Request::Produce(produce)) => {
                    produce.batches.iter().for_each(|(_, batch)| records.extend(batch.records()));
                }
                Payload::Response(Response::Fetched(parts)) => {
                    for part in parts {
                        if let FetchResult::Data { batches, .. } = &part.found {
                            records
                                .extend(batches.iter().flat_map(PlacedBatch::kept).map(|it| it.1));
                        }
                    }
                }
                _ => {}
            }
            let cargo = cargo(&self.plan, packet);
            let travel = Countdown { since: packet.sent, until: arrives };
            Flight { id, from: packet.from, to: packet.to, travel, cargo, records }
        });
        flights.collect()
    }

    pub(super) fn controller(&self) -> &Controller {
        let Process::Controller(controller) = &self.hosts[0].process else {
            unreachable!("the controller is the first node")
        };
        controller
    }

    pub(super) fn broker(&self, id: BrokerId) -> Option<&Broker> {
        match &self.hosts.get(usize::from(id.0))?.process {
            Process::Broker(broker) => Some(broker),
            _ => None,
        }
    }

    fn replica(&self, broker: BrokerId, partition: Partition) -> Option<&Replica> {
        self.broker(broker)?.replicas.hosted.get(partition)
    }

    fn partition_view(&self, partition: Partition) -> Option<PartitionView> {
        let (plan, image) = (&*self.plan, self.controller().image());
        let state = image.partitions.get(partition)?;
        let leader = state.leader.and_then(|leader| self.replica(leader, partition));
        let replica_view = |&broker: &BrokerId| {
            let replica = self.replica(broker, partition);
            // A broker that has not heard of the partition yet shows an empty log.
            let offset = |read: &dyn Fn(&Replica) -> Offset| replica.map(read).unwrap_or_default();
            let lag = leader.and_then(|led| {
                let max_lag = self.config.broker(led.broker).span(Setting::ReplicaLagTimeMaxMs);
                led.leader()?.lag_timer(broker, led.log.end(), max_lag)
            });
            ReplicaView {
                broker,
                leads: replica.is_some_and(|replica| replica.leader().is_some()),
                log_start: offset(&|replica| replica.log.start()),
                log_end: offset(&|replica| replica.log.end()),
                high_watermark: offset(&|replica| replica.high_watermark),
                last_stable: offset(&Replica::last_stable),
                on_disk: offset(&|replica| replica.log.on_disk(self.now, plan.writeback)),
                has_rolled: replica.is_some_and(|replica| replica.log.has_rolled()),
                lag,
            }
        };
        Some(PartitionView {
            partition,
            state: state.leadership(),
            min_isr: image.min_isr(&plan.rules, partition, None).min(u16::MAX.into()) as u16,
            replicas: image.assignment(partition).iter().map(replica_view).collect(),
            adding: state.adding.iter().collect(),
            removing: state.removing.iter().collect(),
        })
    }

    fn coordinator(&self, group: GroupId) -> Option<BrokerId> {
        self.controller().image().leader(self.plan.groups[group.index()].home)
    }

    fn roster(&self, group: GroupId) -> Option<&Roster> {
        self.broker(self.coordinator(group)?)?.groups.roster(group)
    }

    fn group_view(&self, group: GroupId) -> GroupView {
        let roster = self.roster(group);
        let members = roster.map_or(&[][..], |roster| &roster.members);
        let is_moving = roster.is_some_and(|roster| match roster.server_assignor {
            Some(_) => members
                .iter()
                .any(|m| m.epoch != roster.generation || m.assigned.len() != m.wanted.len()),
            None => roster.phase != Phase::Stable,
        });
        GroupView {
            coordinator: self.coordinator(group),
            rebalancing: is_moving,
            gathering: roster.is_some_and(|roster| {
                matches!(roster.phase, Phase::PreparingRebalance { gathering: Some(_), .. })
            }),
            generation: roster.map_or(0, |roster| roster.generation),
            members: members.iter().map(|member| member.id.consumer).collect(),
        }
    }

    /// After a restart there can be two members; the dead one's session is the one that others wait for.
    fn session(&self, consumer: ConsumerId) -> Option<Countdown> {
        let roster = self.roster(self.plan.consumers[consumer.index()].group)?;
        let member = roster.members.iter().find(|member| member.id.consumer == consumer)?;
        Some(Countdown {
            since: member.last_heard,
            until: member.last_heard + member.session_timeout,
        })
    }

    fn faulty_links(&self) -> Vec<LinkView> {
        let links = &self.network.links;
        let nodes = self.plan.nodes().filter(|_| !links.is_sound());
        let views = nodes.flat_map(|from| {
            self.plan.nodes().map(move |to| LinkView {
                from,
                to,
                holds_requests: links.holds(from, to, false),
                holds_replies: links.holds(from, to, true),
                slowed_by: links.slowed_by(from, to),
            })
        });
        views.filter(|link| link.holds_replies || link.slowed_by.0 > 0).collect()
    }
}

fn cargo(plan: &Plan, packet: &Packet) -> Cargo {
    // The only writes between brokers are a transaction's markers.
    let is_marker = matches!((packet.from, packet.to), (Node::Broker(_), Node::Broker(_)));
    match &packet.payload {
        Payload::Request(Request::BrokerHeartbeat { .. }) => Cargo::Heartbeat,
        Payload::Request(Request::FetchImage { .. }) => Cargo::Metadata,
        // Plain idempotence asks for an id too, and that is no transaction.
        Payload::Request(Request::InitProducerId) => Cargo::Other,
        Payload::Request(Request::FindCoordinator(home))
            if plan.topic(home.topic).kind == TopicKind::TransactionState =>
        {
            Cargo::Transaction
        }
        Payload::Request(request) => match request.api() {
            Api::Produce if is_marker => Cargo::Transaction,
            Api::Produce => Cargo::Produce,
            Api::Fetch => Cargo::FetchRequest,
            Api::OffsetCommit => Cargo::Commit,
            Api::Heartbeat => Cargo::Heartbeat,
            Api::Metadata => Cargo::Metadata,
            Api::Transaction => Cargo::Transaction,
            Api::FindCoordinator
            | Api::JoinGroup
            | Api::SyncGroup
            | Api::LeaveGroup
            | Api::OffsetFetch => Cargo::Group,
            Api::Controller | Api::ListOffsets => Cargo::Other,
        },
        Payload::Response(Response::Produced(parts)) if !is_marker => {
            if parts.iter().all(|part| part.result.is_ok()) { Cargo::Ack } else { Cargo::Refusal }
        }
        Payload::Response(Response::Fetched(_)) => Cargo::FetchResponse,
        _ => Cargo::Other,
    }
}

fn internal(body: &Body) -> Option<Internal> {
    Some(match *body {
        Body::Records(_) | Body::Marker { .. } => return None,
        Body::Group(group, GroupRecord::Commit(ref commit)) => Internal::Commit {
            group,
            offsets: commit.offsets.iter().map(|&(it, position)| (it, position.offset)).collect(),
            in_transaction: commit.transaction.is_some(),
        },
        Body::Group(group, GroupRecord::Roster(ref roster)) => Internal::Members {
            group,
            generation: roster.generation,
            members: roster.members.iter().map(|member| member.id.consumer).collect(),
        },
        Body::Group(group, GroupRecord::Expire(ref partitions)) => {
            Internal::Expired { group, partitions: partitions.clone() }
        }
        Body::Transaction(id, ref state) => {
            let stage = match state.stage {
                Stage::Empty => TransactionStage::Empty,
                Stage::Ongoing { .. } => TransactionStage::Ongoing(state.partitions.clone()),
                Stage::Prepared { commit, timed_out } => {
                    TransactionStage::Prepared { commit, timed_out }
                }
                Stage::Complete { commit } => TransactionStage::Complete { commit },
            };
            Internal::Transaction { id, stage }
        }
    })
}
