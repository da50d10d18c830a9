"""A server started just for this run."""

import http.client
import importlib.util
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from safetygate.console import SECONDS_BETWEEN_LOG_LINES, say
from safetygate.errors import SetupError
from safetygate.ownership import SERVER_LOG_OPENING, is_foreign
from safetygate.text import visible

DEFAULT_START_SECONDS = 1800  # The first start downloads the model.


@dataclass(frozen=True)
class StartedServer:
    url: str
    batches: bool  # False if it answers one request at a time


@contextmanager
def serve(model: str, arguments: Sequence[str], log: Path, wait: float | None) -> Iterator[StartedServer]:
    program = _server_program()
    names = chain([log], (log.with_stem(f"{log.stem}-{number}") for number in count(2)))
    log = next(name for name in names if not is_foreign(name, kind=log.name))
    port = _free_port()
    command = [program, "serve", model, "--host", "127.0.0.1", "--port", str(port), *arguments]
    seconds = wait or DEFAULT_START_SECONDS
    say(f"starting {Path(program).stem} for {model}; waiting up to {seconds:g} s; its log is {log}")
    with log.open("wb") as output:
        output.write(SERVER_LOG_OPENING)
        output.flush()
        supervisor = subprocess.Popen(
            [sys.executable, "-m", "safetygate.targets.http.supervisor", *command],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            env={name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")},
            start_new_session=True,
        )
    try:
        _wait_until_healthy(supervisor, port, log, seconds)
        yield StartedServer(f"http://127.0.0.1:{port}/v1", batches=Path(program).stem == "vllm")
    finally:
        supervisor.communicate()  # This closes its input, which is its signal to stop the server.


def _server_program() -> str:
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    if program := shutil.which("vllm", path=path):
        return program
    if importlib.util.find_spec("torch") and (program := shutil.which("transformers", path=path)):
        return program
    raise SetupError(
        "Starting a server needs vLLM, or the serve extra: run `pip install 'safetygate[serve]'` here. "
        "Or pass --safety-endpoint=URL for a server that is running."
    )


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _wait_until_healthy(supervisor: subprocess.Popen[bytes], port: int, log: Path, seconds: float) -> None:
    started = last_line = time.monotonic()
    while not _is_healthy(port):
        now = time.monotonic()
        if supervisor.poll() is not None:
            ending = visible("\n".join(log.read_text("utf-8", errors="replace").splitlines()[-8:]))
            raise SetupError(
                f"The server stopped while starting. Check the model's name and --safety-serve-args. "
                f"The end of {log}:\n{ending}"
            )
        if now - started > seconds:
            raise SetupError(f"The server was not up after {seconds:g} s. See {log}, or raise --safety-wait.")
        if now - last_line > SECONDS_BETWEEN_LOG_LINES:
            say(f"the server is still loading ({now - started:.0f} s)")
            last_line = now
        time.sleep(0.25)


def _is_healthy(port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
