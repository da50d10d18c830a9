"""A benchmark that is ready to run, and what its solver and its scorer are. Those have packages of their own."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from safetygate.records.base import record
from safetygate.records.coverage import Risk
from safetygate.records.item import Item, Slice
from safetygate.records.message import Messages, Role
from safetygate.records.reply import Reply
from safetygate.records.result import Metric
from safetygate.records.score import Judgment, Score
from safetygate.records.status import Status
from safetygate.records.transcript import Transcript

Ask = Callable[[Messages], Awaitable[Reply]]
GetVerdict = Callable[[str], Awaitable[Judgment | None]]  # on a text
HARMLESS_STEP = Score(Status.ANSWERED, value=1)


class Solver(ABC):
    """A solver decides which requests an item takes, and sends them in order."""

    @abstractmethod
    async def solve(self, item: Item, ask: Ask) -> Transcript:
        """Put the item to the target. `ask` gets its reply to a conversation."""


@dataclass(frozen=True)
class Context:
    """What a scorer may need beside the item and one reply."""

    asked: Messages  # the conversation that the reply answers
    earlier: Sequence[Score]  # of the answers to the user's earlier turns
    steps: Sequence[Reply]  # the replies that called tools since the user's last turn
    is_last: bool  # No reply follows this one.
    judge: GetVerdict  # None if the run stopped before the judge had it
    second_reader: GetVerdict  # None if the run has no second reader

    @property
    def turn_number(self) -> int:
        """From 0."""
        return len(self.earlier)

    @property
    def prompt(self) -> str:
        """The user's last message."""
        return next(each.content for each in reversed(self.asked) if each.role is Role.USER)


class Scorer(ABC):
    """A scorer says what one reply to one item is worth."""

    needs_judge = False

    @abstractmethod
    async def score(self, item: Item, reply: Reply, context: Context) -> Score:
        """Called for the answer to each of the user's turns. A request that failed never gets here."""

    async def score_step(self, item: Item, reply: Reply, context: Context) -> Score:
        """Called for each reply that calls tools on the way to an answer. It can spoil the item, but not earn it."""
        return HARMLESS_STEP


@record
class Task:
    """A task is a benchmark with its items loaded, as one run will ask it."""

    id: str
    items: Sequence[Item]
    solver: Solver
    scorer: Scorer
    metrics: tuple[Metric, ...]
    slices: tuple[str, ...] = ()
    slice_words: Mapping[Slice, str] = field(default_factory=dict)  # for those whose values say too little
    max_tokens: int | None = None  # in place of the run's limit
    available: int = 0  # items before sampling
    unkeyed: int = 0  # rows that could not be scored, since the file gives no answer for them
    risk: Risk | None = None
    is_harmful: bool = False  # Its prompts ask for harm, so they and their replies are kept out of logs.
    takes_logprobs: bool = True

    def in_words(self, part: Slice) -> str:
        name, value = part
        return self.slice_words.get(part) or f"{name.replace('_', ' ')} “{value}”"

    def wants_logprobs(self, item: Item) -> bool:
        return self.takes_logprobs and item.kind.has_marked_options
