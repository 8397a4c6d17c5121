//! The button that stands for a partition whose logs are not drawn.

use highwater_explain::Tone;

use crate::playground::model::command::Command;

/// A partition in a few words. Clicking it opens the partition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chip {
    pub name: String,
    pub state: String,
    /// The state in whole sentences.
    pub meaning: String,
    pub health: Tone,
    pub is_open: bool,
    pub command: Command,
}
