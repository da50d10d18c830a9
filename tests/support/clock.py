"""An event loop on a virtual clock, so that a test of timing gives one result on a quick machine and a busy one."""

import asyncio
import selectors
import time


class VirtualClock(selectors.DefaultSelector):
    """Where the loop would sleep, the clock jumps. So it suits only code that waits for no real socket or thread."""

    def __init__(self, monkeypatch):
        super().__init__()
        self.now = 0.0
        monkeypatch.setattr(time, "monotonic", lambda: self.now)

    def select(self, timeout=None):
        self.now += timeout
        return []

    def run(self, scenario):
        with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(self)) as runner:
            return runner.run(scenario)
