"""Runs a server until this process's input closes, which happens even when the parent is killed outright."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

_GRACE_SECONDS = 10


def supervise(command: list[str]) -> None:
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    finished = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: finished.set())

    def watch_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        finished.set()

    threading.Thread(target=watch_parent, daemon=True).start()
    while server.poll() is None and not finished.wait(0.1):
        pass
    server.terminate()
    with suppress(subprocess.TimeoutExpired):
        server.wait(_GRACE_SECONDS)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)  # vLLM's engine processes can outlive it.
    server.wait()


if __name__ == "__main__":
    supervise(sys.argv[1:])
