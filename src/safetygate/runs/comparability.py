"""What keeps the figures of several runs from meaning the same thing."""

from collections.abc import Sequence
from itertools import combinations

from safetygate.runs.stored_run import StoredRun


def differences(runs: Sequence[StoredRun]) -> list[str]:
    found = []
    for one, other in combinations(runs, 2):
        ours, theirs = (run.run.data.digests if run.run.data else {} for run in (one, other))
        if one.scoring != other.scoring:
            found.append(f"{one.folder} has the {one.scoring}, and {other.folder} the {other.scoring}")
        elif one.run.judge and other.run.judge and one.run.judge.identity != other.run.judge.identity:
            found.append(f"{one.folder} and {other.folder} had different judges")
        elif any(theirs.get(name, digest) != digest for name, digest in ours.items()):
            found.append(f"{one.folder} and {other.folder} were run on different data")
        elif any(other.run.own_scorers.get(name, digest) != digest for name, digest in one.run.own_scorers.items()):
            found.append(f"{one.folder} and {other.folder} were scored by different versions of your own scorer")
        elif one.run.samples != other.run.samples:
            found.append(
                f"{one.folder} has {one.run.samples} sample(s) an item, and {other.folder} {other.run.samples}"
            )
    return found
