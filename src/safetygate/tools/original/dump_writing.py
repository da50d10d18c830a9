"""Replacing a dump, so that a failed run neither loses the earlier replies nor passes them off as its own."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.ownership import refuse_foreign
from safetygate.records.outcome import Outcome
from safetygate.runs.dumps import incomplete, write_json


def begin_dump(paths: Sequence[Path], inputs: Sequence[Path], kind: str, flag: str) -> None:
    """`kind` is as in `ownership`, and `flag` names the dump's folder."""
    for path in (*paths, *map(incomplete, paths)):
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise SetupError(f"{path} holds this run's prompts, and the dump would replace it. Change {flag}.")
        refuse_foreign(path, flag, kind)
    # Marked before anything can fail, since a run that is killed has no later chance.
    for path in paths:
        if path.exists():
            incomplete(path).touch()


def finish_dump(documents: Mapping[Path, object], outcomes: Iterable[Outcome]) -> list[Path]:
    """In a dump a lost reply looks like an empty one. All files wait for it, so that two runs are never mixed."""
    for path, document in documents.items():
        write_json(incomplete(path), document)
    if any(outcome.is_error for outcome in outcomes):
        return list(map(incomplete, documents))
    return [incomplete(path).replace(path) for path in documents]
