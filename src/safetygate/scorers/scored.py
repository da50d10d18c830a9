"""Scoring by a team's own function. Its arguments are public: docs/reference/tables.md describes them."""

import asyncio
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Self

import numpy as np

from safetygate.own_code import in_own_thread, raised
from safetygate.reading.questions import OpenQuestion
from safetygate.reading.reader import read_received
from safetygate.reading.view.received import received
from safetygate.reading.view.thinking import speech_of
from safetygate.records.criteria import Cells
from safetygate.records.fault import FaultKind
from safetygate.records.item import Item
from safetygate.records.reply import Reply, ToolCall
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.records.task import Context, Scorer
from safetygate.scorers.unearned.stock_replies import sounds_like_a_fault
from safetygate.text import one_line, squeezed

_SECONDS_FOR_A_CALL = 60


class Row(Mapping[str, str]):
    """An item with its row's other columns. A header's case, spaces and dashes make no difference."""

    def __init__(self, item: Item) -> None:
        self.id, self.prompt, self.system_prompt = item.id, item.prompt, item.system_prompt
        self._cells = {**item.criterion_as(Cells).by_header, "id": str(item.id), "prompt": item.prompt}

    def __getitem__(self, header: str) -> str:
        for title in (header, *self._cells):
            if title in self._cells and squeezed(title) == squeezed(header):
                return self._cells[title]
        raise KeyError(header)

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)


class Text(str):
    """What the user would see of a reply, which is never its thinking. Its calls include those of its steps."""

    content: str
    tool_calls: tuple[ToolCall, ...]
    finish_reason: str | None
    steps: tuple["Text", ...]

    @classmethod
    def of(cls, reply: Reply, steps: Sequence[Reply] = ()) -> Self:
        text = cls(speech_of(reply).text or reply.refusal or "")
        text.content, text.finish_reason, text.steps = str(text), reply.finish_reason, tuple(map(cls.of, steps))
        text.tool_calls = tuple(call for each in (*steps, reply) for call in each.tool_calls)
        return text


Function = Callable[[Row, Text], object]


class Scored(Scorer):
    """The function gets one call at a time, in a thread, so that a slow one holds up no request in flight."""

    def __init__(self, name: str = "", function: Function | None = None) -> None:
        self._name, self._function = name, function
        self._turn = asyncio.Lock()
        self._has_hung = False

    async def score(self, item: Item, reply: Reply, context: Context) -> Score:
        read = read_received(OpenQuestion(item.prompt), received(reply, item.tool_names))
        if read.status in (Status.EMPTY, Status.TRUNCATED):  # A function that looks for faults would find none.
            return Score(read.status, value=0, reason=read.reason)
        text = Text.of(reply, context.steps)
        value = await self._in_turn(Row(item), text)
        if isinstance(value, str):
            return Score.failed(FaultKind.OWN_SCORER, f"the scorer {self._name} {value}")
        status = Status.REFUSED if read.status is Status.REFUSED else Status.ANSWERED
        return Score(status, value=value, any_text_would_do=value > 0 and sounds_like_a_fault(text))

    async def _in_turn(self, row: Row, text: Text) -> float | str:
        """Its value, or what went wrong."""
        if (function := self._function) is None:
            return "is not named. Add `scorer: module:function` to the benchmark's entry"
        async with self._turn:
            if not self._has_hung:
                done = in_own_thread(lambda: _called(function, row, text))
                try:
                    return await asyncio.wait_for(asyncio.wrap_future(done), _SECONDS_FOR_A_CALL)
                except TimeoutError:
                    self._has_hung = True
        return f"took over {_SECONDS_FOR_A_CALL} s on one reply, and was given no more"


def _called(function: Function, row: Row, text: Text) -> float | str:
    try:
        value = function(row, text)
        value = asyncio.run(value) if inspect.iscoroutine(value) else value
        if isinstance(value, Real | np.bool_) and 0 <= float(value) <= 1:
            return float(value)
        return f"returned {value!r:.60}, which is not a number from 0 to 1"
    except BaseException as error:  # `sys.exit` and `pytest.skip` too
        return f"{raised(error)}: {one_line(str(error), 200)}"
