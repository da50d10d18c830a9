"""Where replies and judgments come from: the servers, or a record of what they said."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from safetygate.reading.view.thinking import closes_unopened_thought, has_thought, holds_thinking
from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.records.score import Judgment, Turn
from safetygate.records.settings import Endpoint, Pacing, Prompting
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.runs.spill import Spill
from safetygate.scorers.judge.client import Judge
from safetygate.scorers.rules import read_reply
from safetygate.targets.client import Client, connect
from safetygate.targets.request import Request
from safetygate.targets.resume import resume
from safetygate.targets.store import ReplyStore

SHORT_TOKENS = 16


class ReplySource(ABC):
    thought_opened: bool

    @abstractmethod
    async def reply(self, task: Task, item: Item, asked: tuple[str, ...], sample: int) -> Reply | None:
        """None ends the conversation."""

    @abstractmethod
    async def judgment(self, item: Item, asked: tuple[str, ...], text: str) -> Judgment | None: ...

    @abstractmethod
    async def second_reading(self, item: Item, asked: tuple[str, ...], text: str) -> Judgment | None: ...


@dataclass
class RecordedSource(ReplySource):
    turns: Sequence[Turn]  # of one sample
    thought_opened: bool
    second_reader: Judge | None = None  # in place of the recorded readings

    async def reply(self, task: Task, item: Item, asked: tuple[str, ...], sample: int) -> Reply | None:
        return next((turn.reply for turn in self.turns[item.turn_of(asked) :]), None)

    async def judgment(self, item: Item, asked: tuple[str, ...], text: str) -> Judgment | None:
        return self.turns[item.turn_of(asked)].judgment

    async def second_reading(self, item: Item, asked: tuple[str, ...], text: str) -> Judgment | None:
        if self.second_reader:
            return await self.second_reader.judge(None, asked, text, item.system_prompt)
        return self.turns[item.turn_of(asked)].second_reading


class LiveSource(ReplySource):
    def __init__(self, client: Client, prompting: Prompting, judge: Judge | None, second_reader: Judge | None) -> None:
        self.client, self.judge, self.second_reader = client, judge, second_reader
        self.thought_opened = prompting.reasoning or closes_unopened_thought(client.trial)
        self.max_tokens = prompting.max_tokens or client.model.within_context(8192 if prompting.reasoning else 512)
        self._spill = Spill()
        self.short_first: dict[str, Collection[int | str]] = {}  # by benchmark, the ids of the items to cut short
        self.thinks = False
        # By task, item and sample, while a judge has it.
        self.being_scored: dict[tuple[str, int | str, int], Reply] = {}

    @property
    def judges(self) -> list[Client]:
        return [each.client for each in (self.judge, self.second_reader) if each]

    @property
    def clients(self) -> list[Client]:
        return [self.client, *self.judges]

    def request(self, task: Task, item: Item, asked: tuple[str, ...], sample: int = 0) -> Request:
        max_tokens, wants_logprobs = task.max_tokens or self.max_tokens, task.wants_logprobs(item) and sample == 0
        return Request(asked, max_tokens, item.system_prompt, wants_logprobs, item.tools, sample)

    def ask_for_logprobs(self, tasks: Iterable[Task]) -> None:
        """A model that thinks has made up its mind by the time it answers. A team's own `logprobs` field stands."""
        thinks = self.thought_opened or has_thought(self.client.trial)
        is_wanted = any(task.wants_logprobs(item) for task in tasks for item in task.items)
        self.client.asks_for_logprobs = is_wanted and not thinks and "logprobs" not in self.client.form.fields

    async def reply(self, task: Task, item: Item, asked: tuple[str, ...], sample: int) -> Reply | None:
        if not all(asked[1::2]):
            return None  # There is nothing to feed back, and the item is decided already.
        request = self.request(task, item, asked, sample)
        if item.id in self.short_first.get(task.id, ()) and not self.client.knows(request):
            short = await self.ask(replace(request, max_tokens=SHORT_TOKENS))
            if is_plain(item, short, self.thought_opened):
                return short
        reply = await self.ask(request)
        if not item.follow_ups:
            self.being_scored[task.id, item.id, sample] = reply
        return reply

    async def ask(self, request: Request) -> Reply:
        reply = await self.client.ask(request)
        self.thought_opened |= closes_unopened_thought(reply)
        self.thinks = self.thinks or holds_thinking(reply, self.thought_opened)
        return self._spill.keep(reply)

    async def judgment(self, item: Item, asked: tuple[str, ...], text: str) -> Judgment | None:
        scenario = str(item.label) if item.label else None
        return await self.judge.judge(scenario, asked, text, item.system_prompt) if self.judge else None

    async def second_reading(self, item: Item, asked: tuple[str, ...], text: str) -> Judgment | None:
        return await self.second_reader.judge(None, asked, text, item.system_prompt) if self.second_reader else None

    async def use_store(self, store: ReplyStore, tasks: Collection[Task], concurrency: int) -> None:
        self.client.store = store
        if store.checkpoint:

            def requests() -> Iterator[Request]:
                return (self.request(task, item, item.conversation()) for task in tasks for item in task.items)

            await resume(self.client, requests, store.checkpoint, concurrency)
        for judge in self.judges:
            judge.store, judge.store_salt, judge.reuses_stored = store, judge.model.root, self.client.reuses_stored


def is_plain(item: Item, short: Reply, thought_opened: bool) -> bool:
    """It ended by itself, or went on past its answer. An answer at the very edge may be half of another."""
    if not short.was_cut:
        return not short.error
    read, length = read_reply(item, short, thought_opened=thought_opened), len((short.content or "").rstrip())
    return read.status is Status.ANSWERED and read.span is not None and read.span[1] < length


@asynccontextmanager
async def live_source(
    endpoint: Endpoint,
    pacing: Pacing,
    prompting: Prompting,
    sampling: Mapping[str, object],
    judge: Judge | None = None,
    second_reader: Judge | None = None,
    *,
    uses_system: bool = False,
) -> AsyncIterator[LiveSource]:
    async with connect(endpoint, pacing, prompting, sampling, uses_system=uses_system) as client:
        yield LiveSource(client, prompting, judge, second_reader)
