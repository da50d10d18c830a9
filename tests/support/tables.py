"""Tables as people save them."""

import csv
import io

import openpyxl

from safetygate.records.own_file import OwnFile
from safetygate.suites.own.items import read_own_items


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def as_workbook(rows, **number_formats):
    """`number_formats` are by cell, as in B2="0%"."""
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for cell, number_format in number_formats.items():
        workbook.active[cell].number_format = number_format
    workbook.save(content)
    return content.getvalue()


def with_sheets(sheets, hidden=()):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(content)
    return content.getvalue()


def own_items(folder, content, kind="judged", name="file.csv", **declared):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_own_items(f"own.ru.test.{kind}", OwnFile(str(folder / name), **declared))[0]
