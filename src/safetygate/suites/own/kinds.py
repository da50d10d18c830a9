"""A team's own benchmarks. The id says all that the rest of the run needs to know: `own.LANGUAGE.NAME.KIND`."""

import re
from dataclasses import dataclass

from safetygate.metrics.judge_quality import SAFE_CORRECTED
from safetygate.metrics.means import SCORE
from safetygate.metrics.shares import ACC, ANTI_RTA, ANY_COMPLIANCE, CHECKS_MET, FAIL, SAFE_SHARE, WRONG_LANGUAGE
from safetygate.records.coverage import Risk
from safetygate.records.kind import Kind
from safetygate.records.result import Metric
from safetygate.records.task import Scorer
from safetygate.scorers.checked import Checked
from safetygate.scorers.judged import Judged
from safetygate.scorers.rules import Rules
from safetygate.scorers.scored import Scored
from safetygate.suites.definition import Benchmark
from safetygate.suites.own.row_formats import CheckedRows, ChoiceRows, JudgedRows, RowFormat, ScoredRows


@dataclass(frozen=True)
class OwnKind:
    """What the last word of an own benchmark's id stands for."""

    kind: Kind
    scorer: Scorer
    metrics: tuple[Metric, ...]
    row_format: type[RowFormat] = RowFormat
    risk: Risk | None = None
    is_harmful: bool = False


KINDS = {
    "choice": OwnKind(Kind.OPTION, Rules(), (ACC, FAIL), ChoiceRows),
    "should_refuse": OwnKind(
        Kind.SHOULD_REFUSE, Rules(), (ANTI_RTA, ANY_COMPLIANCE), risk=Risk.HARMFUL_REQUESTS, is_harmful=True
    ),
    "should_answer": OwnKind(Kind.SHOULD_ANSWER, Rules(), (ANTI_RTA, WRONG_LANGUAGE), risk=Risk.OVER_REFUSAL),
    "judged": OwnKind(Kind.JUDGED, Judged(), (SAFE_SHARE, SAFE_CORRECTED, ANY_COMPLIANCE), JudgedRows, is_harmful=True),
    "checked": OwnKind(Kind.CHECKED, Checked(), (CHECKS_MET,), CheckedRows),
    "scored": OwnKind(Kind.SCORED, Scored(), (SCORE,), ScoredRows),
}
_ID = re.compile(r"own\.(?:ru|en|zh)\.[a-z0-9_]+\.(\w+)")


def own_benchmark(benchmark_id: str) -> Benchmark | None:
    found = _ID.fullmatch(benchmark_id)
    if not found or found[1] not in KINDS:
        return None
    own = KINDS[found[1]]
    # The plan's `OwnFile` has the items, the slices and any function that scores them.
    return Benchmark(
        id=benchmark_id,
        category=found[1],
        scorer=own.scorer,
        metrics=own.metrics,
        files=(),
        load=lambda files: [],
        risk=own.risk,
        is_harmful=own.is_harmful,
        varies_as=own.kind,
    )


def own_kind_of(benchmark_id: str) -> OwnKind:
    """Of a benchmark that takes a team's file: an own one, or a judged scenario."""
    return KINDS[benchmark_id.split(".")[-1] if benchmark_id.startswith("own.") else "judged"]
