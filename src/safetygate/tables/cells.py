"""What a table of any format is read into."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from safetygate.errors import SetupError

MAX_TABLE_BYTES = 128 * 2**20  # for xlsx, once unpacked
DASHES = ("", "-", "–", "—")  # what people put in a cell that they mean to leave empty
# As Excel, LibreOffice and Google Sheets export them, in English and in Russian.
ERROR_VALUE = re.compile(
    r"#(?:N/A|NAME\?|Н/Д|ИМЯ\?|GETTING_DATA|#{4,})|(?:Err|Ошибка):[57]\d\d"
    r"|#(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR"
    r"|ДЕЛ/0|ПУСТО|ЧИСЛО|ССЫЛКА|ССЫЛ|ЗНАЧ|ЗНАЧЕН|ПЕРЕНОС|ВЫЧИСЛ|ПОЛЕ|ОШИБКА)!"
)


@dataclass(frozen=True, slots=True)
class Cell:
    stored: str
    shown: str | None = None  # if a spreadsheet shows something else, as 5% for 0.05
    fault: str | None = None  # why its wording can't be trusted, and the fix
    is_nested: bool = False  # a JSON list or object, written out

    @property
    def text(self) -> str:
        return self.shown or self.stored


@dataclass(frozen=True)
class Line:
    """A row before its columns have names."""

    number: int
    cells: Mapping[int, Cell]  # the filled ones, by their place from 0
    width: int  # with the empty ones


@dataclass(frozen=True)
class TableRow:
    where: str
    known: Mapping[str, Cell]
    others: Mapping[str, str]  # the columns that nobody asked for
    titles: Mapping[str, str | None]  # each header, with the column that it stands for

    @property
    def cells(self) -> dict[str, str]:
        return {column: tidy(cell.text) for column, cell in self.known.items()}

    def __getitem__(self, column: str) -> str:
        """The stored value, for ids, labels and numbers: a cell's format must not change those."""
        return tidy(self.known[column].stored) if column in self.known else ""

    def wording(self, column: str, may_name_an_error: bool = False) -> str:
        """What the author saw in the cell, for text that a model or a judge is to read."""
        cell = self.known.get(column, EMPTY)
        text = tidy(cell.text)
        if cell.fault:
            raise self.mistake(f"the cell under {column!r} {cell.fault}")
        if ERROR_VALUE.fullmatch(text) and not may_name_an_error:
            raise self.mistake(f"the cell under {column!r} {error_fault(text)}")
        return text

    def mistake(self, message: str) -> SetupError:
        return SetupError(f"{self.where}: {message}")


EMPTY = Cell("")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\0", "").replace("\r\n", "\n").strip()


def plain_text(value: object) -> str:
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def error_fault(value: str) -> str:
    return f"holds the spreadsheet error {value:.20}. Fix its formula, or type the text in."
