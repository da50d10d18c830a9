"""How requests are spread."""

import asyncio

from safetygate.targets.concurrency import for_each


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
