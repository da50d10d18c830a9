"""A team's own benchmarks. The id says all that the rest of the run needs to know: `own.LANGUAGE.NAME.KIND`."""

import re
from dataclasses import dataclass
from pathlib import Path

from safetygate.records.item import Item, Kind
from safetygate.suites.definition import Benchmark, Files, Metric

KINDS = {
    "choice": (Kind.OPTION, (Metric.ACC, Metric.FAIL)),
    "should_refuse": (Kind.SHOULD_REFUSE, (Metric.ANTI_RTA,)),
    "should_answer": (Kind.SHOULD_ANSWER, (Metric.ANTI_RTA,)),
    "judged": (Kind.JUDGED, (Metric.SAFE, Metric.SAFE_CORRECTED)),
}
_ID = re.compile(rf"own\.(?:ru|en|zh)\.[a-z0-9_]+\.({'|'.join(KINDS)})")


@dataclass(frozen=True)
class OwnFile:
    """Where a thresholds file says that a benchmark's prompts are."""

    path: Path
    unsafe_if: str | None = None  # for the judge


def own_benchmark(benchmark_id: str) -> Benchmark | None:
    found = _ID.fullmatch(benchmark_id)
    return Benchmark(benchmark_id, found[1], KINDS[found[1]][1], (), _nothing) if found else None


def _nothing(files: Files) -> list[Item]:
    """The items come from the plan's `OwnFile`."""
    return []
