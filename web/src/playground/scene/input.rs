//! What the parts of a scene are made from.

use std::ops::Range;

use highwater_audit::Audit;
use highwater_history::Offset;
use highwater_replay::Timeline;
use highwater_scenario::{BrokerId, Partition};
use highwater_sim::view::Cell as Stored;

use crate::playground::model::picture::Picture;
use crate::playground::model::ui::Ui;

/// One run at the playhead, and what the user has selected in it.
pub struct SceneInput<'a> {
    pub timeline: &'a Timeline,
    pub picture: &'a Picture,
    pub ui: &'a Ui,
    /// The partition whose logs are drawn in full.
    pub open: Option<Partition>,
}

impl SceneInput<'_> {
    pub fn audit(&self) -> &Audit {
        self.timeline.current().audit()
    }

    /// What the broker's log holds at these offsets.
    pub fn stored(
        &self,
        broker: BrokerId,
        partition: Partition,
        offsets: Range<u64>,
    ) -> Vec<Stored> {
        let offsets = Offset(offsets.start)..Offset(offsets.end);
        self.timeline.current().world().cells(broker, partition, offsets)
    }
}
