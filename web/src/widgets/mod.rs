//! What every page is built from. The styles are in `static/app/widgets.css`.

mod definitions;
mod dialog;
mod files;
mod frames;
mod icon;
mod inputs;
mod measure;
mod prose;

pub use definitions::Definitions;
pub use dialog::Dialog;
pub use files::{data_address, files_in, read_file, read_text};
pub use frames::Frames;
pub use icon::Icon;
pub use inputs::{Segments, Select, Slider, TextField, value_of};
pub use measure::{Rect, focus, reveal, use_size};
pub use prose::{Prose, Term, tone_class};
