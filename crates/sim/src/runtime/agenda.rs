//! The one queue of everything that is due. Ties go to whatever was scheduled first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use highwater_scenario::{Instant, Span};

use super::{ConnId, Packet};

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

#[derive(Clone)]
pub enum Due {
    Packet(Packet),
    /// The server may take the connection's next request.
    Serve(ConnId),
    /// The client may have waited too long on the connection.
    Overdue(ConnId),
    Wake {
        host: u16,
        timer: Timer,
    },
}

/// Small, so that the heap moves little; all but alarms wait in a slot.
#[derive(Clone, Copy)]
struct Entry {
    at: Instant,
    order: u64,
    what: What,
}

#[derive(Clone, Copy)]
enum What {
    Slot(u32),
    Wake { host: u16, timer: Timer },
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
    slots: Vec<Option<Due>>,
    free: Vec<u32>,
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
            slots: Vec::new(),
            free: Vec::new(),
            alarms: vec![[Instant::NEVER; TIMERS]; hosts],
        }
    }

    #[inline]
    pub fn schedule(&mut self, at: Instant, due: Due) {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(due);
        self.push(at, What::Slot(slot));
    }

    #[inline]
    pub fn set_alarm(&mut self, host: u16, timer: Timer, at: Instant) {
        let alarm = &mut self.alarms[usize::from(host)][timer as usize];
        if at < *alarm {
            *alarm = at;
            self.push(at, What::Wake { host, timer });
        }
    }

    pub fn clear_alarms(&mut self, host: usize) {
        self.alarms[host] = [Instant::NEVER; TIMERS];
    }

    #[inline]
    fn push(&mut self, at: Instant, what: What) {
        self.scheduled += 1;
        let entry = Entry { at, order: self.scheduled, what };
        if at - self.last_popped > SOON || self.soon.len() == SOON_ENTRIES {
            return self.heap.push(entry);
        }
        let mut place = self.soon.len();
        self.soon.push(entry);
        while place > 0 && self.soon[place - 1].at <= at {
            self.soon[place] = self.soon[place - 1];
            place -= 1;
        }
        self.soon[place] = entry;
    }

    #[inline]
    fn pop_entry(&mut self, limit: Instant) -> Option<Entry> {
        if self.soon.last() > self.heap.peek() {
            self.soon.pop_if(|entry| entry.at < limit)
        } else {
            self.heap.peek().filter(|entry| entry.at < limit)?;
            self.heap.pop()
        }
    }

    /// Takes the next thing that is due strictly before `limit`.
    #[inline]
    pub fn pop_before(&mut self, limit: Instant) -> Option<(Instant, Due)> {
        while let Some(Entry { at, what, .. }) = self.pop_entry(limit) {
            self.last_popped = at;
            match what {
                What::Slot(slot) => {
                    self.free.push(slot);
                    return Some((at, self.slots[slot as usize].take()?));
                }
                What::Wake { host, timer } => {
                    let alarm = &mut self.alarms[usize::from(host)][timer as usize];
                    if *alarm == at {
                        *alarm = Instant::NEVER;
                        return Some((at, Due::Wake { host, timer }));
                    }
                }
            }
        }
        None
    }

    /// How many alarms and other entries wait, stale ones included, and how many of them fill a slot.
    pub fn load(&self) -> (usize, usize) {
        (self.heap.len() + self.soon.len(), self.slots.len() - self.free.len())
    }

    /// Packets on their way, each with a lasting id and its time of arrival.
    pub fn packets(&self) -> impl Iterator<Item = (u64, Instant, &Packet)> {
        self.heap.iter().chain(&self.soon).filter_map(|entry| match entry.what {
            What::Slot(slot) => match &self.slots[slot as usize] {
                Some(Due::Packet(packet)) => Some((entry.order, entry.at, packet)),
                _ => None,
            },
            What::Wake { .. } => None,
        })
    }
}
