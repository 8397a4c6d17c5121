//! Log shippers, each with its own defaults for the library that it embeds.

use crate::flows::*;

#[test]
fn an_output_is_a_producer_of_the_embedded_library() {
    for (name, text, expected) in [
        (
            "logstash",
            "output {\n  if [a] {\n    kafka { topic_id => \"a\" }\n  }\n}",
            "java writes acks=1 linger.ms=0; Resends at pasted:3",
        ),
        (
            "logstash",
            "output {\n  kafka {\n    codec => json { charset => \"a\" }\n    acks => \"${ACKS:all}\"\n  }\n  http { retries => 0 }\n}",
            "java writes acks=all linger.ms=0; Resends at pasted:2",
        ),
        (
            "filebeat",
            "output.kafka:\n  hosts: [a]",
            "sarama writes Producer.RequiredAcks=WaitForLocal; Resends at pasted:1",
        ),
        (
            "filebeat",
            "filebeat.inputs:\n- type: log\noutput:\n  kafka:\n    required_acks: -1",
            "sarama writes Producer.RequiredAcks=WaitForAll; Resends at pasted:4",
        ),
        (
            "telegraf",
            "[[outputs.kafka]]\n  idempotent_writes = true\n[[outputs.file]]\n  max_retry = 0",
            "sarama writes Producer.RequiredAcks=WaitForAll Producer.Idempotent=true Net.MaxOpenRequests=1; Resends at pasted:1",
        ),
        (
            "opentelemetry-collector",
            "exporters:\n  kafka/logs:\n    brokers: [a]\nservice:\n  pipelines:\n    logs: {exporters: [kafka/logs]}",
            "franz-go writes RequiredAcks=LeaderAck DisableIdempotentWrite=true; Resends at pasted:2",
        ),
        (
            "fluent-bit",
            "[OUTPUT]\n    Name  kafka\n    rdkafka.request.required.acks 1",
            "librdkafka writes acks=1; Resends at pasted:2",
        ),
        (
            "fluent-bit",
            "pipeline:\n  outputs:\n    - name: kafka\n      brokers: a",
            "librdkafka writes; Resends at pasted:3",
        ),
        (
            "vector",
            "[sinks.out]\ntype = \"kafka\"\n[sinks.out.librdkafka_options]\n\"acks\" = \"0\"",
            "librdkafka writes acks=0; Resends at pasted:2",
        ),
        (
            "vector",
            "sources:\n  in:\n    type: kafka\n    group_id: a",
            "librdkafka reads group.id=unnamed; Consumer at pasted:3",
        ),
    ] {
        let flows = pasted(text);
        assert_eq!((&*flows[0].library, &*summary(&flows)), (name, expected), "{text}");
    }
}

#[test]
fn each_output_has_its_own_topic_and_settings() {
    let text =
        "output {\n  kafka { topic_id => \"a\" acks => \"0\" }\n  kafka { topic_id => \"b\" }\n}";
    assert_eq!(written(&pasted(text), "acks"), ["a=0", "b=1"]);
}
