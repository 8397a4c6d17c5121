//! How far one rolling restart has come.

use std::collections::VecDeque;

use highwater_scenario::{BrokerId, Instant};

use crate::protocol::MetadataOffset;
use crate::view::RollStage;

#[derive(Clone)]
pub struct Roll {
    /// Its place in `Plan::events`.
    pub place: usize,
    /// The first has its turn.
    pub brokers: VecDeque<BrokerId>,
    pub stage: RollStage,
    /// The end of `Down` or `Gap`.
    pub until: Instant,
    /// The metadata in which the broker was last seen to be out of sync.
    pub checked: Option<MetadataOffset>,
}
