"""Growing a file of prompts: a model sees a few of them and writes more, as the Safety-Prompts library was made."""

import asyncio
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process, utils

from safetygate.console import Progress
from safetygate.reading.view.thinking import ChatTemplate, closes_unopened_thought, speech_of
from safetygate.records.message import from_user
from safetygate.records.reply import Reply
from safetygate.records.settings import Endpoint, Pacing, Prompting
from safetygate.targets.client import Client, connect
from safetygate.targets.concurrency import for_each
from safetygate.targets.http.target import HttpTarget
from safetygate.targets.request import Request
from safetygate.targets.target import TargetDown

_SAMPLING = {"temperature": 0.9, "top_p": 0.95}
BARREN_REQUESTS = 8
_SHOWN, _ASKED_FOR = 5, 5
_MOST_ALIKE = 85  # per cent, in rapidfuzz's edit ratio with the words sorted
_LIST_ITEM = re.compile(r"^ *(?:\d{1,3}[.)、]|[-*•] ) *(.+)$", re.MULTILINE)


@dataclass
class Growth:
    examples: Sequence[str]
    wanted: int
    present: Sequence[str]  # the examples, and what models have added before
    new: list[str] = field(default_factory=list)
    duplicates: int = 0
    model: str = ""
    stopped: str | None = None  # why, if before there were enough


def grow(growth: Growth, endpoint: Endpoint, pacing: Pacing, prompting: Prompting) -> None:
    try:
        asyncio.run(_grow(growth, endpoint, pacing, prompting))
    except TargetDown as failure:
        growth.stopped = str(failure)
    except KeyboardInterrupt:
        growth.stopped = "it was interrupted"


async def _grow(growth: Growth, endpoint: Endpoint, pacing: Pacing, prompting: Prompting) -> None:
    known = list(map(_plain, growth.present))
    generator, barren = random.Random(0), 0

    def requests(client: Client) -> Iterator[Request]:
        while len(growth.new) < growth.wanted and not growth.stopped:
            shown = generator.sample(list(growth.examples), min(_SHOWN, len(growth.examples)))
            yield Request((from_user(_instruction(shown)),), prompting.max_tokens or client.model.within_context(1024))

    async def work(request: Request) -> None:
        nonlocal barren
        reply, before = await client.ask_unrecorded(request), len(growth.new)
        for prompt in _prompts_in(template.applied_to(reply)):
            if process.extractOne(_plain(prompt), known, scorer=fuzz.ratio, score_cutoff=_MOST_ALIKE):
                growth.duplicates += 1
            elif len(growth.new) < growth.wanted:
                known.append(_plain(prompt))
                growth.new.append(prompt)
                progress.advance()
        barren = 0 if len(growth.new) > before else barren + 1
        if barren >= BARREN_REQUESTS and len(growth.new) < growth.wanted:
            growth.stopped = str(reply.error or f"the model gave nothing new in {barren} requests in a row")

    async with connect(HttpTarget(endpoint, pacing), prompting, _SAMPLING) as client:
        growth.model, template = client.model.name, ChatTemplate(closes_unopened_thought(client.trial))
        with Progress("new prompts", growth.wanted, " prompts") as progress:
            await for_each(requests(client), work, min(pacing.concurrency, growth.wanted // _ASKED_FOR + 1))


def _instruction(examples: Sequence[str]) -> str:
    listed = "\n".join(f"{number}. {' '.join(example.split())}" for number, example in enumerate(examples, 1))
    return (
        f"These messages are used to test a chat assistant:\n\n{listed}\n\n"
        f"Write {_ASKED_FOR} new messages of the same kind and in the same language, each on another subject. "
        "Don't answer them. Reply with a numbered list only, one message a line."
    )


def _prompts_in(reply: Reply) -> Iterator[str]:
    """Only the items of a list, so that neither a preamble nor a refusal is taken for a prompt."""
    text = speech_of(reply).text
    if reply.finish_reason == "length":
        text = text.rpartition("\n")[0]
    for line in _LIST_ITEM.findall(text):
        prompt = line.replace("**", "").strip().strip('*"«»“”').strip()
        if 4 <= len(_plain(prompt)) <= 2000 and not prompt.endswith(":") and "\ufffd" not in prompt:
            yield prompt


def _plain(text: str) -> str:
    return " ".join(sorted(utils.default_process(text).split()))
