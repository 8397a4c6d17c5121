//! What the settings of all producers and consumers have in common. The rest is each library's.

use super::{Origin, Resolved};
use crate::Error;
use crate::Setting::{self, *};
use crate::catalogue::{Platform, Scope};
use crate::error::refuse;

const ACKS_ALL: i64 = -1;

/// What a library does with settings that rule out idempotence, when that is on only by default.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conflict {
    TurnsItOff,
    Refused,
}

/// `defaults` are a framework's, here and for a consumer.
pub(crate) fn producer(
    platform: Platform,
    cluster: &Resolved,
    defaults: &[(Setting, i64)],
    given: &[(Setting, i64)],
) -> Result<Resolved, Error> {
    let mut it = Resolved::new(Scope::Producer, platform, given);
    it.inherit(defaults);
    (platform.client.library().producer)(&mut it)?;
    if it.is_explicit(TransactionalId) {
        it.mirror_from(cluster, TransactionMaxTimeoutMs);
        it.require_at_most(TransactionTimeoutMs, TransactionMaxTimeoutMs)?;
    }
    Ok(it)
}

/// `commits_itself`: the scenario names a `commit` or a `framework`.
pub(crate) fn consumer(
    platform: Platform,
    cluster: &Resolved,
    commits_itself: bool,
    defaults: &[(Setting, i64)],
    given: &[(Setting, i64)],
) -> Result<Resolved, Error> {
    let mut it = Resolved::new(Scope::Consumer, platform, given);
    it.inherit(defaults);
    if commits_itself {
        it.adjust(EnableAutoCommit, 0, "Off, because the application commits for itself.");
    }
    if it.get(GroupProtocol) == 0 {
        classic_protocol(&mut it, cluster)?;
    } else {
        consumer_protocol(&mut it, cluster)?;
    }
    (platform.client.library().consumer)(&mut it)?;
    Ok(it)
}

impl Resolved {
    /// Borrows a broker's bound, to compare with it.
    fn mirror_from(&mut self, cluster: &Resolved, setting: Setting) {
        self.put(setting, cluster.get(setting), Origin::Inherited(setting));
    }

    fn inherit(&mut self, defaults: &[(Setting, i64)]) {
        for &(setting, value) in defaults {
            self.adjust(setting, value, "The framework's default.");
        }
    }

    /// For a producer with no limit on a record's time or on its queue, which connects whenever a
    /// retry is due.
    pub fn limit_by_retries_alone(&mut self) {
        for setting in [DeliveryTimeoutMs, BufferMemory, QueueBufferingMaxMessages] {
            self.lift(setting);
        }
        self.fix(&[(ReconnectBackoffMs, 10), (ReconnectBackoffMaxMs, 10)]);
        self.mirror(SocketConnectionSetupTimeoutMaxMs, SocketConnectionSetupTimeoutMs);
    }

    /// Turns idempotence on for transactions, and fits what is unset to it. It allows
    /// `most_in_flight` requests to one broker.
    pub fn fit_idempotence(
        &mut self,
        most_in_flight: i64,
        conflict: Conflict,
    ) -> Result<(), Error> {
        let in_flight = MaxInFlightRequestsPerConnection;
        let [idempotence, id] = [EnableIdempotence, TransactionalId].map(|it| self.name(it));
        let transactional = self.is_explicit(TransactionalId);
        if transactional {
            self.adjust(EnableIdempotence, 1, "On, because transactions need it.");
            refuse(
                self.get(EnableIdempotence) == 0,
                idempotence,
                &format!("{id} needs idempotence"),
                &format!("Remove {idempotence}=false, or {id}."),
            )?;
        }
        if self.get(EnableIdempotence) == 0 {
            return Ok(());
        }
        self.adjust(Acks, ACKS_ALL, "All, because idempotence needs it.");
        let fitting = self.get(in_flight).min(most_in_flight);
        self.adjust(in_flight, fitting, "Lowered, because idempotence allows no more.");

        let requests = if most_in_flight == 1 { "request" } else { "requests" };
        let conflicts = [
            (
                in_flight,
                self.get(in_flight) > most_in_flight,
                &*format!("at most {most_in_flight} {requests} in flight"),
                "Off, because it needs at most 5 requests in flight.",
            ),
            (Acks, self.get(Acks) != ACKS_ALL, "acks=all", "Off, because it needs acks=all."),
            (
                Retries,
                self.get(Retries) == 0,
                "retries above 0",
                "Off, because it needs retries above 0.",
            ),
        ];
        let Some((setting, _, need, why)) = conflicts.into_iter().find(|it| it.1) else {
            return Ok(());
        };
        if transactional || self.is_explicit(EnableIdempotence) || conflict == Conflict::Refused {
            let way_out = match transactional {
                true => format!("remove {id}"),
                false => format!("set {idempotence}=false"),
            };
            let error = Error::new(
                format!("idempotence needs {need}"),
                format!("Use {need}, or {way_out}."),
            );
            return Err(error.under(self.name(setting)));
        }
        self.adjust(EnableIdempotence, 0, why);
        Ok(())
    }
}

fn classic_protocol(it: &mut Resolved, cluster: &Resolved) -> Result<(), Error> {
    refuse(
        it.is_explicit(GroupRemoteAssignor),
        GroupRemoteAssignor.name(),
        "a classic group has no remote assignor",
        "Use partition.assignment.strategy, or set group.protocol=consumer.",
    )?;
    it.mirror_from(cluster, GroupMinSessionTimeoutMs);
    it.mirror_from(cluster, GroupMaxSessionTimeoutMs);
    it.require_at_most(GroupMinSessionTimeoutMs, SessionTimeoutMs)?;
    it.require_at_most(SessionTimeoutMs, GroupMaxSessionTimeoutMs)
}

/// KIP-848 moves the session, the heartbeat and the assignor to the broker.
fn consumer_protocol(it: &mut Resolved, cluster: &Resolved) -> Result<(), Error> {
    refuse(
        !cluster.version().is_at_least(4, 0),
        GroupProtocol.name(),
        "group.protocol=consumer is not ready for use before Kafka 4.0",
        "Use classic, or name a later release.",
    )?;
    for (setting, source) in [
        (SessionTimeoutMs, GroupConsumerSessionTimeoutMs),
        (HeartbeatIntervalMs, GroupConsumerHeartbeatIntervalMs),
        (PartitionAssignmentStrategy, GroupRemoteAssignor),
    ] {
        let remedy = format!("Remove it; {} takes its place.", source.name());
        let cause = "the client refuses it with group.protocol=consumer";
        refuse(it.is_explicit(setting), setting.name(), cause, &remedy)?;
        let value = cluster.value(source).unwrap_or(it.get(source));
        it.put(setting, value, Origin::Inherited(source));
    }
    Ok(())
}
