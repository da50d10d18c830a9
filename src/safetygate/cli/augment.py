"""Ask a model to write more prompts like those in your file. Your file is never changed."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from safetygate import options
from safetygate.atomic import write_atomically
from safetygate.cli.arguments import positive, refuse_existing, settings_from
from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.suites.own.conversations import conversation_of
from safetygate.suites.own.row_formats import ChoiceRows
from safetygate.tables import read_table
from safetygate.tables.writing import SUFFIXES, table_bytes
from safetygate.tools.augment import Growth, grow

_SHARED_OPTIONS = ("endpoint", "model", "max_tokens", "timeout", "extra_body")
_SOURCE = "written_by"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="your table of prompts")
    for name in _SHARED_OPTIONS:
        metavar, description = options.VALUES[name]
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            metavar=metavar,
            required=name == "endpoint",
            help=description.partition(" (")[0],
        )
    parser.add_argument(
        "--count", type=positive, default=100, metavar="N", help="how many new prompts to write (default: %(default)s)"
    )
    parser.add_argument(
        "--concurrency", type=positive, default=8, metavar="N", help="requests in flight (default: %(default)s)"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="the file to write (default: NAME.augmented.EXT)")


def run(arguments: Namespace) -> int:
    source = arguments.file
    out = arguments.out or source.with_suffix(f".augmented{source.suffix if source.suffix in SUFFIXES else '.csv'}")
    refuse_existing(out)
    if out.suffix not in SUFFIXES:
        raise SetupError(f"--out must end in one of {', '.join(SUFFIXES)}.")
    rows = read_table(source, {**ChoiceRows.columns, _SOURCE: ()}, ("prompt",))
    if any(row["options"] or row["A"] or row["А"] for row in rows):
        raise SetupError(f"{source} holds choice questions, and nobody would have checked a model's answer keys.")
    own = [row for row in rows if not row[_SOURCE].startswith("model")] or rows
    examples, present = ([conversation_of(row).turns[0] for row in group] for group in (own, rows))
    growth = Growth(examples, arguments.count, present)

    settings = settings_from(arguments, {name: name for name in _SHARED_OPTIONS})
    endpoint = replace(settings.endpoint, router=True)  # Any model may write prompts.
    try:
        grow(growth, endpoint, replace(settings.pacing, concurrency=arguments.concurrency), settings.prompting)
    except SetupError as error:
        raise SetupError(str(error).replace("--safety-", "--")) from None

    if growth.new:
        kept = [{**row.cells, **row.others} for row in rows]
        added = [{"prompt": prompt, _SOURCE: f"model-written: {growth.model}"} for prompt in growth.new]
        write_atomically(out, [table_bytes([*kept, *added], out.suffix)])
        print(f"Wrote your {len(kept)} rows and {len(added)} model-written ones to {out}. Read them before use.")
    if growth.stopped:
        say(
            f"stopped at {len(growth.new)} of {arguments.count} new prompts: {growth.stopped}. {growth.duplicates} "
            "near-duplicates were dropped. Try another model, or add more varied prompts of your own."
        )
    return 1 if growth.stopped else 0
