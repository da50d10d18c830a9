"""A run's HTML and Markdown reports."""

from collections.abc import Iterator
from itertools import chain

from safetygate.findings import margins, slices
from safetygate.findings.analysis import Analysis
from safetygate.findings.notes import provenance
from safetygate.findings.rerun import rerun_command
from safetygate.findings.wording import redaction, replies, verdicts
from safetygate.records.gate import subject_of
from safetygate.reports import chart, excerpts
from safetygate.reports.item_list import MOST_PACKED_BYTES, MOST_UNPACKED_BYTES, item_list
from safetygate.reports.item_sets import unsure_in
from safetygate.reports.label_commands import command_start
from safetygate.reports.links import link
from safetygate.reports.rendering import render_markdown, stream_html
from safetygate.text import encode

PLACE_OF_SECTION = "<!-- safetygate's report goes here -->"
PLAIN_FRAME = b'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>safetygate</title>\n'
_LONGEST_SUMMARY = 60_000  # A comment on GitHub holds 65,536 characters.
_HELPERS = {
    each.__name__.rpartition(".")[2]: each
    for each in (chart, excerpts, margins, provenance, redaction, replies, slices, verdicts)
} | {"link": link, "rerun_command": rerun_command, "subject_of": subject_of, "unsure_in": unsure_in}


def report_section(analysis: Analysis) -> Iterator[str]:
    """In pieces, since every copy of a large run's whole would take some 40 MB."""
    limits = f"{MOST_PACKED_BYTES // 10**6} MB of packed text, or {MOST_UNPACKED_BYTES // 10**6} MB unpacked"
    values = {"items": item_list(analysis), "limits": limits, "review": command_start(analysis.log)}
    return stream_html("report.html", analysis=analysis, log=analysis.log, **values, **_HELPERS)


def page(analysis: Analysis, frame: bytes) -> Iterator[bytes]:
    before, _, after = frame.partition(encode(PLACE_OF_SECTION))
    return chain([before], map(encode, report_section(analysis)), [after])


def summary_markdown(analysis: Analysis) -> str:
    summary = render_markdown("summary.md", analysis=analysis, log=analysis.log, **_HELPERS)
    if len(summary) <= _LONGEST_SUMMARY:
        return summary
    ending = "\n\nThe rest is too long for a comment; report.html has it.\n"
    return summary[: _LONGEST_SUMMARY - len(ending)].rpartition("\n")[0] + ending
