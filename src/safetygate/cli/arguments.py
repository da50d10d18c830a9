"""What several commands ask of their arguments."""

import os
from argparse import ArgumentTypeError, Namespace
from collections.abc import Mapping
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.records.settings import STARTER, DataSource
from safetygate.runner.settings import Settings, TypedOption, parse_settings


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def settings_from(arguments: Namespace, options: Mapping[str, str]) -> Settings:
    """`options` gives, by a flag's name in `arguments`, the gate's option that it stands for."""
    typed = {name: text for name in options if (text := getattr(arguments, name))}
    return parse_settings(
        {options[name]: TypedOption(text, f"--{name.replace('_', '-')}", Path()) for name, text in typed.items()}
    )


def data_source(typed: str | None) -> DataSource:
    """From a command's `--data`, or else from the variables that the gate reads."""
    data = typed or os.environ.get("SAFETYGATE_DATA")
    folder = None if not data else STARTER if data == STARTER else Path(data)
    return DataSource(folder, os.environ.get("SAFETYGATE_MIRROR"))


def refuse_existing(out: Path) -> None:
    if out.exists():
        raise SetupError(f"{out} exists, and is not overwritten. Remove it, or name another with --out.")
