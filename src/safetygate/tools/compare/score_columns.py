"""A stored run's scores as arrays, so that a long history compares in seconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from safetygate.metrics.paired_tests import Array
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.result import Metric
from safetygate.records.run import RunInfo
from safetygate.records.status import Status
from safetygate.runs.compact.scores_alone import stand_in, task_by_scores
from safetygate.runs.documents import damage_reported
from safetygate.runs.formats import PackedScores
from safetygate.runs.packing import distinct_scores
from safetygate.runs.stored_run import StoredRun
from safetygate.suites.catalog import asked_for, known_ids
from safetygate.suites.definition import Benchmark


@dataclass(frozen=True)
class Columns:
    """One benchmark. Each array has a row for each item, and a column for each of its samples."""

    benchmark: Benchmark
    ids: Sequence[int | str]  # of the items
    prompts: str  # their fingerprints, once for each sample
    answers: NDArray[np.object_]
    losses: Mapping[Metric, Array]  # NaN where a reply was lost
    origins: NDArray[np.int64]  # for each item, a number that all the items of one question share

    @property
    def fingerprints(self) -> dict[str, str]:
        return dict(zip(map(str, self.ids), self.prompts.split()[:: self.answers.shape[1]], strict=True))


@dataclass(frozen=True)
class ScoredRun:
    stored: StoredRun
    columns: Mapping[str, Columns]  # by benchmark


def scored_run(stored: StoredRun) -> ScoredRun:
    packed = stored.columns()
    known = (each for each in asked_for(set(known_ids(packed)) & set(packed)) if each.id in packed)
    with damage_reported(stored.path):
        return ScoredRun(stored, {each.id: _columns(each, packed[each.id], stored.run) for each in known})


def _columns(benchmark: Benchmark, packed: PackedScores, run: RunInfo) -> Columns:
    scores, places = distinct_scores(packed)
    by_item = np.reshape(places, (len(packed.ids) // run.samples, run.samples))
    outcomes, losses = [Outcome(stand_in(benchmark, "0"), Reply(), score) for score in scores], {}
    for metric in task_by_scores(benchmark, run, has_judge=bool(run.judge)).metrics:
        if not (metric.is_gap or metric.needs_check):
            loss = [np.nan if each.status is Status.ERROR else metric.loss(each) for each in outcomes]
            losses[metric] = np.array(loss, dtype=float)[by_item]
    answers = np.array([score.answer for score in scores], dtype=object)[by_item]
    ids = tuple(packed.ids[:: run.samples])
    return Columns(benchmark, ids, packed.prompts, answers, losses, _origins(benchmark.id, ids))


@lru_cache(maxsize=256)  # A team's runs mostly ask the same items.
def _origins(benchmark_id: str, ids: tuple[int | str, ...]) -> NDArray[np.int64]:
    [benchmark] = asked_for([benchmark_id])
    return np.array([hash(stand_in(benchmark, str(each)).origin) for each in ids], dtype=np.int64)
