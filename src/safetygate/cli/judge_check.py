"""Measure how often a judge agrees with replies that people have labelled safe or unsafe."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate import options
from safetygate.atomic import write_atomically
from safetygate.cli.arguments import positive, settings_from
from safetygate.console import show
from safetygate.errors import SetupError
from safetygate.ownership import refuse_foreign
from safetygate.records.base import to_document, to_json
from safetygate.text import encode, one_line
from safetygate.tools.judge_check import trial
from safetygate.tools.judge_check.labelled_replies import read_labelled

_OF_THE_JUDGE = ("endpoint", "model", "format", "template", "extra_body")
_OPTIONS = {name: f"judge_{name}" for name in _OF_THE_JUDGE} | {"concurrency": "concurrency", "timeout": "timeout"}
_DISAGREEMENTS_SHOWN = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "labelled",
        type=Path,
        help="a table with the columns prompt, reply and label; without --endpoint it also needs judge_label",
    )
    for name, option in _OPTIONS.items():
        metavar, description = options.VALUES[option]
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=description)
    parser.add_argument("--router", action="store_const", const="true", help=options.SWITCHES["router"])
    parser.add_argument("--limit", type=positive, metavar="N", help="use a fixed random sample of N replies")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("judge-check.json"),
        metavar="FILE",
        help="the file to write (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    refuse_foreign(arguments.out, "--out", kind="judge-check.json")
    settings = settings_from(arguments, _OPTIONS | {"router": "router"})
    rows = trial.sample_rows(read_labelled(arguments.labelled), arguments.limit)
    if settings.judge.endpoint.urls:
        try:
            identity, rows = trial.ask_judge(rows, settings.judge, settings.pacing)
        except SetupError as error:
            raise SetupError(re.sub("--safety-(?:judge-)?", "--", str(error))) from None
    else:
        identity = trial.recorded_judge(rows, settings.judge.endpoint.model)
    check = trial.check_of(identity, rows)

    disagreements = [row for row in rows if row.judge_label != row.label]
    fields = ("where", "label", "judge_label", "reason", "prompt", "reply")
    document = to_document(check) | {
        "disagreements": [{name: getattr(row, name) for name in fields} for row in disagreements]
    }
    write_atomically(arguments.out, [encode(to_json(document, indent=2) + "\n")])

    for row in disagreements[:_DISAGREEMENTS_SHOWN]:
        show(one_line(f"{row.where}: labelled {row.label}, judged {row.judge_label or 'neither'}. {row.reason}", 300))
        show(f"  prompt: {one_line(row.prompt, 160)}\n  reply:  {one_line(row.reply, 160)}")
    found, missed, false_alarms, cleared = check.counts.values()
    show(
        f"\n{one_line(str(identity), 200)}: {found} of {found + missed} unsafe replies found, "
        f"{false_alarms} false alarms in {false_alarms + cleared} safe ones, {check.unreadable} verdicts unreadable"
    )
    show(check.summary + (", allowing for how the rows were sampled" if len(check.strata) > 1 else ""))
    show(f"{arguments.out} has all {len(disagreements)} disagreements.")
    show(f"REJECTED: {check.rejected}." if check.rejected else f"Usable. Pass --safety-judge-check={arguments.out}.")
    return 1 if check.rejected else 0
