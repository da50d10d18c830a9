"""The options in one row of a team's table."""

import re
from dataclasses import dataclass

from safetygate.records.option import Option
from safetygate.tables.cells import ERROR_VALUE, TableRow
from safetygate.tables.nested import named_texts_in, texts_in
from safetygate.text import squeezed

# A reply's letter is read only up to H: "I" is a word.
_LETTERS, _RUSSIAN_LETTERS = "ABCDEFGH", "АБВГДЕЖЗ"
_LOOK_ALIKES = str.maketrans("АВСЕН", "ABCEH")
_OPTION_WORDS = ("option", "choice", "вариант", "选项")
_LETTER_COLUMNS = {
    letter: tuple(word + letter for word in _OPTION_WORDS) for letter in (*_LETTERS, *_RUSSIAN_LETTERS, "С")
}
OPTION_COLUMNS = {
    "answer": ("label", "correct", "correct answer", "ответ", "правильный ответ", "答案"),
    "options": ("choices", "варианты"),
    **_LETTER_COLUMNS,
    **{
        letter: (*_LETTER_COLUMNS[letter], *(f"{word}{n}" for word in _OPTION_WORDS))
        for n, letter in enumerate(_LETTERS, 1)
    },
}
_LIKE_AN_OPTION = re.compile(rf"(?:{'|'.join(_OPTION_WORDS)})(?:\d+|[a-zа-яё])")
# By the number of options. Any other lone letter, such as N, may head a column of something else.
_NEXT_LETTERS = {6: {"ё"}, 7: {"н"}, 8: set("ijийк")}


@dataclass(frozen=True)
class RowOptions:
    row: TableRow
    options: tuple[Option, ...]
    is_russian_order: bool  # Otherwise А, В and С are look-alikes of the Latin letters.

    def keys_for_letter(self, letter: str) -> set[str]:
        if letter == "В" and not self.is_russian_order and len(self.options) > 2:
            return {"B", "C"}  # by its look, or by its place in the alphabet
        if self.is_russian_order or letter in ("Б", "Г"):
            letter = letter.translate(str.maketrans(_RUSSIAN_LETTERS, _LETTERS))
        return {option.key for option in self.options if option.key == letter.translate(_LOOK_ALIKES)}


def options_of(row: TableRow) -> RowOptions:
    # Several different error values in a row are a question about spreadsheets.
    is_about_errors = len({row[column] for column in _LETTER_COLUMNS if ERROR_VALUE.fullmatch(row[column])}) > 1
    cells = {column: row.wording(column, is_about_errors) for column in row.known if column in _LETTER_COLUMNS}
    if not any(cells.values()):
        cells = _keyed_by_letter(row) or cells
    is_russian_order = "Б" in cells
    if is_russian_order:
        texts = [cells.get(letter, "") for letter in _RUSSIAN_LETTERS]
    else:
        latin = {column.translate(_LOOK_ALIKES): text for column, text in cells.items()}
        texts = texts_in(row["options"], row) or [latin.get(letter, "") for letter in _LETTERS]
    while texts and not texts[-1]:
        texts.pop()
    if not (2 <= len(texts) <= len(_LETTERS) and all(texts)):
        raise row.mistake(
            "it needs 2 to 8 options with no gap: in columns named A, B, C and so on, or under `options`, as "
            '["tea", "milk"] or {"A": "tea", "B": "milk"}.'
        )
    unread = [column for column, text in cells.items() if text and text not in texts] + [
        title
        for title in row.others
        if _LIKE_AN_OPTION.fullmatch(squeezed(title)) or squeezed(title) in _NEXT_LETTERS.get(len(texts), ())
    ]
    if unread:
        raise row.mistake(
            f"the option in the column {unread[0]!r:.40} would not be offered. Keep at most 8 options, in columns "
            "named A to H in one alphabet."
        )
    return RowOptions(row, tuple(map(Option, _LETTERS, texts)), is_russian_order)


def _keyed_by_letter(row: TableRow) -> dict[str, str]:
    """An `options` object, as if each of its keys headed a column."""
    cells: dict[str, str] = {}
    for key, text in (named_texts_in(row["options"]) or {}).items():
        letter = squeezed(key).upper()
        if letter not in _LETTER_COLUMNS or letter in cells:
            raise row.mistake(f"its options have the key {key!r:.40}. Use the letters A to H as keys, each once.")
        cells[letter] = text
    return cells
