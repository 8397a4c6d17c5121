//! What is asked: the scenario format and the catalogue of Kafka settings.
//!
//! A [`Scenario`] is what people write and edit. Checking it gives a [`Plan`], in which every
//! name and default is resolved, and a plan always runs.

pub mod catalogue;
mod clock;
mod config;
mod driver;
mod effective;
mod error;
mod event;
mod file;
mod framework;
mod id;
pub mod library;
pub mod limits;
pub mod link;
mod notes;
mod number;
pub mod plan;
mod planner;
mod records;
mod release;
mod resolve;
pub mod scenario;
mod spelling;
mod switch;
pub mod teaching;
pub mod text;
mod time;

pub use catalogue::Setting;
pub use clock::Clock;
pub use config::{Acks, Assignor, Config, OffsetReset, Partitioner, Settings};
pub use driver::{Commit, Driver, OnError};
pub use effective::{Effective, Owner};
pub use error::{Error, closest};
pub use event::{Action, Changes, Event, LinkFault, Outage, Roll, RollWait, Target};
pub use framework::Framework;
pub use id::{BrokerId, ConsumerId, GroupId, Node, Partition, ProducerId, TopicId, VoterId};
pub use library::ClientRules;
pub use notes::Note;
pub use plan::Plan;
pub use release::{Release, Rules};
pub use resolve::Origin;
pub use scenario::{Client, Overrides, Scenario, Timing};
pub use time::{Instant, Rate, Span, Timestamp};
