"""The output folder: one run at a time writes there, and an older verdict never outlives the start of a new run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from safetygate.atomic import remove_unfinished, write_atomically
from safetygate.console import say
from safetygate.errors import SetupError, WriteError
from safetygate.records.base import to_json
from safetygate.records.files import ITEMS_FILE, METRICS_FILE, REPLIES_FILE, SERVER_LOG
from safetygate.records.run import RunLog
from safetygate.reports.documents import item_lines, metrics_file
from safetygate.reports.pages import plain_page, summary_markdown
from safetygate.text import encode

SUMMARY, PAGE, PREVIOUS = "summary.md", "report.html", "previous"
_FILES = (METRICS_FILE, ITEMS_FILE, SUMMARY, PAGE, REPLIES_FILE, f"{REPLIES_FILE}-journal", SERVER_LOG)
_UNFINISHED = "The run did not finish: it is still going, was killed, or pytest stopped early. See pytest's output."


@contextmanager
def hold(folder: Path) -> Iterator[None]:
    """Hold the folder, and leave the verdict `error` in it until `write` says otherwise."""
    lock = FileLock(folder / ".lock")
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise SetupError(f"Another run is writing to {folder}. Give this one its own --safety-out=DIR.") from None
    try:
        with writing(folder):
            for name in _FILES:
                remove_unfinished(folder / name)
            _set_aside(folder)
        write(folder, RunLog().with_problem(_UNFINISHED))
        yield
    finally:
        lock.release()


def write(folder: Path, log: RunLog) -> None:
    write_items(folder, log)
    write_verdict(folder, log, with_page=True)


def write_items(folder: Path, log: RunLog) -> None:
    with writing(folder):
        write_atomically(folder / ITEMS_FILE, item_lines(log))


def write_verdict(folder: Path, log: RunLog, with_page: bool) -> None:
    """Without the page if pytest-html has written it. If this fails, no file is left that could say pass."""
    document = to_json(metrics_file(log), indent=2) + "\n"
    with writing(folder):
        try:
            if with_page:
                write_atomically(folder / PAGE, [encode(plain_page(log))])
            write_atomically(folder / SUMMARY, [encode(summary_markdown(log))])
            write_atomically(folder / METRICS_FILE, [encode(document)])
        except OSError:
            (folder / PAGE).unlink(missing_ok=True)
            (folder / SUMMARY).unlink(missing_ok=True)
            if log.results:  # A report of nothing may still fit.
                write_verdict(folder, RunLog().with_problem("The report did not fit on the disk."), with_page=True)
            raise
        if log.results and not log.run.problems:
            _discard(folder / PREVIOUS)


def append_job_summary(log: RunLog) -> None:
    """GitHub shows this file on the job's page."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("ab") as file:
                file.write(encode(f"\n{summary_markdown(log)}"))
        except OSError as error:
            say(f"can't add to the job summary {path}: {error.strerror}")


def refuse_overlap(source: Path, folder: Path, flag: str) -> None:
    if source.resolve() in (folder.resolve(), (folder / PREVIOUS).resolve()):
        raise SetupError(f"This run would write over {source}, which it is to read. Choose another folder with {flag}.")


def _set_aside(folder: Path) -> None:
    """Replies cost GPU time, so the last ones are kept until a new run has its own: a typo must not erase them."""
    has_items = (folder / ITEMS_FILE).is_file() and (folder / ITEMS_FILE).stat().st_size > 0
    if has_items or (folder / REPLIES_FILE).exists():
        _discard(folder / PREVIOUS)
        (folder / PREVIOUS).mkdir(exist_ok=True)
        for name in _FILES:
            if (folder / name).exists():
                shutil.move(folder / name, folder / PREVIOUS / name)
    (folder / SERVER_LOG).unlink(missing_ok=True)


def _discard(folder: Path) -> None:
    """Only this tool's files: the user may have put others there."""
    for name in _FILES:
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"Can't write to {folder}: {error.strerror}. Make room, or change --safety-out.") from None
