//! A fix is in the names and the syntax of the library or the framework.

use crate::fixes::*;

const IDEMPOTENT: &str = "producer acks=all, producer enable.idempotence=true";

#[test]
fn edits_follow_the_librarys_own_code() {
    assert_edits(
        IDEMPOTENT,
        &[
            "func f() {\n\tc := sarama.NewConfig()\n>\tc.Producer.Idempotent = true\n>\tc.Net.MaxOpenRequests = 1\n>\tc.Producer.RequiredAcks = sarama.WaitForAll\n\tsarama.NewAsyncProducer(hosts, c)\n}\n",
            "kgo.NewClient(\n<\tkgo.RequiredAcks(kgo.LeaderAck()),\n<\tkgo.DisableIdempotentWrite(),\n>\tkgo.RequiredAcks(kgo.AllISRAcks()),\n)\n",
            "import aiokafka\np = AIOKafkaProducer(\n>    enable_idempotence=True,\n>    acks=\"all\",\n    bootstrap_servers=hosts,\n)\n",
            "require('kafkajs')\nconst producer = kafka.producer({\n>  idempotent: true,\n  allowAutoTopicCreation: false,\n})\nproducer.send({\n<  acks: 1,\n>  acks: -1,\n  messages,\n})\n",
        ],
    );
    assert_edits(
        "producer RequiredAcks=AllISRAcks, consumer GreedyAutoCommit=false",
        &[
            "package main\n\nimport \"github.com/twmb/franz-go/pkg/kgo\"\n\nfunc main() {\n\tcl, _ := kgo.NewClient(\n\t\tkgo.SeedBrokers(\"a:9092\"),\n<\t\tkgo.RequiredAcks(kgo.LeaderAck()),\n>\t\tkgo.RequiredAcks(kgo.AllISRAcks()),\n\t\tkgo.DisableIdempotentWrite(),\n\t\tkgo.ConsumerGroup(\"a\"),\n<\t\tkgo.GreedyAutoCommit(),\n\t)\n}\n",
        ],
    );
    assert_edits(
        "producer acks=all",
        &[
            "w := &kafka.Writer{\n>\tRequiredAcks: kafka.RequireAll,\n\tAddr: hosts,\n}\n",
            "output.kafka:\n<  required_acks: 1\n>  required_acks: -1\n",
            "output {\n  kafka {\n<    acks => \"0\"\n>    acks => \"all\"\n  }\n}\n",
        ],
    );
}

#[test]
fn steps_name_the_librarys_own_calls() {
    let reader =
        "r := kafka.NewReader(kafka.ReaderConfig{GroupID: \"a\"})\nm, _ := r.ReadMessage(ctx)";
    let binding = "spring.cloud.stream.bindings.a-in-0.destination=a";
    for (text, change, phrase) in [
        (
            "sarama.NewAsyncProducer(hosts, nil)",
            "producer acks=all",
            "Producer.RequiredAcks = sarama.WaitForAll",
        ),
        (
            "kgo.NewClient(hosts.Option, kgo.DisableIdempotentWrite())",
            "producer enable.idempotence=true",
            "Remove kgo.DisableIdempotentWrite()",
        ),
        (
            reader,
            "consumer commit=sync, consumer enable.auto.commit=false",
            "Use FetchMessage, then CommitMessages",
        ),
        (
            "import aiokafka\nAIOKafkaConsumer(group_id='a')",
            "consumer commit=sync",
            "Call commit() after",
        ),
        (
            "application.id=a\nbootstrap.servers=a:1\nacks=1",
            "output acks=all",
            "producer that writes the results",
        ),
        (binding, "consumer commit=sync", "Use a fixed group"),
        (binding, "consumer on_error=dead_letter", "enableDlq=true"),
        (
            "spring.kafka.consumer.group-id=a",
            "consumer on_error=dead_letter",
            "DeadLetterPublishingRecoverer",
        ),
    ] {
        assert_steps(&patch(text, change), &[phrase]);
    }
}

#[test]
fn a_fix_says_what_must_go_with_it() {
    let python = b"import confluent_kafka\nconf = {\n    'group.id': 'a',\n}\n";
    let store = patch_with(&[("a.py", python)], &[], "consumer enable.auto.offset.store=false");
    assert_tells(&store, &["with store_offsets."]);
    let unpinned = "from kafka import KafkaProducer\nKafkaProducer(\n    acks='all',\n)\n";
    assert_tells(
        &patch(unpinned, "producer enable.idempotence=true"),
        &["kafka-python 2.2 or later"],
    );
}
