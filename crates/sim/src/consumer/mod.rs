//! The consuming application: a loop that polls, handles each record, and commits as its
//! `commit` mode says. A framework is this loop with other defaults. It reaches Kafka only through
//! the public methods of `ConsumerClient`.

mod client;
mod committing;
mod handler;

use std::collections::VecDeque;
use std::rc::Rc;

use highwater_history::{Abandonment, ErrorCode, Exit, Fact, RecordSource};
use highwater_scenario::{
    Commit, Config, ConsumerId, Instant, Node, Outage, Partition, Setting, TopicId, plan,
};

use crate::producer::ProducerClient;
use crate::protocol::Position;
use crate::runtime::{Ctx, Input, Lane, Timer, Work};
use crate::view::{Activity, ConsumerView, Countdown, Status};
use client::{ConsumerClient, Delivery, Listener, Subscription};

/// An instant handler can send any number of commits in no time. Past this it goes on in another
/// event, since limits are enforced only between events.
const STEPS_AT_ONCE: u64 = 1 << 20;

#[derive(Clone)]
pub struct Consumer {
    id: ConsumerId,
    planned: Rc<plan::Consumer>,
    /// Its `group.instance.id`.
    instance: Option<u16>,
    process: Option<Box<Process>>,
}

#[derive(Clone)]
struct Process {
    id: ConsumerId,
    client: ConsumerClient,
    output: Option<ProducerClient>,
    step: Step,
    /// What the last poll returned and the polling thread has yet to handle.
    batch: VecDeque<Delivery>,
    /// How often the handler has thrown on the first of those.
    failures: u32,
    /// Where that poll, or the open transaction, began in each partition.
    batch_start: Vec<(Partition, Position)>,
    /// Records for worker threads, and those that workers are busy with.
    backlog: VecDeque<Delivery>,
    working: Vec<Job>,
    /// When a periodic commit or the open transaction is due, if there is anything to commit.
    commit_due: Option<Instant>,
    /// With `on_error = "retry"`: when the latest unbroken spell of attempts began.
    retrying_since: Instant,
    /// When the latest attempt threw, or the rest after that ends.
    rests_until: Instant,
    /// How the process will end, once it has decided to.
    ending: Option<Outage>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Poll,
    /// With the time at which the batch's first record will be done, once it is begun.
    Handle(Option<Instant>),
    /// Flushing `output` before a commit: of one record's position, or of all.
    Flush(Option<(Partition, Position)>),
    /// In `commitSync`.
    Commit,
    EndTransaction,
    Close,
}

/// A record that a worker thread is busy with.
#[derive(Clone)]
struct Job {
    delivery: Delivery,
    until: Instant,
    failures: u32,
}

impl Consumer {
    pub fn new(id: ConsumerId, planned: &plan::Consumer, instance: Option<u16>) -> Self {
        Self { id, planned: Rc::new(planned.clone()), instance, process: None }
    }

    pub fn start(&mut self, ctx: &mut Ctx, config: &Config) {
        let (id, planned) = (self.id, &self.planned);
        let output = planned.output.map(|topic| {
            let (source, settings) = (RecordSource::Consumer(id), config.output(id).clone());
            ProducerClient::new(
                ctx.common,
                source,
                planned.rules,
                topic,
                planned.transactional_id,
                settings,
            )
        });
        let subscription = Subscription {
            consumer: id,
            group: planned.group,
            instance: self.instance,
            topics: planned.topics[..].into(),
        };
        let listener = Listener {
            commits_first_position: planned.driver.commit_first_position,
            commits_marked: planned.driver.commit == Commit::Periodic,
            seeks_to_stored: planned.driver.commit == Commit::External,
        };
        self.process = Some(Box::new(Process {
            id,
            client: ConsumerClient::new(
                ctx,
                subscription,
                planned.rules,
                config.consumer(id).clone(),
                listener,
            ),
            output,
            step: Step::Poll,
            batch: VecDeque::new(),
            failures: 0,
            commit_due: None,
            batch_start: Vec::new(),
            backlog: VecDeque::new(),
            working: Vec::new(),
            retrying_since: Instant::ZERO,
            rests_until: Instant::ZERO,
            ending: None,
        }));
        ctx.wake_at(ctx.done(Work::ClientStart), Timer::Application);
    }

    pub fn go_down(&mut self, ctx: &mut Ctx) {
        let Some(mut process) = self.process.take() else { return };
        process.abandon_all(ctx, Abandonment::ProcessEnded);
    }

    pub fn reconfigure(&mut self, ctx: &mut Ctx, config: &Config) {
        if let Some(process) = &mut self.process {
            process.client.reconfigure(ctx, config.consumer(self.id).clone());
            ctx.wake_at(ctx.now, Timer::Application);
        }
    }

    pub fn handle(&mut self, ctx: &mut Ctx, input: Input) {
        let Some(process) = self.process.as_deref_mut() else { return };
        match (input, &mut process.output) {
            (
                Input::Reply { conn, from: Node::Broker(broker), lane: Lane::Producer, reply },
                Some(output),
            ) => {
                output.hear(ctx, broker, conn, reply);
            }
            (Input::Reply { conn, from: Node::Broker(broker), lane, reply }, _) => {
                process.client.hear(ctx, broker, lane, conn, reply);
            }
            (Input::Timer(timer), Some(output)) => output.wake(timer),
            (Input::Stop, _) => process.ending = process.ending.or(Some(Outage::Stop)),
            _ => {}
        }
        process.run(ctx, &self.planned);
    }

    pub fn known_partitions(&self, topic: TopicId) -> u16 {
        self.process.as_ref().map_or(0, |it| it.client.known_partitions(topic))
    }

    pub fn queued_bytes(&self) -> u64 {
        self.process.as_ref().map_or(0, |process| {
            let output = process.output.as_ref().map_or(0, ProducerClient::queued_bytes);
            output + process.client.queued_bytes()
        })
    }

    pub fn view(&self, status: Status, session: Option<Countdown>) -> ConsumerView {
        let process = self.process.as_deref();
        let client = process.map(|process| &process.client);
        ConsumerView {
            status,
            activity: process.map_or(Activity::Off, Process::activity),
            positions: client.map(ConsumerClient::view).unwrap_or_default(),
            in_hand: process.map_or(0, |p| p.batch.len() + p.backlog.len() + p.working.len())
                as u32,
            auto_commit: client.and_then(ConsumerClient::auto_commit_timer),
            poll_timeout: client.and_then(ConsumerClient::poll_timer),
            session,
        }
    }
}

impl Process {
    /// Runs the application until it has to wait, with the clients' own threads in between.
    fn run(&mut self, ctx: &mut Ctx, planned: &plan::Consumer) {
        let began = ctx.tally.steps;
        loop {
            if ctx.tally.steps - began > STEPS_AT_ONCE {
                return ctx.wake_at(ctx.now, Timer::Application);
            }
            if let Some(output) = &mut self.output {
                output.drive(ctx, matches!(self.step, Step::Flush(_) | Step::Close));
                output.forget_failed();
            }
            if let Some(error) = self.output.as_ref().and_then(ProducerClient::fatal) {
                self.fail(ctx, Exit::Fatal(error), false);
            }
            self.client.drive(ctx);
            if ctx.exit.is_some() || !(self.run_workers(ctx, planned) || self.advance(ctx, planned))
            {
                return self.client.refresh_metadata(ctx);
            }
        }
    }

    /// Takes one step, or returns false if it must wait.
    fn advance(&mut self, ctx: &mut Ctx, planned: &plan::Consumer) -> bool {
        let next = match self.step {
            Step::Poll => self.poll(ctx, planned),
            Step::Handle(until) => self.handle_batch(ctx, planned, until),
            Step::Flush(only) => self.is_flushed().then(|| self.commit(ctx, planned, only)),
            Step::Commit => self
                .client
                .take_commit_outcome()
                .map(|outcome| self.after_commit(ctx, planned, outcome.is_ok())),
            Step::EndTransaction => self.await_transaction(ctx, planned),
            Step::Close => {
                if self.is_flushed() && self.client.close(ctx) {
                    ctx.exit = self.ending;
                }
                None
            }
        };
        next.map(|next| self.step = next).is_some()
    }

    fn is_flushed(&self) -> bool {
        self.output.as_ref().is_none_or(ProducerClient::is_idle)
    }

    fn poll(&mut self, ctx: &mut Ctx, planned: &plan::Consumer) -> Option<Step> {
        if let Some(step) = self.commit_if_due(ctx, planned) {
            return Some(step);
        }
        if self.ending.is_some() {
            // A clean stop lets the workers finish first.
            self.client.leave_poll(ctx);
            return self.working.is_empty().then_some(Step::Close);
        }
        if !ctx.reached(self.rests_until, Timer::Application) {
            return None;
        }
        if planned.transactional_id.is_some() && !self.output.as_ref()?.can_send() {
            return None;
        }
        let room = u64::from(planned.driver.read_ahead)
            * self.client.settings().number(Setting::MaxPollRecords);
        let is_paused = room > 0 && self.backlog.len() as u64 >= room;
        if let Err(error) = self.client.poll(ctx, &mut self.batch, is_paused) {
            // The rest came from a broker, and were counted on arrival.
            if matches!(error, ErrorCode::NoOffsetForPartition | ErrorCode::LogTruncation) {
                ctx.note_error(error);
            }
            self.fail(ctx, Exit::Fatal(error), true);
            return Some(Step::Close);
        }
        self.batch.front()?;
        self.note_batch_start(ctx, planned);
        Some(if self.commits_first(planned) {
            self.commit(ctx, planned, None)
        } else {
            Step::Handle(None)
        })
    }

    /// Ends the process: at once, or through a `finally` that closes the clients.
    fn fail(&mut self, ctx: &mut Ctx, why: Exit, closes: bool) {
        ctx.note(Fact::Exiting { node: ctx.me, why });
        if closes {
            self.abandon_all(ctx, Abandonment::BatchDropped);
            self.output.iter_mut().for_each(ProducerClient::abort_transaction);
            self.ending = Some(Outage::Stop);
        } else {
            ctx.exit = Some(Outage::Crash);
        }
    }

    fn activity(&self) -> Activity {
        match (self.step, self.batch.front().or(self.working.first().map(|job| &job.delivery))) {
            (Step::Close, _) => Activity::Closing,
            (Step::Flush(_) | Step::Commit | Step::EndTransaction, _) => Activity::Committing,
            (_, Some(delivery)) => Activity::Processing(delivery.record),
            (_, None) => self.client.activity(),
        }
    }
}
