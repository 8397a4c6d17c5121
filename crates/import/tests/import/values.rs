//! Values that code gives under a condition, from a variable, or in several calls.

use highwater_import::CaveatKind::*;

use crate::flows::*;
use crate::patches::*;

const PYTHON: &str = "from confluent_kafka import Producer\nconf = {'bootstrap.servers': a}\n";
const JAVA: &str = "var p = new Properties();\np.put(\"bootstrap.servers\", a);\n";
const READS_ACKS: &str = "from confluent_kafka import Producer\nProducer({'bootstrap.servers': os.environ['KAFKA_BOOTSTRAP_SERVERS'], 'acks': os.getenv('KAFKA_ACKS', 'all')})";

fn service(name: &str, acks: &str) -> String {
    format!("services:\n  {name}:\n    build: .\n    environment:\n      KAFKA_ACKS: '{acks}'\n")
}

#[test]
fn a_setting_under_a_condition_is_tried_with_and_without() {
    let code = |lines: &str| format!("{PYTHON}{lines}\nProducer(conf)");
    let both = "librdkafka writes enable.idempotence=true; producer.enable.idempotence: true unset";
    assert_summaries(
        "a.py",
        &[
            (&code("if staging:\n    conf['enable.idempotence'] = True"), both),
            (&code("if staging: conf.update({'enable.idempotence': True})"), both),
            (&code("if staging:\n    conf = {**conf, 'enable.idempotence': True}"), both),
            (
                "if wanted:\n    conf = {'bootstrap.servers': a}\n    conf['acks'] = 1\n    Producer(conf)",
                "librdkafka writes acks=1",
            ),
        ],
    );
    let java = |line: &str| format!("{JAVA}if (fast) {line}\nnew KafkaProducer<>(p);");
    assert_summaries(
        "A.java",
        &[(&java("p.put(\"acks\", \"1\");"), "java writes acks=1; producer.acks: 1 unset")],
    );
    let id = code("if staging:\n    conf['transactional.id'] = 'a'");
    assert_eq!(doubts(&of(&[("a.py", &id)])[0]), [(Unread, 4)]);
}

#[test]
fn streams_guarantee_under_a_condition_is_tried_both_ways() {
    let put = |it| format!("p.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.{it});");
    let (once, at_least) = (put("EXACTLY_ONCE_V2"), put("AT_LEAST_ONCE"));
    let tried = |lines: String| tries(&of(&[("A.java", &format!("{JAVA}{lines}"))])[0]);
    let both = ["commit: transaction periodic"];
    assert_eq!(tried(format!("if (eos) {{\n  {once}\n}}")), both);
    assert_eq!(tried(format!("{once}\nif (fast) {at_least}")), both);
    assert_eq!(tried(format!("{at_least}\n{once}")), [""; 0]);
    assert_eq!(
        tried(format!("{once}\nif (slow) p.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5);")),
        ["consumer.max.poll.records: 5 unset"]
    );
}

#[test]
fn a_variables_value_beats_its_fallback_and_makes_no_client_of_its_own() {
    let image = |acks| format!("FROM python:3.12\nENV KAFKA_ACKS={acks}\n");
    let (weak, strong) = (image("1"), image("all"));
    let (own, plain) = (service("pay", "1"), service("app", "1"));
    let variables = "KAFKA_BOOTSTRAP_SERVERS=a:1\nKAFKA_ACKS=1";
    for others in [
        &[("compose.yml", &*own)][..],
        &[("pay/compose.yml", &plain)],
        &[("pay/Dockerfile", &weak)],
        &[("pay/.env", variables), ("pay/Dockerfile", &weak)],
        &[("pay/Dockerfile", &strong), ("compose.yml", &own)],
    ] {
        let flows = of(&[others, &[("pay/a.py", READS_ACKS)]].concat());
        assert_eq!(names(&flows), ["pay on any-topic"], "{others:?}");
        assert_eq!(summary(&flows), "librdkafka writes acks=1", "{others:?}");
    }
    // Nothing shows whether this service runs the code.
    let flows = of(&[("pay/a.py", READS_ACKS), ("compose.yml", &service("worker", "1"))]);
    assert_eq!(summary(&flows), "librdkafka writes acks=1; pay/producer.acks: 1 all");
}

#[test]
fn each_language_reads_variables_in_its_own_way() {
    let java = |it| format!("{JAVA}p.put(\"acks\", {it});\nnew KafkaProducer<>(p);");
    let send = |it| {
        format!("require('kafkajs')\nnew Kafka({{}}).producer().send({{ messages, acks: {it} }})")
    };
    for (name, code) in [
        ("a.py", "from kafka import KafkaProducer\nACKS = int(os.environ.get('SAFETY', '1'))\nKafkaProducer(acks=ACKS)".into()),
        ("a.py", format!("{PYTHON}conf['acks'] = os.getenv('SAFETY') or 1\nProducer(conf)")),
        ("A.java", java("System.getenv().getOrDefault(\"SAFETY\", \"1\")")),
        ("a.js", send("Number(process.env.SAFETY ?? 1)")),
        ("a.go", "kafka.NewProducer(&kafka.ConfigMap{\"acks\": getEnv(\"SAFETY\", \"1\")})".into()),
    ] {
        let code = (name, &*code);
        let alone = of(&[code]);
        assert!(summary(&alone).contains(" acks=1"), "{code:?}: {}", summary(&alone));
        let stated = alone[0].assumptions.iter().find(|it| it.name == "producer.acks").unwrap();
        assert!(stated.source.to_string().contains("no file sets SAFETY"), "{stated}");
        let given = summary(&of(&[code, (".env", "SAFETY=0")]));
        assert!(given.contains(" acks=0") && !given.contains("producer.acks"), "{code:?}: {given}");
    }
}

#[test]
fn a_fix_names_the_variable_that_decides() {
    let compose = service("pay", "1");
    let files = [("pay/a.py", READS_ACKS.as_bytes()), ("compose.yml", compose.as_bytes())];
    assert_steps(&patch_with(&files, &[], "producer acks=all"), &["KAFKA_ACKS at compose.yml:5"]);
}

#[test]
fn the_weakest_of_several_sends_is_judged() {
    let make = ("a.js", "require('kafkajs')\nconst producer = new Kafka({}).producer()");
    let send = |acks| format!("producer.send({{ topic, acks: {acks}, messages: [it] }})\n");
    let (weak, strong) = (send(1), send(-1));
    for (first, second) in [(&weak, &strong), (&strong, &weak)] {
        for flows in [
            of(&[make, ("b.js", &format!("{first}{second}"))]),
            of(&[make, ("b.js", first), ("c.js", second)]),
        ] {
            assert_eq!(written(&flows, "acks"), ["any-topic=1"]);
            assert_eq!(tries(&flows[0]), [""; 0]);
        }
    }
}

#[test]
fn a_fix_uses_the_name_that_the_file_imports() {
    assert_edits(
        "producer acks=all",
        &[
            "package main\nimport kafkago \"github.com/segmentio/kafka-go\"\nvar w = &kafkago.Writer{\n>\tRequiredAcks: kafkago.RequireAll,\n\tAddr: hosts,\n}\n",
            "package main\nimport (\n\tibmsarama \"github.com/IBM/sarama\"\n)\nfunc f() {\n\tc := ibmsarama.NewConfig()\n>\tc.Producer.RequiredAcks = ibmsarama.WaitForAll\n\tibmsarama.NewAsyncProducer(hosts, c)\n}\n",
        ],
    );
}

#[test]
fn an_old_version_of_saramas_protocol_refuses_idempotence() {
    let code = |version: &str, line: &str| {
        format!(
            "func f() {{\n\tc := sarama.NewConfig()\n\tc.Version = sarama.{version}\n\tc.Net.MaxOpenRequests = 1\n\tc.Producer.RequiredAcks = sarama.WaitForAll\n{line}\tsarama.NewAsyncProducer(hosts, c)\n}}\n"
        )
    };
    let on = "\tc.Producer.Idempotent = true\n";
    assert_eq!(doubts(&pasted(&code("V0_10_2_0", on))[0]), [(CannotStart, 6)]);
    assert_eq!(doubts(&pasted(&code("V0_11_0_0", on))[0]), []);
    assert_steps(
        &patch(&code("V0_10_2_0", ""), "producer enable.idempotence=true"),
        &["Producer.Idempotent = true", "Raise Version to V0_11_0_0 or later (see mine:3)"],
    );
}

#[test]
fn a_diff_does_not_wait_for_a_dead_letter_step() {
    let text = "spring.kafka.consumer.group-id=a\nspring.kafka.producer.acks=1\n";
    let patch = patch(text, "producer acks=all, consumer on_error=dead_letter");
    assert_eq!(patch.diffs.len(), 1);
    assert_tells(&patch, &["DeadLetterPublishingRecoverer"]);
}
