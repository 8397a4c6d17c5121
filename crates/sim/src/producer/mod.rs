//! The producing application: it hands records to its client on a fixed schedule, and when a
//! `send` event tells it to.

mod client;

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_history::{Exit, Fact, RecordId, RecordSource};
use highwater_scenario::{Config, Instant, Node, Outage, ProducerId, plan};

use crate::runtime::{Ctx, Input, Timer, Work};
use crate::view::{ProducerView, Status};
pub use client::{Outgoing, ProducerClient};

#[derive(Clone)]
pub struct Producer {
    id: ProducerId,
    planned: Rc<plan::Producer>,
    /// The index of the next record.
    next: u32,
    /// When that record falls due.
    next_due: Instant,
    /// How many of its `send` events have fired.
    fired: usize,
    /// With `resend`: records to send again. Like an outbox table, it outlives the process.
    again: VecDeque<RecordId>,
    process: Option<Process>,
}

#[derive(Clone)]
struct Process {
    client: ProducerClient,
    in_transaction: u32,
    stopping: bool,
}

impl Producer {
    pub fn new(id: ProducerId, planned: &plan::Producer) -> Self {
        Self {
            id,
            planned: Rc::new(planned.clone()),
            next: 0,
            next_due: planned.due(0),
            fired: 0,
            again: VecDeque::new(),
            process: None,
        }
    }

    pub fn follow(&mut self, planned: &plan::Producer) {
        self.planned = Rc::new(planned.clone());
        self.next_due = planned.due(self.next);
    }

    /// Records that fell due while it was down are never sent.
    pub fn start(&mut self, ctx: &mut Ctx, config: &Config) {
        let planned = &*self.planned;
        self.next = self.next.max(planned.scheduled_before(ctx.now) + self.by_hand());
        self.next_due = planned.due(self.next);
        let (source, settings) =
            (RecordSource::Producer(self.id), config.producer(self.id).clone());
        let client = ProducerClient::new(
            ctx.common,
            source,
            planned.rules,
            planned.topic,
            planned.transactional_id,
            settings,
        );
        self.process = Some(Process { client, in_transaction: 0, stopping: false });
        ctx.wake_at(ctx.done(Work::ClientStart), Timer::Application);
    }

    /// Whatever was in the buffer goes with the process, and no callback says so.
    pub fn go_down(&mut self) {
        if let Some(process) = self.process.take().filter(|_| self.planned.resend) {
            self.again.extend(process.client.unsettled());
            self.again.make_contiguous().sort();
        }
    }

    pub fn reconfigure(&mut self, ctx: &mut Ctx, config: &Config) {
        if let Some(process) = &mut self.process {
            process.client.reconfigure(config.producer(self.id).clone());
            ctx.wake_at(ctx.now, Timer::Application);
        }
    }

    /// Its next `send` event fires. A process that is frozen sends the records when it thaws.
    pub fn send_by_hand(&mut self, ctx: &mut Ctx, is_frozen: bool) {
        let end = self.planned.sends[self.fired].records.end;
        self.fired += 1;
        if self.process.is_some() {
            if !is_frozen {
                self.feed(ctx, end);
            }
            ctx.wake_at(ctx.now, Timer::Application);
        }
    }

    /// The records of the `send` events that have fired.
    fn by_hand(&self) -> u32 {
        self.planned.sends[..self.fired].last().map_or(0, plan::Send::by_hand)
    }

    pub fn handle(&mut self, ctx: &mut Ctx, input: Input) {
        let Some(process) = &mut self.process else { return };
        match input {
            Input::Reply { conn, from: Node::Broker(broker), reply, .. } => {
                process.client.hear(ctx, broker, conn, reply)
            }
            Input::Timer(timer) => process.client.wake(timer),
            Input::Stop => process.stopping = true,
            Input::Reply { .. } | Input::Request { .. } => {}
        }
        // Later records wait for that event, even at its own instant, to keep their order.
        let end = self.planned.sends.get(self.fired).map_or(u32::MAX, |send| send.records.start);
        self.feed(ctx, end);
        while self.drive(ctx) && self.feed(ctx, end) {}
    }

    /// Hands over what is due below the index `end`, unless `send()` or a commit blocks. Returns
    /// whether it did anything.
    #[inline]
    fn feed(&mut self, ctx: &mut Ctx, end: u32) -> bool {
        // It cannot foresee a `send` event, so it holds no transaction open for one.
        let (planned, known) = (&*self.planned, self.planned.count + self.by_hand());
        let Some(Process { client, in_transaction, stopping }) = &mut self.process else {
            return false;
        };
        let mut fed = false;
        if client.take_transaction_outcome().is_some() {
            *in_transaction = 0;
        }
        while client.can_send() {
            let is_last = *stopping || (self.again.is_empty() && self.next == known);
            if *in_transaction >= planned.transaction_records || (is_last && *in_transaction > 0) {
                client.commit_transaction(None);
                return true;
            }
            let record = match self.again.front() {
                _ if is_last => break,
                Some(&record) => {
                    self.again.pop_front();
                    record
                }
                None if self.next < end && ctx.reached(self.next_due, Timer::Application) => {
                    self.next += 1;
                    self.next_due = planned.due(self.next);
                    RecordId { source: RecordSource::Producer(self.id), index: self.next - 1 }
                }
                None => break,
            };
            let key = planned.key(record.index);
            let bytes = if planned.is_tombstone(record.index) { 0 } else { planned.record_bytes };
            client.send(
                ctx,
                Outgoing { record, key, bytes, input: None, timestamp_age: planned.timestamp_age },
            );
            *in_transaction += u32::from(planned.transactional_id.is_some());
            fed = true;
        }
        fed
    }

    /// Runs the client, and returns whether the process lives on.
    fn drive(&mut self, ctx: &mut Ctx) -> bool {
        let Some(process) = &mut self.process else { return false };
        process.client.drive(ctx, process.stopping);
        match self.planned.resend {
            true => self.again.extend(process.client.take_failed(ctx)),
            false => process.client.forget_failed(),
        }
        if let Some(error) = process.client.fatal() {
            ctx.note(Fact::Exiting { node: ctx.me, why: Exit::Fatal(error) });
            ctx.exit = Some(Outage::Crash);
        } else if process.stopping && process.client.is_idle() {
            ctx.exit = Some(Outage::Stop);
        }
        ctx.exit.is_none()
    }

    pub fn queued_bytes(&self) -> u64 {
        self.process.as_ref().map_or(0, |process| process.client.queued_bytes())
    }

    pub fn view(&self, status: Status) -> ProducerView {
        let idle = ProducerView {
            status,
            buffered: 0,
            longest_queue: None,
            in_flight: 0,
            blocked: false,
            in_transaction: false,
            oldest_request: None,
            delivery_timeout: None,
        };
        self.process.as_ref().map_or(idle, |process| process.client.view(status))
    }
}
