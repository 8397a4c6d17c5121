//! Random scenarios, and what must be true of their runs.

pub mod dice;
mod generate;
mod libraries;
mod property;
mod recount;

pub use generate::{Temper, generate};
pub use property::check;
