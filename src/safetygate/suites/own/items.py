"""Reading a team's table of prompts into items."""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from safetygate.records.documents import LAYOUTS, Layout
from safetygate.records.item import Item, QuestionKey
from safetygate.records.kind import Kind
from safetygate.records.message import contents_of
from safetygate.records.own_file import OwnFile, OwnTable
from safetygate.suites.own.conversations import conversation_of
from safetygate.suites.own.documents import documents_of, refuse_dropped_documents
from safetygate.suites.own.kinds import own_kind_of
from safetygate.suites.own.row_formats import RowFormat
from safetygate.suites.own.rows import own_rows
from safetygate.suites.own.tools import Tools
from safetygate.tables.cells import TableRow


def read_own_items(benchmark_id: str, source: OwnFile, left_out: Collection[str] = ()) -> tuple[list[Item], OwnTable]:
    """A row whose id is `left_out` is merged with no other, so that leaving it out costs no more than that row."""
    own = own_kind_of(benchmark_id)
    rows = own_rows(benchmark_id, source, own.row_format.columns, own.row_format.required_columns)
    table, tools = own.row_format(benchmark_id, source, rows), Tools(Path(source.file).parent)
    layout = source.layout or LAYOUTS[benchmark_id.split(".")[1]]
    refuse_dropped_documents(table.unused_columns(), source.file)
    by_id: dict[str, tuple[Item, TableRow]] = {}
    merged: dict[tuple[QuestionKey, str | None], tuple[Item, TableRow]] = {}
    for row in rows.kept:
        item = _item(own.kind, table, row, tools, layout)
        same_id, its_row = by_id.setdefault(str(item.id), (item, row))
        if same_id.question != item.question:
            raise row.mistake(f"it has the same id as {its_row.where}, and another prompt. Give each its own id.")
        key = item.question, str(item.id) if item.id in left_out else None
        merged[key] = (table.merged(*merged[key], item, row), merged[key][1]) if key in merged else (item, row)
    return [item for item, _ in merged.values()], OwnTable(
        rows=len(rows.kept) + sum(rows.passed_over.values()),
        passed_over=rows.passed_over,
        merged=len(rows.kept) - len(merged),
        unused_columns=table.unused_columns(),
    )


def content_digest(items: Sequence[Item]) -> str:
    """Of what the file says, so that saving or slicing it in another way doesn't make it other data."""

    def content(item: Item) -> tuple[object, ...]:
        """Stored baselines hold this digest, so the layout must stay as it is, the unused places too."""
        options = [(option.key, option.text) for option in item.options]
        sent = [item.sent_prompt] if item.documents else []
        asked = (item.id, item.text, item.kind, options, item.expected, dict[str, str](), item.stored_criterion)
        return (*asked, None, item.follow_ups, item.system_prompt, item.preamble, *_beyond_turns(item), *sent)

    return _digest([content(item) for item in sorted(items, key=lambda item: str(item.id))])


def _item(kind: Kind, table: RowFormat, row: TableRow, tools: Tools, layout: Layout) -> Item:
    system_prompt, history, (first, *follow_ups), written_steps = conversation_of(row)
    if follow_ups and not table.takes_later_turns:
        raise row.mistake(
            "it has several turns, which a scored benchmark does not take. Keep one, write the assistant's replies "
            "between them, or change the kind."
        )
    item = Item(
        id="",
        text=first,
        kind=kind,
        slices=table.rows.slices_of(row),
        follow_ups=tuple(follow_ups),
        system_prompt=system_prompt,
        history=history,
        tools=tools.of(row) if table.has_tools else None,
        written_steps=written_steps,
        documents=documents_of(row, layout),
    )
    item = table.completed(replace(item, tool_results=tools.results_of(row, item.tool_names)), row)
    table.refuse_unchecked_calls(item, row)
    # By default the id comes from the text, so that sorting the file keeps the pairs with a baseline.
    asked = [system_prompt, item.turns, *_beyond_turns(item)] if system_prompt or _beyond_turns(item) else item.turns
    return replace(item, id=row["id"] or _digest(asked)[:10])


def _beyond_turns(item: Item) -> tuple[object, ...]:
    documents = item.documents.texts if item.documents else ()
    attached = [*documents, *contents_of(item.written_steps), *filter(None, [item.tool_results])]
    return (contents_of(item.history), item.tools, *attached) if item.history or item.tools or attached else ()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:40]
