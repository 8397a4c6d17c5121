//! One scenario's run, as far as it has been simulated. A comparison has two.

use std::rc::Rc;

use highwater_replay::Timeline;
use highwater_scenario::Instant;

use super::document::Setup;
use super::picture::Picture;

/// Events simulated between looks at the wall clock.
pub const SLICE: u64 = 2_000;

pub struct Side {
    pub setup: Setup,
    pub timeline: Timeline,
    /// Dropped when the timeline moves.
    picture: Option<Rc<Picture>>,
    /// The pictures of the last two glances, newest first.
    glances: [Option<Rc<Picture>>; 2],
    /// The timeline has reached the playhead.
    pub arrived: bool,
}

impl Side {
    /// Simulates nothing yet.
    pub fn new(setup: Setup) -> Self {
        let timeline = Timeline::new(setup.plan.clone());
        Self { setup, timeline, picture: None, glances: [None, None], arrived: false }
    }

    /// The run where the timeline stands, which is short of the playhead during a long seek.
    pub fn picture(&mut self) -> Rc<Picture> {
        let run = self.timeline.current();
        self.picture.get_or_insert_with(|| Rc::new(Picture::of(run))).clone()
    }

    /// Remembers `picture`, for later ones to be compared with.
    pub fn glance(&mut self) {
        self.glances = [Some(self.picture()), self.glances[0].take()];
    }

    /// The run a moment of real time ago.
    pub fn earlier_picture(&self) -> Option<&Picture> {
        self.glances[1].as_deref().or(self.glances[0].as_deref())
    }

    pub fn is_surveyed(&self) -> bool {
        self.timeline.outcome().is_some()
    }

    /// Of the whole run, once it has been surveyed.
    pub fn digest(&self) -> Option<u64> {
        Some(self.timeline.outcome()?.report.digest)
    }

    pub fn approach(&mut self, playhead: Instant) {
        if !self.arrived {
            self.picture = None;
            self.arrived = self.timeline.seek(playhead, SLICE);
        }
    }
}
