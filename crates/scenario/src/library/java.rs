//! Apache Kafka's own client. Its settings are the catalogue's table.

use super::definition::{Ignored, Library};
use super::rules::{
    AutoCommit, Buffer, ClientRules, EpochCheck, Expiry, Heartbeats, Keyless, RetryOrder,
    Sequences, Timeouts,
};
use crate::Setting::*;
use crate::catalogue::ignored::{CLIENT, SECURITY};
use crate::error::refuse;
use crate::resolve::Resolved;
use crate::resolve::client::Conflict;
use crate::{Error, Release};

pub(super) static LIBRARY: Library = Library {
    title: "the Java client",
    newest: Release::DEFAULT,
    earlier: &[Release::new(3, 9), Release::new(3, 6), Release::new(3, 2), Release::new(2, 8)],
    settings: None,
    ignored: Ignored {
        both: &[
            SECURITY,
            CLIENT,
            "interceptor.classes receive.buffer.bytes send.buffer.bytes schema.registry.* \
            basic.auth.*",
        ],
        producer: "compression.* compression.type key.serializer value.serializer \
            metadata.max.idle.ms partitioner.adaptive.partitioning.enable \
            partitioner.availability.timeout.ms transaction.two.phase.commit.enable",
        consumer: "check.crcs exclude.internal.topics fetch.max.bytes internal.* \
            key.deserializer value.deserializer share.*",
    },
    rules,
    producer,
    consumer,
};

pub(super) fn rules(version: Release) -> ClientRules {
    // KIP-580 and KIP-951 came together.
    let from_3_7 = version.is_at_least(3, 7);
    ClientRules {
        exponential_backoff: from_3_7,
        follows_leader_hints: from_3_7,
        hurries_to_new_leader: from_3_7,
        buffer: Buffer::Pooled,
        keyless: match version.is_at_least(3, 3) {
            true => Keyless::StickyByBytes,
            false => Keyless::StickyByBatch,
        },
        retry_order: RetryOrder::Front,
        sequences: Sequences::NewEpochAtGap,
        timeouts: Timeouts::WhenWoken,
        splits_batches: true,
        expiry: Expiry::InFlight,
        auto_commit: AutoCommit::InPoll,
        commits_unread_positions: true,
        keeps_unsent_commit: false,
        commits_on_revoke: false,
        heartbeats: Heartbeats::Overlapping,
        has_poll_interval: true,
        positions_wait_for_group: true,
        epoch_check: EpochCheck::AtOnce,
        ..ClientRules::USUAL
    }
}

fn producer(it: &mut Resolved) -> Result<(), Error> {
    let version = it.version();
    if version.ignores_idempotence_default() && !it.is_explicit(TransactionalId) {
        it.adjust(EnableIdempotence, 0, "Off, because this release ignores its own default.");
    }
    let too_many = it.get(MaxInFlightRequestsPerConnection) > 5 && version.is_at_least(4, 0);
    it.fit_idempotence(5, if too_many { Conflict::Refused } else { Conflict::TurnsItOff })?;
    delivery_timeout(it)?;
    it.lift(QueueBufferingMaxMessages);
    connections(it);
    Ok(())
}

fn consumer(it: &mut Resolved) -> Result<(), Error> {
    if it.get(GroupProtocol) == 0 {
        it.require_below(HeartbeatIntervalMs, SessionTimeoutMs)?;
    } else {
        refuse(
            !it.version().is_at_least(4, 0),
            GroupProtocol.name(),
            "group.protocol=consumer is not ready for use before the 4.0 client",
            "Use classic, or name a later client_version.",
        )?;
    }
    connections(it);
    Ok(())
}

pub(super) fn delivery_timeout(it: &mut Resolved) -> Result<(), Error> {
    let least = it.get(LingerMs).saturating_add(it.get(RequestTimeoutMs)).min(i32::MAX.into());
    if it.get(DeliveryTimeoutMs) >= least {
        return Ok(());
    }
    let [delivery, linger, request] =
        [DeliveryTimeoutMs, LingerMs, RequestTimeoutMs].map(|setting| it.name(setting));
    refuse(
        it.is_explicit(DeliveryTimeoutMs),
        delivery,
        &format!("it must be at least {linger} + {request} ({least})"),
        &format!("Raise {delivery}, or lower {request}."),
    )?;
    it.adjust(DeliveryTimeoutMs, least, "Raised to linger.ms + request.timeout.ms.");
    Ok(())
}

fn connections(it: &mut Resolved) {
    it.mirror(SocketTimeoutMs, RequestTimeoutMs);
    if it.is_explicit(ReconnectBackoffMs) {
        let why = "Equal to reconnect.backoff.ms, because only that is set.";
        it.adjust(ReconnectBackoffMaxMs, it.get(ReconnectBackoffMs), why);
    }
    if !it.has(RetryBackoffMaxMs) {
        it.mirror(RetryBackoffMaxMs, RetryBackoffMs);
    }
}
