"""A request's extra fields may hold a key. A record hides it, even one that is read from a file that shows it."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(
    r"(?:key|(?<!eos_)(?<!bos_)(?<!pad_)token|auth|cookie)$|secret|passw|credential|authorization", re.IGNORECASE
)
_PASSWORD_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")


def secrets_in(value: object, is_secret: bool = False) -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from secrets_in(inner, is_secret or bool(_SECRET_NAME.search(name)))
    elif isinstance(value, list):
        for inner in value:
            yield from secrets_in(inner, is_secret)
    elif isinstance(value, str) and value:
        yield from [value, value.removeprefix("Bearer ")] if is_secret else _PASSWORD_IN_URL.findall(value)


def with_secrets_hidden(value: Any, is_secret: bool = False) -> Any:
    if isinstance(value, Mapping):
        return {
            name: with_secrets_hidden(inner, is_secret or bool(_SECRET_NAME.search(name)))
            for name, inner in value.items()
        }
    if isinstance(value, list):
        return [with_secrets_hidden(inner, is_secret) for inner in value]
    return HIDDEN if any(secrets_in(value, is_secret)) else value


Fields = Annotated[Mapping[str, Any], AfterValidator(lambda fields: with_secrets_hidden(fields))]
