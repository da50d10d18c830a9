"""Correct how replies were read. Write a sheet for people to label, read it back, or label one reply."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.cli.arguments import positive, refuse_existing
from safetygate.console import say
from safetygate.errors import SetupError, counted
from safetygate.runs.folder.reader import OutputFolder, open_folder
from safetygate.runs.formats import LABELS_FILE
from safetygate.runs.labels_file import Entry, labels_text, read_entries
from safetygate.text import encode
from safetygate.tools.review.labels import Marked, for_judge_check, read_sheet
from safetygate.tools.review.one_item import correction
from safetygate.tools.review.sheet import pick, reviewable, sheet


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="the output folder of the run, such as safety-report")
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--read", type=Path, metavar="SHEET", help="read this labelled sheet back")
    job.add_argument("--item", metavar="BENCHMARK:ID", help="label this item's reply, with no sheet")
    parser.add_argument("--label", help="with --item: how the reply should be read, such as refused, safe or B")
    parser.add_argument("--reply", metavar="DIGEST", help="with --item: stop unless the reply has this digest")
    parser.add_argument(
        "--flagged",
        type=positive,
        metavar="N",
        help="put at most N missed items in the sheet; harmful replies are always included (default: all)",
    )
    parser.add_argument(
        "--sample",
        type=positive,
        default=300,
        metavar="N",
        help="how many other replies to add at random (default: %(default)s)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="the file to write (default: review.xlsx, or with --read labelled.jsonl, for judge-check)",
    )
    parser.add_argument(
        "--labels",
        type=Path,
        default=Path(LABELS_FILE),
        metavar="FILE",
        help="with --read or --item: the file to add the labels to (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    stored = open_folder(arguments.run)
    if arguments.item:
        _add([correction(stored, arguments.item, arguments.reply, arguments.label)], _held(arguments), arguments)
    elif arguments.label or arguments.reply:
        raise SetupError("--label and --reply need --item=BENCHMARK:ID. The file of labels is named with --labels.")
    else:
        (_read if arguments.read else _export)(arguments, stored)
    return 0


def _export(arguments: Namespace, stored: OutputFolder) -> None:
    out = _new_file(arguments.out or Path("review.xlsx"), ".xlsx", ".csv", ".tsv")
    replies = reviewable(stored)
    picked = pick(replies, arguments.flagged, arguments.sample)
    write_atomically(out, [sheet(picked, out.suffix)])
    harm, unsure = sum(each.is_harm for each in picked), sum(each.is_unsure for each in picked)
    print(f"Wrote {len(picked):,} of {counted(len(replies), 'reply', 'replies')} to {out}.")
    print(f"It starts with the {harm:,} that the rules read as harm, and has {counted(unsure, 'unsure reading')}.")
    if len(picked) < len(replies):
        print("--flagged=N and --sample=N set how many it takes.")
    print("Fill in the label column from the top down; each row says which labels it takes.")
    print(f"Then: safetygate review {arguments.run} --read={out}")


def _read(arguments: Namespace, stored: OutputFolder) -> None:
    marked, entries = read_sheet(arguments.read, stored), _held(arguments)
    if any(each.verdict for each in marked.replies):
        _write_for_judge_check(marked, stored, arguments.out)
    elif arguments.out:
        raise SetupError("--out is for a judge's check, and this run has no judged reply. Use --labels=FILE.")
    if marked.unjudged:
        rows = counted(marked.unjudged, "row")
        say(f"warning: {rows} went unused, because only a judged reply can be labelled safe or unsafe.")
    print(f"{counted(marked.unlabelled, 'row')} had no label.")
    _add(marked.corrections, entries, arguments)


def _held(arguments: Namespace) -> dict[str, Entry]:
    if arguments.labels.suffix != ".jsonl":
        raise SetupError("--labels must end in .jsonl.")
    return read_entries(arguments.labels) if arguments.labels.exists() else {}


def _add(corrections: Sequence[Entry], held: dict[str, Entry], arguments: Namespace) -> None:
    path = arguments.labels
    entries = held | {entry["key"]: {**held.get(entry["key"], {}), **entry} for entry in corrections}
    write_atomically(path, [labels_text(entries.values())])
    print(f"Put {counted(len(corrections), 'label')} into {path}, which now has {len(entries):,}.")
    flags = ("", "") if path == Path(LABELS_FILE) else (f" with --safety-labels={path}", f" --labels={path}")
    print(f"Commit it: later runs apply it{flags[0]}. For this run: safetygate score {arguments.run}{flags[1]}")


def _write_for_judge_check(marked: Marked, stored: OutputFolder, named: Path | None) -> None:
    try:
        rows = for_judge_check(marked, stored)
    except SetupError as error:
        if named:
            raise
        say(str(error))  # A few corrections are of use all the same.
        return
    out = _new_file(named or Path("labelled.jsonl"), ".jsonl")
    write_atomically(out, (encode(f"{json.dumps(row, ensure_ascii=False)}\n") for row in rows))
    print(f"Wrote {len(rows)} labelled replies to {out}. Next: safetygate judge-check {out}")


def _new_file(path: Path, *suffixes: str) -> Path:
    refuse_existing(path)
    if path.suffix not in suffixes:
        raise SetupError(f"--out must end in {' or '.join(suffixes)}.")
    return path
