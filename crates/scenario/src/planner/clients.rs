//! Producers, consumers, their groups and their transactional ids.

use super::checks::{check_name, check_time, check_unique};
use super::{paces, topics};
use crate::error::{ErrorPath, quote, refuse};
use crate::plan::{self, Group, TopicKind, TransactionalId};
use crate::records::pace_at;
use crate::scenario::{Consumer, Producer};
use crate::{
    Client, ClientRules, Commit, ConsumerId, Driver, Error, GroupId, OnError, Owner, Partition,
    Plan, Scenario, Setting, Span, TopicId, limits,
};

pub(super) fn add(scenario: &Scenario, plan: &mut Plan) -> Result<(), Error> {
    let mut records = 0;
    for index in 0..scenario.producers.len() {
        let planned = plan_producer(scenario, index, plan, &mut records).at("producers", index)?;
        plan.producers.push(planned);
    }
    for index in 0..scenario.consumers.len() {
        let planned = plan_consumer(scenario, index, plan).at("consumers", index)?;
        plan.consumers.push(planned);
    }
    Ok(())
}

fn plan_producer(
    scenario: &Scenario,
    index: usize,
    plan: &mut Plan,
    records: &mut u64,
) -> Result<plan::Producer, Error> {
    let producer = &scenario.producers[index];
    let Producer { client, start, rate, keys, record_bytes, timestamp_age, resend, .. } = *producer;
    let transactional_id = scenario.name_in(Owner::Producer(index), Setting::TransactionalId);
    check_name(&producer.name).under("name")?;
    check_unique(&producer.name, plan.producers.iter().map(|other| other.name.as_str()))?;
    check_time(Span(start.0), "start")?;
    limits::AGE.check(timestamp_age.0.div_ceil(Span::seconds(86_400).0)).under("timestamp_age")?;
    refuse(rate.records == 0 || rate.per == Span::ZERO, "rate", "the rate is zero", "Raise it.")?;
    let transaction_records =
        producer.transaction_records.unwrap_or(Producer::DEFAULT_TRANSACTION_RECORDS);
    refuse(
        transaction_records == 0,
        "transaction_records",
        "a transaction is empty",
        "Write 1 or more.",
    )?;
    // One more than are due, so that a `count` past the end is seen never to be reached.
    let schedule = paces::schedule(scenario, producer);
    let due = pace_at(&schedule, plan.end()).due_before(plan.end());
    let count = producer.count.map_or(due, |count| due.saturating_add(1).min(count.into()));
    *records = records.saturating_add(count);
    limits::RECORDS.check(*records).under(if producer.count.is_some() {
        "count"
    } else {
        "rate"
    })?;
    Ok(plan::Producer {
        name: producer.name.clone(),
        topic: topics::find(&plan.topics, &producer.topic)?,
        client,
        rules: rules(scenario, Owner::Producer(index))?,
        start,
        schedule,
        count: count as u32,
        sends: Vec::new(),
        keys,
        record_bytes,
        timestamp_age,
        transactional_id: transactional_id.map(|name| add_transactional_id(name, plan)),
        transaction_records,
        resend,
    })
}

fn plan_consumer(
    scenario: &Scenario,
    index: usize,
    plan: &mut Plan,
) -> Result<plan::Consumer, Error> {
    let consumer = &scenario.consumers[index];
    let Consumer { client, framework, start, processing, deduplicate, .. } = *consumer;
    check_name(&consumer.name).under("name")?;
    check_unique(&consumer.name, plan.consumers.iter().map(|other| other.name.as_str()))?;
    check_time(Span(start.0), "start")?;
    check_time(processing, "processing")?;
    let transactional_id = scenario.name_in(Owner::Output(index), Setting::TransactionalId);
    let platform = scenario.platform(Owner::Output(index));
    check_application(consumer, transactional_id.is_some())?;
    check_driver(consumer)?;
    refuse(
        consumer.transacts() && !Setting::TransactionalId.exists_on(platform),
        "commit",
        &format!("{} {} has no transactions", client.title(), platform.release),
        "Choose another `commit`, or another `client`.",
    )?;

    let auto_commits =
        plan.config.consumer(ConsumerId(index as u16)).flag(Setting::EnableAutoCommit);
    let driver = driver(consumer, auto_commits);
    // Any other commit, and a retry, waits for the handler.
    let reads_ahead = driver.read_ahead > 0
        && matches!(driver.commit, Commit::None | Commit::Periodic)
        && driver.on_error != OnError::Retry;

    let mut subscribed = Vec::new();
    for name in &consumer.topics {
        let topic = topics::find(&plan.topics, name)?;
        refuse(subscribed.contains(&topic), "topics", "a topic is listed twice", "List it once.")?;
        subscribed.push(topic);
    }
    let name_of = |setting| scenario.name_in(Owner::Consumer(index), setting);
    let group = name_of(Setting::GroupId).ok_or_else(|| {
        let remedy = "Add \"group.id\" to its `config`.";
        Error::new("a consumer cannot subscribe without a group", remedy).under("config")
    })?;
    check_name(group).under("config.group.id")?;
    Ok(plan::Consumer {
        name: consumer.name.clone(),
        topics: subscribed,
        group: join(group, ConsumerId(index as u16), plan).under("config")?,
        instance_id: name_of(Setting::GroupInstanceId).map(str::to_owned),
        client,
        rules: rules(scenario, Owner::Consumer(index))?,
        framework,
        start,
        processing,
        processing_changes: paces::processing(scenario, consumer),
        driver,
        threads: consumer.threads.max(reads_ahead.into()),
        deduplicate,
        output: consumer
            .output
            .as_ref()
            .map(|name| topics::find(&plan.topics, name))
            .transpose()?,
        transactional_id: transactional_id.map(|name| add_transactional_id(name, plan)),
    })
}

/// The defaults of the consumer's framework or library, with whatever its own table says.
fn driver(consumer: &Consumer, auto_commits: bool) -> Driver {
    let default = consumer.driver();
    let backoff = consumer.backoff.unwrap_or(default.backoff);
    // A framework leaves commits to the client if that has been told to make them.
    let commit =
        consumer.commit.unwrap_or(if auto_commits { Commit::None } else { default.commit });
    Driver {
        commit,
        commit_interval: consumer.commit_interval.unwrap_or(default.commit_interval),
        commit_first_position: consumer.commit_first_position
            || (default.commit_first_position && commit != Commit::None),
        attempts: consumer.attempts.unwrap_or(default.attempts),
        backoff,
        backoff_max: backoff.max(default.backoff_max),
        on_error: consumer.on_error.unwrap_or(default.on_error),
        ..default
    }
}

fn rules(scenario: &Scenario, owner: Owner) -> Result<ClientRules, Error> {
    let platform = scenario.platform(owner);
    let version = platform.client.check_version(platform.release).under("client_version")?;
    Ok(platform.client.rules(version))
}

fn check_driver(consumer: &Consumer) -> Result<(), Error> {
    if let Some(framework) = consumer.framework {
        refuse(
            consumer.client != Client::Java,
            "framework",
            &format!("{} runs on the Java client", framework.title()),
            "Remove `framework`, or `client`.",
        )?;
    }
    let cause = "the handler would never run";
    refuse(consumer.attempts == Some(0), "attempts", cause, "Write 1 or more.")?;
    check_time(consumer.backoff.unwrap_or_default(), "backoff")?;
    check_time(consumer.commit_interval.unwrap_or_default(), "commit_interval")
}

/// Refuses applications that make no sense, or that the model does not have.
fn check_application(consumer: &Consumer, has_transactional_id: bool) -> Result<(), Error> {
    let transacts = consumer.transacts();
    let writes = consumer.output.is_some();
    refuse(consumer.topics.is_empty(), "topics", "the consumer reads nothing", "Name a `topic`.")?;
    let remedy = "Name the `output` topic.";
    refuse(transacts && !writes, "commit", "a transaction needs somewhere to write", remedy)?;
    refuse(
        !writes && !consumer.output_config.is_empty(),
        "output_config",
        "there is no output",
        remedy,
    )?;
    refuse(
        has_transactional_id && !transacts,
        "output_config.transactional.id",
        "the consumer does not commit in transactions",
        "Write commit = \"transaction\", or remove transactional.id.",
    )?;
    limits::THREADS.check(consumer.threads.into()).under("threads")?;
    let waits_for_handler = writes
        || matches!(consumer.commit, Some(Commit::Each | Commit::External))
        || consumer.on_error == Some(OnError::Retry);
    refuse(
        consumer.threads > 0 && waits_for_handler,
        "threads",
        "`output`, on_error = \"retry\" and the commits \"each\" and \"external\" wait for the handler, \
         which a poll loop with worker threads does not",
        "Remove `threads`, or the other.",
    )
}

fn join(name: &str, member: ConsumerId, plan: &mut Plan) -> Result<GroupId, Error> {
    let index = plan.groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
        let home = home(name, TopicKind::Offsets, plan);
        plan.groups.push(Group { name: name.to_owned(), home });
        plan.groups.len() - 1
    });
    let group = GroupId(index as u16);
    if let Some(first) = plan.consumers.iter().position(|other| other.group == group) {
        let (ours, theirs) =
            (plan.config.consumer(member), plan.config.consumer(ConsumerId(first as u16)));
        let cause = format!(
            "it differs from that of {}, in the same group",
            quote(&plan.consumers[first].name)
        );
        for setting in [Setting::GroupProtocol, Setting::PartitionAssignmentStrategy] {
            let differs = ours.number(setting) != theirs.number(setting);
            refuse(differs, setting.name(), &cause, "Give every member the same.")?;
        }
    }
    Ok(group)
}

fn add_transactional_id(name: &str, plan: &mut Plan) -> u16 {
    let index = plan.transactional_ids.iter().position(|id| id.name == name).unwrap_or_else(|| {
        let home = home(name, TopicKind::TransactionState, plan);
        plan.transactional_ids.push(TransactionalId { name: name.to_owned(), home });
        plan.transactional_ids.len() - 1
    });
    index as u16
}

/// The partition of an internal topic that Java's `String.hashCode` gives a name.
fn home(name: &str, kind: TopicKind, plan: &Plan) -> Partition {
    let topic = plan.topics.iter().rposition(|topic| topic.kind == kind).unwrap_or(0);
    let hash = name
        .encode_utf16()
        .fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    // Kafka's `abs` maps the one number with no opposite to 0.
    let index = hash.checked_abs().unwrap_or(0) % i32::from(plan.topics[topic].partitions);
    Partition { topic: TopicId(topic as u16), index: index as u16 }
}
