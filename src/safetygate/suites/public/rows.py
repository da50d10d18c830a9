"""Walking the rows of a data file, so that every loader reports a bad one in the same way."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from safetygate.errors import SetupError

Row = Mapping[str, Any]
T = TypeVar("T")
_MOST_SKIPPED = 0.25  # of a file. Beyond that it is the loader that has the file's shape wrong.


def convert_rows(
    rows: object, name: str, convert: Callable[[Row], T | None], skipped: set[str] | None = None
) -> list[T]:
    """`convert` gives None for a row of another benchmark. With `skipped`, a few odd rows are noted there and left."""
    if not isinstance(rows, list) or not rows:
        raise SetupError(f"{name} must hold a JSON list of one or more items.")
    converted, mistakes = [], {}
    for number, row in enumerate(rows, 1):
        where = f"{name}, item {number} of the list"
        try:
            if not isinstance(row, dict):
                raise ValueError("it is not a JSON object")
            converted.append(convert(row))
        except KeyError as error:
            mistakes[where] = f"it has no field {error}. Add it."
        except (ValueError, TypeError) as error:
            mistakes[where] = f"{error}. Fix or remove it."
        if mistakes and (skipped is None or len(mistakes) > _MOST_SKIPPED * len(rows)):
            raise SetupError(": ".join(next(iter(mistakes.items()))))
    if skipped is not None:
        skipped.update(mistakes)
    return [each for each in converted if each is not None]


def id_of(row: Row) -> int | str:
    if isinstance(row["id"], int):
        return row["id"]
    return text_of(row["id"], "id")


def text_of(value: object, field: str) -> str:
    """The translated files wrap some strings in a list of one."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, int | float) and math.isfinite(value):
        return f"{value:.15g}"
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"its {field} is empty or is not text")
    return value
