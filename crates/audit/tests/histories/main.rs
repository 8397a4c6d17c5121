//! The audit on histories written by hand, so that no simulation is involved.

mod availability;
mod consuming;
mod expectations;
mod invariants;
mod present;
mod producing;
mod script;
