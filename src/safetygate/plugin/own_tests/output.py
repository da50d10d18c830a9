"""Cleaning what a test prints or raises."""

from pathlib import Path

from safetygate.console import loggable
from safetygate.plugin.worker.exchange import Exchange
from safetygate.records.secrets import Keys


def cleaned(exchange: Path, text: str) -> str:
    """The text without the run's keys, and without anything that a terminal or a CI service would obey."""
    keys = Exchange(exchange).get(Keys)
    return loggable(keys.hide(text) if keys else text)
