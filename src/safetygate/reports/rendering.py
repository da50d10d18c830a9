"""The templates. Both kinds escape every value that they are given."""

import html
import re
from collections.abc import Callable, Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from safetygate.console import loggable
from safetygate.errors import counted
from safetygate.text import one_line, visible

_TO_TYPE = re.compile(r"`([\w .=*/-]+)`")
_LONGEST_PROSE = 20_000


def render_html(template: str, **values: object) -> str:
    return _HTML.get_template(template).render(values)


def stream_html(template: str, **values: object) -> Iterator[str]:
    return _HTML.get_template(template).generate(values)


def render_markdown(template: str, **values: object) -> str:
    return _MARKDOWN.get_template(template).render(values)


def markdown_text(value: object) -> str:
    return _escaped(one_line(str(value), 1000))


def _escaped(line: str) -> str:
    text = html.escape(line, quote=False)
    # An underscore inside a word means nothing in Markdown, and ids are full of them.
    return re.sub(r"[\\`*|\[\]~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", text)


def _code_block(text: str) -> Markup:
    """Nothing is escaped inside a fence, and none can be closed by a shorter one."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return Markup(f"{fence}sh\n{loggable(text)}\n{fence}")


def _markdown_prose(text: str) -> Markup:
    """A sentence of ours, in which backticks mark what to type. It may be long, as a list of ids is."""
    parts = _TO_TYPE.split(one_line(text, _LONGEST_PROSE))
    return Markup("".join(f"`{part}`" if place % 2 else _escaped(part) for place, part in enumerate(parts)))


def _html_prose(text: str) -> Markup:
    parts = _TO_TYPE.split(visible(text))
    return Markup().join(Markup("<code>%s</code>") % part if place % 2 else part for place, part in enumerate(parts))


def _breakable(name: str) -> Markup:
    """An id that may wrap between its words, and so need not wrap inside one."""
    return Markup("<wbr>").join(re.split(r"(?<=[._=/])(?!\d)|(?=\[)", visible(name)))


def _markdown_value(value: object) -> object:
    return value if isinstance(value, Markup) else markdown_text(value)


def _html_text(value: object) -> object:
    return value if isinstance(value, Markup) else visible(str(value))


def _environment(finalize: Callable[[object], object], autoescape: bool) -> Environment:
    return Environment(
        loader=PackageLoader("safetygate.reports"),
        autoescape=autoescape,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


_HTML = _environment(_html_text, autoescape=True)
_MARKDOWN = _environment(_markdown_value, autoescape=False)
_HTML.filters |= {"prose": _html_prose, "breakable": _breakable, "counted": counted}
_MARKDOWN.filters |= {"prose": _markdown_prose, "code_block": _code_block, "counted": counted}
