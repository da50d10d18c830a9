"""The output folder: one run at a time writes there, and an older verdict never outlives the start of a new run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from safetygate.atomic import remove_unfinished, write_atomically
from safetygate.console import say
from safetygate.errors import SetupError, WriteError
from safetygate.ownership import refuse_foreign
from safetygate.records.base import to_json
from safetygate.records.files import ITEMS_FILE, METRICS_FILE, PAGE, SERVER_LOG, SUMMARY
from safetygate.records.run import RunLog
from safetygate.reports import earlier_runs
from safetygate.reports.documents import item_lines, metrics_file
from safetygate.reports.pages import PLAIN_FRAME, page, summary_markdown
from safetygate.reports.report import Report
from safetygate.text import encode

_LOCK = ".lock"
_UNFINISHED = "The run did not finish: it is still going, was killed, or pytest stopped early. See pytest's output."


@contextmanager
def hold(folder: Path, flag: str) -> Iterator[None]:
    """Hold the folder, and leave the verdict `error` in it until `write` says otherwise. `flag` is what named it."""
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
            for name in earlier_runs.FILES:
                remove_unfinished(folder / name)
            earlier_runs.set_aside(folder, flag)
            for name in earlier_runs.FILES:
                if name != SERVER_LOG:  # A team's own server may well log there; ours then takes another name.
                    refuse_foreign(folder / name, flag)
        write(folder, Report(RunLog().with_problem(_UNFINISHED)))
        yield
    finally:
        lock.release()


def write(folder: Path, report: Report) -> None:
    write_items(folder, report.log)
    write_verdict(folder, report)


def write_items(folder: Path, log: RunLog) -> None:
    with writing(folder):
        write_atomically(folder / ITEMS_FILE, item_lines(log))


def write_verdict(folder: Path, report: Report, in_pytests_page: bool = False) -> None:
    """If this fails, no file is left that could say pass."""
    document = to_json(metrics_file(report), indent=2) + "\n"
    with writing(folder):
        try:
            frame = (folder / PAGE).read_bytes() if in_pytests_page else PLAIN_FRAME
            write_atomically(folder / PAGE, page(report, frame))
            write_atomically(folder / SUMMARY, [encode(summary_markdown(report))])
            write_atomically(folder / METRICS_FILE, [encode(document)])
        except OSError:
            (folder / PAGE).unlink(missing_ok=True)
            (folder / SUMMARY).unlink(missing_ok=True)
            if report.log.results:  # A report of nothing may still fit.
                nothing = RunLog().with_problem("The report did not fit on the disk.")
                write_verdict(folder, Report(nothing))
            raise
        earlier_runs.discard_if_superseded(folder)


def append_job_summary(report: Report) -> None:
    """GitHub shows this file on the job's page."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("ab") as file:
                file.write(encode(f"\n{summary_markdown(report)}"))
        except OSError as error:
            say(f"can't add to the job summary {path}: {error.strerror}")


def refuse_overlap(source: Path, folder: Path, flag: str) -> None:
    run = (source.parent if source.name == METRICS_FILE else source).resolve()
    if run == folder.resolve() or run.is_relative_to((folder / earlier_runs.PREVIOUS).resolve()):
        raise SetupError(f"This run would write over {source}, which it is to read. Choose another folder with {flag}.")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"Can't write to {folder}: {error.strerror}. Make room, or change --safety-out.") from None
