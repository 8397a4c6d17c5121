//! A producer's records by index: when each falls due, and its key. The schedule and `send` events
//! share one numbering.

use std::ops::Range;

use crate::plan::{Pace, Producer, Send};
use crate::{Instant, Plan, ProducerId, Rate, limits};

/// The key `key-N` has the number N. Any other text is numbered from here, which no key that a
/// record gets by its turn can reach.
const FIRST_OTHER_KEY: u32 = limits::RECORDS.most as u32;

impl Producer {
    /// How many records it has, on its schedule and in `send` events.
    pub fn records(&self) -> u32 {
        self.count + self.sends.last().map_or(0, Send::by_hand)
    }

    /// The `send` event that the record belongs to, or `None` for a record of the schedule.
    #[inline]
    pub fn send_of(&self, index: u32) -> Option<&Send> {
        self.last_send_from(index).filter(|send| send.records.contains(&index))
    }

    #[inline]
    pub fn due(&self, index: u32) -> Instant {
        match self.last_send_from(index) {
            Some(send) if send.records.contains(&index) => send.at,
            send => self.scheduled(index - send.map_or(0, Send::by_hand)),
        }
    }

    /// When the schedule's record of that rank falls due.
    #[inline]
    pub fn scheduled(&self, rank: u32) -> Instant {
        let rank = u64::from(rank);
        let pace = self.schedule[self.schedule.partition_point(|pace| pace.first <= rank) - 1];
        pace.from + pace.rate.time_of(rank - pace.first)
    }

    pub fn rate_at(&self, at: Instant) -> Rate {
        pace_at(&self.schedule, at).rate
    }

    /// When its last record falls due, which may be after the run's end. `None` if it has none.
    pub fn last_due(&self) -> Option<Instant> {
        self.records().checked_sub(1).map(|index| self.due(index))
    }

    /// How many records of the schedule fall due strictly before `at`.
    pub fn scheduled_before(&self, at: Instant) -> u32 {
        pace_at(&self.schedule, at).due_before(at).min(self.count.into()) as u32
    }

    /// The number of the record's key, which [`Plan::key_name`] spells.
    #[inline]
    pub fn key(&self, index: u32) -> Option<u32> {
        self.send_of(index).and_then(|send| send.key).or(index.checked_rem(self.keys))
    }

    #[inline]
    pub fn is_tombstone(&self, index: u32) -> bool {
        self.send_of(index).is_some_and(|send| send.tombstone)
    }

    /// The last `send` event whose records start at or before `index`.
    #[inline]
    fn last_send_from(&self, index: u32) -> Option<&Send> {
        self.sends[..self.sends.partition_point(|send| send.records.start <= index)].last()
    }
}

pub(crate) fn pace_at(schedule: &[Pace], at: Instant) -> Pace {
    schedule[schedule.partition_point(|pace| pace.from <= at).saturating_sub(1)]
}

impl Pace {
    /// How many records of the schedule fall due strictly before `at`, if this pace lasts that long.
    pub(crate) fn due_before(self, at: Instant) -> u64 {
        self.first.saturating_add(self.rate.due_before(at - self.from))
    }
}

impl Send {
    /// The records of this event and of its producer's earlier ones.
    #[inline]
    pub fn by_hand(&self) -> u32 {
        self.records.end - self.after_scheduled
    }
}

impl Plan {
    /// The producer and the record indexes of the `send` at that place in `Scenario::events`.
    pub fn sent_by(&self, event: u32) -> Option<(ProducerId, Range<u32>)> {
        (0..).map(ProducerId).zip(&self.producers).find_map(|(id, producer)| {
            let send = producer.sends.iter().find(|send| send.event == event)?;
            Some((id, send.records.clone()))
        })
    }

    /// The key's text. Equal keys have equal numbers, whichever producer sends them.
    pub fn key_name(&self, key: u32) -> String {
        match self.find_given(key) {
            Ok(place) => self.given_keys[place].1.clone(),
            Err(_) => format!("key-{key}"),
        }
    }

    /// The length of [`Plan::key_name`], without building it.
    #[inline]
    pub fn key_bytes(&self, key: u32) -> u32 {
        match self.find_given(key) {
            Ok(place) => self.given_keys[place].1.len() as u32,
            Err(_) => "key-0".len() as u32 + key.checked_ilog10().unwrap_or(0),
        }
    }

    /// The key's place in a dense table. Given keys come first, since their numbers can be huge.
    #[inline]
    pub fn key_slot(&self, key: u32) -> u32 {
        self.find_given(key).map_or(key + self.given_keys.len() as u32, |place| place as u32)
    }

    /// Enters a key that an event gives, and returns its number.
    pub(crate) fn give_key(&mut self, text: &str) -> u32 {
        if let Some((key, _)) = self.given_keys.iter().find(|(_, known)| known == text) {
            return *key;
        }
        let numbered = text.strip_prefix("key-").and_then(|digits| digits.parse().ok());
        let key = numbered
            .filter(|&key| key < FIRST_OTHER_KEY && self.key_name(key) == text)
            .unwrap_or(FIRST_OTHER_KEY + self.given_keys.len() as u32);
        let place = self.given_keys.partition_point(|(other, _)| *other < key);
        self.given_keys.insert(place, (key, text.to_owned()));
        key
    }

    #[inline]
    fn find_given(&self, key: u32) -> Result<usize, usize> {
        self.given_keys.binary_search_by_key(&key, |(key, _)| *key)
    }
}
