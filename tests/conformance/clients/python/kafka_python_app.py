"""kafka-python: `send()` with callbacks, and the consumer as an iterator."""

import time
from collections.abc import Iterable

from kafka import ConsumerRebalanceListener, KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError

import application as app


class Listener(ConsumerRebalanceListener):
    def on_partitions_assigned(self, assigned: Iterable[app.TopicPartition]) -> None:
        app.report_partitions("assigned", assigned)

    def on_partitions_revoked(self, revoked: Iterable[app.TopicPartition]) -> None:
        app.report_partitions("revoked", revoked)


def produce(job: app.Job) -> None:
    producer = KafkaProducer(bootstrap_servers=job.brokers, **job.keywords())
    for record in job.records:
        time.sleep(record.seconds_left())
        send(producer, job.topics[0], record)
    # The library closes a producer that nothing refers to.
    while True:
        time.sleep(1)


def send(producer: KafkaProducer, topic: str, record: app.Record) -> None:
    def fail(error: Exception) -> None:
        app.report("failed", record.index, type(error).__name__)

    app.report("sent", record.index)
    try:
        answer = producer.send(topic, value=record.value, key=record.key)
    except KafkaError as refusal:
        fail(refusal)
    else:
        answer.add_callback(lambda at: app.report_acked(record, at.topic, at.partition, at.offset))
        answer.add_errback(fail)


def consume(job: app.Job) -> None:
    by_hand = {"enable_auto_commit": False} if job.commits_each else {}
    keywords = by_hand | job.keywords()
    consumer = KafkaConsumer(bootstrap_servers=job.brokers, group_id=job.group, **keywords)
    consumer.subscribe(job.topics, listener=Listener())
    for message in consumer:
        record = (message.topic, message.partition, message.offset, message.value)
        app.report_record("delivered", *record)
        time.sleep(job.handler_seconds())
        app.report_record("processed", *record)
        try:
            if job.commits_each:
                consumer.commit()
        except KafkaError as failure:
            app.report("error", type(failure).__name__)


app.serve(produce, consume)
