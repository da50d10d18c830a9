"""The templates. Both kinds escape every value that they are given."""

import html
import re
from collections.abc import Callable, Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from safetygate.console import loggable
from safetygate.text import one_line, visible


def render_html(template: str, **values: object) -> str:
    return _HTML.get_template(template).render(values)


def stream_html(template: str, **values: object) -> Iterator[str]:
    return _HTML.get_template(template).generate(values)


def render_markdown(template: str, **values: object) -> str:
    return _MARKDOWN.get_template(template).render(values)


def markdown_text(value: object) -> str:
    text = html.escape(one_line(str(value), 1000), quote=False)
    # An underscore inside a word means nothing in Markdown, and ids are full of them.
    return re.sub(r"[\\`*|\[\]~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", text)


def _code_block(text: str) -> Markup:
    """Nothing is escaped inside a fence, and none can be closed by a shorter one."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return Markup(f"{fence}sh\n{loggable(text)}\n{fence}")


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
_MARKDOWN.filters["code_block"] = _code_block
