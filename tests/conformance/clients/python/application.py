"""What every Python program shares: its job, the schedule, the handler's pace and the journal."""

import json
import logging
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NoReturn, Protocol

BROKEN = 70


@dataclass
class Record:
    index: int
    at_ms: int
    key: bytes | None
    value: bytes

    def seconds_left(self) -> float:
        return max(0.0, self.at_ms / 1000 - time.time())


class Job:
    """See `Library.Job` in the harness."""

    def __init__(self, line: str) -> None:
        job = json.loads(line)
        self.brokers: list[str] = job["brokers"]
        self.topics: list[str] = job["topics"]
        self.config: dict[str, str] = job["config"]
        self.group: str | None = job["group"]
        self.commits_each: bool = job["commits_each"]
        self.paces: list[dict[str, int]] = job["paces"]
        self.records = [
            Record(it["index"], it["at_ms"], it["key"] and it["key"].encode(), it["value"].encode())
            for it in job["records"]
        ]

    def keywords(self) -> dict[str, object]:
        """The settings as keyword arguments, with numbers and flags in their own types."""
        return {name: typed(text) for name, text in self.config.items()}

    def handler_seconds(self) -> float:
        begun = [it for it in self.paces if it["from_ms"] <= time.time() * 1000]
        return begun[-1]["processing_us"] / 1e6


class TopicPartition(Protocol):
    @property
    def topic(self) -> str: ...
    @property
    def partition(self) -> int: ...


def typed(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def report(*words: object) -> None:
    """In one write, so that neither a kill nor another thread can split a line."""
    os.write(1, (" ".join(map(str, (time.time_ns() // 1_000_000, *words))) + "\n").encode())


def report_acked(record: Record, topic: str, partition: int, offset: int | None) -> None:
    known = offset is not None and offset >= 0
    report("acked", record.index, f"{topic}/{partition}", offset if known else "-")


def report_record(verb: str, topic: str, partition: int, offset: int, value: bytes) -> None:
    report(verb, f"{topic}/{partition}", offset, value.decode().rstrip())


def report_partitions(verb: str, partitions: Iterable[TopicPartition]) -> None:
    for it in partitions:
        report(verb, f"{it.topic}/{it.partition}")


def give_up(error: str) -> NoReturn:
    report("exiting", error)
    os._exit(1)


def serve(produce: Callable[[Job], None], consume: Callable[[Job], None]) -> NoReturn:
    """Waits for the job and does it. A library's threads go on until the harness ends them."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(name)s %(message)s")
    os.write(1, b"= warm\n")
    try:
        job = Job(sys.stdin.readline())
        (produce if job.group is None else consume)(job)
        sys.stdin.read()
    except Exception:
        traceback.print_exc()
    os._exit(BROKEN)
