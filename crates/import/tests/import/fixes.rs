//! A fix edits the user's own file as its author would, or says what to do where it cannot.

use highwater_scenario::Owner;

use crate::patches::*;
use crate::*;

const IDEMPOTENT: &str = "producer acks=all, producer enable.idempotence=true";
const MIN_ISR: &str = "cluster min.insync.replicas=2";
const NOT_ALONE: &str = "Do not deploy the diff without these steps.";
const WIDER: &str = "topic replication.factor=3, topic min.insync.replicas=2";

#[test]
fn properties_and_pasted_text() {
    assert_edits(
        IDEMPOTENT,
        &[
            "# mine\n<acks = 1\n>acks = all\n>enable.idempotence = true\nlog.x=1\n",
            "key.serializer: a.\\\n  b\n>acks: all\n>enable.idempotence: true\n",
            "$ cat producer.properties\n<acks=0\n>acks=all\n>enable.idempotence=true\n$ ls\n",
            "We run:\n```\n<acks=1\n>acks=all\n>enable.idempotence=true\n```\n",
            "<producer.acks=1\n>producer.acks=all\n>producer.enable.idempotence=true\n",
            "connector.class=Source\n>producer.override.enable.idempotence=true\n",
            "kafka.bootstrap.servers=a:9092\nmp.messaging.outgoing.a.connector=smallrye-kafka\n>mp.messaging.outgoing.a.acks=all\n>mp.messaging.outgoing.a.enable.idempotence=true\n",
        ],
    );
    assert_edits(
        WIDER,
        &[
            "acks=all\n<replication.factor=2\n>replication.factor=3\n<min.insync.replicas=1\n>min.insync.replicas=2\n",
        ],
    );
}

#[test]
fn a_line_that_stops_the_program_is_mended_too() {
    let fixed = |comment: &str| {
        let text = format!("acks=1\nlinger.ms=5 # {comment}\n");
        let patch = patch_with(&[("a.properties", text.as_bytes())], &[], "producer acks=all");
        assert_eq!(import(&patch.inputs, &patch.choices).unwrap().flows()[0].caveats, []);
        patch
    };
    assert_eq!(fixed("for now").inputs[0].bytes, b"acks=all\n# for now\nlinger.ms=5\n");
    assert_tells(&fixed("swordfish"), &["Write just linger.ms=5, with no comment", NOT_ALONE]);
}

#[test]
fn line_endings_and_encodings_are_kept() {
    let edited =
        |bytes: &[u8]| patch_with(&[("my file", bytes)], &[], IDEMPOTENT).inputs.remove(0).bytes;
    assert_eq!(edited(b"#\r\nacks=1\r\n"), b"#\r\nacks=all\r\nenable.idempotence=true\r\n");
    assert_eq!(edited(b"# caf\xe9\nacks=1"), b"# caf\xe9\nacks=all\nenable.idempotence=true");
    let marked = "\u{feff}{\n \"acks\": 1\n}";
    let wanted = "\u{feff}{\n \"enable.idempotence\": \"true\",\n \"acks\": \"all\"\n}";
    assert_eq!(edited(marked.as_bytes()), wanted.as_bytes());
    let wide: Vec<u8> = "\u{feff}acks=1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let patch = patch_with(&[("wide", &wide)], &[], "producer acks=all");
    assert_steps(&patch, &["Set acks=all for the producer (see wide:1)."]);
}

#[test]
fn spring() {
    assert_edits(
        IDEMPOTENT,
        &[
            "spring:\n    kafka:\n        producer:\n<            acks: '1' # the leader only\n>            acks: 'all' # the leader only\n>            properties:\n>                enable.idempotence: true\n\n# next\nserver:\n    port: 1\n",
            "spring:\n  kafka:\n    producer:\n      properties:\n        linger.ms: 5\n>        enable.idempotence: true\n>      acks: all\n",
            "spring.kafka.producer.retries: 3\n>spring.kafka.producer.acks: all\n>spring.kafka.producer.properties.enable.idempotence: true\nother: 1\n",
            "spring.kafka:\n<  producer: {acks: 1}\n>  producer: {properties: {enable.idempotence: true}, acks: all}\n",
            "<spring.kafka.producer.acks=${ACKS:1}\n>spring.kafka.producer.acks=${ACKS:all}\n>spring.kafka.producer.properties.enable.idempotence=true\n",
            "<export SPRING_KAFKA_PRODUCER_ACKS=1\n>export SPRING_KAFKA_PRODUCER_ACKS=all\n>export SPRING_KAFKA_PRODUCER_PROPERTIES_ENABLE_IDEMPOTENCE=true\n",
            "<JAVA_OPTS=\"-Dspring.kafka.producer.acks=1\"\n>JAVA_OPTS=\"-Dspring.kafka.producer.properties.enable.idempotence=true -Dspring.kafka.producer.acks=all\"\n",
            "<SPRING_APPLICATION_JSON='{\"spring.kafka.producer.acks\":1}'\n>SPRING_APPLICATION_JSON='{\"spring.kafka.producer.properties.enable.idempotence\":\"true\", \"spring.kafka.producer.acks\":\"all\"}'\n",
            "spring.cloud.stream.kafka.binder:\n<  required-acks: 1\n>  required-acks: all\n>  producer-properties:\n>    enable.idempotence: true\n",
            "mp:\n  messaging:\n    outgoing:\n      orders:\n        connector: smallrye-kafka\n>        acks: all\n>        enable.idempotence: true\n",
        ],
    );
}

#[test]
fn spring_with_only_the_brokers_address() {
    let marked = "spring:\n  kafka:\n    bootstrap-servers:\n    - a:9092\n>    consumer:\n>      auto-offset-reset: earliest\n";
    assert_edits("consumer auto.offset.reset=earliest", &[marked]);
}

#[test]
fn spring_edits_the_active_profile() {
    let document = |profile, rest| {
        format!("---\nspring:\n  config.activate.on-profile: {profile}\n  kafka.producer:\n{rest}")
    };
    let marked = [
        "spring:\n  profiles.active: prod\n  kafka.producer:\n    acks: 0\n    properties:\n      linger.ms: 1\n".into(),
        document("prod", "<    acks: 1\n>    acks: all\n>    properties:\n>      enable.idempotence: true\n"),
        document("test", "    acks: 1\n"),
    ];
    assert_edits(IDEMPOTENT, &[&marked.concat()]);
}

#[test]
fn json_and_code() {
    assert_edits(
        IDEMPOTENT,
        &[
            "{\n<  \"request.required.acks\": 1,\n>  \"request.required.acks\": \"all\",\n>  \"enable.idempotence\": \"true\",\n  \"linger.ms\": 5\n}\n",
            "<{\"acks\": \"1\"}\n>{\"enable.idempotence\": \"true\", \"acks\": \"all\"}\n",
            "<p = Producer({'acks': 1})\n>p = Producer({'enable.idempotence': 'true', 'acks': 'all'})\n",
            "p = Producer({\n<    'acks': 1,\n>    'acks': 'all',\n<    'enable.idempotence': False})\n>    'enable.idempotence': True})\n",
            "<conf['acks'] = 1\n>conf['acks'] = 'all'\n>conf['enable.idempotence'] = 'true'\n",
            "<  p.put(ProducerConfig.ACKS_CONFIG, \"1\");\n>  p.put(ProducerConfig.ACKS_CONFIG, \"all\");\n>  p.put(\"enable.idempotence\", \"true\");\n  c.put(ConsumerConfig.GROUP_ID_CONFIG, \"g\");\n",
            "var c = new ProducerConfig {\n>  EnableIdempotence = true,\n<  Acks = Acks.Leader\n>  Acks = Acks.All\n};\n",
            "<{\"Kafka\": {\"Acks\": \"Leader\"}}\n>{\"Kafka\": {\"EnableIdempotence\": true, \"Acks\": \"All\"}}\n",
            "func f() {\n>\tc.Producer.Idempotent = true\n>\tc.Net.MaxOpenRequests = 1\n<\tc.Producer.RequiredAcks = sarama.WaitForLocal\n>\tc.Producer.RequiredAcks = sarama.WaitForAll\n}\n",
        ],
    );
    assert_edits(
        "producer acks=all",
        &["from kafka import KafkaProducer\np = KafkaProducer(\n<  acks=1,\n>  acks=\"all\",\n)\n"],
    );
}

#[test]
fn code_that_an_edit_could_break_gets_a_step() {
    let idempotence = "producer enable.idempotence=true";
    for text in [
        "if (fast)\n  p.put(ProducerConfig.ACKS_CONFIG, \"all\");\n",
        "a = Producer({\n 'acks': 'all',\n})\nb = Producer({\n 'acks': 'all',\n})\n",
        // The application may not read a key that it does not have yet.
        "shop.kafka.producer.acks=all\n",
    ] {
        assert_steps(
            &patch(text, idempotence),
            &["Set enable.idempotence=true for the producer (see mine:"],
        );
    }
    let expression = "p.put(ProducerConfig.RETRIES_CONFIG, 1 + 2);\n";
    assert_steps(&patch(expression, "producer retries=9"), &["Set retries=9"]);
    let kafka_js = patch("require('kafkajs');\nproducer.send({ acks: 1, password })", IDEMPOTENT);
    assert_steps(
        &kafka_js,
        &["Set acks to -1 in each send()", "Set idempotent to true in producer()"],
    );
}

#[test]
fn no_diff_shows_a_secret_or_a_host() {
    for text in [
        "{\"acks\": 1, \"sasl.password\": \"producer\"}",
        "{\"acks\": 1, \"bootstrap.servers\": \"kafka\"}",
        "spring.kafka.producer.acks: 1 # ask swordfish\nserver:\n  port: 1\n",
        "spring.kafka.producer.acks: 1 # 10.0.0.1\nserver:\n  port: 1\n",
        "spring.kafka.producer.acks: 1 # kafka:9092\nserver:\n  port: 1\n",
    ] {
        assert_steps(
            &patch(text, "producer acks=all"),
            &["Set acks=all for the producer (see mine:1)."],
        );
    }
    // A line after the last would change that one too, by ending it.
    assert_edits("producer acks=all", &["key.serializer=a\n>acks=all\nsasl.password=swordfish"]);
    let between = patch("sasl.password=a\nacks=1\nsasl.username=b\n", "producer acks=all");
    assert_eq!(between.diffs[0].text, "--- mine\n+++ mine\n@@ -2 +2 @@\n-acks=1\n+acks=all\n");
}

#[test]
fn compose_gives_it_to_every_node_that_needs_it() {
    let node = |name: &str, rest: &str| {
        format!("  {name}:\n    image: confluentinc/cp-kafka:8.1.0\n{rest}")
    };
    let services = [
        "services:\n".into(),
        node(
            "a",
            "    environment:\n      KAFKA_NODE_ID: 1\n>      KAFKA_MIN_INSYNC_REPLICAS: 2\n",
        ),
        node(
            "b",
            "    environment:\n    - \"KAFKA_NODE_ID=2\"\n>    - \"KAFKA_MIN_INSYNC_REPLICAS=2\"\n",
        ),
        node(
            "c",
            "    environment:\n<      KAFKA_MIN_INSYNC_REPLICAS: 1\n>      KAFKA_MIN_INSYNC_REPLICAS: 2\n",
        ),
        node("d", ">    environment:\n>      KAFKA_MIN_INSYNC_REPLICAS: \"2\"\n"),
        node(
            "e",
            "<    environment: {KAFKA_NODE_ID: 5}\n>    environment: {KAFKA_MIN_INSYNC_REPLICAS: 2, KAFKA_NODE_ID: 5}\n",
        ),
        node(
            "f",
            "    environment:\n      KAFKA_PROCESS_ROLES: controller\n>      KAFKA_MIN_INSYNC_REPLICAS: \"2\"\n",
        ),
        "  app:\n    image: mine\n".into(),
    ];
    let anchored = [
        "x-env: &env\n  KAFKA_NUM_PARTITIONS: 3\n>  KAFKA_MIN_INSYNC_REPLICAS: 2\nservices:\n"
            .into(),
        node("a", "    environment:\n      <<: *env\n      KAFKA_NODE_ID: 1\n"),
        node("b", "    environment: *env\n"),
    ];
    assert_edits(MIN_ISR, &[&services.concat(), &anchored.concat()]);
    let [plain, _] = sides(&services.concat());
    let flushing = patch(&plain, "cluster log.flush.interval.messages=1");
    assert_eq!(flushing.diffs[0].text.matches("KAFKA_LOG_FLUSH_INTERVAL_MESSAGES").count(), 5);
}

#[test]
fn a_variable_is_changed_where_it_is_defined() {
    let compose = "services:\n  a:\n    image: apache/kafka:3.9.0\n    environment:\n      KAFKA_MIN_INSYNC_REPLICAS: ${LEAST:-1}\n";
    let patch =
        patch_with(&[("compose.yml", compose.as_bytes()), (".env", b"LEAST=1\n")], &[], MIN_ISR);
    assert_eq!(patch.inputs[0].bytes, compose.as_bytes());
    assert_eq!(patch.inputs[1].bytes, b"LEAST=2\n");
    let shared = format!("{compose}  app:\n    image: mine\n    scale: ${{LEAST}}\n");
    let patch =
        patch_with(&[("compose.yml", shared.as_bytes()), (".env", b"LEAST=1\n")], &[], MIN_ISR);
    assert_eq!(patch.inputs[0].bytes, shared.replace("${LEAST:-1}", "2").as_bytes());
    assert_eq!(patch.inputs[1].bytes, b"LEAST=1\n");
}

#[test]
fn kubernetes_and_helm() {
    let pod = "apiVersion: apps/v1\nkind: StatefulSet\nspec:\n  replicas: 3\n  template:\n    spec:\n      containers:\n      - image: apache/kafka:3.9.0\n        env:\n";
    let strimzi =
        "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nspec:\n  kafka:\n    replicas: 3\n";
    let confluent =
        "apiVersion: platform.confluent.io/v1beta1\nkind: Kafka\nspec:\n  replicas: 3\n";
    assert_edits(
        MIN_ISR,
        &[
            &format!(
                "{pod}        - name: KAFKA_MIN_INSYNC_REPLICAS\n<          value: \"1\"\n>          value: \"2\"\n"
            ),
            &format!(
                "{pod}        - name: KAFKA_NUM_PARTITIONS\n          value: \"1\"\n>        - name: KAFKA_MIN_INSYNC_REPLICAS\n>          value: \"2\"\n"
            ),
            &format!(
                "{strimzi}>    config:\n>      min.insync.replicas: 2\n  entityOperator: {{}}\n"
            ),
            &format!("{strimzi}<    config: {{}}\n>    config: {{min.insync.replicas: 2}}\n"),
            &format!(
                "{confluent}>  configOverrides:\n>    server:\n>      - min.insync.replicas=2\n"
            ),
            "controller:\n  replicaCount: 3\nextraConfig: |\n  default.replication.factor=3\n>  min.insync.replicas=2\n",
        ],
    );
    let topic = |api| {
        format!(
            "apiVersion: {api}\nkind: KafkaTopic\nmetadata: {{name: a}}\nspec:\n<  replicas: 1\n>  replicas: 3\n"
        )
    };
    assert_edits(
        WIDER,
        &[
            &(topic("kafka.strimzi.io/v1beta2") + ">  config:\n>    min.insync.replicas: 2\n"),
            &(topic("platform.confluent.io/v1beta1")
                + ">  configs:\n>    min.insync.replicas: \"2\"\n"),
        ],
    );
}

#[test]
fn each_generation_of_bitnamis_chart() {
    let image = "image:\n  repository: bitnami/kafka\n  tag: 3.5.1\n";
    let chart = format!("{image}controller:\n  replicaCount: 3\n");
    let topics = "provisioning:\n  enabled: true\n  topics:\n";
    let bare = "    - name: a\n>      replicationFactor: 3\n>      config:\n>        min.insync.replicas: 2\n";
    let with_config = "    - name: b\n      config:\n        retention.ms: 1000\n>        min.insync.replicas: 2\n>      replicationFactor: 3\n";
    assert_edits(
        WIDER,
        &[
            &format!("{chart}{topics}{bare}"),
            &format!("{chart}{topics}{with_config}"),
            &format!(
                "{chart}overrideConfiguration:\n  num.partitions: 3\n>  default.replication.factor: 3\n>  min.insync.replicas: 2\n"
            ),
        ],
    );
    let old = format!("{image}replicaCount: 3\n>defaultReplicationFactor: 3\n");
    assert_edits("topic replication.factor=3", &[&old]);
}

#[test]
fn terraform_and_commands_that_create_topics() {
    let resource = "resource \"kafka_topic\" \"a\" {\n  name               = \"a\"\n<  replication_factor = 1\n>  replication_factor = 3\n";
    assert_edits(
        WIDER,
        &[
            &format!("{resource}>  config = {{\n>    \"min.insync.replicas\" = \"2\"\n>  }}\n}}\n"),
            &format!(
                "{resource}  config = {{\n    \"retention.ms\" = \"86400000\"\n>    \"min.insync.replicas\" = \"2\"\n  }}\n}}\n"
            ),
            "variable \"width\" {\n  default = 1\n}\nresource \"kafka_topic\" \"a\" {\n  name = \"a\"\n<  replication_factor = var.width\n>  replication_factor = 3\n>  config = {\n>    \"min.insync.replicas\" = \"2\"\n>  }\n}\n",
            "kafka-topics.sh --bootstrap-server a:9092 --create --topic a \\\n<  --replication-factor 1 \\\n>  --replication-factor 3 \\\n>  --config min.insync.replicas=2 \\\n  --partitions 3\n",
            "services:\n  init:\n    image: apache/kafka:4.1.0\n    command: >\n      kafka-topics.sh --bootstrap-server a:9092 --create\n      --topic a\n<      --replication-factor 1\n>      --replication-factor 3 --config min.insync.replicas=2\n",
            "<kafka-topics --bootstrap-server $B --create --topic a --partitions 3\n>kafka-topics --bootstrap-server $B --create --topic a --partitions 3 --replication-factor 3 --config min.insync.replicas=2\n",
        ],
    );
}

#[test]
fn a_heredoc_takes_no_quotes_from_the_code_around_it() {
    let marked = "resource \"aws_msk_configuration\" \"a\" {\n  server_properties = <<END\nnum.partitions = 3\n>min.insync.replicas = 3\nEND\n}\nresource \"x\" \"b\" {\n  config = {\n    \"linger.ms\" = 5\n  }\n}\n";
    assert_edits("cluster min.insync.replicas=3", &[marked]);
}

#[test]
fn hundreds_of_topics_are_all_edited() {
    let topic = |index| {
        format!(
            "---\napiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata:\n  name: t{index}\nspec:\n<  replicas: 1\n>  replicas: 3\n>  config:\n>    min.insync.replicas: 2\n"
        )
    };
    assert_edits(WIDER, &[&(0..400).map(topic).collect::<String>()]);
}

#[test]
fn a_tools_output_gets_commands() {
    let described = |name, changes| patch_with(&[("mine", &sample(name))], &[], changes);
    let command = "Run: kafka-configs.sh --bootstrap-server \"$BROKERS\" --alter --entity-type topics --entity-name orders --add-config flush.messages=1";
    assert_steps(
        &described("topics-describe.txt", "topic flush.messages=1"),
        &[command, "page.views"],
    );
    let brokers = described(
        "configs-describe-broker.txt",
        "topic unclean.leader.election.enable=false, cluster replica.lag.time.max.ms=9000",
    );
    let phrases = [
        "Set replica.lag.time.max.ms=9000 on every broker.",
        "brokers --entity-default --add-config unclean.leader.election.enable=false",
    ];
    assert_steps(&brokers, &phrases);
}

#[test]
fn a_topic_that_no_file_declares_changes_the_brokers_default() {
    let marked = "node.id=1\nprocess.roles=broker,controller\n<offsets.topic.replication.factor=1\n>offsets.topic.replication.factor=3\n>default.replication.factor=3\n>min.insync.replicas=2\n";
    assert_edits(WIDER, &[marked]);
    let patch = patch(&sides(marked)[0], WIDER);
    assert_tells(
        &patch,
        &[
            "reassign",
            "other brokers' files",
            "brokers --entity-default --add-config min.insync.replicas=2",
        ],
    );
    assert_eq!(patch.choices, Choices::default());
}

#[test]
fn more_replicas_bring_more_brokers() {
    let lone = "services:\n  a:\n    image: apache/kafka:3.9.0\n    environment:\n      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1\n";
    let patch = patch(lone, WIDER);
    assert_tells(&patch, &["Run 3 brokers in place of 1 (see mine:2)", "reassign", NOT_ALONE]);
    let flows = import(&patch.inputs, &patch.choices).unwrap().flows();
    assert_eq!(flows[0].caveats, []);
    assert_eq!(flows[0].scenario.as_ref().unwrap().topics[0].replication_factor, Some(3));
}

#[test]
fn an_upgrade_edits_the_tags_and_says_what_else_it_needs() {
    let upgrade = "cluster kafka=4.3";
    let images = "services:\n  a:\n<    image: apache/kafka:3.9.0\n>    image: apache/kafka:4.3.0\n  b:\n<    image: 'apache/kafka:${V:-3.9.0}'\n>    image: 'apache/kafka:${V:-4.3.0}'\n";
    let strimzi = "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nspec:\n  kafka:\n<    version: 3.8.0\n>    version: 4.3.0\n";
    assert_edits(upgrade, &[images, strimzi]);
    assert_tells(
        &patch(&sides(images)[0], upgrade),
        &["eligible.leader.replicas.version=1", NOT_ALONE],
    );
    let old = patch_with(&[("mine", &sample("compose-confluent.yml"))], &[], upgrade);
    assert_steps(&old, &["Migrate from ZooKeeper to KRaft"]);
    assert_eq!(import(&old.inputs, &old.choices).unwrap().kafka().to_string(), "4.3");
}

#[test]
fn strimzi_applies_the_minimum_itself() {
    let strimzi =
        "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nspec:\n  kafka:\n    version: 4.1.0\n";
    let patch = patch(strimzi, MIN_ISR);
    assert_eq!((patch.diffs.len(), patch.steps), (1, Vec::new()));
}

#[test]
fn an_edit_that_would_change_more_or_nothing_is_not_shown() {
    // The image drops its sample file, and so its internal topics' sizes, with the first variable.
    let bare = "services:\n  a:\n    image: apache/kafka:3.9.0\n";
    let flush = "cluster log.flush.interval.messages=1";
    assert_steps(&patch(bare, flush), &["Set log.flush.interval.messages=1 on every broker."]);
    let overruled =
        patch_with(&[("mine", b"acks=1\n")], &[("producer.acks", "0")], "producer acks=all");
    assert_steps(&overruled, &["Set acks=all"]);
}

#[test]
fn a_finding_points_at_the_line_that_decides() {
    let text = b"node.id=1\nprocess.roles=broker,controller\nmin.insync.replicas=1\n";
    let estate = try_estate(&[("mine", text)], &[]).unwrap();
    let line = |owner, key| {
        estate
            .place(&estate.flows()[0].change(owner, "producer", key, "2").unwrap())
            .map(|it| it.line)
    };
    assert_eq!(line(Owner::Topic(0), "min.insync.replicas"), Some(3));
    assert_eq!(line(Owner::Topic(0), "flush.messages"), Some(1));
    assert_eq!(line(Owner::Producer(0), "acks"), None);
}

#[test]
fn a_damaged_file_gets_diffs_that_apply() {
    let all = format!("{IDEMPOTENT}, {WIDER}, topic flush.messages=1, cluster kafka=4.3");
    let mut edited = 0;
    for name in ["application.yml", "compose-bitnami.yml", "strimzi-node-pools.yaml", "msk.tf"] {
        let text = String::from_utf8(sample(name)).unwrap();
        for at in (0..text.len()).step_by(97) {
            let damage = ["é", "\n", "\"", " ", "{", "- ", "\\"][at % 7];
            let damaged = [&text[..at], damage, &text[at..]].concat();
            if try_estate(&[("mine", damaged.as_bytes())], &[]).is_ok() {
                edited += patch(&damaged, &all).diffs.len();
            }
        }
    }
    assert!(edited > 10, "{edited}");
}

#[test]
fn a_step_tells_one_of_several_clients_by_its_place() {
    let text = "from confluent_kafka import Producer\na = Producer({'bootstrap.servers': k, 'acks': one()})\nb = Producer({'bootstrap.servers': k, 'acks': two(), 'linger.ms': 50})\n";
    let patch = patch_with(&[("app.py", text.as_bytes())], &[], "producer acks=all");
    assert_steps(&patch, &["Set acks=all for the producer (see app.py:2)."]);
}
