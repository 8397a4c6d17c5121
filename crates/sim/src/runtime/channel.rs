//! A client's connection to one peer, reopened with backoff, and the calls that await a reply.

use std::collections::VecDeque;

use highwater_scenario::{Instant, Node, Setting, Settings, Span};

use super::{ConnId, Ctx, Lane, Reply, TICK, Timer};
use crate::protocol::{Api, Request, Response};
use crate::view::Countdown;

/// How a client paces its attempts to connect.
#[derive(Clone, Copy)]
pub struct ConnectPolicy {
    pub backoff: Span,
    pub backoff_max: Span,
    pub setup_timeout: Span,
    pub setup_timeout_max: Span,
    /// For the ApiVersions request that follows the handshake.
    pub request_timeout: Span,
    /// The owner looks for overdue replies itself, with [`Channel::time_out`].
    pub times_itself: bool,
}

impl ConnectPolicy {
    /// Between brokers, and from a broker to the controller.
    pub const SERVER: Self = Self {
        backoff: Span::millis(50),
        backoff_max: Span::millis(50),
        setup_timeout: Span::seconds(10),
        setup_timeout_max: Span::seconds(30),
        request_timeout: Span::seconds(30),
        times_itself: false,
    };

    pub fn of_client(settings: &Settings, times_itself: bool) -> Self {
        Self {
            backoff: settings.span(Setting::ReconnectBackoffMs),
            backoff_max: settings.span(Setting::ReconnectBackoffMaxMs),
            setup_timeout: settings.span(Setting::SocketConnectionSetupTimeoutMs),
            setup_timeout_max: settings.span(Setting::SocketConnectionSetupTimeoutMaxMs),
            request_timeout: settings.span(Setting::SocketTimeoutMs),
            times_itself,
        }
    }
}

#[derive(Clone, Copy)]
enum State {
    Closed { retry_at: Instant },
    Connecting(ConnId),
    Open(ConnId),
}

pub enum Heard {
    /// It connected, or the news was of a connection since closed.
    Nothing,
    Response(Api, Response),
    /// The connection failed, and with it these calls, oldest first.
    Lost {
        calls: Vec<Api>,
        timed_out: bool,
    },
}

#[derive(Clone)]
pub struct Channel {
    peer: Node,
    lane: Lane,
    policy: ConnectPolicy,
    state: State,
    /// Connections lost in a row, and those of them that never opened.
    failures: u32,
    failed_setups: u32,
    calls: VecDeque<(Api, Countdown)>,
    /// Replies that are still to come, ahead of those to `calls`, and that nobody waits for.
    abandoned: u32,
    /// How many of `calls` are of each `Api`. librdkafka can have a million in flight.
    awaited: [u32; Api::COUNT],
}

impl Channel {
    pub fn new(peer: Node, lane: Lane, policy: ConnectPolicy) -> Self {
        let state = State::Closed { retry_at: Instant::ZERO };
        Self {
            peer,
            lane,
            policy,
            state,
            failures: 0,
            failed_setups: 0,
            calls: VecDeque::new(),
            abandoned: 0,
            awaited: [0; Api::COUNT],
        }
    }

    pub fn reconfigure(&mut self, settings: &Settings) {
        self.policy = ConnectPolicy::of_client(settings, self.policy.times_itself);
    }

    /// Whether a request can go now. If not, it connects, or wakes the node when it may.
    #[inline]
    pub fn ready(&mut self, ctx: &mut Ctx) -> bool {
        if let State::Closed { retry_at } = self.state {
            self.connect(ctx, retry_at);
        }
        self.is_open()
    }

    #[cold]
    fn connect(&mut self, ctx: &mut Ctx, retry_at: Instant) {
        if ctx.reached(retry_at, Timer::Reconnect) {
            let ConnectPolicy { setup_timeout, setup_timeout_max, request_timeout, .. } =
                self.policy;
            let timeout = ctx.rng.backoff(setup_timeout, setup_timeout_max, self.failed_setups);
            let conn = ctx.wire.connect(ctx.me, self.peer, self.lane, timeout, request_timeout);
            self.state = State::Connecting(conn);
        }
    }

    /// For a caller that sends one request at a time.
    #[inline]
    pub fn ready_and_idle(&mut self, ctx: &mut Ctx) -> bool {
        self.calls.is_empty() && self.ready(ctx)
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open(_))
    }

    pub fn is_connecting(&self) -> bool {
        matches!(self.state, State::Connecting(_))
    }

    /// When a closed channel may connect again.
    pub fn retry_at(&self) -> Option<Instant> {
        match self.state {
            State::Closed { retry_at } => Some(retry_at),
            State::Connecting(_) | State::Open(_) => None,
        }
    }

    #[inline]
    pub fn in_flight(&self) -> usize {
        self.calls.len()
    }

    #[inline]
    pub fn awaits(&self, api: Api) -> bool {
        self.awaited[api as usize] > 0
    }

    pub fn peer(&self) -> Node {
        self.peer
    }

    pub fn oldest_call(&self) -> Option<Countdown> {
        self.calls.front().map(|call| call.1)
    }

    /// The channel must be ready.
    #[inline]
    pub fn call(&mut self, ctx: &mut Ctx, request: Request, timeout: Span) {
        // A timeout that ends just as its owner wakes for something else is seen or missed by chance.
        let is_missed = self.policy.times_itself && ctx.toss();
        self.expect(ctx, request.api(), timeout + TICK * is_missed.into());
        let enforced = if self.policy.times_itself { Span::FOREVER } else { timeout };
        ctx.wire.request(self.conn(), request, Some(enforced));
    }

    /// As `call`, for a request that waits for news however long that takes.
    pub fn poll(&mut self, ctx: &mut Ctx, request: Request) {
        self.expect(ctx, request.api(), Span::FOREVER);
        ctx.wire.poll(self.conn(), request);
    }

    #[inline]
    fn expect(&mut self, ctx: &Ctx, api: Api, timeout: Span) {
        self.calls.push_back((api, Countdown { since: ctx.now, until: ctx.after(timeout) }));
        self.awaited[api as usize] += 1;
    }

    #[inline]
    pub fn is_overdue(&self, now: Instant) -> bool {
        self.calls.front().is_some_and(|(_, call)| call.until <= now)
    }

    /// Closes the connection if its oldest call is overdue, and returns the news to `hear`.
    pub fn time_out(&mut self, ctx: &mut Ctx) -> Option<(ConnId, Reply)> {
        self.is_overdue(ctx.now).then_some(())?;
        ctx.wire.hang_up(self.conn());
        Some((self.conn(), Reply::Closed { timed_out: true }))
    }

    /// Gives up the oldest call if it is overdue, and keeps the connection.
    pub fn abandon_overdue(&mut self, ctx: &mut Ctx) -> Option<Api> {
        self.oldest_call().filter(|call| ctx.reached(call.until, Timer::Session))?;
        let (api, _) = self.calls.pop_front()?;
        self.awaited[api as usize] -= 1;
        self.abandoned += 1;
        Some(api)
    }

    /// Sends a request that has no reply. The channel must be ready.
    pub fn cast(&mut self, ctx: &mut Ctx, request: Request) {
        ctx.wire.request(self.conn(), request, None);
    }

    #[inline]
    fn conn(&self) -> ConnId {
        let State::Open(conn) = self.state else { panic!("sent on a channel that is not open") };
        conn
    }

    #[inline]
    pub fn hear(&mut self, ctx: &mut Ctx, conn: ConnId, reply: Reply) -> Heard {
        if !matches!(self.state, State::Connecting(own) | State::Open(own) if own == conn) {
            return Heard::Nothing;
        }
        match reply {
            Reply::Connected => {
                self.state = State::Open(conn);
                (self.failures, self.failed_setups) = (0, 0);
                Heard::Nothing
            }
            Reply::Response(_) if self.abandoned > 0 => {
                self.abandoned -= 1;
                Heard::Nothing
            }
            Reply::Response(response) => {
                let (api, _) = self.calls.pop_front().expect("a response answers a call");
                self.awaited[api as usize] -= 1;
                Heard::Response(api, response)
            }
            Reply::Closed { timed_out } => self.lose(ctx, timed_out),
        }
    }

    #[cold]
    fn lose(&mut self, ctx: &mut Ctx, timed_out: bool) -> Heard {
        let ConnectPolicy { backoff, backoff_max, .. } = self.policy;
        let wait = ctx.rng.backoff(backoff, backoff_max.max(backoff), self.failures);
        self.failed_setups = self.failed_setups.saturating_add(self.is_connecting().into());
        self.state = State::Closed { retry_at: ctx.now + wait };
        self.failures = self.failures.saturating_add(1);
        Heard::Lost { calls: self.take_calls(), timed_out }
    }

    /// Closes the connection and returns the calls that will now get no reply.
    pub fn close(&mut self, ctx: &mut Ctx) -> Vec<Api> {
        if let State::Connecting(conn) | State::Open(conn) = self.state {
            ctx.wire.hang_up(conn);
            self.state = State::Closed { retry_at: ctx.now };
        }
        self.take_calls()
    }

    fn take_calls(&mut self) -> Vec<Api> {
        (self.awaited, self.abandoned) = ([0; Api::COUNT], 0);
        self.calls.drain(..).map(|call| call.0).collect()
    }
}
