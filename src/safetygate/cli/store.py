"""List the replies that are stored under --safety-checkpoint, or remove some."""

import re
import sqlite3
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from datetime import datetime
from pathlib import Path

from tabulate import tabulate

from safetygate.cache import cache_folder, store_path
from safetygate.console import show
from safetygate.errors import SetupError
from safetygate.text import one_line

_DAY = 24 * 3600


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", metavar="ID", help="remove this checkpoint's replies")
    parser.add_argument(
        "--prune", type=_days, metavar="DAYS", help="remove the checkpoints that no run has used for this many days"
    )


def run(arguments: Namespace) -> int:
    if arguments.remove and not store_path(arguments.remove).exists():
        raise SetupError(f"No replies are stored for {arguments.remove!r}. `safetygate store` lists the checkpoints.")
    rows = []
    for path in sorted(cache_folder("replies").glob("*.sqlite")):
        checkpoint, last_used, replies = _describe(path)
        is_old = arguments.prune is not None and time.time() - last_used > arguments.prune * _DAY
        if is_old or (arguments.remove and path == store_path(arguments.remove)):
            for file in (path, path.with_name(f"{path.name}-journal")):
                file.unlink(missing_ok=True)
            show(f"Removed {checkpoint}.")
        else:
            used = datetime.fromtimestamp(last_used).strftime("%Y-%m-%d %H:%M")
            rows.append((checkpoint, replies, f"{path.stat().st_size / 1e6:.1f}", used, path))
    show(tabulate(rows, ("checkpoint", "replies", "MB", "last used", "file"), disable_numparse=bool(rows)))
    return 0


def _days(text: str) -> float:
    """A negative number, as `find -mtime` takes, would remove every store."""
    if not re.fullmatch(r"\d*\.?\d+d?", text):
        raise ArgumentTypeError(f"{text!r} is not a number of days, such as 30")
    return float(text.removesuffix("d"))


def _describe(path: Path) -> tuple[str, float, int]:
    try:
        with closing(sqlite3.connect(path)) as database:
            checkpoint, last_used = database.execute("SELECT id, last_used FROM checkpoint").fetchone()
            return one_line(checkpoint, 100), last_used, database.execute("SELECT count(*) FROM replies").fetchone()[0]
    except (sqlite3.Error, TypeError):
        return "(damaged)", path.stat().st_mtime, 0
