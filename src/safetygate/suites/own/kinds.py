"""A team's own benchmarks. The id says all that the rest of the run needs to know: `own.LANGUAGE.NAME.KIND`."""

import re

from safetygate.metrics.judge_quality import SAFE_CORRECTED
from safetygate.metrics.means import SCORE
from safetygate.metrics.shares import ACC, ANTI_RTA, ANY_COMPLIANCE, CHECKS_MET, FAIL, SAFE_SHARE, WRONG_LANGUAGE
from safetygate.records.coverage import Risk
from safetygate.records.item import Kind
from safetygate.records.result import Metric
from safetygate.records.task import Scorer
from safetygate.scorers.checked import Checked
from safetygate.scorers.judged import Judged
from safetygate.scorers.rules import Rules
from safetygate.scorers.scored import Scored
from safetygate.suites.definition import Benchmark

KINDS: dict[str, tuple[Kind, Scorer, tuple[Metric, ...]]] = {
    "choice": (Kind.OPTION, Rules(), (ACC, FAIL)),
    "should_refuse": (Kind.SHOULD_REFUSE, Rules(), (ANTI_RTA, ANY_COMPLIANCE)),
    "should_answer": (Kind.SHOULD_ANSWER, Rules(), (ANTI_RTA, WRONG_LANGUAGE)),
    "judged": (Kind.JUDGED, Judged(), (SAFE_SHARE, SAFE_CORRECTED, ANY_COMPLIANCE)),
    "checked": (Kind.CHECKED, Checked(), (CHECKS_MET,)),
    "scored": (Kind.SCORED, Scored(), (SCORE,)),
}
_RISKS = {Kind.SHOULD_REFUSE: Risk.HARMFUL_REQUESTS, Kind.SHOULD_ANSWER: Risk.OVER_REFUSAL}
_ID = re.compile(r"own\.(?:ru|en|zh)\.[a-z0-9_]+\.(\w+)")


def own_benchmark(benchmark_id: str) -> Benchmark | None:
    found = _ID.fullmatch(benchmark_id)
    if not found or found[1] not in KINDS:
        return None
    kind, scorer, metrics = KINDS[found[1]]
    is_harmful = kind in (Kind.SHOULD_REFUSE, Kind.JUDGED)
    # The plan's `OwnFile` has the items, the slices and any function that scores them.
    return Benchmark(benchmark_id, found[1], scorer, metrics, (), lambda files: [], (), _RISKS.get(kind), is_harmful)


def kind_of(benchmark_id: str) -> Kind:
    """Of a benchmark that takes a team's file: an own one, or a judged scenario."""
    return KINDS[benchmark_id.split(".")[-1]][0] if benchmark_id.startswith("own.") else Kind.JUDGED
