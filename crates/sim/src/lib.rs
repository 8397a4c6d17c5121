//! What happens: a deterministic simulation of Kafka's protocols.
//!
//! A run is a pure function of its plan. Nodes are state machines that know only what messages
//! have told them; the [`World`] carries those messages, plays the scenario's events, and reports
//! [facts](highwater_history::Fact). It never judges them.

mod assignor;
mod broker;
mod cluster_client;
mod consumer;
mod controller;
mod coordinator;
mod producer;
mod protocol;
mod runtime;
pub mod view;
mod world;

pub use runtime::Work;
pub use world::{Footprint, World};
