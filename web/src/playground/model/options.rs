//! Where the playground is shown, and what that allows its reader.

use highwater_scenario::Instant;

#[derive(Clone, Copy, Default)]
pub struct PlaygroundOptions {
    /// While a producer has more to send, playing makes the run longer instead of ending.
    pub endless: bool,
    /// In someone else's page, where a lesson plays through without waiting.
    pub is_figure: bool,
    /// The user has asked for reduced motion.
    pub prefers_stillness: bool,
    /// No command changes the scenario.
    pub is_readonly: bool,
    pub excerpt: Excerpt,
}

/// The part of a run that the playhead keeps within. By default it is the whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub from: Instant,
    pub to: Option<Instant>,
}

impl Excerpt {
    /// Where it ends, in a run that ends at `end`.
    pub fn end(self, end: Instant) -> Instant {
        self.to.map_or(end, |to| to.min(end))
    }

    /// The nearest moment that is within it.
    pub fn hold(self, at: Instant) -> Instant {
        self.end(at.max(self.from))
    }
}
