//! A leader's side of reading: fetches from followers and consumers, and offset look-ups.

use highwater_history::{ErrorCode, LeaderEpoch, Offset};
use highwater_scenario::{Instant, Partition};

use super::replicas::Topics;
use super::{Replica, Replicas};
use crate::protocol::{Fetch, FetchPart, Fetched, Found, OffsetQuery, Placed, Response};
use crate::runtime::{ConnId, Ctx, Timer};

/// Long polls that wait for data. A rising high watermark alone does not wake a follower's, which
/// is why followers learn of it a round late.
#[derive(Clone, Default)]
pub struct ParkedFetches(Vec<Parked>);

#[derive(Clone)]
struct Parked {
    deadline: Instant,
    topics: Topics,
    /// Boxed, so that passing over many that are not concerned reads little memory.
    call: Box<(ConnId, Fetch)>,
}

impl ParkedFetches {
    pub fn serve(&mut self, ctx: &mut Ctx, replicas: &mut Replicas, conn: ConnId, fetch: Fetch) {
        ctx.tally.steps += fetch.parts.len() as u64;
        // An immediate answer carries the high watermark from before this fetch is counted.
        let answered = is_satisfied(ctx, replicas, &fetch);
        if answered {
            respond(ctx, replicas, conn, &fetch);
        }
        if let Some(follower) = fetch.replica {
            for part in &fetch.parts {
                if !answered || locate(ctx, replicas, &fetch, part).is_ok() {
                    replicas.record_fetch(ctx, part.partition, follower, part.offset);
                }
            }
        }
        if !answered {
            let deadline = ctx.after(fetch.max_wait);
            ctx.wake_at(deadline, Timer::ParkedFetch);
            let mut topics = Topics::default();
            fetch.parts.iter().for_each(|part| topics.add(part.partition));
            self.0.push(Parked { deadline, topics, call: Box::new((conn, fetch)) });
        }
    }

    /// Answers those that are due, and those that the news satisfies. Looking into the others
    /// would make each group's commits cost as much as there are groups.
    pub fn complete(&mut self, ctx: &mut Ctx, replicas: &mut Replicas) {
        let changed = std::mem::take(&mut replicas.news.topics);
        let (mut alarm, mut place) = (Instant::NEVER, 0);
        while let Some(passed) =
            self.0[place..].iter().position(|it| it.deadline < alarm || it.topics.meets(changed))
        {
            place += passed;
            let Parked { deadline, topics, ref call } = self.0[place];
            let is_due = ctx.reached(deadline, Timer::ParkedFetch);
            if !is_due {
                alarm = alarm.min(deadline);
            }
            if is_due || (topics.meets(changed) && is_satisfied(ctx, replicas, &call.1)) {
                respond(ctx, replicas, call.0, &call.1);
                self.0.remove(place);
            } else {
                place += 1;
            }
        }
    }
}

/// The replica to read and the offset to stop at, or what to answer instead.
#[inline]
fn locate<'a>(
    ctx: &Ctx,
    replicas: &'a Replicas,
    fetch: &Fetch,
    part: &FetchPart,
) -> Result<(&'a Replica, Offset), Found> {
    let (replica, _) = replicas
        .led_in(part.partition, part.leader_epoch)
        .map_err(|error| Found::Refused(error, replicas.hint(ctx, part.partition, error)))?;
    let (log_start, log_end) = (replica.log.start(), replica.log.end());
    if let Some(last_epoch) = part.last_epoch.filter(|_| part.offset >= log_start) {
        let (epoch, end) = replica.log.end_of_epoch(last_epoch);
        // A consumer's check (KIP-320) is of the offset alone.
        if end < part.offset || (epoch < last_epoch && fetch.replica.is_some()) {
            return Err(Found::Diverged { epoch, end });
        }
    }
    if part.offset < log_start || part.offset > log_end {
        return Err(Found::OutOfRange { log_start, log_end });
    }
    let limit =
        if fetch.replica.is_some() { log_end } else { readable(replica, fetch.read_committed) };
    Ok((replica, limit))
}

#[inline]
fn readable(replica: &Replica, read_committed: bool) -> Offset {
    if read_committed { replica.last_stable() } else { replica.high_watermark }
}

fn is_satisfied(ctx: &Ctx, replicas: &Replicas, fetch: &Fetch) -> bool {
    let mut bytes = 0;
    for part in &fetch.parts {
        match locate(ctx, replicas, fetch, part) {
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

fn respond(ctx: &mut Ctx, replicas: &Replicas, conn: ConnId, fetch: &Fetch) {
    let mut fetched = Vec::new();
    for part in &fetch.parts {
        let found = match locate(ctx, replicas, fetch, part) {
            Ok((replica, limit)) => {
                let (high_watermark, log_start) = (replica.high_watermark, replica.log.start());
                let is_news = fetch.replica.is_some() && (high_watermark, log_start) != part.known;
                if limit <= part.offset && !is_news {
                    continue;
                }
                let batches = read(replica, fetch, part.offset, limit);
                ctx.tally.steps += batches.len() as u64;
                Found::Data { batches, high_watermark, log_start }
            }
            Err(found) => found,
        };
        fetched.push(Fetched { asked: *part, found });
    }
    ctx.respond(conn, Response::Fetched(fetched));
}

/// The first batch goes whatever its size, so that a reader always makes progress.
fn read(replica: &Replica, fetch: &Fetch, from: Offset, limit: Offset) -> Vec<Placed> {
    let (mut batches, mut bytes) = (Vec::new(), 0);
    for placed in replica.log.read(from) {
        bytes += placed.batch.bytes;
        if placed.end() > limit || (bytes > fetch.partition_max_bytes && !batches.is_empty()) {
            break;
        }
        let aborted = fetch.read_committed && replica.log.producers.is_aborted(placed);
        batches.push(Placed { aborted, ..placed.clone() });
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
