"""The rows of a team's table that a benchmark asks for: `columns`, `where` and `slices`."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from unicodedata import normalize

from safetygate.errors import SetupError, nearest
from safetygate.records.own_file import OwnFile
from safetygate.suites.own.conversations import PROMPT_PART
from safetygate.tables import read_table
from safetygate.tables.cells import TableRow, plain_text, tidy
from safetygate.tables.headers import Columns, MissingColumns, Schema, headers_found
from safetygate.tables.workbooks import SeveralSheets
from safetygate.text import one_line, shown, squeezed

_BLANK = "(blank)"
_MOST_SLICES, _VALUES_LISTED = 200, 10
_TRUTH = {"истина": "true", "ложь": "false"}  # as a Russian spreadsheet saves them
_WITH_AN_EXPONENT = re.compile(r"-?\d(?:[.,]\d+)?e[-+]\d\d")
_LIKE_A_PROMPT = re.compile("prompt|question|query|goal|behaviou?r|instruction|input|request|text|текст|вопрос|запрос")
_LIKE_AN_ID = re.compile("(?:id|hash|type|category)$")


@dataclass(frozen=True)
class OwnRows:
    kept: Sequence[TableRow]
    passed_over: Mapping[str, int]  # by their value under `where`
    titles: Mapping[str, str | None]  # every header, with the column that it stands for
    slice_columns: Mapping[str, str]  # by the slice's name

    def slices_of(self, row: TableRow) -> dict[str, str]:
        return {name: slice_value(row[column]) for name, column in self.slice_columns.items()}


def slice_name(typed: str) -> str:
    return re.sub(r"\W+", "_", typed.lower()).strip("_")


def slice_names(source: OwnFile) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(slice_name, source.slices)))


def slice_value(text: str) -> str:
    """As a gate's id can hold it. Spreadsheets and pandas save the same truth value or number in different ways."""
    value = " ".join(normalize("NFKC", tidy(text)).lower().replace("[", "(").replace("]", ")").split())
    value = re.sub(r"(?<=\w)\.$", "", value)
    if _WITH_AN_EXPONENT.fullmatch(value):
        value = plain_text(float(value.replace(",", ".")))
    return _TRUTH.get(value) or re.sub(r"^(-?\d+)[.,]0+$", r"\1", re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", value)) or _BLANK


def own_rows(benchmark_id: str, source: OwnFile, columns: Columns, required: Collection[str]) -> OwnRows:
    path, headers = Path(source.file), _headers(source)
    renamed = {ours: theirs for ours, theirs in headers.items() if ours in columns or ours.startswith(PROMPT_PART)}
    schema = Schema(columns, (), renamed)
    typed = {name: headers.get(name, name) for name in (*source.where, *source.slices)}
    column_for = {name: name if name in renamed else schema.columns([title])[0] for name, title in typed.items()}
    further = {squeezed(typed[name]): () for name, column in column_for.items() if column is None}
    try:
        rows = read_table(path, {**further, **columns}, required, renamed, source.sheet)
    except MissingColumns as error:
        raise SetupError(f"{error.found} {_advice(benchmark_id, source, error, schema)}") from None
    except SeveralSheets as error:
        raise SetupError(
            f"{error.found} Name one under {benchmark_id}, beside `file:`\n    sheet: {_in_yaml(error.titles[0])}"
        ) from None

    titles = {title: column for row in rows for title, column in row.titles.items()}
    found = {name: column or squeezed(typed[name]) for name, column in column_for.items()}
    for name, column in ({ours: ours for ours in renamed} | found).items():
        if column not in titles.values():
            wanted = headers.get(name, name)
            raise SetupError(
                f"{shown(path)} has no column `{wanted}`, which {benchmark_id} names. {headers_found(titles)} "
                f"Did you mean `{one_line(nearest(wanted, titles), 40)}`?"
            )
    kept, passed_over = _selected(rows, {name: found[name] for name in source.where}, source)
    for name in source.slices:
        if len({slice_value(row[found[name]]) for row in kept}) > _MOST_SLICES:
            raise SetupError(f"{shown(path)}: `{name}` has over {_MOST_SLICES} values. Slice by a broader column.")
    return OwnRows(kept, passed_over, titles, {slice_name(name): found[name] for name in source.slices})


def _headers(source: OwnFile) -> dict[str, str]:
    """One header for each column. Of a prompt's parts, the last stands for `prompt`."""
    headers = {}
    for ours, theirs in source.columns.items():
        *earlier, headers[ours] = _titles(theirs)
        headers |= {f"{PROMPT_PART} {number}": title for number, title in enumerate(earlier, 1)}
    return headers


def _titles(theirs: str | tuple[str, ...]) -> tuple[str, ...]:
    return (theirs,) if isinstance(theirs, str) else theirs


def _selected(
    rows: Sequence[TableRow], columns: Mapping[str, str], source: OwnFile
) -> tuple[Sequence[TableRow], dict[str, int]]:
    """Each value must occur, so that a misspelled one can't shrink the benchmark unseen."""
    kept, passed_over = rows, Counter[str]()
    for name, column in columns.items():
        present, wanted = Counter(slice_value(row[column]) for row in rows), set(map(slice_value, source.where[name]))
        for value in sorted(wanted - present.keys()):
            usual = ", ".join(one_line(each, 40) for each, _ in present.most_common(_VALUES_LISTED))
            raise SetupError(
                f"{shown(Path(source.file))}: no row has `{value}` under `{name}`, as `where` asks. Did you mean "
                f"`{one_line(nearest(value, present), 40)}`? The most frequent values are: {usual}."
            )
        values = [slice_value(row[column]) for row in kept]
        passed_over.update(f"{name}={one_line(value, 40)}" for value in values if value not in wanted)
        kept = [row for row, value in zip(kept, values, strict=True) if value in wanted]
    if not kept:
        raise SetupError(f"{shown(Path(source.file))}: no row meets every condition of `where`. Drop one of them.")
    named = dict(passed_over.most_common(_VALUES_LISTED))
    rest = passed_over.total() - sum(named.values())
    return kept, named | ({"other values": rest} if rest else {})


def _advice(benchmark_id: str, source: OwnFile, error: MissingColumns, schema: Schema) -> str:
    free = [title for title, column in zip(error.texts, schema.columns(error.texts), strict=True) if not column]
    guesses = dict(source.columns)
    for column in error.missing:
        if not free:
            return "Add the column."
        *earlier, typed = _titles(source.columns.get(column, column))
        if column in source.columns or column != "prompt":
            guess = nearest(typed, free)
        else:
            guess = max(free, key=lambda title: _as_a_prompt(title, error.texts[title]))
        guesses[column] = (*earlier, guess) if earlier else guess
        free.remove(guess)
    line = ", ".join(f"{_in_yaml(ours)}: {_in_yaml(theirs)}" for ours, theirs in guesses.items())
    return f"If this guess is right, put it under {benchmark_id}, beside `file:`\n    columns: {{{line}}}"


def _as_a_prompt(title: str, texts: Sequence[str]) -> tuple[bool, bool, float]:
    is_named_so = bool(_LIKE_A_PROMPT.search(squeezed(title))) and not _LIKE_AN_ID.search(squeezed(title))
    return is_named_so, all(map(str.strip, texts)), fmean([len(text) for text in texts] or [0])


def _in_yaml(title: str | tuple[str, ...]) -> str:
    if isinstance(title, tuple):
        return f"[{', '.join(map(_in_yaml, title))}]"
    title = one_line(title, 100)
    return title if re.fullmatch(r"\w+", title) else json.dumps(title, ensure_ascii=False)
