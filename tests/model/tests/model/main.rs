//! The model's rules, each with a case that breaks and one that holds. The expected figures are
//! worked out from Kafka's timers, and every case runs on several seeds.

mod availability;
mod case;
mod compaction;
mod consumers;
mod disk;
mod extremes;
mod fetching;
mod files;
mod frameworks;
mod groups;
mod incidents;
mod libraries;
mod operations;
mod partitions;
mod producer;
mod quorum;
mod random;
mod replication;
mod retention;
mod sends;
mod stalls;
mod timing;
mod transactions;
