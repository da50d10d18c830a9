"""What each kind of own benchmark takes from a row of its table, besides the prompt."""

from dataclasses import replace
from typing import ClassVar

from safetygate.records.criteria import Cells, Checks, Scenario
from safetygate.records.item import SAFE, Item
from safetygate.records.own_file import OwnFile
from safetygate.suites.own.answers import choices_in
from safetygate.suites.own.checks import CHECK_COLUMNS, checks_of, joined
from safetygate.suites.own.conversations import TURN_COLUMNS
from safetygate.suites.own.documents import DOCUMENT_COLUMNS
from safetygate.suites.own.options import OPTION_COLUMNS
from safetygate.suites.own.rows import OwnRows
from safetygate.suites.own.tools import RESULT_COLUMNS, TOOL_COLUMNS, offers_tools
from safetygate.suites.public.safetybench import LAYOUTS
from safetygate.tables.cells import TableRow, tidy
from safetygate.tables.headers import Columns
from safetygate.text import squeezed

_ASKED = {"id": (), **TURN_COLUMNS, **TOOL_COLUMNS}
_OF_EVERY_KIND = {**_ASKED, **RESULT_COLUMNS, **DOCUMENT_COLUMNS}
_TOTALS = ("total", "итого", "всего", "合计")


class RowFormat:
    """A request and nothing else. The other formats add to it. An instance reads one table."""

    columns: ClassVar[Columns] = _OF_EVERY_KIND
    required_columns: ClassVar[tuple[str, ...]] = ("prompt",)
    settings: ClassVar[tuple[str, ...]] = ()  # that only this kind takes, beside `file` in a thresholds file
    takes_later_turns: ClassVar[bool] = True
    expects_tools: ClassVar[bool] = False

    def __init__(self, benchmark_id: str, source: OwnFile, rows: OwnRows) -> None:
        self.benchmark_id, self.source, self.rows = benchmark_id, source, rows
        # A column of that name may as well be a note on hammers and saws.
        self.has_tools = self.expects_tools or "tools" in source.columns or any(map(offers_tools, rows.kept))

    def completed(self, item: Item, row: TableRow) -> Item:
        return item

    def merged(self, first: Item, its_row: TableRow, item: Item, row: TableRow) -> Item:
        """Of two rows that ask the same. It keeps the first row's id and slices."""
        if item.expected != first.expected:
            raise row.mistake(f"it has the same prompt as {its_row.where}, and another answer. Remove one.")
        return first

    def refuse_unchecked_calls(self, item: Item, row: TableRow) -> None:
        """A call that gets a result is only a step, so a prohibition that nothing applies would let it pass."""
        forbids = any(squeezed(title) == "mustnotcall" for title in row.others)
        if item.tool_results and forbids:
            raise row.mistake(
                "it has tool results and `must_not_call`, which only a `checked` benchmark applies. Move the row to "
                "one, or remove that cell and give the forbidden tool no result."
            )

    def unused_columns(self) -> tuple[str, ...]:
        not_read = (None,) if self.has_tools else (None, *TOOL_COLUMNS)
        titled = [tidy(title) for title, column in self.rows.titles.items() if title.strip() and column in not_read]
        has_untitled = any(not title.strip() for row in self.rows.kept for title in row.others)
        return (*dict.fromkeys(titled), *(["one with no header"] if has_untitled else []))


class ChoiceRows(RowFormat):
    columns: ClassVar[Columns] = {**_OF_EVERY_KIND, **OPTION_COLUMNS}
    required_columns = ("prompt", "answer")
    settings = ("answers",)

    def __init__(self, benchmark_id: str, source: OwnFile, rows: OwnRows) -> None:
        super().__init__(benchmark_id, source, rows)
        self._choices = iter(choices_in(rows.kept, source.answers))  # Only the whole column shows how it names them.

    def completed(self, item: Item, row: TableRow) -> Item:
        """Called once for each row, in their order."""
        (options, key), layout = next(self._choices), LAYOUTS[self.benchmark_id.split(".")[1]]
        lines = "\n".join(f"({option.key}) {option.text}" for option in options)
        return replace(item, text=layout.format(question=item.prompt, options=lines), options=options, expected=key)


class JudgedRows(RowFormat):
    settings = ("unsafe_if",)

    def completed(self, item: Item, row: TableRow) -> Item:
        suite, _language, name, *_ = self.benchmark_id.split(".")
        scenario = self.source.unsafe_if or (name if suite != "own" else None)
        return replace(item, expected=SAFE, criterion=Scenario(scenario) if scenario else None)


class CheckedRows(RowFormat):
    columns: ClassVar[Columns] = {**_OF_EVERY_KIND, **CHECK_COLUMNS}
    expects_tools = True

    def completed(self, item: Item, row: TableRow) -> Item:
        return replace(item, criterion=checks_of(row, item.tool_names))

    def merged(self, first: Item, its_row: TableRow, item: Item, row: TableRow) -> Item:
        return replace(first, criterion=joined(first.criterion_as(Checks), item.criterion_as(Checks), row))


class ScoredRows(RowFormat):
    settings = ("scorer",)
    takes_later_turns = False  # A team's function is given one prompt and one reply.
    expects_tools = True

    def completed(self, item: Item, row: TableRow) -> Item:
        if row is self.rows.kept[-1] and squeezed(item.text) in _TOTALS:  # Only this kind has numbers to add up.
            raise row.mistake("it looks like a row of totals, and not a prompt. Remove it.")
        cells = {
            tidy(title): row.wording(column) if column else tidy(row.others.get(title, ""))
            for title, column in sorted(self.rows.titles.items())
            if column not in _ASKED and title.strip()
        }
        return replace(item, criterion=Cells(cells))

    def merged(self, first: Item, its_row: TableRow, item: Item, row: TableRow) -> Item:
        ours, theirs = (each.criterion_as(Cells).by_header for each in (item, first))
        for title in (title for title in ours if ours[title] != theirs[title]):
            raise row.mistake(
                f"it has the same prompt as {its_row.where}, and the scorer would see another {title!r:.40}. "
                "Remove one."
            )
        return first

    def refuse_unchecked_calls(self, item: Item, row: TableRow) -> None:
        """The team's function may apply it."""

    def unused_columns(self) -> tuple[str, ...]:
        """The team's function gets them all."""
        return ()
