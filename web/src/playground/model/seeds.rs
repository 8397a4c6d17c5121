//! The scenario on other seeds: what was asked of the worker, and what it has answered.

use std::rc::Rc;

use highwater_messages::{SeedsReply, SeedsRequest};
use highwater_scenario::{Owner, Scenario};

use super::command::Command;
use super::edit::{Edit, Reach};
use super::fields::Field;
use super::knob::Key;

pub const RUNS: u64 = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Seeds {
    /// Tells the replies to this request from those to an earlier one.
    pub serial: u32,
    pub asked: Rc<Scenario>,
    pub latest: SeedsReply,
}

impl Seeds {
    pub fn ask(serial: u32, asked: Rc<Scenario>) -> Self {
        Self { serial, asked, latest: SeedsReply::Working(0) }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.latest, SeedsReply::Working(_))
    }

    pub fn request(&self) -> SeedsRequest {
        SeedsRequest { scenario: self.asked.without_teaching().to_toml(), runs: RUNS }
    }

    /// Whether an edit from `before` to `after` leaves one of these runs on show. An endless run
    /// may have grown since they were made, which changes nothing up to where they were counted.
    pub fn survives(&self, before: &Scenario, after: &Scenario) -> bool {
        let Scenario { seed, duration, .. } = *self.asked;
        after.seed.wrapping_sub(seed) < RUNS
            && [duration, before.duration].contains(&after.duration)
            && Scenario { seed, duration, ..after.clone() } == *self.asked
    }
}

/// The same edit as typing the seed into its control.
pub fn open(seed: u64) -> Command {
    let (key, value) = (Key::Field(Field::Seed), seed.to_string());
    Command::Edit(Edit::Set { owner: Owner::Cluster, reach: Reach::Owner, key, value })
}
