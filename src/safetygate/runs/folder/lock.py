"""One run at a time writes to an output folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from safetygate.atomic import remove_unfinished
from safetygate.errors import SetupError, WriteError
from safetygate.ownership import refuse_foreign
from safetygate.runs.folder import previous
from safetygate.runs.formats import METRICS_FILE, SERVER_LOG

_LOCK = ".lock"


@contextmanager
def cleared(folder: Path, flag: str) -> Iterator[None]:
    """Lock the folder, and set aside the run that it holds. `flag` is what named it."""
    lock = FileLock(folder / _LOCK)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        refuse_foreign(folder / _LOCK, flag)  # Taking the lock empties it.
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise SetupError(f"Another run is writing to {folder}. Give this one its own {flag}=DIR.") from None
    try:
        with writing(folder):
            for name in previous.FILES:
                remove_unfinished(folder / name)
            previous.set_aside(folder, flag)
            for name in previous.FILES:
                if name != SERVER_LOG:  # A team's own server may well log there; ours then takes another name.
                    refuse_foreign(folder / name, flag)
        yield
    finally:
        lock.release()


def refuse_overlap(source: Path, folder: Path, flag: str) -> None:
    run = (source.parent if source.name == METRICS_FILE else source).resolve()
    if run == folder.resolve() or run.is_relative_to((folder / previous.PREVIOUS).resolve()):
        raise SetupError(f"This run would write over {source}, which it is to read. Choose another folder with {flag}.")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"Can't write to {folder}: {error.strerror}. Make room, or change --safety-out.") from None
