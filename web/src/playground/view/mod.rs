//! The playground's components. They mark up the scene and send commands, and decide nothing.

mod band;
mod bar;
mod board;
mod buttons;
mod card;
mod charts;
mod compare;
mod controls;
mod events;
mod file;
mod foot;
mod guide;
mod heading;
mod inspector;
mod knob;
mod layout;
mod legend;
mod menu;
mod outages;
mod overlays;
mod pins;
mod quorum;
mod run;
mod seeds;
mod settings;
mod show;
mod strip;
mod summary;
mod timeline;
mod traffic;

pub use self::buttons::ReadOnly;
pub use self::guide::CourseListing;
pub use self::layout::Layout;
pub use self::legend::Legend;
