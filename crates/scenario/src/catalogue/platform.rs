//! The release and the client library that a setting is read for.

use crate::{Client, Release};

/// What decides a setting's default, and whether it exists at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    /// Kafka's release for a server, and the library's version for a client.
    pub release: Release,
    pub zookeeper: bool,
    pub client: Client,
}
