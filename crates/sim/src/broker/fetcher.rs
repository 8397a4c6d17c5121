//! A follower's side of replication: one fetch at a time for all that one leader holds for it.

use highwater_history::{ErrorCode, Truncation};
use highwater_scenario::{BrokerId, Instant, Node, Partition, Setting};

use super::log::Log;
use super::replica::Role;
use super::{Replica, Replicas};
use crate::protocol::{
    Fetch, FetchPart, FetchParts, FetchResult, Fetched, Image, Request, Response,
};
use crate::runtime::{Channel, ConnId, ConnectPolicy, Ctx, Heard, Lane, Reply, Timer};

#[derive(Clone)]
pub struct Fetcher {
    leader: BrokerId,
    channel: Channel,
    partitions: Vec<Partition>,
    /// After a lost connection.
    resume: Instant,
}

impl Fetcher {
    pub fn new(leader: BrokerId) -> Self {
        let channel = Channel::new(Node::Broker(leader), Lane::ReplicaFetch, ConnectPolicy::SERVER);
        Self { leader, channel, partitions: Vec::new(), resume: Instant::ZERO }
    }

    /// A partition that is new here waits for the fetch in flight to return.
    pub fn reassign(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        let followed = replicas.hosted.iter().filter(|(_, replica)| {
            matches!(replica.role, Role::Follower { leader, .. } if leader == self.leader)
        });
        self.partitions = followed.map(|(partition, _)| partition).collect();
        if self.partitions.is_empty() {
            self.channel.close(ctx);
            self.resume = ctx.now;
        }
        self.drive(ctx, replicas);
    }

    pub fn drive(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        if self.partitions.is_empty()
            || !ctx.reached(self.resume, Timer::Backoff)
            || !self.channel.ready_and_idle(ctx)
        {
            return;
        }
        let mut parts = FetchParts::with_capacity(self.partitions.len());
        for &partition in &self.partitions {
            let Replica { log, high_watermark, role, .. } = &replicas.hosted[partition];
            if let Role::Follower { epoch, resume, .. } = *role
                && ctx.reached(resume, Timer::Backoff)
            {
                let known = (*high_watermark, log.start());
                let (offset, last_epoch) = (log.end(), log.last_epoch());
                parts.push(FetchPart { partition, leader_epoch: epoch, offset, last_epoch, known });
            }
        }
        if parts.is_empty() {
            return;
        }
        let settings = replicas.settings();
        let fetch = Fetch {
            replica: Some((replicas.id, replicas.broker_epoch())),
            read_committed: false,
            max_wait: settings.span(Setting::ReplicaFetchWaitMaxMs),
            min_bytes: settings.number(Setting::ReplicaFetchMinBytes),
            partition_max_bytes: settings.number(Setting::ReplicaFetchMaxBytes),
            parts,
        };
        self.channel.call(
            ctx,
            Request::Fetch(Box::new(fetch)),
            settings.span(Setting::ReplicaSocketTimeoutMs),
        );
    }

    pub fn hear(&mut self, ctx: &mut Ctx, replicas: &mut Replicas, conn: ConnId, reply: Reply) {
        match self.channel.hear(ctx, conn, reply) {
            Heard::Response(_, Response::Fetched(parts)) => {
                for fetched in parts {
                    let has_records = matches!(&fetched.found, FetchResult::Data { batches, .. } if !batches.is_empty());
                    if has_records && !replicas.disk.write(ctx) {
                        return;
                    }
                    follow(ctx, replicas, fetched);
                }
            }
            Heard::Lost { .. } => self.resume = after_backoff(ctx, &replicas.image, replicas.id),
            _ => {}
        }
    }
}

fn after_backoff(ctx: &Ctx, image: &Image, me: BrokerId) -> Instant {
    ctx.after(image.config.broker(me).span(Setting::ReplicaFetchBackoffMs))
}

fn follow(ctx: &mut Ctx, replicas: &mut Replicas, Fetched { asked, found }: Fetched) {
    let replica = &mut replicas.hosted[asked.partition];
    let Role::Follower { leader, epoch, resume } = &mut replica.role else { return };
    if *epoch != asked.leader_epoch || replica.log.end() != asked.offset {
        return;
    }
    let (diverged, start) = (Truncation::Diverged { leader: *leader }, replica.log.start());
    match found {
        FetchResult::Data { batches, high_watermark, log_start } => {
            for placed in batches {
                replica.append(ctx, placed);
            }
            replica.sync_if_due(ctx);
            replica.high_watermark = high_watermark.min(replica.log.end()).max(start);
            replica.log.advance_start(log_start.min(replica.high_watermark));
        }
        // By epoch (KIP-101), and below our own high watermark if the leader says so.
        FetchResult::Diverged { epoch, end } => {
            let own_end = replica.log.end_of_epoch(epoch).1;
            replica.truncate(ctx, end.min(own_end), diverged);
        }
        FetchResult::OutOfRange { log_start, .. } if asked.offset < log_start => {
            replica.log = Log::starting_at(log_start, ctx.now);
        }
        FetchResult::OutOfRange { log_end, .. } => replica.truncate(ctx, log_end, diverged),
        // Only newer metadata can mend that.
        FetchResult::Refused(ErrorCode::FencedLeaderEpoch, _) => *resume = Instant::NEVER,
        FetchResult::Refused(..) => *resume = after_backoff(ctx, &replicas.image, replicas.id),
    }
    replica.note_start(ctx, start);
}
