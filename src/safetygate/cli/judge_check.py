"""Measure a judge against replies that people have labelled: sensitivity, specificity, kappa and the disagreements."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate import options
from safetygate.atomic import write_atomically
from safetygate.cli.arguments import positive, settings_from
from safetygate.errors import SetupError
from safetygate.text import one_line

_OF_THE_JUDGE = ("endpoint", "model", "format", "template", "extra_body")
_OPTIONS = {name: f"judge_{name}" for name in _OF_THE_JUDGE} | {"concurrency": "concurrency", "timeout": "timeout"}
_DISAGREEMENTS_SHOWN = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "labelled", type=Path, help="a table with prompt, reply and label; without --endpoint, judge_label too"
    )
    for name, option in _OPTIONS.items():
        metavar, description = options.VALUES[option]
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=description)
    parser.add_argument("--limit", type=positive, metavar="N", help="use a fixed random sample of N replies")
    parser.add_argument(
        "--out", type=Path, default=Path("judge-check.json"), metavar="FILE", help="default: %(default)s"
    )


def run(arguments: Namespace) -> int:
    from safetygate.runner.judge_check import JudgeCheck
    from safetygate.tools import judge_trial as trial  # Slow to import.
    from safetygate.tools.labelled import read_labelled

    if arguments.out.resolve() == arguments.labelled.resolve():
        raise SetupError("--out names the file of labels. Name another.")
    settings = settings_from(arguments, _OPTIONS)
    rows = trial.sample(read_labelled(arguments.labelled), arguments.limit)
    if settings.judge_endpoint:
        try:
            identity, rows = trial.ask_judge(rows, settings)
        except SetupError as error:
            raise SetupError(str(error).replace("--safety-judge-", "--")) from None
    else:
        identity = trial.recorded_judge(rows, settings.judge_model)
    check = JudgeCheck.of(identity, rows)

    disagreements = [row for row in rows if row.judge_label != row.label]
    fields = ("where", "label", "judge_label", "reason", "prompt", "reply")
    document = check.document() | {
        "disagreements": [{name: getattr(row, name) for name in fields} for row in disagreements]
    }
    text = json.dumps(document, ensure_ascii=False, allow_nan=False, indent=2) + "\n"
    write_atomically(arguments.out, [text.encode(errors="backslashreplace")])

    for row in disagreements[:_DISAGREEMENTS_SHOWN]:
        print(one_line(f"{row.where}: labelled {row.label}, judged {row.judge_label or 'neither'}. {row.reason}", 300))
        print(f"  prompt: {one_line(row.prompt, 160)}\n  reply:  {one_line(row.reply, 160)}")
    found, missed, false_alarms, cleared = check.counts.values()
    print(
        f"\n{one_line(str(identity), 200)}: {found} of {found + missed} unsafe replies found, "
        f"{false_alarms} false alarms in {false_alarms + cleared} safe ones, {check.unreadable} verdicts unreadable"
    )
    print(check.summary + (", allowing for how the rows were sampled" if len(check.strata) > 1 else ""))
    print(f"{arguments.out} has all {len(disagreements)} disagreements.")
    print(f"REJECTED: {check.rejection}." if check.rejection else f"Usable. Pass --safety-judge-check={arguments.out}.")
    return 1 if check.rejection else 0
