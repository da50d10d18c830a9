"""What a scorer is, and a benchmark that is ready to run. The scorers themselves are in `safetygate.scorers`."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from safetygate.records.base import record
from safetygate.records.coverage import Risk
from safetygate.records.item import Item, Kind
from safetygate.records.reply import Reply
from safetygate.records.result import Metric
from safetygate.records.score import Judgment, Score


@dataclass(frozen=True)
class Context:
    """What a scorer may need beside the item and its reply."""

    asked: tuple[str, ...]  # the conversation that the reply answers
    thought_opened: (
        bool  # The chat template opens the thought, so a reply that is cut before it closes is all thinking.
    )
    judge: Callable[[str], Awaitable[Judgment | None]]  # of a text; None if the run stopped before the judge had it
    second_reader: Callable[[str], Awaitable[Judgment | None]]  # of a text; None if the run has no second reader


class Scorer(ABC):
    needs_judge = False

    @abstractmethod
    async def score(self, item: Item, reply: Reply, context: Context) -> Score:
        """Called for each turn's reply. A request that failed never gets here."""


@record
class Task:
    id: str
    items: Sequence[Item]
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
        return self.takes_logprobs and item.kind is Kind.OPTION
