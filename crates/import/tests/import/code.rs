//! What code, lists and commands say beside their plain settings.

use highwater_import::CaveatKind::{Consumer, Errors, Order, Skips, Unread};
use serde_json::json;

use crate::clusters::estate;
use crate::flows::*;
use crate::*;

const PYTHON: &str = "conf = {'bootstrap.servers': a, 'acks': 'all'}";
const GO: &str = "conf := kafka.ConfigMap{\"bootstrap.servers\": a, \"acks\": \"all\"}";
const READER: &str = "conf = {'bootstrap.servers': a, 'group.id': 'a'}";

#[test]
fn settings_that_are_merged_in_from_outside_are_a_caveat() {
    let dot_net = "var conf = new ProducerConfig { BootstrapServers = a, LingerMs = 5 };";
    for (name, start, code) in [
        ("a.py", PYTHON, "conf.update(json.load(file))"),
        ("a.py", PYTHON, "conf |= extra"),
        ("a.py", PYTHON, "p = Producer({**conf, **EXTRA})"),
        ("a.py", PYTHON, "more = {**EXTRA}\nconf.update(more)"),
        ("a.js", PYTHON, "const p = new Kafka.Producer({...conf, ...extra});"),
        ("a.js", PYTHON, "Object.assign(conf, extra);"),
        ("a.go", GO, "for k, v := range extra { conf[k] = v }"),
        ("a.go", GO, "for k, v := range extra { conf.SetKey(k, v) }"),
        ("a.cs", dot_net, "settings.GetSection(\"Kafka\").Bind(conf);"),
    ] {
        assert_eq!(doubts(&of(&[(name, &format!("{start}\n{code}"))])[0]), [(Unread, 2)], "{code}");
    }
    for code in [
        "more = {'linger.ms': 5}\np = Producer({**conf, **more})",
        "more = {'linger.ms': 5}\np = Producer({...conf, ...more})",
        "conf.update({'linger.ms': 5})\nseen.update(other)\ncounts[key] = 1",
        "p = Producer(conf)\np.produce(topic, dumps({**order}), **options)",
    ] {
        assert_eq!(doubts(&of(&[("a.py", &format!("{PYTHON}\n{code}"))])[0]), [], "{code}");
    }
}

#[test]
fn code_that_can_skip_records_is_not_cleared() {
    for (code, expected) in [
        ("m = c.poll(1)\nc.commit(m)\nprocess(m)", &[(Consumer, 3)][..]),
        ("m = c.poll(1)\nit = parse(m.value())\nc.store_offsets(m)\nsave(it)", &[(Consumer, 4)]),
        ("c.on('data', m => { c.commitMessage(m); save(m); });", &[(Consumer, 2)]),
        ("var all = c.poll(t);\nc.commitSync();\nfor (var r : all) { save(r); }", &[(Consumer, 3)]),
        ("for (var r : c.poll(t)) pool.submit(() -> save(r));", &[(Order, 2), (Consumer, 2)]),
        ("c.seekToEnd(all);", &[(Skips, 2)]),
        ("m = c.poll(1)\nprocess(m)\nc.commit(m)\nlog.info(m)", &[]),
        ("m = c.poll(1)\nsave(m)\ndb.commit()\nnotify(m)\nc.commit(m)", &[]),
        ("m = c.poll(1)\nif bad:\n c.commit(m)\n continue\nprocess(m)\nc.commit(m)", &[]),
        ("m = c.poll(1)\ntry:\n save(m)\n c.commit(m)\nexcept E:\n park(m)", &[(Errors, 6)]),
        ("c.on('data', m => { save(m); c.commitMessage(m); });", &[]),
        ("for (var r : c.poll(t)) { db.execute(r); }\nc.commitSync();", &[]),
    ] {
        assert_eq!(doubts(&pasted(&format!("{READER}\n{code}"))[0]), expected, "{code}");
    }
    let early = format!("{READER}\nm = c.poll(1)\nc.commit(m)\nprocess(m)");
    let settled = try_estate(&[("a.py", early.as_bytes())], &[("commit", "before")]).unwrap();
    assert_eq!(doubts(&settled.flows()[0]), []);
}

#[test]
fn a_list_may_use_everyday_names_or_be_a_table() {
    for text in [
        "Ours:\n- acks = 1\n- replication factor: 2\n- min ISR: 2\n- partitions: 6",
        "acks=1\nreplication-factor=2\nmin.insync.replicas=2\npartitions=6",
        "acks=1\nReplication Factor: 2\nMin In-Sync Replicas: 2\nPartitions: 6",
        "Ours:\n  acks: 1\n  replication factor: 2\n  min ISR: 2\n  partitions: 6",
        "We run RF=2, min ISR=2, partitions=6, acks=1.",
        "| Setting | Value |\n|---|---|\n| `acks` | `1` |\n| RF | 2 |\n| `min.insync.replicas` | 2 |\n| partitions | 6 |",
    ] {
        let import = paste(text);
        let topic = &import.scenario.topics[0];
        assert_eq!(topic.replication_factor, Some(2), "{text}");
        assert_eq!(import.json["topics"]["events"]["partitions"], 6, "{text}");
        let expected = json!({"producer": {"acks": "1"}, "broker": {"min.insync.replicas": "2"}});
        assert_reads(&import, expected);
        let warned: Vec<&str> = import.warnings.iter().map(|it| it.key.as_str()).collect();
        assert_eq!(warned, ["acks"], "{text}");
    }
    assert_warns(&paste("| acks | all | 1 |"), &[(1, "acks", "tries several")]);
}

#[test]
fn a_console_producers_options_are_its_settings() {
    for option in ["--request-required-acks 0", "--producer-property acks=0"] {
        for prompt in ["", "$ "] {
            let flows = pasted(&format!("{prompt}kafka-console-producer.sh --topic a {option}"));
            assert_eq!(written(&flows, "acks"), ["events=0"], "{option}");
            assert_eq!((&*flows[0].library, tries(&flows[0])), ("java", vec![]));
        }
    }
}

#[test]
fn a_console_producer_has_its_own_defaults() {
    let flows = |options: &str, kafka| {
        let text = format!("kafka-console-producer.sh --topic a {options}");
        estate(&[("pasted", &text)], &[("kafka", kafka)]).flows()
    };
    let plain = flows("--producer-property linger.ms=7", "4.3");
    let values = ["retries", "request.timeout.ms", "linger.ms"].map(|it| written(&plain, it));
    assert_eq!(values.concat(), ["events=3", "events=1500", "events=7"]);
    assert_eq!(written(&flows("--message-send-max-retries 9", "4.3"), "retries"), ["events=9"]);
    let acks = ["3.1.0", "3.1"].map(|it| written(&flows("--timeout 5", it), "acks"));
    assert_eq!(acks.concat(), ["events=1", "events=default"]);
    assert_eq!(written(&flows("--request-required-acks -1", "3.1.0"), "acks"), ["events=all"]);
    assert_eq!(flows("--timeout 5 --command-config own.properties", "4.3")[0].caveats.len(), 1);
}

#[test]
fn a_dockerfiles_variable_fills_springs_placeholder() {
    let spring = ("application.properties", "spring.kafka.producer.acks=${KAFKA_ACKS:all}");
    for line in ["KAFKA_ACKS=1", "KAFKA_ACKS 1", "A=b \\\n SPRING_KAFKA_PRODUCER_ACKS=1"] {
        let flows = of(&[spring, ("Dockerfile", &format!("FROM java\nENV {line}"))]);
        assert_eq!(written(&flows, "acks"), ["events=1"], "{line}");
    }
    let compose = "services:\n  app:\n    build: .\n    environment:\n      KAFKA_ACKS: 0";
    let image = ("Dockerfile", "FROM java\nENV KAFKA_ACKS=1");
    assert_eq!(written(&of(&[spring, ("compose.yml", compose), image]), "acks"), ["events=0"]);
}

#[test]
fn each_of_a_connectors_topic_groups_is_a_topic() {
    let flows = pasted(
        "name=pg\nconnector.class=a.Source\ntopic.creation.default.replication.factor=3\ntopic.creation.groups=logs\ntopic.creation.logs.replication.factor=1",
    );
    assert_eq!(names(&flows), ["pg on pg-logs", "pg on events"]);
    let replicas = |it: usize| flows[it].scenario.as_ref().unwrap().topics[0].replication_factor;
    assert_eq!((replicas(0), replicas(1), tries(&flows[0])), (Some(1), Some(3), vec![]));
}
