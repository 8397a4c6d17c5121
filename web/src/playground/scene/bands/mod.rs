//! The line that a roll or a view adds under the logs. It is there from the start of a run to its end, so
//! the picture keeps its height.

mod ages;
mod band;
mod commits;
mod disk;
mod keys;
mod roll;

pub use self::band::{Band, Body};
use super::lane::Lane;

pub fn bands(open: &Lane) -> Vec<Band> {
    let display = open.input.ui.display;
    let bands = [
        roll::band(open.input.picture),
        display.colours_keys.then(|| keys::band(open)),
        display.shows_disk.then(|| disk::band(open)),
        display.shows_commits.then(|| commits::band(open)),
        display.shows_ages.then(|| ages::band(open)),
    ];
    bands.into_iter().flatten().collect()
}
