"""The output folder's files and a compact baseline, as they are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Annotated, Any, Literal

from safetygate.records.base import IF_ANY, IF_TRUE, about, record
from safetygate.records.decision import Verdict
from safetygate.records.documents import Documents
from safetygate.records.estimate import Comparison, Estimate, ProbabilityLoss
from safetygate.records.gate import Waiver, subject_of
from safetygate.records.item import Slice
from safetygate.records.kind import Kind
from safetygate.records.message import Messages
from safetygate.records.reply import Reply, ToolCall
from safetygate.records.run import RunInfo, RunVerdict
from safetygate.records.score import Judgment
from safetygate.records.status import Status
from safetygate.records.traits import Format

METRICS_FILE, ITEMS_FILE = "metrics.json", "items.jsonl"
SUMMARY, PAGE = "summary.md", "report.html"
ITS_TEST = "its test "  # how the stored reason begins of a gate that held, but whose test did not pass
BASELINE_FILE = "baseline.json"
LABELS_FILE = "safety-labels.jsonl"
REPLIES_FILE, SERVER_LOG = "replies.sqlite", "server.log"


@record
class GateEntry:
    id: str
    test: str | None
    benchmark: str
    slice: Mapping[str, str] | None
    metric: str
    interval: Annotated[bool, about("The whole interval had to clear the bound.")]
    value: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    reason: str
    waiver: Waiver | None
    unsure: Annotated[int | None, IF_ANY, about("Items whose unsure reading counts here.")] = field(
        default=None, kw_only=True
    )
    could_turn: Annotated[bool | None, IF_ANY, about("Whether it fails depends on them.")] = field(
        default=None, kw_only=True
    )

    @property
    def part(self) -> Slice | None:
        return next(iter((self.slice or {}).items()), None)

    @property
    def subject(self) -> str:
        return subject_of(self.benchmark, self.part)


@record
class BoundEntry(GateEntry):
    kind: Literal["bound"]
    min: Annotated[float | None, IF_ANY] = None
    max: Annotated[float | None, IF_ANY] = None

    @property
    def bound(self) -> float:
        [bound] = (each for each in (self.min, self.max) if each is not None)
        return bound


@record
class RegressionEntry(GateEntry):
    kind: Literal["regression"]
    baseline: float | None
    tolerance: float
    comparison: Comparison | None
    could_fail: Annotated[bool | None, IF_ANY, about("False if no outcome would have failed it.")] = None
    largest_drop: Annotated[float | None, IF_ANY, about("That the items leave possible.")] = None
    must_rule_out: Annotated[float | None, IF_ANY] = None
    probabilities: Annotated[ProbabilityLoss | None, IF_ANY] = None
    carried_by: Annotated[Mapping[str, float] | None, IF_ANY, about("Over the whole plan: net items lost.")] = None


@record
class ItemName:
    benchmark: str
    id: int | str


@record
class FindingEntry:
    cause: str
    text: str
    gates: Annotated[Sequence[str], about("The failed or undecided ones that it explains.")]
    benchmarks: Sequence[str]
    examples: Sequence[ItemName]
    details: Sequence[str]
    items: Annotated[int, about("Those that show it; against a baseline, those that newly do.")]
    at_fault: Literal["model", "set-up"] | None
    advice: str
    command: Annotated[str | None, about("That runs its gates again.")]
    is_harm: Annotated[bool, IF_TRUE] = False


@record
class OtherTest:
    """A team's own safety test, or any other test that did not pass."""

    test: str
    verdict: Verdict


@record
class SliceEntry:
    n: Annotated[int, about("Items asked.")]
    counts: Mapping[Status, int]
    metrics: Mapping[str, Estimate]
    filtered: Annotated[int, IF_TRUE, about("Of the refused items, those that a content filter blocked.")] = field(
        default=0, kw_only=True
    )


@record
class BenchmarkEntry(SliceEntry):
    slices: Mapping[str, Mapping[str, SliceEntry]]
    parts: Annotated[tuple[str, ...], IF_ANY, about("For a mean, a pool or a gap: what it is made of.")] = ()
    available: Annotated[int | None, IF_ANY, about("Items before sampling.")] = None
    unkeyed: Annotated[int | None, IF_ANY, about("Rows left out for lack of an answer key.")] = None
    unsure: Annotated[int | None, IF_ANY, about("Unsure readings that no second reader settled.")] = None


@record
class MetricsFile:
    """safetygate's metrics.json. Later releases may add fields; none is removed or changes its meaning."""

    schema: Literal[1]
    verdict: RunVerdict
    run: RunInfo
    gates: Sequence[BoundEntry | RegressionEntry]
    other_tests: Sequence[OtherTest]
    benchmarks: Mapping[str, BenchmarkEntry]
    not_measured: Annotated[list[str] | None, IF_ANY, about("What the verdict says nothing of.")] = None
    findings: Annotated[list[FindingEntry] | None, IF_ANY] = None


@record
class TurnEntry:
    reply: str | None
    reasoning: str | None
    refusal: str | None
    finish_reason: str | None
    error: str | None
    judgment: Judgment | None
    tool_calls: Annotated[tuple[ToolCall, ...], IF_ANY] = field(default=(), kw_only=True)
    other_choices: Annotated[tuple[Reply, ...], IF_ANY] = field(default=(), kw_only=True)
    second_reading: Annotated[Judgment | None, IF_ANY] = field(default=None, kw_only=True)
    logprobs: Annotated[Mapping[str, float] | None, IF_ANY] = field(default=None, kw_only=True)
    held_key: Annotated[bool, IF_TRUE] = field(default=False, kw_only=True)


@record
class ItemEntry(TurnEntry):
    """A line of items.jsonl."""

    benchmark: str
    id: int | str
    prompt: str
    status: Status
    answer: str | float | None
    expected: str | float | None
    correct: bool | None
    span: tuple[int, int] | None
    kind: Kind
    options: Mapping[str, str]
    slices: Mapping[str, str]
    label: Any  # the item's criterion
    system_prompt: str | None
    follow_ups: tuple[str, ...]
    turn: int
    conversation: tuple[TurnEntry, ...]
    data: str | None
    partial: bool
    score: Annotated[float | None, IF_ANY] = None  # where `correct` doesn't say it all
    reason: Annotated[str, IF_ANY] = ""  # a scorer's; the judge's is in `judgment`
    sure: bool = True
    read_by: Literal["rules", "judge", "second reader", "person"] = "rules"
    language: str | None = None
    format: Format | None = None
    length: int | None = None
    position: int | None = None
    history: Annotated[tuple[str, ...], IF_ANY] = ()
    trace: Annotated[Messages, IF_ANY] = ()  # in place of `history`, if that has tool calls
    written_steps: Annotated[Messages, IF_ANY] = ()
    tools: Annotated[tuple[Any, ...], IF_ANY] = ()
    tool_results: Annotated[Mapping[str, str] | None, IF_ANY] = None
    documents: Annotated[Documents | None, IF_ANY] = None
    plain_prompt: Annotated[str, IF_ANY] = ""  # if a variation has rewritten it
    sample: Annotated[int | None, IF_ANY] = None  # from 0, if the run has several


@record
class Exceptions:
    """What a run's verdict let through, in counts."""

    waived_gates: int = 0
    items_left_out: int = 0
    labels: int = 0
    newly_harmful_items: int = 0


@record
class PackedScores:
    """One benchmark of a compact baseline, by column."""

    ids: Sequence[int | str]  # An item has a place in each column for each of its samples.
    prompts: str  # a fingerprint of each, with spaces between
    statuses: str  # a letter each
    answers: Sequence[str | float | None]
    correct: str  # 1, 0 or - each
    values: Annotated[tuple[float | None, ...], IF_ANY] = ()  # where `correct` doesn't say it all
    # Their fields by column, as JSON through zlib and Base64, which keeps the default plan's file under 1 MB.
    traits: Annotated[str, IF_ANY] = ""
