//! Code for KafkaJS and for Confluent's JavaScript client.

use highwater_import::CaveatKind;
use highwater_scenario::OnError;

use crate::flows::*;

const KAFKA: &str = "import { Kafka } from 'kafkajs'\nconst kafka = new Kafka({ brokers, retry: { retries: 8 } })\n";
const PROMISES: &str = "const { Kafka } = require('@confluentinc/kafka-javascript').KafkaJS\n";

#[test]
fn each_send_has_its_own_acks() {
    let code = |lines: &str| {
        format!("{KAFKA}export const producer = kafka.producer({{ acks: 0 }})\n{lines}")
    };
    let writes = |rest: &str| format!("kafkajs writes {rest}");
    assert_summaries(
        "a.ts",
        &[
            (&code("await producer.send({ topic, messages })"), &writes("acks=-1 retry.retries=8")),
            (
                &code(
                    "const ACKS = 1\nproducer.send({ topic, messages })\nproducer.send({ topic, acks: ACKS, messages })",
                ),
                &writes("acks=1 retry.retries=8"),
            ),
            (
                &code("const send = (it) => producer.send(it)"),
                &writes("retry.retries=8; producer.acks: 0 1 -1"),
            ),
            (&code(""), &writes("retry.retries=8; producer.acks: 0 1 -1")),
        ],
    );
    let user = ("app/pay.js", "producer.send({ topic: 'a', acks: 0, messages: [it] })");
    assert_eq!(
        summary(&of(&[("app/kafka.js", &code("")), user])),
        writes("acks=0 retry.retries=8")
    );
}

#[test]
fn retries_come_from_wherever_kafka_is_made() {
    let user = (
        "app/pay.js",
        "const producer = kafka.producer()\nproducer.send({ topic, messages: [it] })",
    );
    assert_eq!(
        summary(&of(&[("app/kafka.js", KAFKA), user])),
        "kafkajs writes acks=-1 retry.retries=8"
    );
    assert!(tries(&of(&[user])[0])[0].starts_with("producer.retries: 5 "));
    assert_eq!(doubts(&of(&[("app/kafka.js", KAFKA)])[0]), [(CaveatKind::Producer, 2)]);
}

#[test]
fn a_handler_is_read_wherever_the_file_defines_it() {
    let code = format!(
        "{KAFKA}async function handle({{ message }}) {{\n  try {{\n    await save(message)\n  }} catch {{}}\n}}\nkafka.consumer({{ groupId }}).run({{ eachMessage: handle }})"
    );
    assert_eq!(doubts(&of(&[("a.js", &code)])[0]), [(CaveatKind::Errors, 6)]);
}

#[test]
fn a_kafkajs_consumer_is_set_up_by_three_calls() {
    let code = |run: &str| {
        format!(
            "{KAFKA}const consumer = kafka.consumer({{ groupId: 'pay', sessionTimeout: 10 * 1000 }})\nawait consumer.subscribe({{ topic, fromBeginning: true }})\nawait consumer.run({{\n  {run}\n}}).catch(console.error)\nasync function later(it) {{}}"
        )
    };
    let reads = |auto: bool, rest: &str| {
        let how = if auto { "" } else { " [sync]" };
        format!(
            "kafkajs reads{how} groupId=pay autoCommit={auto} fromBeginning=true sessionTimeout=10000{rest}"
        )
    };
    let each =
        |body: &str| format!("eachMessage: async ({{ topic, message }}) => {{\n    {body}\n  }},");
    let manual = |body: &str| code(&format!("autoCommit: false, {}", each(body)));
    assert_summaries(
        "a.js",
        &[
            (&code(&each("await later(message)")), &reads(true, "")),
            (&code(&each("later(message)")), &reads(true, "; Order at a.js:7; Consumer at a.js:7")),
            (
                &code(&each(
                    "try {\n      await save(message)\n    } catch (e) {\n      console.log(e)\n    }",
                )),
                &reads(true, "; Errors at a.js:9"),
            ),
            (
                &manual("await save(message)\n    await consumer.commitOffsets([next])"),
                &reads(false, ""),
            ),
            (&manual("await save(message)"), &reads(false, "; Consumer at a.js:5")),
            (
                &code(
                    "eachBatch: async ({ batch, heartbeat, isStale }) => {\n    for (const it of batch.messages) {\n      if (isStale()) break\n      await save(it)\n      await heartbeat()\n    }\n  },",
                ),
                &reads(true, "; Skips at a.js:8"),
            ),
            (
                &code(
                    "eachBatchAutoResolve: false,\n  eachBatch: async ({ batch, resolveOffset, heartbeat }) => {\n    for (const it of batch.messages) {\n      await save(it)\n      resolveOffset(it.offset)\n      await heartbeat()\n    }\n  },",
                ),
                &reads(true, ""),
            ),
        ],
    );
}

#[test]
fn confluents_promise_api_is_librdkafka_that_stores_after_the_handler() {
    let code = |call: &str| format!("{PROMISES}const it = new Kafka().{call}");
    let consumer_code = code("consumer({ kafkaJS: { groupId: 'pay', fromBeginning: true } })");
    assert_summaries(
        "a.js",
        &[
            (
                &consumer_code,
                "librdkafka reads group.id=pay enable.auto.offset.store=false auto.offset.reset=earliest session.timeout.ms=30000",
            ),
            (
                &code("consumer({ 'group.id': 'pay', 'enable.auto.offset.store': false })"),
                "librdkafka reads group.id=pay enable.auto.offset.store=false; CannotStart at a.js:2",
            ),
            (
                &code("producer({ acks: 1, 'linger.ms': 9 })"),
                "librdkafka writes acks=1 linger.ms=9",
            ),
            (
                &code("producer()\nit.send({ topic, messages, acks: 1 })"),
                "librdkafka writes; CannotStart at a.js:3",
            ),
        ],
    );
    assert_eq!(consumer(&of(&[("a.js", &consumer_code)])).on_error, Some(OnError::Retry));
    let callbacks = "const Kafka = require('@confluentinc/kafka-javascript')\nnew Kafka.KafkaConsumer({ 'bootstrap.servers': a, 'group.id': 'pay' })";
    assert_summaries("a.js", &[(callbacks, "librdkafka reads group.id=pay")]);
}
