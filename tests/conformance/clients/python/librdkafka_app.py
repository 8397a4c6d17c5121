"""librdkafka, through Confluent's Python binding: a poll loop on either side."""

import time
from functools import partial
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, Message, Producer

import application as app


def settings(job: app.Job) -> dict[str, Any]:
    return {"bootstrap.servers": ",".join(job.brokers), **job.config}


def settle(record: app.Record, error: KafkaError | None, message: Message) -> None:
    if error is None:
        app.report_acked(record, message.topic() or "", message.partition() or 0, message.offset())
    else:
        app.report("failed", record.index, error.name())


def produce(job: app.Job) -> None:
    producer = Producer(settings(job))
    try:
        for record in job.records:
            while record.seconds_left() > 0:
                producer.poll(record.seconds_left())
            send(producer, job.topics[0], record)
        while True:
            producer.poll(1)
    except KafkaException as fatal:
        # The reports of the records that it had queued come after the error.
        producer.flush(1)
        app.give_up(fatal.args[0].name())


def send(producer: Producer, topic: str, record: app.Record) -> None:
    app.report("sent", record.index)
    try:
        producer.produce(topic, record.value, record.key, on_delivery=partial(settle, record))
    except BufferError:
        app.report("failed", record.index, "_QUEUE_FULL")
    except KafkaException as refusal:
        app.report("failed", record.index, refusal.args[0].name())


def consume(job: app.Job) -> None:
    by_hand = {"enable.auto.commit": False} if job.commits_each else {}
    consumer = Consumer({"group.id": job.group, **by_hand, **settings(job)})
    consumer.subscribe(
        job.topics,
        on_assign=lambda _, partitions: app.report_partitions("assigned", partitions),
        on_revoke=lambda _, partitions: app.report_partitions("revoked", partitions),
    )
    while True:
        message = consumer.poll(1)
        if message is None:
            continue
        error = message.error()
        if error is None:
            handle(job, consumer, message)
        elif error.code() == KafkaError._MAX_POLL_EXCEEDED:
            app.report("left", "poll_timeout")
        else:
            app.report("error", error.name())


def handle(job: app.Job, consumer: Consumer, message: Message) -> None:
    topic, partition = message.topic() or "", message.partition() or 0
    record = (topic, partition, message.offset() or 0, message.value() or b"")
    app.report_record("delivered", *record)
    time.sleep(job.handler_seconds())
    app.report_record("processed", *record)
    try:
        if job.commits_each:
            consumer.commit(message=message, asynchronous=False)
        elif job.config.get("enable.auto.offset.store") == "false":
            consumer.store_offsets(message=message)
    except KafkaException as failure:
        app.report("error", failure.args[0].name())


app.serve(produce, consume)
