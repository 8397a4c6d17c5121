//! The playground: one scenario, running, with its controls. It touches no global state, so a
//! page may hold several.
//!
//! A command changes the `model`'s state, the player simulates what the state says, `scene` turns
//! the run into plain data, and the components in `view` mark that up.

mod component;
mod handle;
mod keys;
mod model;
mod panels;
mod playback;
mod scene;
#[cfg(test)]
mod tests;
mod view;
mod worker;

pub use component::{Playground, WorkUpdate};
pub use handle::Handle;
pub use keys::{KEYS, Presenting};
pub use model::command::Command;
pub use model::drafts::Drafts;
pub use model::options::Excerpt;
pub use model::pace::Pace;
pub use model::work::Work;
pub use panels::Panel;
pub use view::{CourseListing, Legend};
