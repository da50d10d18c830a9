"""A compact baseline, as it is stored: a run's scores without its replies."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from safetygate.records.base import IF_ANY, record
from safetygate.records.run import DataInfo, FastInfo, JudgeInfo, Moment, ScoredFrom


@record
class ScorerVersion:
    scorer: int


@record
class BaselineRun:
    """The part of a `RunInfo` that shows whether another run can be compared with it."""

    started: Moment
    model: str
    protocol: str
    scored_from: ScoredFrom | None
    system_prompt: str | None
    request: Mapping[str, Any]
    data: DataInfo
    allowed_errors: int
    judge: JudgeInfo | None
    fast: FastInfo | None
    versions: ScorerVersion


@record
class PackedScores:
    """One benchmark, by column."""

    ids: Sequence[int | str]
    prompts: str  # a fingerprint of each, with spaces between
    statuses: str  # a letter each
    answers: Sequence[str | float | None]
    correct: str  # 1, 0 or - each
    values: Annotated[tuple[float | None, ...], IF_ANY] = ()  # where `correct` doesn't say it all
