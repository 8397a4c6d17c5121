//! Real Kafka settings that the model ignores. A name that ends in `*` stands for a family.

use super::Scope;
use crate::Client;

pub(crate) const SECURITY: &str = "ssl.* sasl.* security.* config.providers* metric.reporters metrics.* \
    auto.include.jmx.reporter connections.max.idle.ms";

const BROKER: &str = "add.partitions.to.txn.* cordoned.log.dirs follower.fetch.* internal.* \
    group.consumer.assignment.interval.ms group.consumer.min.assignment.interval.ms \
    group.consumer.max.assignment.interval.ms group.consumer.regex.refresh.interval.ms \
    max.decompressed.message.bytes advertised.* alter.* authorizer.* allow.everyone.if.no.acl.found \
    background.threads broker.id broker.id.generation.enable client.quota.* compression.* \
    confluent.* connection.* connections.* control.plane.listener.name \
    controlled.shutdown.max.retries controlled.shutdown.retry.backoff.ms controller.* create.* \
    delegation.* delete.* early.start.listeners eligible.leader.replicas.enable fetch.max.bytes \
    fetch.purgatory.* group.consumer.assignors group.consumer.max.size \
    group.consumer.migration.policy group.coordinator.* group.max.size group.share.* \
    group.streams.* host.name initial.broker.registration.timeout.ms inter.broker.* kafka.* \
    listener.* listeners log.cleaner.* log.dir log.dir.* log.dirs \
    log.flush.offset.checkpoint.interval.ms log.flush.start.offset.checkpoint.interval.ms \
    log.index.* log.local.* log.message.* log.preallocate log.roll.jitter.* \
    log.segment.delete.delay.ms max.connection* max.incremental.fetch.session.cache.slots \
    max.request.partition.size.limit metadata.* migration.* node.id num.io.threads \
    num.network.threads num.recovery.threads.per.data.dir num.replica.* offset.metadata.max.bytes \
    offsets.commit.required.acks offsets.load.buffer.size offsets.topic.compression.codec \
    offsets.topic.segment.bytes password.* port principal.builder.class process.roles \
    producer.id.expiration.check.interval.ms producer.purgatory.* queued.* quota.* remote.* \
    replica.fetch.response.max.bytes replica.selector.class replica.socket.receive.buffer.bytes \
    replication.quota.* request.timeout.ms reserved.broker.max.id server.max.startup.time.ms \
    share.* socket.* super.users telemetry.* transaction.partition.verification.enable \
    transaction.remove.expired.transaction.cleanup.interval.ms \
    transaction.state.log.load.buffer.size transaction.state.log.segment.bytes \
    transaction.two.phase.commit.enable unstable.* zookeeper.clientCnxnSocket zookeeper.connect \
    zookeeper.connection.timeout.ms zookeeper.max.in.flight.requests zookeeper.metadata.* \
    zookeeper.set.acl zookeeper.ssl.* zookeeper.sync.time.ms";

const TOPIC: &str = "compression.* confluent.* file.delete.delay.ms \
    follower.replication.throttled.replicas index.interval.bytes \
    leader.replication.throttled.replicas local.retention.* \
    message.downconversion.enable message.format.version message.timestamp.* \
    preallocate remote.* segment.index.bytes \
    segment.jitter.ms internal.segment.bytes max.decompressed.message.bytes";

pub(crate) const CLIENT: &str = "bootstrap.servers client.dns.lookup client.id client.rack \
    enable.metrics.push metadata.recovery.*";

/// librdkafka accepts these for its legacy consumer, and they leave a group's auto-commit as it is.
/// They are not among the [`names`], so that none is ever suggested.
const LIBRDKAFKA_LEGACY: [&str; 4] = [
    "auto.commit.enable",
    "topic.auto.commit.enable",
    "topic.enable.auto.commit",
    "topic.auto.commit.interval.ms",
];

fn patterns(scope: Scope, client: Client) -> impl Iterator<Item = &'static str> {
    let ignored = &client.library().ignored;
    let (shared, own): (&[&str], _) = match scope {
        Scope::Broker => (&[SECURITY, BROKER], "compression.type"),
        Scope::Topic => (&[TOPIC], "compression.type"),
        Scope::Producer => (ignored.both, ignored.producer),
        Scope::Consumer => (ignored.both, ignored.consumer),
    };
    shared.iter().copied().chain([own]).flat_map(|list| list.split(' '))
}

pub(super) fn contains(name: &str, scope: Scope, client: Client) -> bool {
    let is_legacy = (scope, client) == (Scope::Consumer, Client::Librdkafka)
        && LIBRDKAFKA_LEGACY.contains(&name);
    is_legacy
        || patterns(scope, client).any(|pattern| match pattern.strip_suffix('*') {
            Some(family) => name.starts_with(family),
            None => name == pattern,
        })
}

/// The names that are listed in full.
pub(super) fn names(scope: Scope, client: Client) -> impl Iterator<Item = &'static str> {
    patterns(scope, client).filter(|name| !name.ends_with('*'))
}
