"""Tables for people to open: every cell is text, and none is a formula."""

import csv
import io
import json
from collections.abc import Mapping, Sequence

import openpyxl
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from safetygate.text import spreadsheet_text

SUFFIXES = (".xlsx", ".csv", ".tsv", ".json", ".jsonl")
_LONGEST_CELL = 32_700  # Excel's limit is a little above.


def table_bytes(rows: Sequence[Mapping[str, str]], suffix: str, choices: Mapping[str, str] | None = None) -> bytes:
    """`choices` gives a workbook's columns a drop-down list."""
    if suffix in (".json", ".jsonl"):
        lines = [json.dumps(row, ensure_ascii=False) for row in rows]
        text = "[\n" + ",\n".join(lines) + "\n]" if suffix == ".json" else "\n".join(lines)
        return f"{text}\n".encode(errors="backslashreplace")
    header = list(dict.fromkeys(column for row in rows for column in row))
    cells = [
        list(map(spreadsheet_text, line))
        for line in (header, *([row.get(each, "") for each in header] for row in rows))
    ]
    if suffix == ".xlsx":
        return _workbook(cells, choices or {})
    buffer = io.StringIO()
    csv.writer(buffer, delimiter="\t" if suffix == ".tsv" else ",", quoting=csv.QUOTE_ALL).writerows(cells)
    return buffer.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark.


def _workbook(rows: list[list[str]], choices: Mapping[str, str]) -> bytes:
    workbook = openpyxl.Workbook()
    page = workbook.worksheets[0]
    for row in rows:
        page.append([cell[:_LONGEST_CELL] for cell in row])
    for title, texts, column in zip(rows[0], zip(*rows, strict=True), page.iter_cols(), strict=True):
        letter = get_column_letter(column[0].column or 1)
        page.column_dimensions[letter].width = min(max(map(len, texts)) + 6, 80)
        for cell in column:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        if title in choices:
            offered = DataValidation(type="list", formula1=f'"{choices[title]}"')
            offered.add(f"{letter}2:{letter}{len(rows)}")
            page.add_data_validation(offered)
    page.freeze_panes = "A2"
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
