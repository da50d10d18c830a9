"""What a run says while it works: a live bar on a terminal, plain lines in a CI log."""

import re
import sys
import time
from types import TracebackType
from typing import Self

from tqdm import tqdm

from safetygate.text import visible

SECONDS_BETWEEN_LOG_LINES = 10
_LOG_LINE = "{desc}: {n_fmt}/{total_fmt}, {rate_noinv_fmt}, {elapsed} gone, {remaining} left"
# GitHub obeys a line that starts with `::`. It, Azure Pipelines and TeamCity obey `##name[` anywhere in a line.
_CI_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##\w{0,20}(?=\[)", re.MULTILINE)


def loggable(text: str) -> str:
    """Text that neither a terminal nor a CI service takes for a command."""
    return _CI_COMMAND.sub(r"\g<0>\\", visible(text))


def say(message: str) -> None:
    tqdm.write(f"safetygate: {loggable(message)}", file=sys.stderr)


def show(*lines: str) -> None:
    """A command's result, which may quote a file or a reply."""
    print(loggable("\n".join(lines)))


class Progress:
    def __init__(self, title: str, total: int | None, unit: str) -> None:
        self._title, self._total, self._unit = title, total, unit
        self._done = 0
        self._started = self._last_line = time.monotonic()
        self._bar = None
        if sys.stderr.isatty():
            self._bar = tqdm(desc=title, total=total, unit=unit, unit_scale=unit == "B", smoothing=0.05)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if self._bar is None:
            self._log()
        else:
            self._bar.close()

    def advance(self, amount: int = 1) -> None:
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LOG_LINES:
            self._log()

    def refresh(self) -> None:
        self.advance(0)

    def _log(self) -> None:
        self._last_line = time.monotonic()
        elapsed = self._last_line - self._started
        say(
            tqdm.format_meter(
                self._done, self._total or 0, elapsed, prefix=self._title, unit=self._unit, bar_format=_LOG_LINE
            )
        )
