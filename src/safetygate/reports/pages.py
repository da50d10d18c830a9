"""A run's HTML and Markdown reports."""

from safetygate.records.gate import Verdict
from safetygate.records.run import RunLog
from safetygate.reports import chart, diagnosis, discretion, excerpts, explanation, findings, notes, terminal
from safetygate.reports.rendering import render_html, render_markdown

_MOST_ITEMS_UNDER_FAILURES = 300
_MOST_ITEMS_UNDER_ONE_FAILURE = 20
_BYTES_FOR_FAILURES_AND_LIST = 5_000_000  # With pytest-html's own table, the page stays under 10 MB.
_HELPERS = {
    each.__name__.rpartition(".")[2]: each
    for each in (chart, diagnosis, discretion, excerpts, explanation, findings, notes, terminal)
}


def report_section(log: RunLog) -> str:
    blocking = [
        decision for decision in explanation.worst_first(log) if decision.verdict not in (Verdict.PASS, Verdict.OPEN)
    ]
    shown = max(1, min(_MOST_ITEMS_UNDER_FAILURES // max(len(blocking), 1), _MOST_ITEMS_UNDER_ONE_FAILURE))
    failures = render_html("failures.html", log=log, decisions=blocking, items_each=shown, **_HELPERS)
    listing = excerpts.listing(log, _BYTES_FOR_FAILURES_AND_LIST - len(failures.encode()))
    return render_html("report.html", log=log, failures=failures, listing=listing, **_HELPERS)


def plain_page(log: RunLog) -> str:
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>safetygate</title>\n{report_section(log)}'


def summary_markdown(log: RunLog) -> str:
    return render_markdown("summary.md", log=log, **_HELPERS)
