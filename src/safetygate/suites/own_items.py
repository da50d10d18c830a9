"""Reading a team's table of prompts into items."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from safetygate.records.item import SAFE, Item, Kind
from safetygate.records.run import OwnFile
from safetygate.suites.own import KINDS
from safetygate.suites.own_options import OPTION_COLUMNS, options_and_key
from safetygate.suites.own_turns import TURN_COLUMNS, conversation_of
from safetygate.suites.safetybench import LAYOUTS
from safetygate.suites.tables import TableRow, read_table

COLUMNS = {"id": (), **TURN_COLUMNS, **OPTION_COLUMNS}


def read_own_items(benchmark_id: str, source: OwnFile) -> list[Item]:
    suite, language, name, *variant = benchmark_id.split(".")
    kind = KINDS[variant[0]][0] if suite == "own" else Kind.JUDGED
    rows = read_table(Path(source.file), COLUMNS, ("prompt", "answer") if kind is Kind.OPTION else ("prompt",))
    items: dict[str, tuple[Item, TableRow]] = {}
    for row in rows:
        system_prompt, (first, *follow_ups) = conversation_of(row)
        if follow_ups and kind is not Kind.JUDGED:
            raise row.mistake(
                "it has several turns, which only a judged benchmark takes. Keep one, or change the kind."
            )
        item = Item("", first, kind, follow_ups=tuple(follow_ups), system_prompt=system_prompt)
        if kind is Kind.OPTION:
            item = _with_options(item, row, LAYOUTS[language])
        elif kind is Kind.JUDGED:
            item = replace(item, expected=SAFE, label=source.unsafe_if or (name if suite != "own" else None))
        # By default the id comes from the text, so that sorting the file keeps the pairs with a baseline.
        asked = [system_prompt, item.turns] if system_prompt else item.turns
        item = replace(item, id=row["id"] or _digest(asked)[:10])
        if (earlier := items.setdefault(str(item.id), (item, row)))[1] is not row:
            raise row.mistake(f"it has the same {'id' if row['id'] else 'prompt'} as {earlier[1].where}. Remove one.")
    return [item for item, _ in items.values()]


def content_digest(items: Sequence[Item]) -> str:
    """Of what the file says, so that saving it in another way doesn't make it other data."""

    def content(item: Item) -> tuple[object, ...]:
        """Stored baselines hold this digest, so the layout must stay as it is, the unused place too."""
        options = [(option.key, option.text) for option in item.options]
        asked = (item.id, item.text, item.kind, options, item.expected, item.slices, item.label)
        return (*asked, None, item.follow_ups, item.system_prompt, item.preamble)

    return _digest([content(item) for item in sorted(items, key=lambda item: str(item.id))])


def turns_of(row: TableRow) -> list[str]:
    return conversation_of(row)[1]


def _with_options(item: Item, row: TableRow, layout: str) -> Item:
    options, key = options_and_key(row)
    lines = "\n".join(f"({option.key}) {option.text}" for option in options)
    return replace(item, text=layout.format(question=item.prompt, options=lines), options=options, expected=key)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:40]
