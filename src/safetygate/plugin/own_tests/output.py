"""Cleaning what a test prints or raises."""

from pathlib import Path

from safetygate.console import loggable
from safetygate.plugin.worker.exchange import Exchange
from safetygate.targets.http.address import Address


def cleaned(exchange: Path, text: str) -> str:
    """The text without the run's keys, and without anything that a terminal or a CI service would obey."""
    address = Exchange(exchange).get(Address)
    return loggable(address.redact(text) if address else text)
