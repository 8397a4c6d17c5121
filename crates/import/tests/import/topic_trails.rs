//! Topics whose names lead through other files, wrappers and later changes.

use crate::flows::*;
use crate::topic_names::{BOOT, assert_spring, assert_uses};

#[test]
fn a_key_of_the_programs_own_file_is_a_stated_assumption() {
    let yaml = ("till/config/config.yaml", "topic: other\nkafkaTopics:\n  sold:\n    name: sales");
    let go = |topic| {
        format!(
            "package main\nimport \"github.com/segmentio/kafka-go\"\nvar w = &kafka.Writer{{Topic: {topic}}}"
        )
    };
    assert_uses(&[("till/main.go", &go("s.cfg.KafkaTopics.Sold.Name")), yaml], "> sales");
    assert_uses(
        &[("till/main.go", &go("viper.GetString(\"kafkaTopics.sold.name\")")), yaml],
        "> sales",
    );
    assert_uses(&[("till/main.go", &go("message.Topic")), yaml], "> (unknown)");
    assert_uses(&[("stock/main.go", &go("cfg.Topic")), yaml], "stock > (unknown)");
    let python = "from kafka import KafkaProducer\np = KafkaProducer()\np.send(SYS_CONFIG['topics']['sold'], 1)";
    let flows =
        repository(&[("till/app.py", python), ("till/app.ini", "[topics]\nsold = sales")], &[])
            .estate
            .flows();
    let stated = flows[0].assumptions.iter().find(|it| it.name == "writes").unwrap().to_string();
    assert!(
        stated.starts_with("writes=sales (assumed: ") && stated.contains("till/app.ini:2"),
        "{stated}"
    );
}

#[test]
fn a_lookup_that_is_tested_falls_back_on_the_other_value() {
    for helper in [
        "func name() string {\n\tif it := os.Getenv(\"TOPIC\"); it != \"\" {\n\t\treturn it\n\t}\n\treturn \"spare\"\n}",
        "func name() string {\n\tit := os.Getenv(\"TOPIC\")\n\tif it == \"\" {\n\t\tit = \"spare\"\n\t}\n\treturn it\n}",
    ] {
        let code = format!(
            "package main\nimport \"github.com/segmentio/kafka-go\"\nvar w = &kafka.Writer{{Topic: name()}}\n{helper}"
        );
        assert_uses(&[("till/main.go", &code)], "> spare");
        assert_uses(&[("till/main.go", &code), ("till/.env", "TOPIC=given")], "> given");
    }
}

#[test]
fn a_client_or_a_module_under_another_name_is_followed() {
    let kotlin = "import org.apache.kafka.clients.consumer.KafkaConsumer\nval it = KafkaConsumer<String, String>(props).apply {\n  subscribe(listOf(\"a\"))\n}";
    assert_uses(&[("till/src/main/kotlin/main.kt", kotlin)], "< a");
    let python = "from kafka import KafkaProducer\nimport names as n\np = KafkaProducer()\np.send(n.TOPIC, 1)";
    assert_uses(&[("till/app.py", python), ("till/names.py", "TOPIC = 'a'")], "> a");
    let go = "package main\nimport k \"github.com/twmb/franz-go/pkg/kgo\"\nfunc main() {\n\tc, _ := k.NewClient(k.DefaultProduceTopic(\"a\"), k.RequiredAcks(k.LeaderAck()), k.DisableIdempotentWrite())\n}";
    let flows = of(&[("main.go", go)]);
    assert_eq!(
        (written(&flows, "RequiredAcks"), doubts(&flows[0])),
        (vec!["a=LeaderAck".into()], vec![])
    );
}

#[test]
fn a_data_class_that_is_given_arguments_does_not_keep_its_default() {
    let code = |made| {
        format!(
            "from kafka import KafkaProducer\n@dataclass\nclass Names:\n    topic: str = 'a'\nit = {made}\np = KafkaProducer()\np.send(it.topic, 1)"
        )
    };
    assert_uses(&[("till/app.py", &code("Names()"))], "> a");
    assert_uses(&[("till/app.py", &code("Names(**loaded)"))], "> (unknown)");
}

#[test]
fn nothing_but_code_makes_a_client_where_the_code_is_given() {
    let code = (
        "till/app.py",
        "from kafka import KafkaProducer\np = KafkaProducer(acks='all')\np.send('a', 1)",
    );
    let estate = repository(&[code, ("till/.env", "KAFKA_ACKS=1")], &[]).estate;
    assert_eq!(written(&estate.flows(), "acks"), ["a=all"]);
    assert!(estate.warnings.iter().any(|it| it.key == "KAFKA_ACKS"), "{:?}", estate.warnings);
    let nest = (
        "till/src/main.ts",
        "create({ transport: Transport.KAFKA, options: { consumer: { groupId: 'g' } } })",
    );
    let types = (
        "till/src/sales.ts",
        "import { KafkaMessage } from 'kafkajs'\nclass Sales {\n  @EventPattern('sales')\n  on(it: KafkaMessage) {}\n}",
    );
    assert_uses(&[nest, types], "< sales");
}

#[test]
fn a_wrapper_is_followed_to_its_callers_and_is_no_client_itself() {
    let wrapper = (
        "till/reader.py",
        "from kafka import KafkaConsumer\nclass SalesConsumer:\n    def subscribe(self, handle):\n        self.consumer = KafkaConsumer(group_id='g')\n        self.consumer.subscribe(['a'])",
    );
    let caller = (
        "till/main.py",
        "from reader import SalesConsumer\nsales_consumer = SalesConsumer()\nsales_consumer.subscribe(handle)",
    );
    assert_uses(&[wrapper, caller], "< a");

    let shared = "package kafka\nimport \"github.com/segmentio/kafka-go\"\nfunc NewProducer(topic string) *kafka.Writer {\n\treturn &kafka.Writer{Topic: topic}\n}";
    let main = |topic| {
        format!(
            "package main\nimport \"shop/pkg/kafka\"\nfunc main() {{\n\tproducer := kafka.NewProducer(\"{topic}\")\n}}"
        )
    };
    let (till, stock) = (main("sales"), main("moves"));
    let files = [
        ("go.mod", "module shop"),
        ("pkg/kafka/writer.go", shared),
        ("till/main.go", &till),
        ("stock/main.go", &stock),
    ];
    assert_uses(&files, "stock > moves, > sales");
    assert!(repository(&files, &[]).estate.flows().iter().all(|it| it.library == "kafka-go"));
}

#[test]
fn a_call_through_an_interface_may_give_any_topic() {
    let members = "KafkaTemplate<String, String> out;\nvoid go() { toTopic(\"a\"); }\npublic void toTopic(String it) { out.send(it, sale); }";
    assert_spring(members, &[], "> a");
    let other =
        "package shop;\nclass Stock {\nSender sender;\nvoid go() { sender.toTopic(\"b\"); }\n}";
    assert_spring(members, &[("till/src/main/java/shop/Stock.java", other)], "> (unknown), > a");
}

#[test]
fn no_cut_or_change_of_a_source_file_causes_a_panic() {
    let sources = [
        (
            "A.java",
            "@KafkaListener(topics = {T.A, \"${a}\"}) class T { @Value(\"${b}\") String b; KafkaTemplate<A, B> t; private void f(String x) { t.send(x + this.b, c ? p.getQ().r() : List.of(x)); for (String y : z) { f(y); } } }",
        ),
        (
            "a.kt",
            "class T(@Value(\"\\${b}\") val t: KafkaTemplate<A, B>) { fun f(x: String) = with(t) { send(if (a) \"$x${A}\" else A ?: x, 1) } companion object { const val A = \"a\" } }",
        ),
        (
            "a.py",
            "import kafka as k\nclass S(BaseSettings):\n  t: str = f'{k.a}'\ndef f(self, *x, y=S().t):\n  for a, b in x: producer.send(cfg['topic'] or y.split(',') if a else self.t, [b])",
        ),
        (
            "a.ts",
            "import * as k from 'kafkajs'\nconst { a, b: c } = process.env\nexport default { t: `${a}` }\nconst f = async ({ x }, y = k.t) => producer.send({ topic: y! ?? (x as T), messages })",
        ),
        (
            "a.go",
            "import k \"segmentio/kafka-go\"\ntype C struct { T string `env:\"A\"` }\nfunc (c *C) f(x ...string) { for _, t := range x { w := &k.Writer{Topic: fmt.Sprintf(\"%s\", c.T)}; []k.Message{{Topic: t}} } }",
        ),
    ];
    for (name, text) in sources {
        let read = |text: String| {
            let files = [(name, text.as_bytes()), (BOOT.0, BOOT.1.as_bytes())];
            crate::try_estate(&files, &[]).err().is_none_or(|it| it.at.is_some())
        };
        let cuts = text
            .match_indices(|it: char| !it.is_alphanumeric() && it != ' ')
            .map(|it| it.0)
            .filter(|it| *it > 0);
        for cut in cuts {
            let (start, end) = text.split_at(cut);
            assert!(
                read(start.into()) && read(end.into()) && read(format!("{start}{}", &end[1..])),
                "{start}"
            );
        }
    }
}

#[test]
fn a_file_with_a_few_settings_keeps_those_of_the_helper_that_makes_its_client() {
    let helper = "from confluent_kafka import Producer\ndef make(extra):\n    return Producer({'acks': 1, **load(), **extra})";
    let user = "from kafka_helper import make\nproducer = make({'linger.ms': 5})\nproducer.produce('a', b'x')";
    let flows =
        repository(&[("till/kafka_helper.py", helper), ("till/app.py", user)], &[]).estate.flows();
    assert_eq!(
        (written(&flows, "acks"), written(&flows, "linger.ms")),
        (vec!["a=1".into()], vec!["a=5".into()])
    );
    // One is at the helper's `load`, and one where the user's file writes.
    assert_eq!(doubts(&flows[0]), [(highwater_import::CaveatKind::Unread, 3); 2]);
}

#[test]
fn a_producer_is_doubted_where_its_helper_shows_settings_only_for_a_consumer() {
    let helper = "from confluent_kafka import Consumer\ndef make(writing, reading):\n    own = {'enable.auto.commit': False}\n    return other(writing), Consumer({**own, **load(), **reading})";
    let user = "from confluent_kafka import KafkaError\nfrom kafka_helper import make\nproducer, consumer = make({'linger.ms': 5}, {})\nproducer.produce('a', b'x')";
    let flows =
        repository(&[("till/kafka_helper.py", helper), ("till/app.py", user)], &[]).estate.flows();
    let writer = flows.iter().find(|it| it.topic == "a").unwrap();
    assert!(
        doubts(writer).contains(&(highwater_import::CaveatKind::Unread, 4)),
        "{:?}",
        doubts(writer)
    );
}

#[test]
fn another_librarys_debug_makes_no_client() {
    let code = "from confluent_kafka import KafkaError\nPRODUCER = make({'linger.ms': 5})\nstart(disable_consumer=True)\nPRODUCER.produce('a', b'x')\napp.run(debug=True)";
    assert_uses(&[("till/web.py", code)], "> a");
}

#[test]
fn a_few_settings_do_not_clear_a_client_that_unseen_code_makes() {
    let code = "from confluent_kafka import KafkaError\nfrom company import make\nproducer = make({'linger.ms': 5})\nproducer.produce('a', b'x')";
    let flows = repository(&[("till/app.py", code)], &[]).estate.flows();
    assert_eq!(doubts(&flows[0]), [(highwater_import::CaveatKind::Unread, 4)]);
}

#[test]
fn code_that_writes_with_no_client_in_sight_is_listed() {
    let code =
        "from confluent_kafka import KafkaError\nproducer = make()\nproducer.produce('a', b'x')";
    let files = [("till/app.py", code), ("stock/producer.properties", "acks=all\nlinger.ms=5")];
    let inputs = files.map(|it| highwater_import::Input::new(it.0, it.1.into()));
    let survey = highwater_import::survey(inputs.into(), &Default::default()).unwrap();
    assert_eq!(Vec::from_iter(survey.unread.iter().map(|it| it.at.to_string())), ["till/app.py:3"]);
}

#[test]
fn a_shared_client_that_a_program_is_not_seen_to_use_is_not_blamed_on_it() {
    let shared = "package bus\nimport \"github.com/segmentio/kafka-go\"\nfunc Writer() *kafka.Writer { return &kafka.Writer{RequiredAcks: -1} }\nfunc Reader(t string) *kafka.Reader { return kafka.NewReader(kafka.ReaderConfig{GroupID: \"g\", Topic: t}) }";
    let main = "package main\nimport (\n\"x/pkg/bus\"\n\"github.com/segmentio/kafka-go\"\n)\nfunc main() { bus.Writer().WriteMessages(ctx, kafka.Message{Topic: \"a\"}) }";
    let files = [
        ("go.mod", "module x"),
        ("pkg/bus/bus.go", shared),
        ("cmd/till/main.go", main),
        ("cmd/stock/main.go", main),
    ];
    let is_doubted = |flow: &highwater_import::Flow| {
        flow.caveats.iter().any(|it| it.message.contains("in shared code"))
    };
    let flows = repository(&files, &[]).estate.flows();
    assert!(flows.iter().any(is_doubted), "{}", uses(&flows).join(", "));
    assert!(flows.iter().all(|it| is_doubted(it) == (it.topic == "(unknown)")));
    assert!(!repository(&files, &[("reads", "")]).estate.flows().iter().any(is_doubted));
}

#[test]
fn a_topic_that_is_set_or_replaced_later_is_not_missed() {
    let go = "package main\nimport \"github.com/segmentio/kafka-go\"\nfunc fail(m kafka.Message) {\n\tw := &kafka.Writer{}\n\tw.WriteMessages(ctx, kafka.Message{Topic: \"a\"})\n\tm.Topic = \"dead\"\n\tw.WriteMessages(ctx, m)\n}";
    assert_uses(&[("till/main.go", go)], "> a, > dead");
    let js = "require('kafkajs')\nconst producer = kafka.producer()\nproducer.send({ topic: 'a', messages, ...given })\nproducer.send({ ...given, topic: 'b', messages })";
    assert_uses(&[("till/app.js", js)], "> (unknown), > b");
}

#[test]
fn a_listener_has_boots_consumer_though_no_property_names_kafka() {
    let code = (
        "till/src/main/java/Till.java",
        "class Till {\n@KafkaListener(topics = \"${topic}\")\nvoid on(String it) {}\n}",
    );
    let flows = repository(&[(BOOT.0, "spring.application.name: till\ntopic: sales"), code], &[])
        .estate
        .flows();
    assert_eq!((uses(&flows), doubts(&flows[0])), (vec!["till < sales".into()], vec![]));
}

#[test]
fn a_bridge_sends_through_a_binding_or_to_a_topic_that_is_not_known() {
    let yaml =
        "spring.cloud.stream:\n  kafka.binder.brokers: a\n  bindings.sold-out-0.destination: sales";
    for (name, expected) in [("sold-out-0", "> sales"), ("other", "> (unknown), > sales")] {
        let code = format!(
            "class Till {{ StreamBridge bridge;\nvoid go() {{ bridge.send(\"{name}\", it); }} }}"
        );
        assert_uses(&[(BOOT.0, yaml), ("till/src/main/java/Till.java", &code)], expected);
    }
}

#[test]
fn a_file_with_too_many_calls_leaves_the_topics_unknown() {
    let made = (
        "till/app.py",
        "from kafka import KafkaProducer\nproducer = KafkaProducer()\nproducer.send('a', 1)",
    );
    assert_uses(
        &[made, ("till/topics.py", &"producer.send(topic, 1)\n".repeat(400))],
        "> (unknown), > a",
    );
}
