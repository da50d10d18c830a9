"""Addresses inside the page. Its script reads them as query strings."""

from urllib.parse import urlencode

from safetygate.text import visible


def link(**fields: object) -> str:
    return "#" + urlencode({name: visible(str(value)) for name, value in fields.items()})
