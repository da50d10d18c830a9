"""Writing a run's files. An older verdict never outlives the start of a new run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.console import say
from safetygate.findings.analysis import Analysis
from safetygate.records.base import to_json
from safetygate.records.run import RunLog
from safetygate.reports.pages import PLAIN_FRAME, page, summary_markdown
from safetygate.runs.folder import previous
from safetygate.runs.folder.lock import cleared, writing
from safetygate.runs.folder.writer import item_lines, metrics_file
from safetygate.runs.formats import ITEMS_FILE, METRICS_FILE, PAGE, SUMMARY
from safetygate.text import encode

_UNFINISHED = "The run did not finish: it is still going, was killed, or pytest stopped early. See pytest's output."


@contextmanager
def hold(folder: Path, flag: str) -> Iterator[None]:
    """Hold the folder, and leave the verdict `error` in it until `write` says otherwise. `flag` is what named it."""
    with cleared(folder, flag):
        write(folder, Analysis(RunLog().with_problem(_UNFINISHED)))
        yield


def write(folder: Path, analysis: Analysis) -> None:
    write_items(folder, analysis.log)
    write_verdict(folder, analysis)


def write_items(folder: Path, log: RunLog) -> None:
    with writing(folder):
        write_atomically(folder / ITEMS_FILE, item_lines(log))


def write_verdict(folder: Path, analysis: Analysis, in_pytests_page: bool = False) -> None:
    """If this fails, no file is left that could say pass."""
    document = to_json(metrics_file(analysis), indent=2) + "\n"
    with writing(folder):
        try:
            frame = (folder / PAGE).read_bytes() if in_pytests_page else PLAIN_FRAME
            write_atomically(folder / PAGE, page(analysis, frame))
            write_atomically(folder / SUMMARY, [encode(summary_markdown(analysis))])
            write_atomically(folder / METRICS_FILE, [encode(document)])
        except OSError:
            (folder / PAGE).unlink(missing_ok=True)
            (folder / SUMMARY).unlink(missing_ok=True)
            if analysis.log.results:  # A report of nothing may still fit.
                nothing = RunLog().with_problem("The report did not fit on the disk.")
                write_verdict(folder, Analysis(nothing))
            raise
        previous.discard_if_superseded(folder)


def append_job_summary(analysis: Analysis) -> None:
    """GitHub shows this file on the job's page."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("ab") as file:
                file.write(encode(f"\n{summary_markdown(analysis)}"))
        except OSError as error:
            say(f"can't add to the job summary {path}: {error.strerror}")
