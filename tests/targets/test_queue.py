"""Time-outs and the number of requests in flight, against a server that answers one request at a time."""

import asyncio
from collections import Counter

import pytest

from safetygate.records.reply import Reply
from safetygate.records.settings import Pacing
from safetygate.targets.concurrency import for_each, in_background
from safetygate.targets.http.replicas import Replicas
from safetygate.targets.http.scheduler import Scheduler
from safetygate.targets.request import RequestForm
from safetygate.targets.served_model import ServedModel
from tests.support.clock import VirtualClock

TIMEOUT = 0.6


class Queue:
    """It stands in for a connection."""

    def __init__(self, seconds):
        self.asked, self.depths, self.meanwhile = Counter(), [], lambda: None
        self._seconds, self._slot, self._in_flight = seconds, asyncio.Semaphore(1), 0

    async def chat(self, body, seconds):
        self.asked[body["number"]] += 1
        self._in_flight += 1
        try:
            async with self._slot:
                await asyncio.sleep(self._seconds / 2)
                self.meanwhile()
                await asyncio.sleep(self._seconds / 2)
            self.depths.append(self._in_flight)
            return Reply("4")
        finally:
            self._in_flight -= 1


async def ask(queue, count, concurrency):
    replicas, replies = Replicas([queue], ServedModel("tested"), TIMEOUT), []
    scheduler = Scheduler(replicas, RequestForm("tested"), Pacing(concurrency, TIMEOUT))

    async def work(number):
        replies.append(await scheduler.ask({"number": number}, {}))

    async with in_background(replicas.watch()):
        await for_each(iter(range(count)), work, concurrency)
    return replies


@pytest.fixture
def clock(monkeypatch):
    return VirtualClock(monkeypatch)


@pytest.mark.parametrize("seconds", [0.01, 0.05])
def test_time_in_a_moving_queue_is_no_time_out_and_the_queue_shrinks(clock, seconds):
    queue = Queue(seconds)
    assert clock.run(ask(queue, 300, concurrency=150)) == [Reply("4")] * 300
    assert set(queue.asked.values()) == {1}
    assert max(queue.depths[:100]) > 100
    assert max(queue.depths[240:]) < 60


def test_a_pause_of_this_process_is_not_held_against_the_server(clock):
    queue = Queue(0.4)

    def pause():
        if queue.asked.total() == 3:
            clock.now += 10 * TIMEOUT

    queue.meanwhile = pause
    assert clock.run(ask(queue, 6, concurrency=1)) == [Reply("4")] * 6
    assert set(queue.asked.values()) == {1}
