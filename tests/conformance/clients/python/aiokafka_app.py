"""aiokafka: `send()` without waiting for the answer, and a handler that awaits."""

import asyncio
from collections.abc import Iterable
from functools import partial

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRebalanceListener
from aiokafka.errors import KafkaError
from aiokafka.structs import RecordMetadata

import application as app


class Listener(ConsumerRebalanceListener):
    def on_partitions_assigned(self, assigned: Iterable[app.TopicPartition]) -> None:
        app.report_partitions("assigned", assigned)

    def on_partitions_revoked(self, revoked: Iterable[app.TopicPartition]) -> None:
        app.report_partitions("revoked", revoked)


def settle(record: app.Record, answer: asyncio.Future[RecordMetadata]) -> None:
    if answer.exception() is None:
        at = answer.result()
        app.report_acked(record, at.topic, at.partition, at.offset)
    else:
        app.report("failed", record.index, type(answer.exception()).__name__)


async def produce(job: app.Job) -> None:
    async with AIOKafkaProducer(bootstrap_servers=job.brokers, **job.keywords()) as producer:
        for record in job.records:
            await asyncio.sleep(record.seconds_left())
            app.report("sent", record.index)
            try:
                answer = await producer.send(job.topics[0], record.value, record.key)
            except KafkaError as refusal:
                app.report("failed", record.index, type(refusal).__name__)
            else:
                answer.add_done_callback(partial(settle, record))
        await asyncio.Event().wait()


async def consume(job: app.Job) -> None:
    by_hand = {"enable_auto_commit": False} if job.commits_each else {}
    keywords = by_hand | job.keywords()
    consumer = AIOKafkaConsumer(bootstrap_servers=job.brokers, group_id=job.group, **keywords)
    consumer.subscribe(job.topics, listener=Listener())
    await consumer.start()
    async for message in consumer:
        record = (message.topic, message.partition, message.offset, message.value)
        app.report_record("delivered", *record)
        await asyncio.sleep(job.handler_seconds())
        app.report_record("processed", *record)
        try:
            if job.commits_each:
                await consumer.commit()
        except KafkaError as failure:
            app.report("error", type(failure).__name__)


app.serve(lambda job: asyncio.run(produce(job)), lambda job: asyncio.run(consume(job)))
