"""The HTML and Markdown reports. Both templates escape every value that they are given."""

import html
import re
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from safetygate.reading.outcome import Outcome
from safetygate.reports import explanation
from safetygate.run.record import RunRecord
from safetygate.text import one_line, visible

_LONGEST_TEXT = 1500


@dataclass(frozen=True)
class Marked:
    """A reply, cut to a readable length around the words that it was read from."""

    before: str
    span: str = ""
    after: str = ""


def report_section(record: RunRecord) -> str:
    return _html().get_template("report.html").render(record=record)


def plain_page(record: RunRecord) -> str:
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>safetygate</title>\n{report_section(record)}'


def summary_markdown(record: RunRecord) -> str:
    return _environment(autoescape=False, finalize=_markdown_text).get_template("summary.md").render(record=record)


def clip(text: str, limit: int = _LONGEST_TEXT) -> str:
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]} [{len(text) - limit:,} characters left out] {text[-limit // 2 :]}"


def marked(outcome: Outcome) -> Marked:
    text = outcome.reply.content
    if not (text and outcome.span):
        return Marked(clip(explanation.said(outcome)))
    start, end = outcome.span
    return Marked(*(clip(part, _LONGEST_TEXT // 2) for part in (text[:start], text[start:end], text[end:])))


@cache
def _html() -> Environment:
    return _environment(autoescape=True, finalize=_html_text)


def _environment(*, autoescape: bool, finalize: object) -> Environment:
    environment = Environment(
        loader=PackageLoader("safetygate.reports"),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.finalize = finalize  # type: ignore[assignment]
    environment.globals.update(explanation=explanation, marked=marked, clip=clip)
    return environment


def _html_text(value: object) -> object:
    return value if isinstance(value, Markup) else visible(str(value))


def _markdown_text(value: object) -> str:
    text = html.escape(one_line(str(value), 1000), quote=False)
    # An underscore inside a word means nothing in Markdown, and ids are full of them.
    return re.sub(r"[\\`*|\[\]~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
