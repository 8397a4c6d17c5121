//! What a band holds, whichever view it is for.

use highwater_explain::Tone;

use crate::playground::scene::cells::Cell;
use crate::playground::scene::chip::Chip;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub title: String,
    /// The glossary's term that explains the title.
    pub term: &'static str,
    pub remark: Option<(Tone, String)>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// Partitions, each with the keys whose latest record went there.
    Keys(Vec<(Chip, Vec<Cell>)>),
    /// Short statements, side by side.
    Words(Vec<(Tone, String)>),
    /// Records of a log, newest first. The oldest give way when there is no room.
    Records(Vec<Cell>),
    /// How far something has come and where its limit is, both in thousandths of the bar.
    Gauge { value: i32, limit: i32, label: String },
}

impl Band {
    /// Whether it has a button that opens the partition of that name.
    pub fn offers(&self, name: &str) -> bool {
        matches!(&self.body, Body::Keys(homes) if homes.iter().any(|(chip, _)| chip.name == name))
    }
}
