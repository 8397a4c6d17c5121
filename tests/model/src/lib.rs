//! Random scenarios, and what must be true of their runs.

pub mod dice;
mod generate;
mod libraries;
mod property;

pub use generate::{Temper, generate};
pub use property::check;
