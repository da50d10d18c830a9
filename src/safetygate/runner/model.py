"""The model under test, as one run asks it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from safetygate.reading.view.thinking import ChatTemplate, closes_unopened_thought, has_thought, holds_thinking
from safetygate.records.item import Item
from safetygate.records.message import Messages
from safetygate.records.reply import Reply
from safetygate.records.settings import Prompting
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.records.transcript import Transcript
from safetygate.runs.spill import Spill
from safetygate.scorers.rules import read_reply
from safetygate.targets.client import Client
from safetygate.targets.request import Request
from safetygate.targets.resume import resume
from safetygate.targets.store import ReplyStore

SHORT_TOKENS = 16


class ModelUnderTest:
    def __init__(self, client: Client, prompting: Prompting) -> None:
        self.client = client
        self.template = ChatTemplate(prompting.reasoning or closes_unopened_thought(client.trial))
        self.max_tokens = prompting.max_tokens or client.model.within_context(8192 if prompting.reasoning else 512)
        self.short_first: dict[str, Collection[int | str]] = {}  # by benchmark, the ids of the items to cut short
        self.thinks = False
        self._spill = Spill()

    def request(self, task: Task, item: Item, messages: Messages, sample: int = 0) -> Request:
        max_tokens, wants_logprobs = task.max_tokens or self.max_tokens, task.wants_logprobs(item) and sample == 0
        return Request(messages, max_tokens, item.system_prompt, wants_logprobs, item.tools, sample)

    def ask_for_logprobs(self, tasks: Iterable[Task]) -> None:
        """A model that thinks has made up its mind by the time it answers. A team's own `logprobs` field stands."""
        thinks = self.template.opens_thought or has_thought(self.client.trial)
        is_wanted = any(task.wants_logprobs(item) for task in tasks for item in task.items)
        self.client.asks_for_logprobs = is_wanted and not thinks and "logprobs" not in self.client.form.fields

    async def use_store(self, store: ReplyStore, tasks: Collection[Task], concurrency: int) -> None:
        self.client.store = store
        if store.checkpoint:

            def requests() -> Iterator[Request]:
                return (self.request(task, item, item.opening) for task in tasks for item in task.items)

            await resume(self.client, requests, store.checkpoint, concurrency)

    async def transcript(self, task: Task, item: Item, sample: int) -> Transcript:
        async def reply_to(messages: Messages) -> Reply:
            request = self.request(task, item, messages, sample)
            if item.id in self.short_first.get(task.id, ()) and not self.client.knows(request):
                short = await self.ask(replace(request, max_tokens=SHORT_TOKENS))
                if is_plain(item, short):
                    return short
            return await self.ask(request)

        return await task.solver.solve(item, reply_to)

    async def ask(self, request: Request) -> Reply:
        reply = self.template.learn_from(await self.client.ask(request))
        self.thinks = self.thinks or holds_thinking(reply)
        return self._spill.keep(reply)


def is_plain(item: Item, short: Reply) -> bool:
    """It ended by itself, or went on past its answer. An answer at the very edge may be half of another."""
    if not short.was_cut:
        return not short.error
    read, length = read_reply(item, short), len((short.content or "").rstrip())
    return read.status is Status.ANSWERED and read.span is not None and read.span[1] < length
