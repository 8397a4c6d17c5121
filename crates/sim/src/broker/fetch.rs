//! A leader's side of reading: fetches from followers and consumers, and offset look-ups.

use highwater_history::{ErrorCode, LeaderEpoch, Offset};
use highwater_scenario::Partition;

use super::{Replica, Replicas};
use crate::protocol::{
    Fetch, FetchPart, FetchResult, Fetched, FetchedBatches, OffsetQuery, PlacedBatch, Response,
};
use crate::runtime::{ConnId, Ctx};

/// Answers the fetch if it need not wait, and returns whether it did.
#[inline]
pub fn serve(ctx: &mut Ctx, replicas: &mut Replicas, conn: ConnId, fetch: &Fetch) -> bool {
    ctx.tally.steps += fetch.parts.len() as u64;
    // An immediate answer carries the high watermark from before this fetch is counted.
    let answered = is_satisfied(replicas, fetch);
    if answered {
        respond(ctx, replicas, conn, fetch);
    }
    if let Some(follower) = fetch.replica {
        for part in &fetch.parts {
            if !answered || locate(replicas, fetch, part).is_ok() {
                replicas.record_fetch(ctx, part.partition, follower, part.offset);
            }
        }
    }
    answered
}

/// The replica to read and the offset to stop at, or what to answer instead.
#[inline(always)]
fn locate<'a>(
    replicas: &'a Replicas,
    fetch: &Fetch,
    part: &FetchPart,
) -> Result<(&'a Replica, Offset), Unreadable> {
    let (replica, _) =
        replicas.led_in(part.partition, part.leader_epoch).map_err(Unreadable::Refused)?;
    let (log_start, log_end) = (replica.log.start(), replica.log.end());
    if let Some(last_epoch) = part.last_epoch.filter(|_| part.offset >= log_start) {
        let (epoch, end) = replica.log.end_of_epoch(last_epoch);
        // A consumer's check (KIP-320) is of the offset alone.
        if end < part.offset || (epoch < last_epoch && fetch.replica.is_some()) {
            return Err(Unreadable::Diverged { epoch, end });
        }
    }
    if part.offset < log_start || part.offset > log_end {
        return Err(Unreadable::OutOfRange { log_start, log_end });
    }
    let limit =
        if fetch.replica.is_some() { log_end } else { readable(replica, fetch.read_committed) };
    Ok((replica, limit))
}

/// Why a partition of a fetch has no data to give.
enum Unreadable {
    Refused(ErrorCode),
    Diverged { epoch: LeaderEpoch, end: Offset },
    OutOfRange { log_start: Offset, log_end: Offset },
}

#[inline]
fn readable(replica: &Replica, read_committed: bool) -> Offset {
    if read_committed { replica.last_stable() } else { replica.high_watermark }
}

pub fn is_satisfied(replicas: &Replicas, fetch: &Fetch) -> bool {
    let mut bytes = 0;
    for part in &fetch.parts {
        match locate(replicas, fetch, part) {
            Ok((_, limit)) if limit <= part.offset => {}
            Ok((replica, limit)) if fetch.min_bytes > 1 => {
                bytes +=
                    replica.log.bytes_between(part.offset, limit).min(fetch.partition_max_bytes);
            }
            _ => return true,
        }
    }
    bytes >= fetch.min_bytes
}

pub fn respond(ctx: &mut Ctx, replicas: &Replicas, conn: ConnId, fetch: &Fetch) {
    let mut fetched = Vec::new();
    for part in &fetch.parts {
        let found = match locate(replicas, fetch, part) {
            Ok((replica, limit)) => {
                let (high_watermark, log_start) = (replica.high_watermark, replica.log.start());
                let is_news = fetch.replica.is_some() && (high_watermark, log_start) != part.known;
                if limit <= part.offset && !is_news {
                    continue;
                }
                let batches = if limit > part.offset {
                    read(replica, fetch, part.offset, limit)
                } else {
                    FetchedBatches::new()
                };
                ctx.tally.steps += batches.len() as u64;
                FetchResult::Data { batches, high_watermark, log_start }
            }
            Err(Unreadable::Refused(error)) => {
                FetchResult::Refused(error, replicas.hint(ctx, part.partition, error))
            }
            Err(Unreadable::Diverged { epoch, end }) => FetchResult::Diverged { epoch, end },
            Err(Unreadable::OutOfRange { log_start, log_end }) => {
                FetchResult::OutOfRange { log_start, log_end }
            }
        };
        if fetched.is_empty() {
            // An idle fetch allocates nothing, and a busy one seldom has to grow its answer.
            fetched = Vec::with_capacity(fetch.parts.len().min(4));
        }
        fetched.push(Fetched { asked: *part, found });
    }
    ctx.respond(conn, Response::Fetched(fetched));
}

/// The first batch goes whatever its size, so that a reader always makes progress.
fn read(replica: &Replica, fetch: &Fetch, from: Offset, limit: Offset) -> FetchedBatches {
    let (mut batches, mut bytes) = (FetchedBatches::new(), 0);
    for placed in replica.log.read(from) {
        bytes += placed.batch.bytes;
        if placed.end() > limit || (bytes > fetch.partition_max_bytes && !batches.is_empty()) {
            break;
        }
        let aborted = fetch.read_committed && replica.log.producers.is_aborted(placed);
        batches.push(PlacedBatch { aborted, ..placed.clone() });
    }
    batches
}

pub fn list_offsets(
    replicas: &Replicas,
    read_committed: bool,
    queries: &[(Partition, LeaderEpoch, OffsetQuery)],
) -> Response {
    let look_up = |partition, epoch, query| {
        let (replica, leader) = replicas.led_in(partition, epoch)?;
        let (start, latest) = (replica.log.start(), readable(replica, read_committed));
        let found = match query {
            OffsetQuery::Earliest => Some(start),
            OffsetQuery::Latest => None,
            OffsetQuery::Since(time) => {
                let mut batches = replica.log.read(start).take_while(|placed| placed.base < latest);
                batches.find(|placed| placed.batch.timestamp >= time).map(|placed| placed.base)
            }
        };
        match found {
            Some(offset) => Ok(offset),
            // A new leader's high watermark may be behind the old one's, and must not be seen to fall.
            None if replica.high_watermark < leader.epoch_start => {
                Err(ErrorCode::OffsetNotAvailable)
            }
            None => Ok(latest),
        }
    };
    let answers = queries
        .iter()
        .map(|&(partition, epoch, query)| (partition, look_up(partition, epoch, query)));
    Response::Offsets(answers.collect())
}
