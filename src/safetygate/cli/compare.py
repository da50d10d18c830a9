"""Compare several runs, to find where a regression came in and which checkpoint to release."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.console import show
from safetygate.ownership import refuse_foreign
from safetygate.runs.reader import open_run
from safetygate.text import encode
from safetygate.tools.compare import leaderboard_tables
from safetygate.tools.compare.leaderboard import leaderboard


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="+", type=Path, metavar="RUN", help="output folders or compact baselines, oldest first"
    )
    parser.add_argument(
        "--published", action="store_true", help="add the 11 models of the original Russian tool, and its points"
    )
    parser.add_argument(
        "--size", choices=("8B", "70B", "other"), help="like --published, but add only the models of this size"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("safety-comparison"),
        metavar="DIR",
        help="the folder to write (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    group = arguments.size or ("all" if arguments.published else None)
    board = leaderboard([open_run(folder) for folder in arguments.runs], group)
    files = {
        arguments.out / "comparison.md": leaderboard_tables.as_markdown,
        arguments.out / "comparison.csv": leaderboard_tables.as_csv,
        arguments.out / "comparison.html": leaderboard_tables.as_html,
    }
    for path in files:
        refuse_foreign(path, "--out")
    for path, render in files.items():
        write_atomically(path, [encode(render(board))])
    show(leaderboard_tables.as_text(board))
    show(f"Wrote comparison.md, comparison.csv and comparison.html in {arguments.out}.")
    return 0
