//! A follower's side of replication: one fetch at a time for all that one leader holds for it.

use highwater_history::{ErrorCode, Truncation};
use highwater_scenario::{BrokerId, Instant, Node, Partition, Setting};

use super::log::Log;
use super::replicas::Role;
use super::{Replica, Replicas};
use crate::protocol::{Fetch, FetchPart, Fetched, Found, Request, Response};
use crate::runtime::{Channel, ConnId, Ctx, Dialing, Heard, Lane, Reply, Timer};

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
        let channel = Channel::new(Node::Broker(leader), Lane::ReplicaFetch, Dialing::SERVER);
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
        let mut parts = Vec::with_capacity(self.partitions.len());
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
            Request::Fetch(fetch),
            settings.span(Setting::ReplicaSocketTimeoutMs),
        );
    }

    pub fn hear(&mut self, ctx: &mut Ctx, replicas: &mut Replicas, conn: ConnId, reply: Reply) {
        let after_backoff = ctx.after(replicas.settings().span(Setting::ReplicaFetchBackoffMs));
        match self.channel.hear(ctx, conn, reply) {
            Heard::Response(_, Response::Fetched(parts)) => {
                for fetched in parts {
                    let has_records = matches!(&fetched.found, Found::Data { batches, .. } if !batches.is_empty());
                    if has_records && !replicas.disk.write(ctx) {
                        return;
                    }
                    let replica = &mut replicas.hosted[fetched.asked.partition];
                    follow(ctx, replica, fetched, after_backoff);
                }
            }
            Heard::Lost { .. } => self.resume = after_backoff,
            _ => {}
        }
    }
}

fn follow(
    ctx: &mut Ctx,
    replica: &mut Replica,
    Fetched { asked, found }: Fetched,
    after_backoff: Instant,
) {
    let Role::Follower { leader, epoch, resume } = &mut replica.role else { return };
    if *epoch != asked.leader_epoch || replica.log.end() != asked.offset {
        return;
    }
    let (diverged, start) = (Truncation::Diverged { leader: *leader }, replica.log.start());
    match found {
        Found::Data { batches, high_watermark, log_start } => {
            batches.into_iter().for_each(|placed| replica.append(ctx, placed));
            replica.sync_if_due(ctx);
            replica.high_watermark = high_watermark.min(replica.log.end()).max(start);
            replica.log.advance_start(log_start.min(replica.high_watermark));
        }
        // By epoch (KIP-101), and below our own high watermark if the leader says so.
        Found::Diverged { epoch, end } => {
            let own_end = replica.log.end_of_epoch(epoch).1;
            replica.truncate(ctx, end.min(own_end), diverged);
        }
        Found::OutOfRange { log_start, .. } if asked.offset < log_start => {
            replica.log = Log::starting_at(log_start, ctx.now);
        }
        Found::OutOfRange { log_end, .. } => replica.truncate(ctx, log_end, diverged),
        // Only newer metadata can mend that.
        Found::Refused(ErrorCode::FencedLeaderEpoch, _) => *resume = Instant::NEVER,
        Found::Refused(..) => *resume = after_backoff,
    }
    replica.note_start(ctx, start);
}
