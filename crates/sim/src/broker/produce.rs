//! Produce requests: when each level of `acks` is answered. No answer undoes an append.

use std::rc::Rc;

use highwater_history::ErrorCode;
use highwater_scenario::{Acks, Instant, Setting, Settings};

use super::Replicas;
use crate::protocol::{Batch, Produce, Produced, Response};
use crate::runtime::{ConnId, Ctx, Timer};

/// An `acks=all` request waiting for the high watermark. Those behind it on its connection wait
/// too, unread.
#[derive(Clone)]
struct ParkedWrite {
    conn: ConnId,
    deadline: Instant,
    results: Vec<Produced>,
    /// Places in `results`.
    waiting: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct ParkedWrites(Vec<ParkedWrite>);

impl ParkedWrites {
    pub fn serve(
        &mut self,
        ctx: &mut Ctx,
        replicas: &mut Replicas,
        conn: ConnId,
        produce: Produce,
    ) {
        let mut results = Vec::with_capacity(produce.batches.len());
        for (partition, batch) in produce.batches {
            let result = replicas.append(ctx, partition, batch, produce.acks == Acks::All);
            let hint = result.err().and_then(|error| replicas.hint(ctx, partition, error));
            results.push(Produced { partition, result, hint });
        }
        match produce.acks {
            // Its disk has failed, and it halts before it can answer.
            _ if ctx.exit.is_some() => {}
            // Closing the connection is the only way to tell this producer anything.
            Acks::Zero if results.iter().any(|part| part.result.is_err()) => {
                ctx.wire.drop_client(conn)
            }
            Acks::Zero => ctx.wire.finish(conn, None),
            Acks::One => ctx.respond(conn, Response::Produced(results)),
            Acks::All => {
                let waiting = (0..results.len()).collect();
                let mut write =
                    ParkedWrite { conn, deadline: ctx.after(produce.timeout), results, waiting };
                if !write.complete(ctx, replicas) {
                    self.0.push(write);
                }
            }
        }
    }

    pub fn complete(&mut self, ctx: &mut Ctx, replicas: &Replicas) {
        self.0.retain_mut(|write| !write.complete(ctx, replicas));
    }
}

/// The batch as the leader stores it, or why the topic's settings refuse all of it.
#[inline]
pub fn validate(ctx: &Ctx, batch: Rc<Batch>, topic: &Settings) -> Result<Rc<Batch>, ErrorCode> {
    let has_no_key = |&record| ctx.outside.key(ctx.common, record).is_none();
    if batch.records().is_empty() {
        Ok(batch)
    } else if batch.bytes > topic.number(Setting::MaxMessageBytes) {
        Err(ErrorCode::MessageTooLarge)
    } else if topic.compacts() && batch.records().iter().any(has_no_key) {
        Err(ErrorCode::InvalidRecord)
    } else if batch.bytes > topic.number(Setting::SegmentBytes) {
        Err(ErrorCode::RecordListTooLarge)
    } else if topic.dates_on_append() {
        Ok(batch.dated(ctx.now))
    } else if batch.timestamp.age_at(ctx.now) > topic.span(Setting::MessageTimestampBeforeMaxMs) {
        Err(ErrorCode::InvalidTimestamp)
    } else {
        Ok(batch)
    }
}

impl ParkedWrite {
    /// Answers if it can, and returns whether it did.
    fn complete(&mut self, ctx: &mut Ctx, replicas: &Replicas) -> bool {
        let timed_out = ctx.reached(self.deadline, Timer::ParkedWrite);
        self.waiting.retain(|&place| {
            let part = &mut self.results[place];
            let Ok((_, end)) = part.result else { return false };
            let error = match replicas.led(part.partition) {
                Err(error) => error,
                Ok((replica, leader)) if replica.high_watermark >= end => {
                    if leader.maximal_isr().len() >= replica.min_isr {
                        return false;
                    }
                    ErrorCode::NotEnoughReplicasAfterAppend
                }
                Ok(_) if timed_out => ErrorCode::RequestTimedOut,
                Ok(_) => return true,
            };
            part.result = Err(error);
            part.hint = replicas.hint(ctx, part.partition, error);
            false
        });
        if self.waiting.is_empty() {
            ctx.respond(self.conn, Response::Produced(std::mem::take(&mut self.results)));
        }
        self.waiting.is_empty()
    }
}
