//! Which clients a text shows, of which library, and what keeps them from being cleared.

use highwater_import::CaveatKind::{self, *};

use crate::flows::*;
use crate::{assert_warns, paste};

fn kinds(text: &str) -> Vec<CaveatKind> {
    doubts(&pasted(text)[0]).into_iter().map(|it| it.0).collect()
}

#[test]
fn a_library_that_is_not_modelled_is_declared_even_with_no_setting() {
    let (writes, reads, both) = (&[Producer][..], &[Consumer][..], &[Producer, Consumer][..]);
    for (library, expected, text) in [
        ("pykafka", writes, "import pykafka\nout = topic.get_producer()"),
        ("faust", both, "import faust"),
        (
            "watermill",
            reads,
            "import \"a/watermill-kafka\"\nkafka.NewSubscriber(sarama.NewConfig())",
        ),
        ("sarama", both, "log: sarama"),
        ("flink", reads, "import org.apache.flink.connector.kafka.source.KafkaSource;"),
        ("alpakka", writes, "akka.kafka.producer {\n  kafka-clients {\n    acks = all\n  }\n}"),
        (
            "micronaut",
            writes,
            "micronaut:\n  application.name: a\nkafka:\n  producers.default.acks: all",
        ),
        ("another library", writes, "kafka:\n  required_acks: -1"),
    ] {
        assert_eq!(pasted(text)[0].library, library, "{text}");
        assert_eq!(kinds(text), expected, "{text}");
    }
}

#[test]
fn two_producers_in_one_configuration_keep_their_own_settings() {
    for text in [
        r#"[{"bootstrap.servers": "a", "acks": 1}, {"bootstrap.servers": "a", "acks": "all"}]"#,
        "common:\n  bootstrap.servers: a\naudit:\n  acks: 1\norders:\n  acks: all",
        "kafka.producers.audit.acks=1\nkafka.producers.orders.acks=all",
        "spring.kafka.client-id=a\naudit.kafka.producer.acks=1\norders.kafka.producer.acks=all",
    ] {
        assert_eq!(written(&pasted(text), "acks"), ["events=1", "events=all"], "{text}");
    }
    let relaxed = "producers:\n  audit: {linger-ms: 5}\n  orders: {enable-idempotence: true}";
    assert_eq!(written(&pasted(relaxed), "enable.idempotence"), ["events=default", "events=true"]);
    let two_lists = pasted("```\nacks=1\n```\n```\nacks=all\n```");
    assert_eq!(tries(&two_lists[0]), ["producer.acks: all 1"]);
}

#[test]
fn neither_a_comment_nor_a_longer_word_names_a_library() {
    assert_eq!(kinds("acks=all\nvalue.serializer=a.KafkaJsonSerializer"), []);
    assert_eq!(kinds("acks=all\nclient.id=headersKafka"), []);
    assert_eq!(kinds("# Once we used sarama.\nacks=all"), []);
}

#[test]
fn another_librarys_settings_are_not_refused_in_javas_name() {
    let text = "require('kafka-node')\nnew Producer({ idempotent: true, maxInFlightRequests: 9 })";
    assert_eq!(kinds(text), [Producer]);
}

#[test]
fn a_list_of_dependencies_adds_no_client_to_the_codes() {
    let list = ("app/requirements.txt", "kafka-python==2.0.2");
    let flows = of(&[("app/send.py", "from kafka import KafkaProducer"), list]);
    assert_eq!(doubts(&flows[0]), [(Producer, 1)]);
    assert_eq!(doubts(&of(&[list])[0]), [(Producer, 1), (Consumer, 1)]);
}

#[test]
fn code_whose_settings_lie_elsewhere_is_not_cleared() {
    assert_eq!(kinds("var out = new KafkaProducer<String, String>(settings());"), [Producer]);
    let loads = "var p = new Properties();\np.put(\"acks\", \"all\");\np.load(file);";
    assert_eq!(doubts(&pasted(loads)[0]), [(Unread, 3)]);
    let partial = "var p = settings();\np.put(\"acks\", \"all\");\nnew KafkaProducer<>(p);";
    assert_eq!(doubts(&pasted(partial)[0]), [(Unread, 3)]);
    let flows = of(&[
        ("src/main/java/Reader.java", "@KafkaListener(topics = \"a\")\nvoid read(String it) {}"),
        ("src/main/resources/application.yml", "spring.kafka.consumer.group-id: a"),
    ]);
    assert_eq!((read(&flows, "group.id"), doubts(&flows[0])), (vec!["a=a".into()], vec![]));
}

#[test]
fn two_producers_in_one_file_keep_their_own_settings() {
    for text in [
        "from confluent_kafka import Producer\nsafe = Producer({'bootstrap.servers': a,\n 'enable.idempotence': True})\nplain = Producer({'bootstrap.servers': a})",
        "import confluent_kafka\none = {'bootstrap.servers': a}\ntwo = {'bootstrap.servers': a}\none['enable.idempotence'] = True\nProducer(one)\nProducer(two)",
        "Properties a = new Properties(), b = new Properties();\na.put(\"bootstrap.servers\", x);\nb.put(\"bootstrap.servers\", x);\na.put(\"enable.idempotence\", true);\nnew KafkaProducer<>(a);\nnew KafkaProducer<>(b);",
        "a, _ := kafka.NewProducer(&kafka.ConfigMap{\"bootstrap.servers\": x, \"enable.idempotence\": true})\nb, _ := kafka.NewProducer(&kafka.ConfigMap{\"bootstrap.servers\": x})",
    ] {
        assert_eq!(
            written(&pasted(text), "enable.idempotence"),
            ["events=true", "events=default"],
            "{text}"
        );
        assert_eq!(kinds(text), [], "{text}");
    }
}

#[test]
fn producers_that_cannot_be_told_apart_are_not_cleared() {
    let start = "from confluent_kafka import Producer\nconf = {'bootstrap.servers': a}\nfirst = Producer(conf)\n";
    assert_eq!(
        kinds(&format!("{start}conf['enable.idempotence'] = True\nProducer(conf)")),
        [Unread]
    );
    assert_eq!(
        kinds(&format!("{start}Producer({{**conf, 'enable.idempotence': True}})")),
        [Unread]
    );
    assert_eq!(kinds(&format!("{start}second = Producer(conf)")), []);
}

#[test]
fn a_producer_with_only_an_address_is_a_producer() {
    let flows = pasted(
        "from confluent_kafka import *\nout = Producer({'bootstrap.servers': a})\nConsumer({'bootstrap.servers': a, 'group.id': 'a'})",
    );
    let producer = &flows[0].scenario.as_ref().unwrap().producers[0];
    assert_eq!(producer.client, highwater_scenario::Client::Librdkafka);
}

#[test]
fn librdkafka_stops_at_a_name_that_it_does_not_know() {
    for (setting, expected) in [
        ("'buffer.memory': 1000", &[CannotStart][..]),
        ("'max.request.size': 100000", &[CannotStart]),
        ("'enable.idempotance': True", &[CannotStart]),
        ("'group.id': 'a', 'auto.offset.reset': 'none'", &[CannotStart]),
        ("'group.id': 'a', 'max.poll.records': 5", &[]),
        ("'value.serializer': to_json", &[]),
    ] {
        let text = format!("conf = {{'bootstrap.servers': a, {setting}}}");
        assert_eq!(pasted(&text)[0].library, "librdkafka", "{text}");
        assert_eq!(kinds(&text), expected, "{text}");
    }
}

#[test]
fn a_field_in_a_program_is_no_misspelt_setting() {
    assert_eq!(kinds("import confluent_kafka\nconf = {'acks': 1}\nif not partition.isr: pass"), []);
}

#[test]
fn librdkafkas_legacy_key_leaves_auto_commit_on() {
    let import = paste("conf = {'group.id': 'a', 'auto.commit.enable': False}");
    assert_eq!(read(&import.flows(), "enable.auto.commit"), ["events=default"]);
    assert_warns(&import, &[(1, "auto.commit.enable", "Use enable.auto.commit")]);
}

#[test]
fn a_loop_that_never_stores_or_commits_is_not_cleared() {
    for (key, call) in
        [("enable.auto.offset.store", "store_offsets"), ("enable.auto.commit", "commit")]
    {
        let code = format!("conf = {{'group.id': 'a', '{key}': False}}\nrecord = reader.poll(1)\n");
        assert_eq!(kinds(&format!("{code}# reader.{call}(record)")), [Consumer]);
        assert_eq!(kinds(&format!("{code}reader.{call}(record)")), []);
    }
}

#[test]
fn a_deciding_setting_that_is_not_modelled_is_a_caveat() {
    for (line, expected) in [
        ("interceptor.classes=a.Filter", &[Producer][..]),
        ("interceptor.classes=a.MonitoringProducerInterceptor", &[]),
        ("enable.gapless.guarantee=true", &[Producer]),
        ("enable.gapless.guarantee=false", &[]),
        ("partitioner.class=a.ByRegion", &[Order]),
    ] {
        assert_eq!(kinds(&format!("client.id=a\nacks=all\n{line}")), expected, "{line}");
    }
}

#[test]
fn prose_around_a_list_reads_alike_in_each_language() {
    for text in [
        "We set acks=1, retries=3 and linger.ms=7.",
        "retries=3\nlinger.ms=7\nbatch.size=1\nclient.id=a\nset acks=1",
        "retries=3\nlinger.ms=7\nbatch.size=1\nclient.id=a\n设置acks=1",
        "acks=1，retries=3，linger.ms=7",
        "生产者配置如下：\n1.acks＝1；\n2、retries：3（重试次数）\n·将linger.ms设置为7毫秒。",
        "acks=1 （只等待主副本）\nretries=3\nlinger.ms=7",
        "Настройки:\n— «acks=1»,\n— retries равен 3,\n— linger.ms — 7.",
    ] {
        let flows = pasted(text);
        let values = ["acks", "retries", "linger.ms"].map(|key| written(&flows, key).concat());
        assert_eq!(values, ["events=1", "events=3", "events=7"], "{text}");
        assert_eq!((&*flows[0].library, tries(&flows[0])), ("java", vec![]), "{text}");
    }
}

#[test]
fn comments_in_json_move_no_line() {
    let import = paste("// Ours.\n{ /* one\ntwo */ \"acks\": \"${ACKS}\", // three\n}");
    assert_warns(&import, &[(3, "acks", "variable")]);
}
