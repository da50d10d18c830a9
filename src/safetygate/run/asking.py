"""Getting a reply to every item of a run."""

import asyncio
import sqlite3
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from safetygate.benchmarks.item import Item
from safetygate.benchmarks.selection import ItemSet
from safetygate.console import Progress, say
from safetygate.endpoint.address import Address
from safetygate.endpoint.connection import Connection
from safetygate.endpoint.discovery import ServedModel, find_model
from safetygate.endpoint.probe import probe
from safetygate.endpoint.reply import Reply
from safetygate.endpoint.request import Request, RequestForm
from safetygate.endpoint.retries import Patience
from safetygate.endpoint.scheduler import Scheduler, ServerDown
from safetygate.endpoint.store import ReplyStore
from safetygate.errors import SetupError
from safetygate.reading.thinking import closes_unopened_thought
from safetygate.run.protocol import Protocol
from safetygate.run.record import ModelInfo, RunRecord
from safetygate.settings import Settings

DEFAULT_CONCURRENCY = 256
_PROBE_TOKENS = 1024  # room for a model that thinks to close its thought
_NOT_RECEIVED = Reply(error="the run stopped before this reply came")


@dataclass
class Replies:
    max_tokens: int = 0
    is_complete: bool = False
    received: dict[Request, Reply] = field(default_factory=dict)

    def request_for(self, item: Item) -> Request:
        return Request(item.prompt, item.max_tokens or self.max_tokens)

    def by_benchmark(self, item_sets: Mapping[str, ItemSet]) -> dict[str, list[Reply]]:
        return {
            benchmark_id: [self.received.get(self.request_for(item), _NOT_RECEIVED) for item in item_set.items]
            for benchmark_id, item_set in item_sets.items()
        }


def ask(
    record: RunRecord, replies: Replies, settings: Settings, protocol: Protocol, address: Address, store_path: Path
) -> None:
    """Fill `replies`. It is the caller's, so that what came before an interruption is kept."""
    try:
        asyncio.run(_ask(record, replies, settings, protocol, address, store_path))
        replies.is_complete = True
    except ServerDown as failure:
        record.problems.append(
            f"{address.url} stopped answering ({failure}). See the server's log. "
            "If it is only slow, lower --safety-concurrency or raise --safety-timeout."
        )
    except sqlite3.Error as error:
        raise SetupError(f"Can't store replies in {store_path}: {error}. Is the disk full?") from None


async def _ask(
    record: RunRecord, replies: Replies, settings: Settings, protocol: Protocol, address: Address, store_path: Path
) -> None:
    patience = Patience(settings.timeout or (900 if settings.reasoning else 120), settings.retries)
    async with Connection(address) as connection:
        model = await find_model(connection, settings.model, settings.root, settings.wait)
        replies.max_tokens = settings.max_tokens or _within_context(8192 if settings.reasoning else 512, model)
        form = RequestForm(model.name, settings.system_prompt, _fields(model, settings, protocol))
        form, trial = await probe(
            connection, form, max(replies.max_tokens, _within_context(_PROBE_TOKENS, model)), patience
        )
        limit = replies.max_tokens if protocol.name == Protocol.name else "by benchmark"
        sent = {**form.fields, form.limit_field: limit}
        record.model = ModelInfo(model.name, model.root, address.url, settings.system_prompt, sent)
        record.thought_opened = settings.reasoning or closes_unopened_thought(trial)

        items = (item for item_set in record.item_sets.values() for item in item_set.items)
        requests = dict.fromkeys(replies.request_for(item) for item in items)
        if not requests:
            return
        concurrency = min(settings.concurrency or DEFAULT_CONCURRENCY, len(requests))
        _allow_open_files(concurrency + 256)
        say(f"asking {model.name} at {address.url}: {len(requests):,} requests, {concurrency} at a time")
        with closing(ReplyStore(store_path)) as store, Progress("replies", len(requests), " replies") as progress:

            def keep(request: Request, reply: Reply) -> None:
                replies.received[request] = reply
                store.add(request, reply)
                record.usage.requests += 1
                record.usage.prompt_tokens += reply.prompt_tokens
                record.usage.completion_tokens += reply.completion_tokens
                progress.advance()

            async def tick() -> None:
                """Keeps the store and the log up to date while no reply comes."""
                while True:
                    await asyncio.sleep(0.5)
                    store.commit()
                    progress.advance(0)

            ticking = asyncio.create_task(tick())
            try:
                await Scheduler(connection, form, patience).ask_all(requests, concurrency, keep)
            finally:
                ticking.cancel()
                with suppress(asyncio.CancelledError):
                    await ticking


def _fields(model: ServedModel, settings: Settings, protocol: Protocol) -> dict[str, object]:
    own_spelling = (
        {"repeat_penalty": 1} if model.owner == "llamacpp" and "repetition_penalty" in protocol.sampling else {}
    )
    return {**protocol.sampling, **own_spelling, **settings.extra_body}


def _within_context(tokens: int, model: ServedModel) -> int:
    """Some vLLM releases refuse a request whose prompt and token limit together exceed the context."""
    return min(tokens, model.context // 2) if model.context else tokens


def _allow_open_files(count: int) -> None:
    """Each request in flight is a socket, and macOS allows 256 open files unless asked for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))
