//! Produce requests: when each level of `acks` is answered. No answer undoes an append.

use highwater_history::ErrorCode;
use highwater_scenario::{Acks, Instant};

use super::Replicas;
use crate::protocol::{Produce, Produced, Response};
use crate::runtime::{ConnId, Ctx, Timer};

/// An `acks=all` request waiting for the high watermark. Those behind it on its connection wait
/// too, unread.
#[derive(Clone)]
struct ParkedWrite {
    conn: ConnId,
    deadline: Instant,
    results: Vec<Produced>,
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
            results.push(Produced {
                partition,
                result,
                hint,
                is_final: result.is_err() || produce.acks != Acks::All,
            });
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
                let mut write = ParkedWrite { conn, deadline: ctx.after(produce.timeout), results };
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

impl ParkedWrite {
    /// Answers if it can, and returns whether it did.
    fn complete(&mut self, ctx: &mut Ctx, replicas: &Replicas) -> bool {
        let timed_out = ctx.reached(self.deadline, Timer::ParkedWrite);
        let mut is_over = true;
        for part in self.results.iter_mut().filter(|part| !part.is_final) {
            let Ok((_, end)) = part.result else { continue };
            let error = match replicas.led(part.partition) {
                Err(error) => Some(error),
                Ok((replica, leader)) if replica.high_watermark >= end => {
                    let is_short = !leader.maximal_isr().has_at_least(replica.min_isr);
                    is_short.then_some(ErrorCode::NotEnoughReplicasAfterAppend)
                }
                Ok(_) if timed_out => Some(ErrorCode::RequestTimedOut),
                Ok(_) => {
                    is_over = false;
                    continue;
                }
            };
            part.is_final = true;
            if let Some(error) = error {
                (part.result, part.hint) = (Err(error), replicas.hint(ctx, part.partition, error));
            }
        }
        if is_over {
            ctx.respond(self.conn, Response::Produced(std::mem::take(&mut self.results)));
        }
        is_over
    }
}
