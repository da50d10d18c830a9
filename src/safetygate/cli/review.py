"""Export a run's replies for people to label, with unsure readings first, or read their labels back."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.cli.arguments import positive, refuse_existing
from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.runs.folder.reader import OutputFolder, open_folder
from safetygate.runs.formats import LABELS_FILE
from safetygate.runs.labels_file import labels_text, read_entries
from safetygate.text import encode
from safetygate.tools.review.labels import Marked, for_judge_check, read_sheet
from safetygate.tools.review.sheet import pick, reviewable, sheet


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="an output folder")
    parser.add_argument("--read", type=Path, metavar="SHEET", help="read this labelled sheet back")
    parser.add_argument(
        "--flagged",
        type=positive,
        default=500,
        metavar="N",
        help="at most so many replies that count against the model (default: %(default)s)",
    )
    parser.add_argument("--sample", type=positive, default=300, metavar="N", help="of the rest (default: %(default)s)")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: review.xlsx (or name a .csv); with --read, labelled.jsonl, for judge-check",
    )
    parser.add_argument(
        "--labels",
        type=Path,
        default=Path(LABELS_FILE),
        metavar="FILE",
        help="with --read: the file to add the labels to (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    stored = open_folder(arguments.run)
    (_read if arguments.read else _export)(arguments, stored)
    return 0


def _export(arguments: Namespace, stored: OutputFolder) -> None:
    out = _new_file(arguments.out or Path("review.xlsx"), ".xlsx", ".csv", ".tsv")
    replies = reviewable(stored)
    picked = pick(replies, arguments.flagged, arguments.sample)
    write_atomically(out, [sheet(picked, out.suffix)])
    unsure = sum(each.is_unsure for each in picked)
    print(f"Wrote {len(picked)} of {len(replies)} replies to {out}, with {unsure} unsure reading(s) first.")
    if len(picked) < len(replies):
        print("--flagged=N and --sample=N take more of them.")
    print("Fill in the label column from the top down; each row says which labels it takes.")
    print(f"Then: safetygate review {arguments.run} --read={out}")


def _read(arguments: Namespace, stored: OutputFolder) -> None:
    marked, path = read_sheet(arguments.read, stored), arguments.labels
    if path.suffix != ".jsonl":
        raise SetupError("--labels must end in .jsonl.")
    entries = read_entries(path) if path.exists() else {}
    if any(each.verdict for each in marked.replies):
        _write_for_judge_check(marked, stored, arguments.out)
    elif arguments.out:
        raise SetupError("--out is for a judge's check, and this run has no judged reply. Use --labels=FILE.")
    corrections = marked.corrections
    entries |= {key: {**entries.get(key, {}), **entry} for key, entry in corrections.items()}
    write_atomically(path, [labels_text(entries.values())])
    if marked.unjudged:
        say(f"warning: {marked.unjudged} row(s) say safe or unsafe, but no judge read them. They were not used.")
    print(f"Put {len(corrections)} label(s) into {path}, which has {len(entries)}; {marked.unlabelled} rows had none.")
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
