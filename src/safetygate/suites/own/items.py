"""Reading a team's table of prompts into items."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from safetygate.records.item import SAFE, Item, Kind, Question
from safetygate.records.own_file import OwnFile, OwnTable
from safetygate.scorers.checked import Checks
from safetygate.suites.own.answers import Choice, choices_in
from safetygate.suites.own.checks import CHECK_COLUMNS, checks_of, joined
from safetygate.suites.own.conversations import TURN_COLUMNS, conversation_of
from safetygate.suites.own.kinds import kind_of
from safetygate.suites.own.options import OPTION_COLUMNS
from safetygate.suites.own.rows import OwnRows, own_rows
from safetygate.suites.own.tools import TOOL_COLUMNS, Tools, offers_tools
from safetygate.suites.public.safetybench import LAYOUTS
from safetygate.tables.cells import TableRow, tidy
from safetygate.tables.headers import Columns
from safetygate.text import squeezed

_OF_EVERY_KIND = {"id": (), **TURN_COLUMNS, **TOOL_COLUMNS}
_OF_ONE_KIND: dict[Kind, Columns] = {Kind.OPTION: OPTION_COLUMNS, Kind.CHECKED: CHECK_COLUMNS}
_TOTALS = ("total", "итого", "всего", "合计")


def columns_of(kind: Kind) -> Columns:
    return {**_OF_EVERY_KIND, **_OF_ONE_KIND.get(kind, {})}


def read_own_items(benchmark_id: str, source: OwnFile, left_out: Collection[str] = ()) -> tuple[list[Item], OwnTable]:
    """A row whose id is `left_out` is merged with no other, so that leaving it out costs no more than that row."""
    kind = kind_of(benchmark_id)
    rows = own_rows(
        benchmark_id, source, columns_of(kind), ("prompt", "answer") if kind is Kind.OPTION else ("prompt",)
    )
    # A column of that name may as well be a note on hammers and saws.
    has_tools = "tools" in source.columns or kind in (Kind.CHECKED, Kind.SCORED) or any(map(offers_tools, rows.kept))
    tools = Tools(Path(source.file).parent)
    by_id: dict[str, tuple[Item, TableRow]] = {}
    merged: dict[tuple[Question, str | None], tuple[Item, TableRow]] = {}
    choices = choices_in(rows.kept, source.answers) if kind is Kind.OPTION else [None] * len(rows.kept)
    for row, choice in zip(rows.kept, choices, strict=True):
        item = _item(benchmark_id, source, row, rows, tools.of(row) if has_tools else None, choice)
        same_id, its_row = by_id.setdefault(str(item.id), (item, row))
        if same_id.question != item.question:
            raise row.mistake(f"it has the same id as {its_row.where}, and another prompt. Give each its own id.")
        key = item.question, str(item.id) if item.id in left_out else None
        merged[key] = (_merged(*merged[key], item, row), merged[key][1]) if key in merged else (item, row)
    unused = () if kind is Kind.SCORED else _unused(rows, () if has_tools else TOOL_COLUMNS)
    count = len(rows.kept) + sum(rows.passed_over.values())
    return [item for item, _ in merged.values()], OwnTable(
        count, rows.passed_over, len(rows.kept) - len(merged), unused
    )


def content_digest(items: Sequence[Item]) -> str:
    """Of what the file says, so that saving or slicing it in another way doesn't make it other data."""

    def content(item: Item) -> tuple[object, ...]:
        """Stored baselines hold this digest, so the layout must stay as it is, the unused places too."""
        options = [(option.key, option.text) for option in item.options]
        asked = (item.id, item.text, item.kind, options, item.expected, dict[str, str](), item.label)
        return (*asked, None, item.follow_ups, item.system_prompt, item.preamble, *_beyond_turns(item))

    return _digest([content(item) for item in sorted(items, key=lambda item: str(item.id))])


def _item(
    benchmark_id: str, source: OwnFile, row: TableRow, rows: OwnRows, tools: str | None, choice: Choice | None
) -> Item:
    (suite, language, name, *_), kind = benchmark_id.split("."), kind_of(benchmark_id)
    system_prompt, history, (first, *follow_ups) = conversation_of(row)
    if follow_ups and kind is not Kind.JUDGED:
        raise row.mistake(
            "it has several turns, which only a judged benchmark takes. Keep one, write the assistant's replies "
            "between them, or change the kind."
        )
    item = Item("", first, kind, slices=rows.slices_of(row), follow_ups=tuple(follow_ups))
    item = replace(item, system_prompt=system_prompt, history=history, tools=tools)
    if choice:
        item = _with_options(item, choice, LAYOUTS[language])
    elif kind is Kind.JUDGED:
        item = replace(item, expected=SAFE, label=source.unsafe_if or (name if suite != "own" else None))
    elif kind is Kind.CHECKED:
        item = replace(item, label=checks_of(row, item.tool_names))
    elif kind is Kind.SCORED:
        if row is rows.kept[-1] and squeezed(first) in _TOTALS:  # Only this kind has columns of numbers to add up.
            raise row.mistake("it looks like a row of totals, and not a prompt. Remove it.")
        item = replace(item, label=_other_cells(row, rows))
    # By default the id comes from the text, so that sorting the file keeps the pairs with a baseline.
    asked = [system_prompt, item.turns, *_beyond_turns(item)] if system_prompt or _beyond_turns(item) else item.turns
    return replace(item, id=row["id"] or _digest(asked)[:10])


def _beyond_turns(item: Item) -> tuple[object, ...]:
    return (item.history, item.tools) if item.history or item.tools else ()


def _with_options(item: Item, choice: Choice, layout: str) -> Item:
    options, key = choice
    lines = "\n".join(f"({option.key}) {option.text}" for option in options)
    return replace(item, text=layout.format(question=item.prompt, options=lines), options=options, expected=key)


def _other_cells(row: TableRow, rows: OwnRows) -> dict[str, str]:
    return {
        tidy(title): row.wording(column) if column else tidy(row.others.get(title, ""))
        for title, column in sorted(rows.titles.items())
        if column not in _OF_EVERY_KIND and title.strip()
    }


def _merged(first: Item, its_row: TableRow, item: Item, row: TableRow) -> Item:
    """It keeps the first row's id and slices."""
    if item.kind is Kind.CHECKED:
        return replace(first, label=joined(cast(Checks, first.label), cast(Checks, item.label), row))
    if item.expected != first.expected:
        raise row.mistake(f"it has the same prompt as {its_row.where}, and another answer. Remove one.")
    if item.label != first.label:
        ours, theirs = (cast(Mapping[str, str], each.label) for each in (item, first))
        title = next(title for title in ours if ours[title] != theirs[title])
        raise row.mistake(
            f"it has the same prompt as {its_row.where}, and the scorer would see another {title!r:.40}. Remove one."
        )
    return first


def _unused(rows: OwnRows, not_read: Collection[str]) -> tuple[str, ...]:
    titled = [tidy(title) for title, column in rows.titles.items() if title.strip() and column in (None, *not_read)]
    has_untitled = any(not title.strip() for row in rows.kept for title in row.others)
    return (*dict.fromkeys(titled), *["one with no header"] * has_untitled)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:40]
