//! The line that a roll or a view adds under the logs. It is there from the start of a run to its end, so
//! the picture keeps its height.

pub mod ages;
mod commits;
mod disk;
mod keys;
mod roll;

use highwater_explain::Tone;

use super::cells::Cell;
use super::lane::Lane;
use super::partitions::Chip;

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

pub fn bands(open: &Lane) -> Vec<Band> {
    let display = open.source.ui.display;
    let bands = [
        roll::band(open.source.picture),
        display.colours_keys.then(|| keys::band(open)),
        display.shows_disk.then(|| disk::band(open)),
        display.shows_commits.then(|| commits::band(open)),
        display.shows_ages.then(|| ages::band(open)),
    ];
    bands.into_iter().flatten().collect()
}

impl Band {
    /// Whether it has a button that opens the partition of that name.
    pub fn offers(&self, name: &str) -> bool {
        matches!(&self.body, Body::Keys(homes) if homes.iter().any(|(chip, _)| chip.name == name))
    }
}
