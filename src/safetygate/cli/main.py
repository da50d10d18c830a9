"""The command line's entry point."""

import argparse
import io
import sys
from collections.abc import Sequence

from safetygate import __version__
from safetygate.cli import (
    augment,
    baseline,
    calibrate,
    compare,
    data,
    demo,
    init,
    judge_check,
    listing,
    review,
    score,
    store,
    upstream,
)
from safetygate.console import say
from safetygate.errors import SetupError

USAGE_ERROR = 4  # as pytest's
_COMMANDS = {
    "demo": demo,
    "init": init,
    "list": listing,
    "data": data,
    "score": score,
    "baseline": baseline,
    "calibrate": calibrate,
    "compare": compare,
    "judge-check": judge_check,
    "review": review,
    "store": store,
    "augment": augment,
    "upstream": upstream,
}


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="safetygate",
        description="safetygate is a safety gate for LLM checkpoints. These commands set it up and use its results.",
        epilog="Start with `safetygate init`. The gate itself runs as `pytest -n 8 --safety-endpoint=URL`, and "
        "`pytest --help` lists its options.",
    )
    parser.add_argument("--version", action="version", version=f"safetygate {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = make_parser().parse_args(argv)
    try:
        return int(_COMMANDS[arguments.command].run(arguments))
    except SetupError as error:
        say(str(error))
    except BrokenPipeError:  # as under `| head`
        pass
    except OSError as error:
        say(f"{error.filename or 'A file'}: {error.strerror}.")
    except KeyboardInterrupt:
        say("interrupted")
        return 2
    return USAGE_ERROR
