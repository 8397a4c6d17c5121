//! A fix is in the names and the syntax of the library or the framework.

use crate::patches::*;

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

#[test]
fn a_configuration_that_a_consumer_shares_takes_the_producers_settings() {
    let code = "func f() {\n\tc := sarama.NewConfig()\n>\tc.Producer.Idempotent = true\n>\tc.Net.MaxOpenRequests = 1\n\tc.Producer.RequiredAcks = sarama.WaitForAll\n\tsarama.NewAsyncProducer(hosts, c)\n\tsarama.NewConsumerGroup(hosts, \"a\", c)\n}\n";
    assert_edits(IDEMPOTENT, &[code]);
}

#[test]
fn a_plain_poll_loop_gets_the_call_that_stores_its_offsets() {
    let code = |setting: &str, body: &str| {
        format!(
            "from confluent_kafka import Consumer\nc = Consumer({{\n    'bootstrap.servers': hosts,\n    'group.id': 'a',\n{setting}}})\nwhile True:\n    msg = c.poll(1.0)\n{body}"
        )
    };
    let fixed = |body: &str| {
        patch_with(
            &[("app.py", code("", body).as_bytes())],
            &[],
            "consumer enable.auto.offset.store=false",
        )
    };
    let guard = "    if msg is None or msg.error():\n        continue\n";
    for body in [
        format!("{guard}    save(\n        msg.value(),\n    )\n"),
        "    if msg is None:\n        continue\n    if msg.error():\n        raise Failed(msg.error())\n    if is_new(msg):\n        save(msg)\n".into(),
    ] {
        let patch = fixed(&format!("{body}c.close()\n"));
        let expected = code("    'enable.auto.offset.store': False,\n", &format!("{body}    c.store_offsets(msg)\nc.close()\n"));
        assert_eq!(String::from_utf8_lossy(&patch.inputs[0].bytes), expected);
        assert!(patch.is_whole && patch.steps.is_empty(), "{:?}", patch.steps);
    }
    for body in [
        "    if msg is None:\n        continue\n    save(msg)\n".into(),
        "    if msg is not None and not msg.error():\n        save(msg)\n".into(),
        format!("{guard}    pool.submit(save, msg)\n"),
        format!("{guard}    batch.append(msg)\n"),
        format!("{guard}    msg = parse(msg)\n    save(msg)\n"),
        format!("{guard}    if is_old(msg):\n        continue\n    save(msg)\n"),
        format!("{guard}    try:\n        save(msg)\n    except Failed:\n        pass\n"),
    ] {
        let patch = fixed(&body);
        let has_call = patch.diffs.iter().any(|it| it.text.contains("store_offsets"));
        assert!(!has_call && !patch.is_whole, "{body}");
    }
}
