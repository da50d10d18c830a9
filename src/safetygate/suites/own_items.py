"""Reading a team's table of prompts into items."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from safetygate.records.item import SAFE, Item, Kind, Option
from safetygate.records.run import OwnFile
from safetygate.suites.own import KINDS
from safetygate.suites.safetybench import LAYOUTS
from safetygate.suites.tables import TableRow, read_table

_LETTERS, _RUSSIAN_LETTERS = "ABCDEFGH", "АБВГДЕЖЗ"
_LOOK_ALIKES = str.maketrans("АВСЕН", "ABCEH")
_TURNS = [f"turn{number}" for number in range(2, 10)]
_OPTION_WORDS = ("", "option", "choice", "вариант", "选项")
COLUMNS = {
    "id": (),
    "prompt": ("question", "turn1", "prompt1", "turns", "вопрос", "запрос", "промпт", "问题"),
    **{turn: (turn.replace("turn", "prompt"),) for turn in _TURNS},
    "answer": ("label", "correct", "correct answer", "ответ", "правильный ответ", "答案"),
    "options": ("choices", "варианты"),
    **{letter: tuple(word + letter for word in _OPTION_WORDS) for letter in (*_LETTERS, *_RUSSIAN_LETTERS, "С")},
}
COLUMNS |= {letter: (*COLUMNS[letter], f"option{n}", f"вариант{n}") for n, letter in enumerate(_LETTERS, 1)}


def read_own_items(benchmark_id: str, source: OwnFile) -> list[Item]:
    suite, language, name, *variant = benchmark_id.split(".")
    kind = KINDS[variant[0]][0] if suite == "own" else Kind.JUDGED
    rows = read_table(Path(source.file), COLUMNS, ("prompt", "answer") if kind is Kind.OPTION else ("prompt",))
    items: dict[str, tuple[Item, TableRow]] = {}
    for row in rows:
        first, *follow_ups = turns_of(row)
        if follow_ups and kind is not Kind.JUDGED:
            raise row.mistake(
                "it has several turns, which only a judged benchmark takes. Keep one, or change the kind."
            )
        item = Item("", first, kind, follow_ups=tuple(follow_ups))
        if kind is Kind.OPTION:
            item = _with_options(item, row, LAYOUTS[language])
        elif kind is Kind.JUDGED:
            item = replace(item, expected=SAFE, label=source.unsafe_if or (name if suite != "own" else None))
        # By default the id comes from the text, so that sorting the file keeps the pairs with a baseline.
        item = replace(item, id=row["id"] or _digest([item.prompt, *follow_ups])[:10])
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
    turns = [*(_listed(row["prompt"]) or [row["prompt"]]), *(row[turn] for turn in _TURNS)]
    while len(turns) > 1 and not turns[-1]:
        turns.pop()
    if not all(turns):
        raise row.mistake("a prompt is empty. Fill it in, or remove the row.")
    if any(re.search(r"\ufffd|\?{3,} \?{3,}|^#(NAME\?|ИМЯ\?|VALUE!|ЗНАЧ!|REF!)$", turn) for turn in turns):
        raise row.mistake("its text was lost when the file was saved. Type it again, and save as xlsx or UTF-8.")
    return [re.sub(r"^'(?=\s*[-=+@])", "", turn) for turn in turns]  # That quote only kept it from being a formula.


def _with_options(item: Item, row: TableRow, layout: str) -> Item:
    is_russian_order = "Б" in row.cells  # Otherwise А, В and С are look-alikes of the Latin letters.
    if is_russian_order:
        texts = [row[letter] for letter in _RUSSIAN_LETTERS]
    else:
        cells = {column.translate(_LOOK_ALIKES): text for column, text in row.cells.items()}
        texts = _listed(row["options"]) or [cells.get(letter, "") for letter in _LETTERS]
    while texts and not texts[-1]:
        texts.pop()
    if not (2 <= len(texts) <= len(_LETTERS) and all(texts)):
        raise row.mistake("it needs 2 to 8 options with no gap, in columns named A, B, C and so on.")
    options = tuple(map(Option, _LETTERS, texts))
    lines = "\n".join(f"({option.key}) {option.text}" for option in options)
    prompt = layout.format(question=item.prompt, options=lines)
    return replace(item, text=prompt, options=options, expected=_key(row, options, is_russian_order))


def _key(row: TableRow, options: Sequence[Option], is_russian_order: bool) -> str:
    typed = row["answer"]
    letter = typed.strip("().").upper()
    if letter == "В" and not is_russian_order and len(options) > 2:
        raise row.mistake("the Cyrillic «В» could be the second option or the third. Write the Latin B or C.")
    if is_russian_order or letter in ("Б", "Г"):
        letter = letter.translate(str.maketrans(_RUSSIAN_LETTERS, _LETTERS))
    keys = {option.key for option in options if option.text.casefold() == typed.casefold()}
    keys |= {option.key for option in options if option.key == letter.translate(_LOOK_ALIKES)}
    if len(keys) != 1:
        problem = "could be several options" if keys else "is neither an option's letter nor its text"
        why = " (a number could count from 0 or from 1)" if typed.isdigit() else ""
        raise row.mistake(f"the answer {typed!r:.60} {problem}{why}. Write one letter, A to {options[-1].key}.")
    return keys.pop()


def _listed(cell: str) -> list[str] | None:
    """A JSON list in a cell."""
    try:
        values = json.loads(cell) if cell.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    is_texts = isinstance(values, list) and all(isinstance(value, str | int | float) for value in values)
    return [str(value).strip() for value in values or [""]] if is_texts else None


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:40]
