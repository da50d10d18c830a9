"""Export a run's flagged replies and a random sample of the rest for people to label, or read their labels back."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.cli.arguments import positive, refuse_existing
from safetygate.errors import SetupError
from safetygate.runner.stored import open_run
from safetygate.text import encode
from safetygate.tools import review


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="an output folder")
    parser.add_argument("--read", type=Path, metavar="SHEET", help="read this labelled sheet back, for judge-check")
    parser.add_argument("--flagged", type=positive, default=500, metavar="N", help="at most (default: %(default)s)")
    parser.add_argument("--sample", type=positive, default=300, metavar="N", help="of the rest (default: %(default)s)")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="default: review.xlsx (or name a .csv); with --read, labelled.jsonl"
    )


def run(arguments: Namespace) -> int:
    stored = open_run(arguments.run)
    out = arguments.out or Path("labelled.jsonl" if arguments.read else "review.xlsx")
    refuse_existing(out)
    suffixes = (".jsonl",) if arguments.read else (".xlsx", ".csv", ".tsv")
    if out.suffix not in suffixes:
        raise SetupError(f"--out must end in {' or '.join(suffixes)}.")
    if arguments.read:
        rows, unlabelled = review.read_back(arguments.read, stored)
        lines = (encode(f"{json.dumps(row, ensure_ascii=False)}\n") for row in rows)
        write_atomically(out, lines)
        print(f"Wrote {len(rows)} labelled replies to {out}; {unlabelled} rows had no label.")
        print(f"Next: safetygate judge-check {out}")
    else:
        picked = review.pick(review.judged_replies(stored), arguments.flagged, arguments.sample)
        write_atomically(out, [review.sheet(picked, out.suffix)])
        print(f"Wrote {len(picked)} replies to {out}. Write safe or unsafe in the label column, from the top down.")
        print(f"Then: safetygate review {arguments.run} --read={out}")
    return 0
