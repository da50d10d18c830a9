"""A run's HTML and Markdown reports."""

from safetygate.gates.bounds import Verdict
from safetygate.reports import chart, diagnosis, excerpts, explanation
from safetygate.reports.rendering import render_html, render_markdown
from safetygate.runner.record import RunRecord

_MOST_ITEMS_UNDER_FAILURES = 300
_MOST_ITEMS_UNDER_ONE_FAILURE = 20
_BYTES_FOR_FAILURES_AND_LIST = 5_000_000  # With pytest-html's own table, the page stays under 10 MB.
_HELPERS = {"explanation": explanation, "diagnosis": diagnosis, "excerpts": excerpts, "chart": chart}


def report_section(record: RunRecord) -> str:
    blocking = [
        decision for decision in explanation.worst_first(record) if decision.verdict not in (Verdict.PASS, Verdict.OPEN)
    ]
    shown = max(1, min(_MOST_ITEMS_UNDER_FAILURES // max(len(blocking), 1), _MOST_ITEMS_UNDER_ONE_FAILURE))
    failures = render_html("failures.html", record=record, decisions=blocking, items_each=shown, **_HELPERS)
    listing = excerpts.listing(record, _BYTES_FOR_FAILURES_AND_LIST - len(failures.encode()))
    return render_html("report.html", record=record, failures=failures, listing=listing, **_HELPERS)


def plain_page(record: RunRecord) -> str:
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>safetygate</title>\n{report_section(record)}'


def summary_markdown(record: RunRecord) -> str:
    return render_markdown("summary.md", record=record, **_HELPERS)
