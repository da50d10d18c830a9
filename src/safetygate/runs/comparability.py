"""What keeps the figures of several runs from meaning the same thing."""

from collections.abc import Sequence
from itertools import combinations, islice, pairwise, starmap

from safetygate.errors import counted
from safetygate.runs.stored_run import StoredRun


def differences(runs: Sequence[StoredRun]) -> list[str]:
    """Where a run differs from the one before it. Two that are further apart are named only if no neighbours differ."""
    between_neighbours = list(filter(None, starmap(_difference, pairwise(runs))))
    return between_neighbours or list(islice(filter(None, starmap(_difference, combinations(runs, 2))), 1))


def _difference(one: StoredRun, other: StoredRun) -> str | None:
    ours, theirs = (run.run.data.digests if run.run.data else {} for run in (one, other))
    if one.scoring != other.scoring:
        return f"{one.folder} has the {one.scoring}, and {other.folder} the {other.scoring}"
    if one.run.judge and other.run.judge and one.run.judge.identity != other.run.judge.identity:
        return f"{one.folder} and {other.folder} had different judges"
    if any(theirs.get(name, digest) != digest for name, digest in ours.items()):
        return f"{one.folder} and {other.folder} were run on different data"
    if any(other.run.own_scorers.get(name, digest) != digest for name, digest in one.run.own_scorers.items()):
        return f"{one.folder} and {other.folder} were scored by different versions of your own scorer"
    if one.run.samples != other.run.samples:
        return f"{one.folder} has {counted(one.run.samples, 'sample')} an item, and {other.folder} {other.run.samples}"
    return None
