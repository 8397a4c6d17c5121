//! The playground without a browser: its state, what each command does to it, and the runs that
//! follow from it. All of it runs in native tests.

pub mod command;
mod conflicts;
pub mod differences;
pub mod direction;
pub mod document;
pub mod drafts;
pub mod edit;
mod edited;
pub mod editing;
pub mod event_form;
pub mod fields;
pub mod figure;
pub mod groups;
pub mod history;
pub mod in_force;
pub mod knob;
pub mod labels;
mod lesson;
pub mod library;
pub mod options;
pub mod pace;
pub mod picture;
pub mod player;
pub mod racks;
pub mod reading;
pub mod reruns;
pub mod scale;
pub mod seeds;
pub mod shape;
pub mod side;
pub mod side_bar;
pub mod state;
mod streak;
pub mod transport;
pub mod ui;
pub mod work;
