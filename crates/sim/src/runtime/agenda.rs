//! The one queue of everything that is due. Ties go to whatever was scheduled first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use highwater_scenario::{Instant, Span};

use super::{ConnId, PacketId};

/// A node has one alarm of each kind. Setting it can only bring it forward, so whoever it wakes
/// checks the real deadlines and sets it again. That keeps cancelled timeouts out of the queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timer {
    Heartbeat,
    Session,
    Reconnect,
    Backoff,
    Metadata,
    // The controller.
    Failover,
    PreferredElection,
    UncleanElection,
    // Brokers.
    Shutdown,
    CoordinatorLoad,
    ParkedFetch,
    ParkedWrite,
    IsrShrink,
    Checkpoint,
    Flush,
    Retention,
    Cleaner,
    OffsetsExpiry,
    TransactionTimeout,
    // Clients.
    Application,
    Linger,
    Delivery,
    Blocked,
    AutoCommit,
    PollTimeout,
}

const TIMERS: usize = Timer::PollTimeout as usize + 1;
const SOON: Span = Span::millis(100);
const SOON_ENTRIES: usize = 24;

/// A `host` is a place in `Plan::nodes`.
#[derive(Clone, Copy)]
pub enum Due {
    Packet {
        host: u16,
        packet: PacketId,
    },
    /// The server may take the connection's next request.
    Serve(ConnId),
    /// The client may have waited too long on the connection.
    Overdue(ConnId),
    Wake {
        host: u16,
        timer: Timer,
    },
}

#[derive(Clone, Copy)]
struct Entry {
    at: Instant,
    order: u64,
    due: Due,
}

impl Entry {
    #[inline]
    fn key(&self) -> u128 {
        u128::from(self.at.0) << 64 | u128::from(self.order)
    }
}

impl Ord for Entry {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.key().cmp(&self.key())
    }
}

impl PartialOrd for Entry {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Entry {}

#[derive(Clone)]
pub struct Agenda {
    /// Most entries are due within moments. They wait here, latest first, and so never pass
    /// through the heap's long timers.
    soon: Vec<Entry>,
    heap: BinaryHeap<Entry>,
    last_popped: Instant,
    scheduled: u64,
    /// By host. An alarm's entry counts only while its time is the one here.
    alarms: Vec<[Instant; TIMERS]>,
}

impl Agenda {
    pub fn new(hosts: usize) -> Self {
        Self {
            soon: Vec::new(),
            heap: BinaryHeap::new(),
            last_popped: Instant::ZERO,
            scheduled: 0,
            alarms: vec![[Instant::NEVER; TIMERS]; hosts],
        }
    }

    #[inline]
    pub fn set_alarm(&mut self, host: u16, timer: Timer, at: Instant) {
        let alarm = &mut self.alarms[usize::from(host)][timer as usize];
        if at < *alarm {
            *alarm = at;
            self.schedule(at, Due::Wake { host, timer });
        }
    }

    pub fn clear_alarms(&mut self, host: usize) {
        self.alarms[host] = [Instant::NEVER; TIMERS];
    }

    pub fn schedule(&mut self, at: Instant, due: Due) {
        self.scheduled += 1;
        let entry = Entry { at, order: self.scheduled, due };
        if at - self.last_popped > SOON || self.soon.len() == SOON_ENTRIES {
            return self.schedule_later(entry);
        }
        self.soon.push(entry);
        let soon = &mut self.soon[..];
        let mut place = soon.len() - 1;
        while place > 0 && soon[place - 1].at <= at {
            soon[place] = soon[place - 1];
            place -= 1;
        }
        soon[place] = entry;
    }

    #[inline(never)]
    fn schedule_later(&mut self, entry: Entry) {
        self.heap.push(entry);
    }

    #[inline]
    fn pop_entry(&mut self, limit: Instant) -> Option<Entry> {
        if self.soon.last() > self.heap.peek() {
            self.soon.pop_if(|entry| entry.at < limit)
        } else {
            self.pop_later(limit)
        }
    }

    #[inline(never)]
    fn pop_later(&mut self, limit: Instant) -> Option<Entry> {
        self.heap.peek().filter(|entry| entry.at < limit)?;
        self.heap.pop()
    }

    /// Takes the next thing that is due strictly before `limit`.
    #[inline]
    pub fn pop_before(&mut self, limit: Instant) -> Option<(Instant, Due)> {
        loop {
            let Entry { at, due, .. } = self.pop_entry(limit)?;
            self.last_popped = at;
            if let Due::Wake { host, timer } = due {
                let alarm = &mut self.alarms[usize::from(host)][timer as usize];
                if *alarm != at {
                    continue;
                }
                *alarm = Instant::NEVER;
            }
            return Some((at, due));
        }
    }

    /// How many entries wait, stale ones included.
    pub fn load(&self) -> usize {
        self.heap.len() + self.soon.len()
    }

    /// Packets on their way, each with a lasting number and its time of arrival.
    pub fn packets(&self) -> impl Iterator<Item = (u64, Instant, PacketId)> {
        self.heap.iter().chain(&self.soon).filter_map(|entry| match entry.due {
            Due::Packet { packet, .. } => Some((entry.order, entry.at, packet)),
            _ => None,
        })
    }
}
