//! Code for kafka-python, aiokafka and confluent-kafka.

use highwater_scenario::OnError;

use crate::flows::*;

const AIO: &str = "from aiokafka import AIOKafkaConsumer, AIOKafkaProducer\n";

#[test]
fn keywords_are_followed_through_constants_and_dictionaries() {
    let code = |lines: &str| format!("{AIO}{lines}");
    assert_summaries(
        "a.py",
        &[
            (
                &code(
                    "ACKS: str = 'all'\nbase = {'linger_ms': 5}\nbase['max_batch_size'] = 32 * 1024\np = AIOKafkaProducer(acks=ACKS, value_serializer=lambda it: dumps(it, indent=1), **base)",
                ),
                "aiokafka writes acks=all linger_ms=5 max_batch_size=32768",
            ),
            (
                &code("acks = 'all'\ndef open(acks):\n    return AIOKafkaProducer(acks=acks)"),
                "aiokafka writes; producer.acks: 0 1 all",
            ),
            (
                &code("def open(**more):\n    return AIOKafkaProducer(**more)"),
                "aiokafka writes acks=all; Producer at a.py:3",
            ),
            (
                &code("conf = dict(acks=1)\nconf.update(load())\nAIOKafkaProducer(**conf)"),
                "aiokafka writes acks=1; Producer at a.py:3",
            ),
            (
                &code("class Mine(AIOKafkaProducer):\n    pass"),
                "aiokafka writes acks=all; Producer at a.py:2",
            ),
            (
                &code("AIOKafkaProducer(\n    acks=0,\n    retries=3,\n)"),
                "aiokafka writes acks=0; CannotStart at a.py:4",
            ),
            (
                &code("AIOKafkaProducer(acks=1, enable_idempotence=True)"),
                "aiokafka writes enable_idempotence=true; CannotStart at a.py:2",
            ),
            (&code("AIOKafkaConsumer('a')"), "aiokafka reads [none] group_id=unnamed"),
            (
                &code("AIOKafkaConsumer(group_id=f'a-{uuid.uuid4()}')"),
                "aiokafka reads [none] group_id=unnamed",
            ),
            (&code("AIOKafkaConsumer(group_id='real-time')"), "aiokafka reads group_id=real-time"),
            (
                "from confluent_kafka import Producer\nLINGER = 2 * 10\nProducer({'bootstrap.servers': a, 'linger.ms': LINGER})",
                "librdkafka writes linger.ms=20",
            ),
        ],
    );
}

#[test]
fn the_loop_shows_commits_and_what_follows_an_error() {
    let code = |auto: &str, body: &str| {
        format!(
            "{AIO}c = AIOKafkaConsumer(group_id='pay', enable_auto_commit={auto})\nasync for m in c:\n    {}",
            body.replace('\n', "\n    ")
        )
    };
    let manual = "aiokafka reads [sync] group_id=pay enable_auto_commit=false";
    let timed = "aiokafka reads group_id=pay enable_auto_commit=true";
    assert_summaries(
        "a.py",
        &[
            (&code("False", "await save(m)\nawait c.commit()"), manual),
            (
                &code("False", "await c.commit()\nawait save(m)"),
                &format!("{manual}; Consumer at a.py:4"),
            ),
            (&code("False", "await save(m)"), &format!("{manual}; Consumer at a.py:3")),
            (&code("True", "rows.append(m.value)"), &format!("{timed}; Consumer at a.py:4")),
            (
                &code("True", "try:\n    save(m)\nexcept Exception:\n    log.error('no')"),
                &format!("{timed}; Errors at a.py:6"),
            ),
            (&code("True", "try:\n    save(m)\nexcept Exception:\n    raise"), timed),
        ],
    );
    let closing = format!(
        "{AIO}c = AIOKafkaConsumer(group_id='pay')\ntry:\n    async for m in c:\n        save(m)\nfinally:\n    await c.stop()"
    );
    assert_eq!(consumer(&of(&[("a.py", &closing)])).on_error, Some(OnError::Close));
    let unseen = format!("{AIO}c = AIOKafkaConsumer(group_id='pay')");
    assert_eq!(consumer(&of(&[("a.py", &unseen)])).on_error, None);
}
