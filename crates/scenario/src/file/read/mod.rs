//! From a parsed file to a scenario. Only shapes are checked here; meanings are the planner's.

mod event;
mod teaching;
mod values;

use std::rc::Rc;

use self::event::event;
use self::values::{brokers, config, expectations, time};
use super::fields::{self, Fields, count, flag, large, parsed, small, string};
use super::tree::Item;
use super::version::check_version;
use crate::error::refuse;
use crate::scenario::{Cluster, Consumer, Producer, Topic};
use crate::{Clock, Error, Scenario};

// The fields of each table.
pub(super) const SCENARIO: &str = "version title kafka seed duration starts_at cluster topics producers \
    consumers events expect lesson challenge";
pub(super) const CLUSTER: &str = "brokers racks controllers combined controller_racks ephemeral \
    latency rack_latency writeback timing zookeeper eligible_leader_replicas config";
pub(super) const TOPIC: &str = "name partitions replication_factor assignment config";
pub(super) const PRODUCER: &str = "name topic client client_version start rate count keys \
    record_bytes timestamp_age transaction_records resend config";
pub(super) const CONSUMER: &str = "name topic topics client client_version framework start \
    processing commit commit_interval commit_first_position threads attempts backoff on_error \
    deduplicate output output_config config";

pub(super) fn scenario(root: &Item) -> Result<Scenario, Error> {
    check_version(root)?;
    let fields = Fields::new(root, SCENARIO)?;
    let mut it = Scenario::default();
    fields.fill("title", &mut it.title, string)?;
    fields.fill("kafka", &mut it.kafka, parsed)?;
    fields.fill("seed", &mut it.seed, large)?;
    fields.fill("duration", &mut it.duration, parsed)?;
    let start = fields.optional("starts_at", parsed)?;
    it.starts_at = start;
    fields.fill("cluster", &mut it.cluster, cluster)?;
    it.topics = fields.list("topics", topic)?;
    it.producers = fields.list("producers", |item| producer(item, start))?;
    it.consumers = fields.list("consumers", |item| consumer(item, start))?;
    it.events = fields.list("events", |item| event(item, start))?;
    fields.fill("expect", &mut it.expect, expectations)?;
    it.lesson = fields.optional("lesson", teaching::lesson)?.map(Rc::new);
    it.challenge =
        fields.optional("challenge", |item| teaching::challenge(item, start))?.map(Rc::new);
    Ok(it)
}

fn cluster(item: &Item) -> Result<Cluster, Error> {
    let fields = Fields::new(item, CLUSTER)?;
    let mut it = Cluster::default();
    fields.fill("brokers", &mut it.brokers, small)?;
    it.racks = fields.list("racks", string)?;
    it.controllers = fields.optional("controllers", small)?;
    fields.fill("combined", &mut it.combined, flag)?;
    it.controller_racks = fields.list("controller_racks", string)?;
    fields.fill("ephemeral", &mut it.ephemeral, flag)?;
    fields.fill("latency", &mut it.latency, parsed)?;
    fields.fill("rack_latency", &mut it.rack_latency, parsed)?;
    fields.fill("writeback", &mut it.writeback, parsed)?;
    fields.fill("timing", &mut it.timing, parsed)?;
    it.zookeeper = fields.optional("zookeeper", flag)?;
    it.eligible_leader_replicas = fields.optional("eligible_leader_replicas", flag)?;
    fields.fill("config", &mut it.config, config)?;
    Ok(it)
}

fn topic(item: &Item) -> Result<Topic, Error> {
    let fields = Fields::new(item, TOPIC)?;
    Ok(Topic {
        name: fields.required("name", string)?,
        partitions: fields.optional("partitions", small)?,
        replication_factor: fields.optional("replication_factor", small)?,
        assignment: fields.list("assignment", brokers)?,
        config: fields.optional("config", config)?.unwrap_or_default(),
    })
}

fn producer(item: &Item, start: Option<Clock>) -> Result<Producer, Error> {
    let fields = Fields::new(item, PRODUCER)?;
    let mut it =
        Producer::new(&fields.required("name", string)?, &fields.required("topic", string)?);
    fields.fill("client", &mut it.client, parsed)?;
    it.client_version =
        fields.optional("client_version", |item| it.client.version(fields::text(item)?))?;
    fields.fill("start", &mut it.start, |item| time(item, start))?;
    fields.fill("rate", &mut it.rate, parsed)?;
    it.count = fields.optional("count", count)?;
    fields.fill("keys", &mut it.keys, count)?;
    fields.fill("record_bytes", &mut it.record_bytes, count)?;
    fields.fill("timestamp_age", &mut it.timestamp_age, parsed)?;
    it.transaction_records = fields.optional("transaction_records", count)?;
    fields.fill("resend", &mut it.resend, flag)?;
    fields.fill("config", &mut it.config, config)?;
    Ok(it)
}

fn consumer(item: &Item, start: Option<Clock>) -> Result<Consumer, Error> {
    let fields = Fields::new(item, CONSUMER)?;
    let mut it = Consumer::new(&fields.required("name", string)?, "");
    it.topics = if fields.item("topics").is_some() {
        refuse(fields.item("topic").is_some(), "topic", "`topics` is given too", "Keep one.")?;
        fields.list("topics", string)?
    } else {
        vec![fields.required("topic", string)?]
    };
    fields.fill("client", &mut it.client, parsed)?;
    it.client_version =
        fields.optional("client_version", |item| it.client.version(fields::text(item)?))?;
    fields.fill("start", &mut it.start, |item| time(item, start))?;
    fields.fill("processing", &mut it.processing, parsed)?;
    it.framework = fields.optional("framework", parsed)?;
    it.commit = fields.optional("commit", parsed)?;
    it.commit_interval = fields.optional("commit_interval", parsed)?;
    fields.fill("commit_first_position", &mut it.commit_first_position, flag)?;
    fields.fill("threads", &mut it.threads, small)?;
    it.attempts = fields.optional("attempts", count)?;
    it.backoff = fields.optional("backoff", parsed)?;
    it.on_error = fields.optional("on_error", parsed)?;
    fields.fill("deduplicate", &mut it.deduplicate, flag)?;
    it.output = fields.optional("output", string)?;
    fields.fill("output_config", &mut it.output_config, config)?;
    it.config = fields.optional("config", config)?.unwrap_or_default();
    Ok(it)
}
