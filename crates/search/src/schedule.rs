//! The faults of one run, with its workload and its seed.

use highwater_replay::Nudge;
use highwater_scenario::{Action, Event, Instant};

use crate::workload::Workload;

/// All that one run adds to the system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Schedule {
    pub workload: Workload,
    /// What is added to the scenario's seed.
    pub reseed: u64,
    /// Faults, `send` events that build a backlog, `set` events that make a burst, and a `start`
    /// for what has exited.
    pub events: Vec<Event>,
}

impl Schedule {
    pub fn calm(workload: Workload, reseed: u64) -> Self {
        Self { workload, reseed, events: Vec::new() }
    }

    pub fn with(&self, events: Vec<Event>) -> Self {
        Self { events, ..*self }
    }

    /// With only the events that begin before `time`.
    pub fn before(&self, time: Instant) -> Self {
        self.with(self.events.iter().filter(|it| it.at < time).cloned().collect())
    }

    /// Whether `past` is what it has [before](Self::before) `time`.
    pub fn begins_as(&self, past: &Self, time: Instant) -> bool {
        (self.workload, self.reseed) == (past.workload, past.reseed)
            && self.events.iter().filter(|it| it.at < time).eq(&past.events)
    }

    pub fn reseeded(&self, reseed: u64) -> Self {
        Self { reseed, ..self.clone() }
    }

    pub fn nudged(&self, nudge: Nudge) -> Self {
        let mut nudged = self.clone();
        nudge.apply(&mut nudged.reseed, &mut nudged.events);
        nudged
    }

    pub fn faults(&self) -> usize {
        self.events.iter().filter(|event| is_fault(event)).count()
    }

    /// The records that are sent beside the workload's.
    pub fn backlog(&self) -> u64 {
        let sent = |event: &Event| match event.action {
            Action::Send { count, .. } => count.into(),
            _ => 0,
        };
        self.events.iter().map(sent).sum()
    }
}

pub(crate) fn is_fault(event: &Event) -> bool {
    !matches!(event.action, Action::Send { .. } | Action::Set(_) | Action::Start)
}

/// When the fault is undone.
pub(crate) fn end(fault: &Event) -> Instant {
    fault.at + fault.lasts.unwrap_or_default()
}
