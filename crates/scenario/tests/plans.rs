//! Settings resolve, and replicas are placed, as Kafka would have it.

use highwater_scenario::Setting::{self, *};
use highwater_scenario::catalogue::{self, Kind, Scope};
use highwater_scenario::plan::Action;
use highwater_scenario::teaching::ScenarioChange;
use highwater_scenario::{
    Assignor, BrokerId, Client, ConsumerId, Error, OffsetReset, Origin, Owner, Plan, ProducerId,
    Release, Scenario, Span, TopicId,
};

fn plan(text: &str) -> Plan {
    Scenario::parse(text).unwrap().plan().unwrap()
}

fn producer(kafka: &str, fields: &str) -> Result<Scenario, Error> {
    Scenario::parse(&format!("kafka = '{kafka}'\n[[producers]]\nname = 'p'\ntopic = 't'\n{fields}"))
}

fn consumer(kafka: &str, fields: &str) -> Result<Scenario, Error> {
    let consumer = "[[consumers]]\nname = 'c'\ntopic = 't'\nconfig.'group.id' = 'billing'";
    Scenario::parse(&format!("kafka = '{kafka}'\n{consumer}\n{fields}"))
}

fn text(scenario: &Scenario, owner: Owner, setting: Setting) -> String {
    scenario.effective_value(owner, setting).unwrap().text
}

#[test]
fn idempotence_by_release() {
    let in_flight = "config.'max.in.flight.requests.per.connection' = 6";
    let demanded = "config.'enable.idempotence' = true";
    for (kafka, fields, outcome) in [
        ("2.7", "", "false 1"),
        ("2.7", demanded, "true all"),
        ("2.7", "config.'transactional.id' = 'a'", "true all"),
        ("3.0.0", "", "false all"),
        ("3.1.0", "", "false all"),
        ("3.0.1", "", "true all"),
        ("3.9", "config.acks = 1", "false 1"),
        ("3.9", "config.retries = 0", "false all"),
        ("3.9", in_flight, "false all"),
        ("4.0", in_flight, "refused"),
        ("4.0", &format!("{in_flight}\nconfig.acks = 1"), "refused"),
        ("4.0", &format!("{in_flight}\nconfig.'enable.idempotence' = false"), "false all"),
        ("3.9", &format!("{demanded}\nconfig.acks = 1"), "refused"),
        ("4.3", "config = { 'transactional.id' = 'a', acks = 1 }", "refused"),
        ("2.7", "client = 'librdkafka'", "false all"),
        ("4.3", &format!("client = 'librdkafka'\n{demanded}"), "true all"),
    ] {
        let found = producer(kafka, fields).map_or("refused".to_owned(), |it| {
            [EnableIdempotence, Acks]
                .map(|setting| text(&it, Owner::Producer(0), setting))
                .join(" ")
        });
        assert_eq!(found, outcome, "{kafka} {fields}");
    }
    let off = producer("4.3", "config.acks = 1").unwrap();
    let origin = off.effective_value(Owner::Producer(0), EnableIdempotence).unwrap().origin;
    assert_eq!(origin, Origin::Adjusted("Off, because it needs acks=all."));
}

#[test]
fn producer_timers() {
    let span = |kafka, fields, setting| {
        producer(kafka, fields)
            .unwrap()
            .plan()
            .unwrap()
            .config
            .producer(ProducerId(0))
            .span(setting)
    };
    assert_eq!(span("3.9", "", LingerMs), Span::ZERO);
    assert_eq!(
        span("4.0", "config.'request.timeout.ms' = 200000", DeliveryTimeoutMs),
        Span::millis(200_005)
    );
    assert_eq!(
        span("4.0", "config.'request.timeout.ms' = 700", SocketTimeoutMs),
        Span::millis(700)
    );
    assert_eq!(
        span("3.6", "config.'retry.backoff.max.ms' = 900", RetryBackoffMaxMs),
        Span::millis(100)
    );
    assert_eq!(
        span("4.3", "config.'reconnect.backoff.ms' = 70", ReconnectBackoffMaxMs),
        Span::millis(70)
    );
    let never = "client = 'librdkafka'\nconfig.'message.timeout.ms' = 0";
    assert_eq!(span("4.3", never, DeliveryTimeoutMs), Span::FOREVER);
}

#[test]
fn consumers() {
    let settings = |kafka, fields| {
        consumer(kafka, fields).unwrap().plan().unwrap().config.consumer(ConsumerId(0)).clone()
    };
    assert!(settings("4.3", "").flag(EnableAutoCommit));
    assert!(!settings("4.3", "commit = 'sync'").flag(EnableAutoCommit));
    assert!(
        settings("4.3", "commit = 'sync'\nconfig.'enable.auto.commit' = true")
            .flag(EnableAutoCommit)
    );
    assert_eq!(settings("2.8", "").span(SessionTimeoutMs), Span::seconds(10));

    let librdkafka =
        settings("2.8", "client = 'librdkafka'\nconfig.'auto.offset.reset' = 'smallest'");
    assert!(librdkafka.reads_committed());
    assert_eq!(librdkafka.offset_reset(), OffsetReset::Earliest);
    assert_eq!(librdkafka.number(MaxPollRecords), 1);
    assert_eq!(librdkafka.span(RequestTimeoutMs), Span::seconds(60));

    let modern = settings("4.0", "config.'group.protocol' = 'consumer'");
    assert_eq!(
        (modern.assignor(), modern.span(HeartbeatIntervalMs)),
        (Assignor::Sticky, Span::seconds(5))
    );
    let mixed =
        "config.'partition.assignment.strategy' = ['CooperativeStickyAssignor', 'RangeAssignor']";
    assert_eq!(settings("4.3", mixed).assignor(), Assignor::Sticky);
    let by_duration = "config.'auto.offset.reset' = 'by_duration:P1DT1H0.5S'";
    assert_eq!(
        settings("4.0", by_duration).offset_reset(),
        OffsetReset::ByDuration(Span::millis(90_000_500))
    );
    assert!(consumer("3.9", by_duration).is_err());
}

#[test]
fn topics_fall_back_on_the_brokers() {
    let retention = |cluster: &str, topic: &str| {
        let text = format!(
            "cluster.config = {{ {cluster} }}\n[[topics]]\nname = 't'\nconfig = {{ {topic} }}"
        );
        plan(&text).config.topic(TopicId(0)).span(RetentionMs)
    };
    let (hours, minutes) = ("log.retention.hours = 2", "log.retention.minutes = 3");
    assert_eq!(retention("", ""), Span::seconds(7 * 86_400));
    assert_eq!(retention(hours, ""), Span::seconds(7_200));
    assert_eq!(retention(&format!("{minutes}, {hours}"), ""), Span::seconds(180));
    assert_eq!(retention(&format!("log.retention.ms = 4, {minutes}"), ""), Span::millis(4));
    assert_eq!(retention("log.retention.hours = -1", ""), Span::FOREVER);
    assert_eq!(retention(hours, "retention.ms = 5"), Span::millis(5));
    assert_eq!(retention(hours, "cleanup.policy = 'compact'"), Span::FOREVER);
}

#[test]
fn a_negative_number_is_taken_where_kafka_gives_it_a_meaning() {
    let planned = |cluster: &str, topic: &str| {
        let text = format!(
            "cluster.config = {{ {cluster} }}\n[[topics]]\nname = 't'\nconfig = {{ {topic} }}"
        );
        Scenario::parse(&text).and_then(|it| it.plan()).map(|it| it.config)
    };
    let limit = |cluster, topic, setting| {
        planned(cluster, topic).unwrap().topic(TopicId(0)).number(setting)
    };
    for cluster in [
        "log.retention.ms = -5, log.retention.hours = 1",
        "log.retention.minutes = -2",
        "log.retention.hours = -2147483648",
    ] {
        assert_eq!(limit(cluster, "", RetentionMs), u64::MAX, "{cluster}");
    }
    assert_eq!(limit("log.retention.bytes = -2", "", RetentionBytes), u64::MAX);
    let bounded = "log.retention.bytes = 5000";
    assert_eq!(limit(bounded, "retention.bytes = -2", RetentionBytes), u64::MAX);
    let eager = planned("replica.fetch.min.bytes = -1", "").unwrap();
    assert_eq!(eager.cluster().number(ReplicaFetchMinBytes), 0);

    // Kafka bounds a topic's own `retention.ms`, and reads the hours as a 32-bit number.
    for (cluster, topic) in [("", "retention.ms = -5"), ("log.retention.hours = -2147483649", "")] {
        assert!(planned(cluster, topic).unwrap_err().cause.contains("out of range"));
    }
}

#[test]
fn internal_topics() {
    let careless =
        plan("cluster.config = { min.insync.replicas = 3, unclean.leader.election.enable = true }");
    let rules = |topic| {
        let settings = careless.config.topic(TopicId(topic));
        (
            settings.number(MinInsyncReplicas),
            settings.flag(UncleanLeaderElectionEnable),
            settings.span(RetentionMs),
        )
    };
    assert_eq!([rules(0), rules(1)], [(3, true, Span::FOREVER), (2, false, Span::FOREVER)]);
    assert_eq!(plan("cluster.brokers = 2").topics[0].assignment[0].len(), 2);
    let too_wide = plan("cluster = { brokers = 2, config.offsets.topic.replication.factor = 3 }");
    assert!(too_wide.topics[0].assignment.is_empty());
}

#[test]
fn a_lowered_default_is_told_to_those_who_rely_on_it() {
    let group = "consumers = [{ name = 'c', topic = 't', config.group.id = 'g' }]";
    let transactions = "producers = [{ name = 'p', topic = 't', config.transactional.id = 'x' }]";
    let used = |cluster: &str, clients: &str| {
        let scenario = Scenario::parse(&format!("cluster = {{ {cluster} }}\n{clients}")).unwrap();
        assert_eq!(scenario.notes(), [], "the playground shows these above its settings");
        let setting = |text: &str| text.split([' ', ',']).nth(2).unwrap().to_owned();
        scenario.lowered_defaults().iter().map(|it| setting(&it.text)).collect::<Vec<_>>()
    };
    assert_eq!(used("brokers = 1", group), ["offsets.topic.replication.factor=1"]);
    assert_eq!(used("brokers = 2", transactions), ["transaction.state.log.replication.factor=2"]);
    assert_eq!(
        used("brokers = 1", transactions),
        ["transaction.state.log.replication.factor=1", "transaction.state.log.min.isr=1"]
    );
    for (cluster, clients) in [
        ("brokers = 3", group),
        ("brokers = 1", "producers = [{ name = 'p', topic = 't' }]"),
        ("brokers = 1, config.offsets.topic.replication.factor = 1", group),
    ] {
        assert!(used(cluster, clients).is_empty(), "{cluster}");
    }
    let lesson = include_str!("../../../static/lessons/groups-and-commits.toml");
    assert_eq!(Scenario::parse(lesson).unwrap().lowered_defaults(), []);
}

#[test]
fn a_group_lives_where_javas_hash_puts_it() {
    // Their hashes are 99162322, -109829509 and the lowest 32-bit number.
    for (group, home) in [("hello", 22), ("billing", 9), ("polygenelubricants", 0)] {
        let mut scenario = consumer("4.3", "").unwrap();
        scenario.set(Owner::Consumer(0), GroupId, Some(group));
        assert_eq!(scenario.plan().unwrap().groups[0].home.index, home, "{group}");
    }
}

#[test]
fn replicas_go_round_the_brokers_and_across_racks() {
    let placed = |cluster: &str| {
        let text = format!(
            "cluster = {{ {cluster} }}\n[[topics]]\nname = 't'\npartitions = 3\nreplication_factor = 3"
        );
        let ids = |replicas: &Vec<BrokerId>| replicas.iter().map(|id| id.0).collect::<Vec<_>>();
        plan(&text).topics[0].assignment.iter().map(ids).collect::<Vec<_>>()
    };
    assert_eq!(placed("brokers = 4"), [[1, 2, 3], [2, 3, 4], [3, 4, 1]]);
    let racks = "brokers = 6, racks = ['a', 'a', 'b', 'b', 'c', 'c']";
    // Kafka takes each rack's brokers in turn, so that none of them is left idle.
    assert_eq!(placed(racks), [[1, 3, 5], [2, 4, 6], [3, 5, 2]]);
}

#[test]
fn overlapping_sets_unwind_in_any_order() {
    let planned = plan(
        "topics = [{ name = 't' }]
        events = [
          { at = '2s', do = 'set', config.log.retention.ms = 20, for = '3s' },
          { at = '1s', do = 'set', config.log.retention.ms = 10, for = '2s' },
          { at = '4s', do = 'set', target = 'broker:2', config.log.retention.ms = 30 },
        ]",
    );
    let timeline = planned.events.iter().map(|event| {
        let Action::Set(config) = &event.action else { panic!("not a set") };
        [1, 2].map(|broker| config.replica(TopicId(0), BrokerId(broker)).number(RetentionMs))
    });
    assert_eq!(
        timeline.collect::<Vec<_>>(),
        [[10, 10], [20, 20], [20, 20], [20, 30], [604_800_000, 30]]
    );
}

#[test]
fn what_has_no_effect_is_noted_without_its_value() {
    let fields = "config = { 'sasl.jaas.config' = 'secret', 'retry.backoff.max.ms' = 5, acks = 1 }";
    let notes: Vec<_> =
        producer("3.6", fields).unwrap().notes().into_iter().map(|it| it.text).collect();
    let ignored = "Kafka 3.6 ignores retry.backoff.max.ms, which arrived in 3.7.";
    assert_eq!(notes, ["sasl.jaas.config is not modelled.", ignored]);
}

#[test]
fn a_topic_that_is_nearly_a_declared_one_is_noted() {
    let notes = |topic: &str| {
        let text = format!(
            "topics = [{{ name = 'orders' }}]\nproducers = [{{ name = 'p', topic = '{topic}' }}]"
        );
        Scenario::parse(&text).unwrap().notes()
    };
    assert_eq!(notes("Orders")[0].text, "Topic Orders is not declared. Did you mean orders?");
    assert_eq!([notes("orders"), notes("refunds")], [[], []]);
}

#[test]
fn changes_reach_fields_and_settings() {
    let change = |owner: &str, key: &str, value: &str| ScenarioChange {
        owner: owner.into(),
        key: key.into(),
        value: value.into(),
    };
    let before = producer("2.7", "config = { retries = 0 }").unwrap();
    let after = before.changed(&[
        change("scenario", "kafka", "4.3"),
        change("producer:p", "keys", "3"),
        change("producer:p", "acks", "all"),
        change("producer:p", "retries", ScenarioChange::UNSET),
    ]);
    assert_eq!(after, producer("4.3", "keys = 3\nconfig.acks = 'all'"));
    assert!(before.changed(&[change("producer:q", "acks", "1")]).is_err());
    assert!(before.changed(&[change("producer:p", "acks", "7")]).is_err());
}

#[test]
fn defaults_and_sliders_are_in_range() {
    for (scope, client) in
        Scope::ALL.into_iter().flat_map(|it| [(it, Client::Java), (it, Client::Librdkafka)])
    {
        for (entry, release) in catalogue::entries(scope, client)
            .flat_map(|it| Release::ALL.map(|release| (it, release)))
        {
            let ends = entry.slider.into_iter().flat_map(|slider| [slider.min, slider.max]);
            for value in ends.chain(entry.default_in(release)) {
                assert_eq!(
                    entry.parse(&entry.format(value), release),
                    Ok(Some(value)),
                    "{}",
                    entry.name
                );
            }
            let is_number = matches!(entry.kind, Kind::Count | Kind::Bytes | Kind::Time { .. });
            assert_eq!(entry.slider.is_some(), is_number, "{}", entry.name);
        }
    }
}

#[test]
fn topics_whose_names_collide_are_refused() {
    let error = Scenario::parse("topics = [{ name = 'a.b' }, { name = 'a_b' }]").unwrap_err();
    assert_eq!(error.path, "topics[1].name");
    assert!(Scenario::parse("topics = [{ name = 'a.b' }, { name = 'a-b' }]").is_ok());
}

#[test]
fn a_transaction_size_without_transactions_is_noted() {
    let notes = |fields| producer("4.3", fields).unwrap().notes();
    assert!(notes("transaction_records = 5")[0].text.contains("transactional.id"));
    assert_eq!(notes("transaction_records = 5\nconfig.transactional.id = 't'"), []);
}

#[test]
fn librdkafkas_own_spellings_are_read_as_it_reads_them() {
    let auto_commit = |client: &str, line: &str| {
        let scenario = consumer("4.3", &format!("client = '{client}'\nconfig.{line}")).ok()?;
        Some(text(&scenario, Owner::Consumer(0), EnableAutoCommit) == "true")
    };
    for (line, commits) in [
        ("'enable.auto.commit' = 'f'", false),
        ("'enable.auto.commit' = 0", false),
        ("'enable.auto.commit' = 'T'", true),
        ("'enable.auto.commit' = 1", true),
        ("'auto.commit.enable' = false", true),
        ("'topic.enable.auto.commit' = false", true),
    ] {
        assert_eq!(auto_commit("librdkafka", line), Some(commits), "{line}");
        assert_eq!(auto_commit("java", line), None, "{line}");
    }
    let flags = [Scope::Producer, Scope::Consumer]
        .into_iter()
        .flat_map(|scope| catalogue::entries(scope, Client::Librdkafka))
        .filter(|entry| entry.kind == Kind::Flag);
    for entry in flags {
        assert_eq!(entry.parse("f", Release::DEFAULT), Ok(Some(0)), "{}", entry.name);
    }

    let lines = "config.'max.poll.records' = 9\nconfig.'topic.auto.offset.reset' = 'smallest'";
    let reader = consumer("4.3", &format!("client = 'librdkafka'\n{lines}")).unwrap();
    let settings = reader.plan().unwrap().config.consumer(ConsumerId(0)).clone();
    assert_eq!(settings.number(MaxPollRecords), 1);
    assert_eq!(settings.offset_reset(), OffsetReset::Earliest);
    let writer = producer("4.3", "client = 'librdkafka'\nconfig.'topic.acks' = 1").unwrap();
    assert_eq!(text(&writer, Owner::Producer(0), Acks), "1");
}
