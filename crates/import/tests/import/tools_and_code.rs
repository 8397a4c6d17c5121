//! What Kafka's tools print, logs, JSON, and settings inside source code.

use serde_json::json;

use crate::*;

#[test]
fn reads_old_describe_output() {
    let import = paste(
        "Topic:a  PartitionCount:2  ReplicationFactor:2  Configs:cleanup.policy=compact,delete,min.insync.replicas=2\n  Topic: a  Partition: 0  Leader: 1  Replicas: 1,4  Isr: 1\n  Topic: a  Partition: 1  Leader: 2  Replicas: 2,3  Isr: 2,3\nTopic:__consumer_offsets  PartitionCount:50  ReplicationFactor:1  Configs:\nConfigs for topic 'a' are retention.ms=1000\nConfigs for user-principal 'x' are SCRAM-SHA-256=salt=hunter2\n",
    );
    assert_reads(
        &import,
        json!({
            "brokers": 4,
            "broker": {"offsets.topic.replication.factor": "1"},
            "topics": {"a": {"partitions": 2, "replication_factor": 2, "config": {"cleanup.policy": "compact,delete", "min.insync.replicas": "2", "retention.ms": "1000"}}},
        }),
    );
}

#[test]
fn what_a_broker_reports_beats_its_file_in_either_order() {
    let live = (
        "live",
        "Default configs for brokers in the cluster are:\n  min.insync.replicas=1 sensitive=false synonyms={}\nDynamic configs for topic t are:\n  flush.messages=1 sensitive=false synonyms={}\n",
    );
    let file = ("server.properties", "node.id=1\nmin.insync.replicas=2");
    for import in [files(&[live, file]), files(&[file, live])] {
        assert_reads(&import, json!({"broker": {"min.insync.replicas": "1"}}));
        assert_eq!(import.scenario.topics[0].config.get("flush.messages"), Some("1"));
    }
}

#[test]
fn reads_dumps_behind_any_log_prefix() {
    let lines = [
        "INFO ProducerConfig values: ",
        "\tacks = 0",
        "\tretries = 4",
        "Mail is ready, retries = 2",
        "INFO AdminClientConfig values: ",
        "\tretries = 9",
        "INFO Kafka version: 7.4.1-ccs",
    ];
    let prefixed = |prefix: &str| lines.map(|line| format!("{prefix}{line}\n")).concat();
    let logs = [
        prefixed("app-1  | "),
        prefixed("2025-01-01T10:00:00.123Z stdout F "),
        prefixed("\u{1b}[36mapp_1 |\u{1b}[0m "),
        format!(r#"{{"level":"INFO","message":"{}"}}"#, lines.join("\\n").replace('\t', "\\t")),
        lines
            .map(|line| {
                format!("{{\"log\":\"{}\\n\",\"stream\":\"stdout\"}}\n", line.replace('\t', "\\t"))
            })
            .concat(),
    ];
    for log in logs {
        assert_reads(
            &paste(&log),
            json!({"kafka": "3.4", "producer": {"acks": "0", "retries": "4"}}),
        );
    }
}

#[test]
fn a_logged_default_is_not_a_choice() {
    // Chosen, these two would be refused together.
    let import = paste(
        "ConsumerConfig values:\n\tgroup.protocol = consumer\n\tsession.timeout.ms = 45000\n",
    );
    assert_eq!(import.scenario.consumers[0].config.get("session.timeout.ms"), None);
}

#[test]
fn reads_a_java_producer() {
    let import = paste(
        r#"
        Properties props = new Properties();
        props.put(ProducerConfig.ACKS_CONFIG, "all"); // was: props.put("acks", "0");
        /* props.put("linger.ms", 99);
           props.put("batch.size", 1); */
        props.put(ProducerConfig.RETRIES_CONFIG,
                  Integer.toString(Integer.MAX_VALUE));
        props.setProperty("delivery.timeout.ms", String.valueOf(2 * 60_000));
        props.put(ProducerConfig.LINGER_MS_CONFIG, linger);
        admin.createTopics(List.of(new NewTopic("orders", 6, (short) 2)));
    "#,
    );
    assert_reads(
        &import,
        json!({
            "producer": {"acks": "all", "retries": "2147483647", "delivery.timeout.ms": "120000"},
            "topics": {"orders": {"partitions": 6, "replication_factor": 2, "config": {}}},
        }),
    );
    assert_warns(&import, &[(9, "ProducerConfig.LINGER_MS_CONFIG", "cannot be worked out")]);
}

#[test]
fn librdkafkas_bindings_are_told_apart() {
    let snippets = [
        "conf = {'bootstrap.servers': 'a:1', 'group.id': 'g',\n        'auto.offset.reset': 'smallest', 'enable.auto.commit': False}",
        "c, err := kafka.NewConsumer(&kafka.ConfigMap{\n\t\"group.id\": \"g\",\n\t\"auto.offset.reset\": \"earliest\",\n\t\"enable.auto.commit\": false,\n})",
        "const consumer = new Kafka.KafkaConsumer({\n  'group.id': 'g',\n  'enable.auto.commit': false, // by hand\n}, { 'auto.offset.reset': 'beginning' });",
        "using Confluent.Kafka;\nvar config = new ConsumerConfig { GroupId = \"g\", AutoOffsetReset = AutoOffsetReset.Earliest, EnableAutoCommit = false };",
        "{\n\t\"consumer\": {\n\t\t// by hand\n\t\t\"group.id\": \"g\", \"auto.offset.reset\": \"earliest\", \"enable.auto.commit\": false\n\t}\n}",
    ];
    for snippet in snippets {
        let import = paste(snippet);
        assert_reads(
            &import,
            json!({"consumer": {"group.id": "g", "auto.offset.reset": "earliest", "enable.auto.commit": "false"}}),
        );
        assert_eq!(assumption(&import, "consumer-client"), "librdkafka", "{snippet}");
    }
}

#[test]
fn other_libraries_settings_are_listed_under_javas_names() {
    let python = paste(
        "from kafka import KafkaProducer\np = KafkaProducer(acks='all', retries=3, linger_ms=10)\n",
    );
    assert_reads(&python, json!({"producer": {"acks": "all", "retries": "3", "linger.ms": "10"}}));
    assert_warns(&python, &[]);
    let go = paste(
        "config := sarama.NewConfig()\nconfig.Producer.RequiredAcks = sarama.WaitForAll\nconfig.Producer.Retry.Max = 10\n",
    );
    assert_reads(&go, json!({"producer": {"acks": "all", "retries": "10"}}));
}

#[test]
fn reads_topics_from_terraform_and_commands() {
    let topic = json!({"topics": {"logs": {"partitions": 9, "replication_factor": 2, "config": {"min.insync.replicas": "2"}}}, "broker": {}});
    assert_reads(
        &paste(
            "resource \"kafka_topic\" \"t\" {\n  name = \"logs\"\n  replication_factor = 2\n  partitions = 9\n  config = {\n    \"min.insync.replicas\" = \"2\"\n  }\n}\n",
        ),
        topic.clone(),
    );
    assert_reads(
        &paste(
            "$ kafka-topics.sh --create --topic logs --partitions 9 \\\n    --replication-factor=2 --config min.insync.replicas=2\nCreated topic logs.\n",
        ),
        topic,
    );
}

#[test]
fn json_is_for_librdkafka_unless_its_keys_are_javas() {
    assert_eq!(assumption(&paste(r#"{"acks": 1}"#), "producer-client"), "librdkafka");
    assert_eq!(assumption(&paste(r#"{"acks": 1, "max.block.ms": 5}"#), "producer-client"), "java");
}

#[test]
fn the_code_around_a_long_heredoc_is_not_taken_for_settings() {
    let settings = "num.io.threads=8\n".repeat(20);
    let import =
        paste(&format!("resource \"x\" \"y\" {{\n p = <<EOF\n{settings}num.partitions=2\nEOF\n}}"));
    assert_reads(&import, json!({"broker": {"num.partitions": "2"}}));
    assert_warns(&import, &[]);
}

#[test]
fn a_topic_is_as_weak_as_its_least_replicated_partition() {
    let import = paste(
        "Topic: a PartitionCount: 2 ReplicationFactor: 3\n Topic: a Partition: 0 Replicas: 1,2,3\n Topic: a Partition: 1 Replicas: 2\n",
    );
    assert_eq!(import.scenario.topics[0].replication_factor, Some(1));
    assert_warns(&import, &[(3, "", "fewer replicas")]);
}

#[test]
fn a_count_that_the_files_do_not_give_gets_a_warning() {
    for (text, line, key) in [
        (
            "resource \"kafka_topic\" \"t\" {\n name = \"a\"\n replication_factor = var.rf\n}",
            3,
            "replication_factor",
        ),
        ("kafka-topics.sh --create --topic a --replication-factor $RF", 1, "replication-factor"),
        ("kind: KafkaTopic\nmetadata: {name: a}\nspec:\n  replicas: ${REPLICAS}", 4, "replicas"),
        (
            "kind: KafkaTopic\nmetadata: {name: a}\nspec:\n  replicas: {{ .Values.replicas }}",
            4,
            "replicas",
        ),
        ("topics:\n- name: a\n  partitions: 1\n  replicationFactor: ${RF}", 4, "replicationFactor"),
    ] {
        assert_warns(&paste(text), &[(line, key, "a check tries several")]);
    }
}

#[test]
fn an_expression_is_worked_out_whole_or_not_at_all() {
    let import = paste("p.put(\"buffer.memory\", 32 << 20);\np.put(\"batch.size\", 64 >> n);");
    assert_reads(&import, json!({"producer": {"buffer.memory": "33554432"}}));
    assert_warns(&import, &[(2, "batch.size", "cannot be worked out")]);
}

#[test]
fn reads_dot_nets_constants_in_json() {
    let import = paste(
        r#"{"Kafka": {"Producer": {"Acks": "Leader"}, "Consumer": {"GroupId": "leader", "IsolationLevel": "ReadUncommitted"}}}"#,
    );
    assert_reads(
        &import,
        json!({"producer": {"acks": "1"}, "consumer": {"group.id": "leader", "isolation.level": "read_uncommitted"}}),
    );
    assert_eq!(assumption(&import, "producer-client"), "librdkafka");
}

#[test]
fn the_release_that_runs_beats_those_that_a_configuration_suits() {
    let import = paste(
        "kafka_version = \"3.7.x\"\nnumber_of_broker_nodes = 3\nkafka_versions = [\"2.8.1\"]",
    );
    assert_reads(&import, json!({"kafka": "3.7"}));
}
