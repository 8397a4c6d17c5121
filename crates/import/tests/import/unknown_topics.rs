//! Clients whose topics no file names, and the facts with which a user settles that.

use highwater_import::CaveatKind::{self, *};
use highwater_import::{Flow, Purpose};
use highwater_scenario::Owner;

use crate::flows::*;
use crate::sample;

const SHOP: &[&str] = &[
    "infra/kafka/cluster.yaml",
    "infra/kafka/topics.yaml",
    "services/billing/src/main/resources/application.yml",
    "services/fraud/app.py",
    "services/inventory/kafka.go",
    "services/notify/kafka.js",
    "services/orders/src/main/resources/application.yml",
];
const WRITER: (&str, &str) =
    ("till/src/main/resources/application.yml", "spring.kafka.producer.acks: all");
const READER: (&str, &str) =
    ("stock/src/main/resources/application.yml", "spring.kafka.consumer.group-id: a");

fn shop(choices: &[(&str, &str)]) -> highwater_import::Environment {
    let texts: Vec<String> =
        SHOP.iter().map(|it| String::from_utf8(sample(&format!("shop/{it}"))).unwrap()).collect();
    repository(
        &SHOP.iter().copied().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>(),
        choices,
    )
}

fn strimzi(brokers: &str, topic: &str) -> String {
    let head = "apiVersion: kafka.strimzi.io/v1beta2\nkind:";
    format!(
        "{head} Kafka\nmetadata: {{name: prod}}\nspec:\n  kafka:\n    version: 4.1.0\n    replicas: 3\n    config: {{{brokers}}}\n---\n{head} KafkaTopic\nmetadata: {{name: orders, labels: {{strimzi.io/cluster: prod}}}}\nspec: {{partitions: 3, {topic}}}"
    )
}

fn flow<'a>(flows: &'a [Flow], application: &str, topic: &str) -> &'a Flow {
    flows
        .iter()
        .find(|it| it.application.as_deref() == Some(application) && it.topic == topic)
        .unwrap()
}

fn settled(flow: &Flow, by: &str) -> Vec<CaveatKind> {
    flow.caveats
        .iter()
        .filter(|it| it.settled_by.as_ref().is_some_and(|it| it.0 == by))
        .map(|it| it.kind)
        .collect()
}

#[test]
fn each_application_of_the_shop_is_on_its_own_topics() {
    let flows = shop(&[]).estate.flows();
    let expected = [
        "billing < (unknown)",
        "billing > invoices",
        "fraud < payments",
        "fraud > fraud-scores",
        "inventory < (unknown)",
        "inventory > stock-moves",
        "notify < shipments",
        "notify > notifications",
        "orders < (unknown)",
        "orders > orders",
    ];
    assert_eq!(uses(&flows), expected);
    assert!(names(&flows).contains(&"none on refunds".into()));
    let unknown = flow(&flows, "billing", "(unknown)");
    assert!(unknown.only_reads);
    let at = flow(&flows, "fraud", "payments").at.as_ref().unwrap();
    assert_eq!(at.to_string(), "services/fraud/app.py:14");
    assert!(unknown.caveats[0].message.contains("could be refunds"), "{:?}", unknown.caveats);
}

#[test]
fn the_stand_in_is_sound_and_each_weaker_topic_is_a_caveat() {
    let closed = "auto.create.topics.enable: false";
    let sound = "replicas: 3, config: {min.insync.replicas: 2";
    for (brokers, topic, writes, reads) in [
        (closed, format!("{sound}}}"), &[][..], &[][..]),
        // A topic that the brokers create gets one replica.
        ("", format!("{sound}}}"), &[Loss, Outage], &[Skips, Loss, Outage]),
        (closed, "replicas: 3".into(), &[Loss], &[Skips, Loss]),
        (
            closed,
            format!("{sound}, unclean.leader.election.enable: true}}"),
            &[Loss],
            &[Skips, Loss],
        ),
        (closed, format!("{sound}, retention.ms: 60000}}"), &[], &[Skips]),
        (closed, "replicas: 3, config: {min.insync.replicas: 3}".into(), &[Outage], &[Outage]),
    ] {
        let flows = repository(&[("kafka.yaml", &strimzi(brokers, &topic)), WRITER, READER], &[])
            .estate
            .flows();
        assert_eq!(names(&flows), ["stock on (unknown)", "till on (unknown)", "none on orders"]);
        assert_eq!(settled(&flows[1], "till/writes"), writes, "{topic}");
        assert_eq!(settled(&flows[0], "stock/reads"), reads, "{topic}");
        let stand_in = &flows[0].scenario.as_ref().unwrap().topics[0];
        assert_eq!(
            (stand_in.replication_factor, stand_in.config.get("min.insync.replicas")),
            (Some(3), Some("2"))
        );
    }
}

#[test]
fn a_change_to_the_stand_in_is_one_to_the_brokers() {
    let flows = repository(&[WRITER], &[]).estate.flows();
    let change = |owner, key| flows[0].change(owner, "", key, "3");
    assert_eq!(
        change(Owner::Topic(0), "replication.factor"),
        change(Owner::Cluster, "default.replication.factor")
    );
}

#[test]
fn files_that_are_named_keep_a_client_on_every_topic() {
    let cluster = strimzi("", "replicas: 3");
    assert_eq!(names(&of(&[("kafka.yaml", &cluster), WRITER])), ["till on orders"]);
    let partial =
        "from kafka import KafkaProducer\np = KafkaProducer()\np.send('a', 1)\np.send(name(), 1)";
    assert_eq!(
        uses(&of(&[("kafka.yaml", &cluster), ("till/app.py", partial)])),
        ["till > a", "till > orders"]
    );
    assert_eq!(uses(&of(&[("till/app.py", partial)])), ["till > a", "till > any-topic"]);
}

#[test]
fn choices_give_topics_and_clients_that_no_file_shows() {
    let choices = [
        ("billing/reads", "orders, payments"),
        ("orders/reads", ""),
        ("fraud/writes", "audit"),
        ("ledger/library", "franz-go"),
        ("ledger/writes", "refunds"),
    ];
    let flows = shop(&choices).estate.flows();
    let all = uses(&flows);
    for line in [
        "billing < orders",
        "billing < payments",
        "fraud > audit",
        "fraud > fraud-scores",
        "ledger > refunds",
    ] {
        assert!(all.contains(&line.into()), "{line}: {all:?}");
    }
    assert_eq!(
        all.iter().filter(|it| it.contains("unknown")).collect::<Vec<_>>(),
        ["inventory < (unknown)"]
    );
    assert_eq!(flow(&flows, "ledger", "refunds").library, "franz-go");
    let added = repository(&[WRITER], &[("till/reads", "orders"), ("till/writes", "paid")]);
    assert_eq!(uses(&added.estate.flows()), ["till < orders", "till > paid"]);
}

#[test]
fn a_name_that_leads_to_nothing_is_reported_with_the_nearest() {
    let estate = shop(&[
        ("biling/reads", "orders"),
        ("orders/reads", "paymnts"),
        ("refnds/partitions", "1"),
    ])
    .estate;
    let warnings: Vec<String> =
        estate.warnings.iter().filter(|it| it.at.line == 0).map(|it| it.to_string()).collect();
    assert_eq!(warnings.len(), 3, "{warnings:#?}");
    for (warning, near) in warnings.iter().zip(["payments", "billing", "refunds"]) {
        assert!(warning.ends_with(&format!("Did you mean {near}?")), "{warning}");
    }
}

#[test]
fn a_topic_that_nothing_declares_gets_what_the_brokers_give() {
    let code = (
        "till/app.py",
        "from kafka import KafkaProducer\nKafkaProducer()\nproducer.send('paid', 1)",
    );
    for (brokers, warnings) in [("", 0), (", auto.create.topics.enable: false", 1)] {
        let cluster = strimzi(&format!("default.replication.factor: 2{brokers}"), "replicas: 3");
        let estate = repository(&[("kafka.yaml", &cluster), code], &[]).estate;
        let stated =
            estate.assumptions.iter().find(|it| it.name == "paid/replication-factor").unwrap();
        assert!(
            stated.to_string().contains("=2 (assumed: no file declares this topic"),
            "{stated}"
        );
        let is_its = |it: &&highwater_import::Warning| {
            it.at.line == 3 && it.message.starts_with("No file declares topic paid")
        };
        assert_eq!(estate.warnings.iter().filter(is_its).count(), warnings);
    }
}

#[test]
fn a_flow_has_only_the_assumptions_of_the_clients_in_it() {
    let flows = shop(&[("fraud/reads", "orders")]).estate.flows();
    let assumed = |topic| -> Vec<&str> {
        flow(&flows, "fraud", topic).assumptions.iter().map(|it| it.name.as_str()).collect()
    };
    let (reading, writing) = (assumed("orders"), assumed("fraud-scores"));
    assert!(
        reading.contains(&"fraud/commit") && reading.contains(&"orders/producer-client"),
        "{reading:?}"
    );
    assert!(!reading.contains(&"orders/commit"), "{reading:?}");
    assert!(
        writing.iter().all(|it| !it.contains("commit") && !it.contains("processing")),
        "{writing:?}"
    );
}

#[test]
fn the_shops_fixes_are_wholly_edits() {
    let shop = shop(&[]);
    let flows = shop.estate.flows();
    let refunds = flows.iter().find(|it| it.topic == "refunds").unwrap();
    let writes = |application, topic, key, value| {
        flow(&flows, application, topic).change(Owner::Producer(0), "producer", key, value)
    };
    let changes = [
        writes("billing", "invoices", "acks", "all"),
        writes("inventory", "stock-moves", "enable.idempotence", "true"),
        writes("fraud", "fraud-scores", "enable.idempotence", "true"),
        flow(&flows, "fraud", "payments").change(
            Owner::Consumer(0),
            "consumer",
            "enable.auto.offset.store",
            "false",
        ),
        refunds.change(Owner::Topic(0), "", "min.insync.replicas", "2"),
        refunds.change(Owner::Topic(0), "", "unclean.leader.election.enable", "false"),
    ];
    let patch =
        shop.estate.patch(&shop.inputs, &shop.choices, &changes.map(Option::unwrap), Purpose::Show);
    assert!(patch.is_whole && patch.steps.is_empty(), "{:?}", patch.steps);
    let lines = patch.diffs.iter().flat_map(|it| it.text.lines().skip(2));
    let mut added: Vec<&str> = lines.filter_map(|it| Some(it.strip_prefix('+')?.trim())).collect();
    added.sort_unstable();
    let expected = [
        "\"enable.auto.offset.store\": False,",
        "\"enable.idempotence\": True,",
        "acks: all",
        "cfg.Net.MaxOpenRequests = 1",
        "cfg.Producer.Idempotent = true",
        "cfg.Producer.RequiredAcks = sarama.WaitForAll",
        "consumer.store_offsets(msg)",
        "min.insync.replicas: 2",
        "unclean.leader.election.enable: false",
    ];
    assert_eq!(added, expected);
}
