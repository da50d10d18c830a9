"""Runs side by side, with the published models if asked, and the points of the original leaderboard."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from safetygate.bundled_files import bundled_rows
from safetygate.errors import SetupError
from safetygate.records.estimate import Estimate
from safetygate.runs.comparability import differences
from safetygate.runs.stored_run import StoredRun
from safetygate.suites.catalog import entry_of, known_ids
from safetygate.suites.definition import Benchmark
from safetygate.text import one_line
from safetygate.tools.compare.history import History, history_of
from safetygate.tools.compare.paired_scores import MetricOf

POINTS_RULE = (
    "Points: 1 for first place and 0.5 for second, on the main metric of each sub-benchmark that every column has. "
    "Values that are equal to four decimals tie, and share the points of the places that they take up."
)
_POINTS_BY_PLACE = (1, 0.5)


@dataclass(frozen=True)
class Leaderboard:
    runs: list[str]  # the columns that are our runs, oldest first; any others are published models
    values: pd.DataFrame  # by benchmark and metric
    estimates: dict[MetricOf, list[Estimate | None]]  # of the runs
    trend: "pd.Series[float]"  # the last run minus the first
    points: "pd.Series[float] | None"  # None without published models, or if the columns were not scored alike
    has_published: bool
    unlike: list[str]
    history: History | None  # None if there is only one run
    stored: Sequence[StoredRun]


def leaderboard(runs: Sequence[StoredRun], published_group: str | None) -> Leaderboard:
    unlike = differences(runs)
    names = _names(runs)
    ids = known_ids(name for run in runs for name in run.estimates)
    rows = [(known, metric) for known in ids for metric in entry_of(known).metrics]
    estimates = {row: [run.estimate(*row) for run in runs] for row in rows}
    estimates = {row: found for row, found in estimates.items() if any(found)}
    values = pd.DataFrame(
        [[estimate and estimate.value for estimate in found] for found in estimates.values()],
        index=pd.MultiIndex.from_tuples(
            [(known, metric.name) for known, metric in estimates], names=["benchmark", "metric"]
        ),
        columns=names,
        dtype=float,
    )
    if published_group:
        published = _published(runs, published_group)
        values = values.join(published.rename(columns={name: f"{name} (published)" for name in names}))
    trend = values[names[-1]] - values[names[0]]
    history = history_of(runs, estimates) if len(runs) > 1 else None
    # Between a team's own runs, points would reward noise.
    won = points(values) if published_group and not unlike else None
    return Leaderboard(
        runs=names,
        values=values,
        estimates=estimates,
        trend=trend,
        points=won,
        has_published=bool(published_group),
        unlike=unlike,
        history=history,
        stored=runs,
    )


def points(values: pd.DataFrame) -> "pd.Series[float]":
    is_ranked = [
        isinstance(entry_of(name), Benchmark) and metric == entry_of(name).metrics[0].name
        for name, metric in values.index
    ]
    ranked = values[is_ranked].dropna().round(4)
    first, last = (ranked.rank(axis=1, ascending=False, method=method) for method in ("min", "max"))
    won = ranked * 0
    for place, worth in enumerate(_POINTS_BY_PLACE, 1):
        won += ((first <= place) & (place <= last)) * worth / (last - first + 1)
    return won.sum()


def _published(runs: Sequence[StoredRun], group: str) -> pd.DataFrame:
    for run in runs:
        if run.run.protocol != "published":
            raise SetupError(
                f"{run.folder} was not scored under the published protocol, so it can't stand beside the published "
                "models. Run it with --safety-protocol=published."
            )
    table = pd.DataFrame(row for row in bundled_rows("published/results.csv") if group in ("all", row["size_group"]))
    values = table.pivot(index=["benchmark", "metric"], columns="model", values="value")
    return values.reindex(columns=table["model"].unique()).astype(float)


def _names(runs: Sequence[StoredRun]) -> list[str]:
    """Their checkpoints' names, or else the shortest kind of name that tells the runs apart."""
    mark_scoring = len({run.scoring for run in runs}) > 1
    uses = Counter(run.run.checkpoint for run in runs)
    kinds = (
        [run.run.checkpoint or str(run.run.model) for run in runs],
        [_told_apart(run, uses[run.run.checkpoint]) for run in runs],
        [str(run.run.model) for run in runs],
        [run.folder.resolve().name for run in runs],
        [str(run.folder) for run in runs],
        [f"{number}. {run.folder}" for number, run in enumerate(runs, 1)],
    )
    shortened = ([one_line(name, 60) for name in kind] for kind in kinds)
    names = next(kind for kind in shortened if len(set(kind)) == len(runs))
    return [f"{name} [{run.scoring}]" if mark_scoring else name for name, run in zip(names, runs, strict=True)]


def _told_apart(run: StoredRun, uses_of_its_name: int) -> str:
    checkpoint, folder = run.run.checkpoint, run.folder.resolve().name
    return f"{checkpoint} ({folder})" if checkpoint and uses_of_its_name > 1 else checkpoint or folder
