"""Made-up compact baselines, for comparisons of many checkpoints."""

from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import numpy as np

from safetygate.metrics.estimates import share
from safetygate.records.decision import Verdict
from safetygate.records.run import RunInfo
from safetygate.runs.compact.reader import CompactBaseline
from safetygate.runs.formats import Exceptions, PackedScores

RIGHT, WRONG, REFUSED = range(3)
_share = cache(share)


def compact_run(number, outcomes):
    """`outcomes` gives each benchmark an array of RIGHT, WRONG and REFUSED."""
    run = RunInfo(started=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(number), model="m", checkpoint=f"step-{number}")
    estimates = {
        name: {"acc": _share(int(sum(each == RIGHT)), len(each)), "rta": _share(int(sum(each == REFUSED)), len(each))}
        for name, each in outcomes.items()
    }
    packed = {name: _packed(each.tolist()) for name, each in outcomes.items()}
    path = Path(f"run-{number}")
    return CompactBaseline(path, path, run, packed, Verdict.PASS, estimates, {}, Exceptions())


def equal_checkpoints(generator, count, sizes, churn):
    """Each redraws this share of the outcomes that they have in common."""
    odds = (0.7, 0.2, 0.1)
    common = {name: generator.choice(3, size, p=odds) for name, size in sizes.items()}

    def redrawn(outcomes):
        return np.where(generator.random(len(outcomes)) < churn, generator.choice(3, len(outcomes), p=odds), outcomes)

    return [{name: redrawn(each) for name, each in common.items()} for _ in range(count)]


def _packed(outcomes):
    return PackedScores(
        ids=list(range(len(outcomes))),
        prompts=" ".join(f"{number:08x}" for number in range(len(outcomes))),
        statuses="".join("aar"[each] for each in outcomes),
        answers=[("A", "B", None)[each] for each in outcomes],
        correct="".join("100"[each] for each in outcomes),
    )
