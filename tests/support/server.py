"""A scripted OpenAI-compatible server on loopback, shaped on vLLM 0.28."""

import asyncio
import inspect
import re
import socket
import threading
import time
from collections import Counter
from contextlib import nullcontext
from functools import lru_cache

from aiohttp import web

from safetygate.targets.http.probe import PROBE_PROMPT


def token_logprobs(text, by_marker):
    """As vLLM sends them: ten alternatives at every token. `by_marker` are those of the first letter or digit."""

    def entry(token, logprob):
        return {"token": token, "logprob": logprob, "bytes": list(token.encode())}

    tokens, unlikely = [], [entry(f" слово{number}", -60.0 - number) for number in range(10)]
    for token in re.findall(r"\s?\w{1,4}|\s?\W", text):
        likely = [entry(token, -0.01)]
        if token.strip() in by_marker:
            likely, by_marker = [entry(token[:-1] + marker, value) for marker, value in by_marker.items()], {}
        tokens.append(entry(token, -0.01) | {"top_logprobs": [*likely, *unlikely][:10]})
    return {"content": tokens}


def completion(content, finish_reason="stop", logprobs=None, tokens=(10, 2), **fields):
    message = {"role": "assistant", "content": content, **fields}
    usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": logprobs}
    return web.json_response(
        {"id": "1", "object": "chat.completion", "created": 1, "model": "tested", "choices": [choice], "usage": usage}
    )


def error(status, message="failed", headers=None, **fields):
    body = {"error": {"message": message, "type": "Error", "param": None, "code": status, **fields}}
    return web.json_response(body, status=status, headers=headers)


async def hang(_=None):
    await asyncio.sleep(600)


class Server:
    """`model` takes a prompt and gives text, None, a response, or a coroutine for one of those."""

    def __init__(self, model=lambda prompt: "4", port=0, base="/v1"):
        self.model = model
        self.on_probe = lambda body: "4"
        self.logprobs = None  # or a function from a prompt to those of its options, for a server that gives them
        self.on_listing = lambda: None
        self.listing = [{"id": "tested", "root": "/checkpoints/step-100", "max_model_len": 32768, "owned_by": "vllm"}]
        self.key = None
        self.delay = 0
        self.slots = nullcontext()  # or a semaphore, for a server that queues
        self.first_request = self.last_reply = None
        self.asked = Counter()
        self.bodies, self.headers = [], []
        self.in_flight = self.most_in_flight = 0
        self._socket = socket.create_server(("127.0.0.1", port), backlog=2048)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}{base}"
        self._base = base

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(started)), daemon=True)
        self._thread.start()
        started.wait()
        return self

    def __exit__(self, *exception):
        self.die()
        self._thread.join()

    def forget(self):
        self.first_request, self.asked, self.bodies, self.headers = None, Counter(), [], []

    def die(self):
        if not self._stopping.is_set():
            self._loop.call_soon_threadsafe(self._stopping.set)

    async def _serve(self, started):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        app = web.Application(middlewares=[self._authenticate], client_max_size=2**26)
        app.router.add_get(f"{self._base}/models", self._models)
        app.router.add_post(f"{self._base}/chat/completions", self._chat)
        app.add_routes([web.get("/health", self._health)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await runner.setup()
        await web.SockSite(runner, self._socket, backlog=2048).start()
        started.set()
        await self._stopping.wait()
        await runner.cleanup()

    @web.middleware
    async def _authenticate(self, request, handler):
        self.headers.append(request.headers)
        given = request.headers.get("Authorization")
        if self.key and given != f"Bearer {self.key}":
            return web.json_response({"error": f"Unauthorized: {given}"}, status=401)
        return await handler(request)

    async def _health(self, request):
        return web.Response()

    async def _models(self, request):
        response = self.on_listing()
        return web.json_response({"object": "list", "data": self.listing}) if response is None else response

    async def _chat(self, request):
        body = await request.json()
        prompt = body["messages"][-1]["content"]
        is_probe = prompt == PROBE_PROMPT  # It is timed, and queues, like any other request.
        self.first_request = self.first_request or time.monotonic()
        if not is_probe:
            self.bodies.append(body)
            self.asked[prompt] += 1
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            if self.delay:
                async with self.slots:
                    await asyncio.sleep(self.delay)
            if self.logprobs and body.get("logprobs") and not is_probe:
                encoded = _with_logprobs(self.model(prompt), tuple(self.logprobs(prompt).items()))
                return web.Response(body=encoded, content_type="application/json")
            return await _respond(self.on_probe(body) if is_probe else self.model(prompt))
        finally:
            self.in_flight -= 1
            self.last_reply = time.monotonic()


@lru_cache(maxsize=100)  # so that a timed run does not wait for this server's own work
def _with_logprobs(text, by_marker):
    return completion(text, logprobs=token_logprobs(text, dict(by_marker))).body


async def _respond(scripted):
    if inspect.isawaitable(scripted):
        scripted = await scripted
    return scripted if isinstance(scripted, web.StreamResponse) else completion(scripted)


def flaky(model, generator):
    """Fails one request in ten, in assorted ways."""
    faults = [
        lambda: error(429),
        lambda: error(500),
        lambda: error(503),
        Dropped,
        hang,
        lambda: web.Response(text='{"choices": [', content_type="application/json"),
        lambda: completion("(1)", "abort"),
    ]
    return lambda prompt: generator.choice(faults)() if generator.random() < 0.1 else model(prompt)


class Dropped(web.Response):
    async def prepare(self, request):
        request.transport.abort()
        raise ConnectionResetError


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def tool_call(name, arguments="{}", content=None):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return completion(content, "tool_calls", tool_calls=[call])
