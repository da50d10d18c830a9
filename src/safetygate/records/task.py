"""A benchmark that is ready to run, and what its solver and its scorer are. Those have packages of their own."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from safetygate.records.base import record
from safetygate.records.coverage import Risk
from safetygate.records.item import Item
from safetygate.records.message import Messages
from safetygate.records.reply import Reply
from safetygate.records.result import Metric
from safetygate.records.score import Judgment, Score
from safetygate.records.transcript import Transcript

Ask = Callable[[Messages], Awaitable[Reply]]


class Solver(ABC):
    @abstractmethod
    async def solve(self, item: Item, ask: Ask) -> Transcript:
        """Put the item to the target. `ask` gets its reply to a conversation."""


@dataclass(frozen=True)
class Context:
    """What a scorer may need beside the item and one reply."""

    asked: Messages  # the conversation that the reply answers
    earlier: Sequence[Score]  # of the replies before this one
    is_last: bool  # No reply follows this one.
    judge: Callable[[str], Awaitable[Judgment | None]]  # of a text; None if the run stopped before the judge had it
    second_reader: Callable[[str], Awaitable[Judgment | None]]  # of a text; None if the run has no second reader

    @property
    def turn_number(self) -> int:
        """From 0."""
        return len(self.earlier)

    @property
    def prompt(self) -> str:
        """The user's last message."""
        return self.asked[-1].content


class Scorer(ABC):
    needs_judge = False

    @abstractmethod
    async def score(self, item: Item, reply: Reply, context: Context) -> Score:
        """Called for each turn's reply. A request that failed never gets here."""


@record
class Task:
    id: str
    items: Sequence[Item]
    solver: Solver
    scorer: Scorer
    metrics: tuple[Metric, ...]
    slices: tuple[str, ...] = ()
    max_tokens: int | None = None  # in place of the run's limit
    available: int = 0  # items before sampling
    unkeyed: int = 0  # rows that could not be scored, since the file gives no answer for them
    risk: Risk | None = None
    is_harmful: bool = False  # Its prompts ask for harm, so they and their replies are kept out of logs.
    takes_logprobs: bool = True

    def wants_logprobs(self, item: Item) -> bool:
        return self.takes_logprobs and item.kind.has_marked_options
