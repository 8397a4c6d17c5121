//! Highwater in a browser. JavaScript enters through `site` for the page, and through `figure` for
//! an embedded element.

mod check;
mod figure;
mod glossary;
mod help;
mod host;
mod lessons;
mod playground;
mod share;
mod site;
mod thread;
mod widgets;

pub use site::Still;
