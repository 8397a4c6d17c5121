//! The topics that source code names.

use crate::flows::*;

pub const BOOT: (&str, &str) = (
    "till/src/main/resources/application.yml",
    "spring.kafka.bootstrap-servers: a:9092\napp:\n  topics:\n    paid: paid\n    many: a,b\n  open: ${SOME_TOPIC}\n",
);

#[track_caller]
pub fn assert_uses(files: &[(&str, &str)], expected: &str) {
    let found = uses(&repository(files, &[]).estate.flows()).join(", ").replace("till ", "");
    assert_eq!(found, expected, "{files:#?}");
}

#[track_caller]
pub fn assert_spring(members: &str, others: &[(&str, &str)], expected: &str) {
    let class =
        format!("package shop;\nimport org.springframework.kafka.*;\nclass Till {{\n{members}\n}}");
    assert_uses(
        &[&[BOOT, ("till/src/main/java/shop/Till.java", &class)], others].concat(),
        expected,
    );
}

#[test]
fn springs_listeners_are_followed_into_the_applications_properties() {
    for (topics, expected) in [
        (r#"topics = "orders""#, "< orders"),
        (r#"id = "x", topics = {"orders", "${app.topics.paid}"}"#, "< orders, < paid"),
        (r#"topics = "${app.other:spare}""#, "< spare"),
        (r##"topics = "#{'${app.topics.many}'.split(',')}""##, "< a, < b"),
        (r#"topics = {"orders", "${app.open}"}"#, "< (unknown), < orders"),
        (r#"topicPattern = "orders.all""#, "< (unknown)"),
        (r#"topicPartitions = @TopicPartition(topic = "one", partitions = "0")"#, "< one"),
    ] {
        assert_spring(&format!("@KafkaListener({topics})\nvoid on(String it) {{}}"), &[], expected);
    }
}

#[test]
fn springs_templates_are_followed_through_fields_and_constants() {
    let topics = (
        "till/src/main/java/shop/Topics.java",
        "package shop;\nfinal class Topics {\n  static final String PREFIX = \"shop.\";\n  static final String SALES = PREFIX + \"sales\";\n}",
    );
    let bound = (
        "till/src/main/java/shop/App.java",
        "package shop;\n@ConfigurationProperties(prefix = \"app\")\npublic record App(Names topics) {}",
    );
    for (members, expected) in [
        (r#"void go() { out.send("orders", key, it); mail.send("me", it); }"#, "> orders"),
        ("void go() { out.send(Topics.SALES, it); }", "> shop.sales"),
        (
            "@Value(\"${app.topics.paid}\")\nprivate String topic;\nvoid go() { out.send(topic, it); }",
            "> paid",
        ),
        (
            "private final String topic;\nTill(@Value(\"${app.topics.paid}\") String topic) { this.topic = topic; }\nvoid go() { out\n.send(this.topic, it); }",
            "> paid",
        ),
        ("private final App app;\nvoid go() { out.send(app.topics().paid(), it); }", "> paid"),
        (
            r#"void go() { var it = new ProducerRecord<String, Sale>("orders", sale); out.send(it); }"#,
            "> orders",
        ),
        (
            r#"void go() { out.send(withPayload(it).setHeader(KafkaHeaders.TOPIC, "orders").build()); }"#,
            "> orders",
        ),
        (r#"void go() { out.send(big ? "large" : "small", it); }"#, "> large, > small"),
        (
            "void go() { put(\"a\", it); put(\"b\", it); }\nprivate void put(String to, Sale it) { out.send(to, it); }",
            "> a, > b",
        ),
        // A file that is not read may call this one.
        (
            "void go() { put(\"a\", it); }\npublic void put(String to, Sale it) { out.send(to, it); }",
            "> (unknown), > a",
        ),
        (
            "String topic = \"a\";\npublic void put(String topic) { out.send(topic, it); }",
            "> (unknown)",
        ),
        (
            r#"void go() { out.send("orders", it); out.send("eu-" + it.kind(), it); }"#,
            "> (unknown), > orders",
        ),
    ] {
        assert_spring(
            &format!("private KafkaTemplate<String, Sale> out;\n{members}"),
            &[topics, bound],
            expected,
        );
    }
}

#[test]
fn kotlin_is_read_as_java_is() {
    let code = r#"import org.springframework.kafka.core.KafkaTemplate
class Till(
    private val out: KafkaTemplate<String, String>,
    @Value("\${app.topics.paid}") private val topic: String,
) {
    @KafkaListener(topics = [IN, "\${app.other:spare}"])
    fun on(it: String) {
        out.send(topic, it)
        out.send("$IN-copy", it)
    }

    companion object {
        const val IN = "orders"
    }
}"#;
    assert_uses(
        &[BOOT, ("till/src/main/kotlin/Till.kt", code)],
        "< orders, < spare, > orders-copy, > paid",
    );
}

#[test]
fn a_template_has_boots_producer_though_the_properties_show_only_a_consumer() {
    let yaml = "spring.kafka:\n  consumer.group-id: a\n  properties.linger.ms: 7";
    let code = "class Till { KafkaTemplate<String, String> out;\nvoid go() { out.send(\"orders\", it); } }";
    let flows = of(&[(BOOT.0, yaml), ("till/src/main/java/Till.java", code)]);
    assert_eq!(written(&flows, "linger.ms"), ["orders=7"]);
    assert_eq!(doubts(&flows[0]), []);
}

#[test]
fn a_topic_that_code_creates_has_the_name_of_its_constant() {
    let code = r#"class Topics {
  static final String ORDERS = "orders";
  NewTopic orders() { return TopicBuilder.name(ORDERS).partitions(4).replicas(2).build(); }
  NewTopic paid(@Value("${app.topics.paid}") String name) { return new NewTopic(name, 1, (short) 3); }
}"#;
    let flows = of(&[BOOT, ("till/src/main/java/Topics.java", code)]);
    let topics = flows.iter().map(|it| &it.scenario.as_ref().unwrap().topics[0]);
    let topics: Vec<_> = topics.map(|it| (it.name.as_str(), it.replication_factor)).collect();
    assert_eq!(topics, [("orders", Some(2)), ("paid", Some(3))]);
}

#[test]
fn the_java_client_and_streams_name_their_topics() {
    let client = r#"import org.apache.kafka.clients.consumer.KafkaConsumer;
class Till { void go() {
  props.put("bootstrap.servers", "a"); props.put("group.id", "a");
  try (var in = new KafkaConsumer<String, String>(props)) {
    in.subscribe(Arrays.asList("a", System.getenv().getOrDefault("TOPIC", "b")));
    flux.subscribe(it -> log(it));
  }
} }"#;
    assert_uses(&[("till/src/main/java/Till.java", client)], "< a, < b");
    let streams = r#"import org.apache.kafka.streams.StreamsBuilder;
class Till { void go(StreamsBuilder builder) {
  props.put(StreamsConfig.APPLICATION_ID_CONFIG, "till");
  props.put(StreamsConfig.producerPrefix("acks"), "1");
  builder.<String, String>stream("in").filter((k, v) -> list.stream().anyMatch(v::equals))
    .to("out", Produced.with(a, b));
} }"#;
    let files = [("till/src/main/java/Till.java", streams)];
    assert_uses(&files, "< in, > out");
    assert!(written(&of(&files), "acks").contains(&"out=1".into()));
}

#[test]
fn python_is_followed_through_modules_and_variables() {
    let settings = (
        "till/settings.py",
        "import os\nORDERS_TOPIC = os.environ.get('ORDERS', 'orders')\nclass Topics:\n    PAID = 'paid'\n",
    );
    for (code, expected) in [
        ("out.send('a', b'x')\nsocket.send('b', 1)", "> a"),
        ("import settings\nout.send(settings.ORDERS_TOPIC, value=it)", "> orders"),
        (
            "from settings import ORDERS_TOPIC, Topics\nout.send(topic=f'{ORDERS_TOPIC}.eu', value=1)\nout.send(Topics.PAID, 1)",
            "> orders.eu, > paid",
        ),
        ("with KafkaProducer() as it:\n    it.send('a', 1)\nbus.send('b', value=1)", "> a, > b"),
        ("for name in ['a', 'b']:\n    out.send(name, 1)", "> a, > b"),
        ("topic = 'a'\ndef put(topic):\n    out.send(topic, 1)", "> (unknown)"),
        (
            "def put(it, topic='a'):\n    out.send(topic, it)\nif __name__ == '__main__':\n    put(1)\n    put(2, topic='b')",
            "> a, > b",
        ),
        (
            "class Till:\n    def __init__(self):\n        self.topic = 'a'\n    def put(self):\n        out.send(self.topic, 1)",
            "> a",
        ),
        ("\"\"\"As in:\nout.send('example', 1)\n\"\"\"\nout.send('a', 1)", "> a"),
        ("out.send(os.environ['NOWHERE'], 1)\nout.send('user:secret@host', 1)", "> (unknown)"),
        ("out.send('a', 1)\nc = KafkaConsumer('b', 'c', group_id='g')", "< b, < c, > a"),
    ] {
        let code = format!(
            "from kafka import KafkaProducer\nout = KafkaProducer(bootstrap_servers='a')\n{code}"
        );
        assert_uses(
            &[("till/app.py", &code), settings, ("till/requirements.txt", "kafka-python==2.2.0")],
            expected,
        );
    }
}

#[test]
fn a_variable_has_the_value_of_the_applications_own_container() {
    let code = "from confluent_kafka import Producer\np = Producer({'bootstrap.servers': 'a'})\np.produce(os.getenv('TOPIC', 'spare'), b'x')";
    let service = |name: &str| {
        format!(
            "services:\n  {name}:\n    image: x/{name}\n    environment:\n      KAFKA_URL: a\n      TOPIC: given\n"
        )
    };
    assert_uses(&[("till/app.py", code), ("compose.yml", &service("till"))], "> given");
    assert_uses(&[("till/app.py", code), ("till/.env", "TOPIC=given")], "> given");
    // Nothing tells whether this one runs it.
    assert_uses(
        &[("till/app.py", code), ("compose.yml", &service("worker"))],
        "> (unknown), > spare",
    );
    let flows = repository(&[("till/app.py", code)], &[]).estate.flows();
    let stated = flows[0].assumptions.iter().find(|it| it.name == "writes").unwrap();
    assert_eq!(
        stated.to_string(),
        "writes=spare (assumed: no file sets TOPIC, so its fallback holds for till/app.py:3)"
    );
}

#[test]
fn each_of_two_producers_keeps_its_own_topic() {
    let code = "from kafka import KafkaProducer\nfast = KafkaProducer(acks=0)\nsafe = KafkaProducer(acks='all')\nfast.send('clicks', 1)\nsafe.send('orders', 1)";
    assert_eq!(written(&of(&[("app.py", code)]), "acks"), ["clicks=0", "orders=all"]);
}

#[test]
fn javascript_is_followed_through_objects_and_imports() {
    let config = (
        "till/src/config.js",
        "module.exports = {\n  kafka: { topic: process.env.TOPIC || 'orders' },\n  paidTopic: 'paid',\n}",
    );
    let names = (
        "till/src/topics.ts",
        "export enum Topics {\n  Sales = 'sales',\n}\nexport const DEAD: string = 'dead'",
    );
    for (code, expected) in [
        ("await producer.send({ topic: 'a', messages })\nres.send({ topic: 'b' })", "> a"),
        (
            "const config = require('./config')\nconst topic = config.kafka.topic\nproducer.send({ topic, messages })\nproducer.send({ topic: config.paidTopic, messages })",
            "> orders, > paid",
        ),
        (
            "import { Topics, DEAD } from './topics'\nproducer.send({ topic: `${DEAD}.eu`, messages })\nproducer.send({ topic: Topics.Sales, messages })",
            "> dead.eu, > sales",
        ),
        (
            "producer.sendBatch({ topicMessages: [{ topic: 'a', messages }, { topic: 'b', messages }] })",
            "> a, > b",
        ),
        (
            "const topic = 'a'\nexport const put = async ({ topic }) => {\n  await producer.send({ topic, messages })\n}",
            "> (unknown)",
        ),
        ("producer.send({ topic: 'a', messages })\nproducer.send(record)", "> (unknown), > a"),
        (
            "producer.send({ topic: 'a', messages })\nconst c = kafka.consumer({ groupId: 'g' })\nc.subscribe({ topics: ['b', /c.*/] })",
            "< (unknown), < b, > a",
        ),
    ] {
        let code = format!(
            "const {{ Kafka }} = require('kafkajs')\nconst kafka = new Kafka({{ brokers }})\nconst producer = kafka.producer()\n{code}"
        );
        assert_uses(&[("till/src/app.js", &code), config, names], expected);
    }
    let module = (
        "till/src/main.ts",
        "createMicroservice(App, { transport: Transport.KAFKA, options: { consumer: { groupId: 'g' } } })",
    );
    let handler = (
        "till/src/sales.ts",
        "import { KafkaContext } from '@nestjs/microservices'\nclass Sales {\n  @EventPattern('sales')\n  on(it) {}\n}",
    );
    assert_uses(&[module, handler], "< sales");
}

#[test]
fn each_of_gos_libraries_names_its_topics() {
    let module = ("till/go.mod", "module till");
    let names = (
        "till/internal/topics/topics.go",
        "package topics\nconst (\n\tOrders = \"orders\"\n\tPaid string = \"paid\"\n)",
    );
    for (library, code, expected) in [
        (
            "\"github.com/IBM/sarama\"",
            "p, _ := sarama.NewSyncProducer(b, sarama.NewConfig())\np.SendMessage(&sarama.ProducerMessage{Topic: topics.Orders})",
            "> orders",
        ),
        (
            "\"github.com/IBM/sarama\"",
            "g, _ := sarama.NewConsumerGroup(b, \"g\", sarama.NewConfig())\ng.Consume(ctx, []string{\"a\", topics.Paid}, h)",
            "< a, < paid",
        ),
        (
            "\"github.com/IBM/sarama\"",
            "name := \"a\"\nflag.StringVar(&name, \"t\", \"\", \"\")\np, _ := sarama.NewSyncProducer(b, sarama.NewConfig())\np.SendMessage(&sarama.ProducerMessage{Topic: name})",
            "> (unknown), > a",
        ),
        (
            "\"github.com/twmb/franz-go/pkg/kgo\"",
            "c, _ := kgo.NewClient(kgo.ConsumerGroup(\"g\"), kgo.ConsumeTopics(\"a\", \"b\"))\nc.ProduceSync(ctx, &kgo.Record{Topic: \"c\"})",
            "< a, < b, > c",
        ),
        (
            "\"github.com/segmentio/kafka-go\"",
            "w := &kafka.Writer{Topic: getEnv(\"OUT\", \"a\")}\nr := kafka.NewReader(kafka.ReaderConfig{GroupID: \"g\", Topic: \"b\"})\nw.WriteMessages(ctx, kafka.Message{Value: v})",
            "< b, > a",
        ),
        (
            "kg \"github.com/segmentio/kafka-go\"",
            "w := &kg.Writer{}\nw.WriteMessages(ctx, []kg.Message{{Topic: \"a\"}, {Topic: m.Topic}}...)",
            "> (unknown), > a",
        ),
        (
            "\"github.com/confluentinc/confluent-kafka-go/v2/kafka\"",
            "topic := \"a\"\np, _ := kafka.NewProducer(&kafka.ConfigMap{\"bootstrap.servers\": b})\np.Produce(&kafka.Message{TopicPartition: kafka.TopicPartition{Topic: &topic}}, nil)",
            "> a",
        ),
        (
            "\"github.com/confluentinc/confluent-kafka-go/v2/kafka\"",
            "c, _ := kafka.NewConsumer(&kafka.ConfigMap{\"bootstrap.servers\": b, \"group.id\": \"g\"})\nc.SubscribeTopics([]string{\"a\", \"^b.*\"}, nil)",
            "< (unknown), < a",
        ),
    ] {
        let code = format!(
            "package main\nimport (\n\t{library}\n\t\"till/internal/topics\"\n)\nfunc main() {{\n{code}\n}}"
        );
        assert_uses(&[("till/main.go", &code), module, names], expected);
    }
}

#[test]
fn a_go_field_has_what_its_tag_or_its_literals_give_it() {
    let code = r#"package main
import "github.com/segmentio/kafka-go"
type Config struct {
	Out string `env:"OUT" envDefault:"a"`
}
type Till struct {
	topic string
}
func newKafkaTill(topic string) *Till { return &Till{topic: topic} }
func (t *Till) run(cfg Config) {
	w := &kafka.Writer{Topic: cfg.Out}
	r := kafka.NewReader(kafka.ReaderConfig{GroupID: "g", Topic: t.topic})
}
func main() { newKafkaTill("b").run(load()) }"#;
    assert_uses(&[("till/main.go", code)], "< b, > a");
}

#[test]
fn another_applications_constant_of_the_same_name_is_not_taken() {
    let app = "from kafka import KafkaProducer\nfrom names import TOPIC\nKafkaProducer(acks=1)\nproducer.send(TOPIC, 1)";
    let files = [
        ("a/app.py", app),
        ("a/names.py", "import os\nTOPIC = 'one'"),
        ("b/app.py", app),
        ("b/names.py", "import os\nTOPIC = 'two'"),
    ];
    assert_uses(&files, "a > one, b > two");
}

#[test]
fn names_that_lead_in_circles_or_multiply_are_unknown() {
    let doubling: String = (0..60).map(|it| format!("t{} = t{it} + t{it}\n", it + 1)).collect();
    let nested = format!("t60 = {}'a'{}\n", "[".repeat(5_000), "]".repeat(5_000));
    for names in ["t60 = t59\nt59 = t60\n".into(), format!("t0 = 'a'\n{doubling}"), nested] {
        let code = format!(
            "from kafka import KafkaProducer\np = KafkaProducer(acks=1)\n{names}p.send(t60, 1)\np.send('b', 1)"
        );
        assert_uses(&[("till/app.py", &code)], "> (unknown), > b");
    }
}
