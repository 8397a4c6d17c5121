//! Managed Kafka services: their names, and the defaults that they put in place of Kafka's.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Msk,
    MskInTwoZones,
    /// MSK Serverless has the same defaults.
    MskExpress,
    ConfluentCloud,
    Aiven,
    EventHubs,
}

impl Service {
    pub const ALL: [Self; 6] = [
        Self::Msk,
        Self::MskInTwoZones,
        Self::MskExpress,
        Self::ConfluentCloud,
        Self::Aiven,
        Self::EventHubs,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Msk => "msk",
            Self::MskInTwoZones => "msk-two-zones",
            Self::MskExpress => "msk-express",
            Self::ConfluentCloud => "confluent-cloud",
            Self::Aiven => "aiven",
            Self::EventHubs => "event-hubs",
        }
    }

    /// A custom configuration replaces only the keys that it names.
    pub fn defaults(self) -> Vec<(&'static str, &'static str)> {
        let (replicas, in_sync, unclean) = match self {
            Self::Msk => ("3", "2", "true"),
            Self::MskInTwoZones => ("2", "1", "true"),
            Self::MskExpress | Self::ConfluentCloud => ("3", "2", "false"),
            Self::Aiven => ("3", "1", "false"),
            Self::EventHubs => return Vec::new(),
        };
        vec![
            ("default.replication.factor", replicas),
            ("min.insync.replicas", in_sync),
            ("unclean.leader.election.enable", unclean),
        ]
    }

    pub fn is_msk(self) -> bool {
        matches!(self, Self::Msk | Self::MskInTwoZones | Self::MskExpress)
    }

    /// Whether the brokers keep those defaults, whatever their user asks for.
    pub fn has_fixed_defaults(self) -> bool {
        matches!(self, Self::MskExpress | Self::ConfluentCloud)
    }
}
