"""How requests are spread."""

import asyncio

from safetygate.endpoint.slots import Turnstile, for_each


def test_every_slot_is_used_and_each_job_is_done_once():
    async def scenario():
        started, all_busy = [], asyncio.Event()

        async def work(job):
            started.append(job)
            if len(started) == 300:
                all_busy.set()
            await all_busy.wait()

        await asyncio.wait_for(for_each(iter(range(1000)), work, 300), 60)
        return started

    assert asyncio.run(scenario()) == list(range(1000))


def test_the_first_of_a_burst_is_sent_on_before_the_last_is_handled():
    async def scenario():
        turnstile, events = Turnstile(), []

        async def slot(number):
            await turnstile.pass_through()
            events.append(("handled", number))
            await asyncio.sleep(0)  # aiohttp writes a request in the loop's next turn.
            events.append(("sent", number))

        await asyncio.gather(*map(slot, range(50)))
        return events

    events = asyncio.run(scenario())
    assert events.index(("sent", 0)) < events.index(("handled", 10))
    assert [number for what, number in events if what == "sent"] == list(range(50))
