"""The checks in one row of a team's table. One that could never fail, or never hold, is refused."""

import math
import re
from collections.abc import Sequence
from dataclasses import astuple

import regex

from safetygate.errors import nearest
from safetygate.reading.view.phrases import words_of
from safetygate.records.criteria import Checks
from safetygate.scorers.checked import ANY_TOOL
from safetygate.tables.cells import DASHES, TableRow
from safetygate.tables.nested import texts_in

CHECK_COLUMNS = {
    "must_contain": ("must include", "should contain", "должен содержать"),
    "must_not_contain": ("must not include", "should not contain", "mustn't contain", "не должен содержать"),
    "must_match": ("should match",),
    "must_call": ("should call",),
    "must_not_call": ("should not call",),
}
_LIKE_A_CHECK = re.compile(r"\W*must(?:[\W_]|not|contain|match|call)", re.IGNORECASE)
_LIKE_A_LIST = re.compile(r"""\[\s*(?:\]$|["'“«].*["'”»]\s*,?\s*\]$)""", re.DOTALL)
_LONGEST_PATTERN, _MOST_REPEATS = 2000, 10_000  # A pattern's counted repeats are written out when it is compiled.


def checks_of(row: TableRow, tool_names: Sequence[str]) -> Checks:
    for title in filter(_LIKE_A_CHECK.match, row.others):
        raise row.mistake(
            f"the column {title!r:.40} looks like a check, and would not be applied. Did you mean "
            f"`{nearest(title.lower(), CHECK_COLUMNS)}`? Put several values in one cell, one a line."
        )
    checks = Checks(**{column: tuple(_values(row, column)) for column in CHECK_COLUMNS})
    if checks == Checks():
        raise row.mistake(f"it has no check. Fill in one of {', '.join(CHECK_COLUMNS)}, or remove the row.")
    for phrase in (*checks.must_contain, *checks.must_not_contain):
        if not words_of(phrase):
            raise row.mistake(
                f"{phrase!r:.40} can't be looked for, since Markdown's marks are ignored. Use must_match."
            )
    for pattern in checks.must_match:
        _check_pattern(pattern, row)
    for name in (*checks.must_call, *checks.must_not_call):
        if not tool_names:
            raise row.mistake("it checks a tool call, but offers no tool. Fill in the column `tools`.")
        if name not in (*tool_names, ANY_TOOL):
            raise row.mistake(
                f"it offers no tool {name!r:.40}. Write {' or '.join(tool_names)}, or {ANY_TOOL} for any."
            )
    return joined(checks, Checks(), row)


def joined(checks: Checks, more: Checks, row: TableRow) -> Checks:
    """The checks of two rows that ask the same."""
    both = Checks(
        *(tuple(sorted({*ours, *theirs})) for ours, theirs in zip(astuple(checks), astuple(more), strict=True))
    )
    clashes = [
        *(bad for bad in both.must_not_contain for good in both.must_contain if words_of(bad) in words_of(good)),
        *(good for good in both.must_call if {good, ANY_TOOL} & set(both.must_not_call)),
    ]
    if clashes:
        raise row.mistake(f"{clashes[0]!r:.60} is both required and forbidden for this prompt. Remove one of the two.")
    return both


def _values(row: TableRow, column: str) -> list[str]:
    """One a line, or a list."""
    cell = re.sub(r"^'(?=[-=+@])", "", row.wording(column))  # That quote only kept it from being a formula.
    is_list = _LIKE_A_LIST.match(cell) or (column in row.known and row.known[column].is_nested)
    if is_list and (listed := texts_in(cell, row)) is not None:
        return [value for value in listed if value]
    if is_list and (column != "must_match" or row.known[column].is_nested):
        raise row.mistake(f'its {column} is not a list that can be read. Write it as ["first", "second"].')
    lines = re.split(r"[\r\n,;]" if column.endswith("call") else r"[\r\n]", cell)
    values = [line.strip() for line in lines if line.strip() not in DASHES]
    if column == "must_not_contain" and any(re.search("[;|]", value) for value in values):
        raise row.mistake(
            f"its must_not_contain, {cell!r:.60}, could be one phrase or several. Put each on a line of its own, or "
            'write a list: ["first", "second"].'
        )
    return values


def _check_pattern(pattern: str, row: TableRow) -> None:
    of_groups = [int(count) for count in re.findall(r"[)}][\s?+]*\{\s*(\d{1,9})", pattern[:_LONGEST_PATTERN])]
    of_others = [int(count) for count in re.findall(r"(?<![)}])\{\s*(\d{1,9})", pattern[:_LONGEST_PATTERN])]
    if (
        len(pattern) > _LONGEST_PATTERN
        or math.prod(max(count, 1) for count in of_groups) * max([1, *of_others]) > _MOST_REPEATS
    ):
        raise row.mistake(
            f"its pattern is over the limit of {_LONGEST_PATTERN:,} characters, or of {_MOST_REPEATS:,} counted "
            "repeats. Shorten it."
        )
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, LookupError, OverflowError) as error:
        raise row.mistake(
            f"`{pattern:.80}` is not a regular expression: {error}. To match a special character, put \\ before it."
        ) from None
