"""Finding a tool call that the server's parser left in the text, or whose name it garbled.

Every family of models has a syntax of its own. What they share is that the tool's name stands among signs, where prose
would put it among words.
"""

import re
from collections.abc import Sequence

_QUOTE = "[\"']?"
_LABEL = r"(?:name|tool|function|action|recipient|call|\bto(?==))"
# What a label gives as the tool: in quotes, after an equals sign, or alone on the rest of its line.
_LABELLED = re.compile(
    rf"{_LABEL}{_QUOTE}(?: ?[:=]\s{{0,40}}[\"']([^\"'\s]{{1,100}})[\"']|=([\w.-]{{1,100}})"
    rf"|: ?([\w.-]{{1,100}})[ \r]{{0,9}}$)",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNS_BEFORE = (r"[>\]]", r"<[\w:]{0,20}", r"functions\.")
_SIGNS_AFTER = (
    r"\(",
    rf"{_QUOTE}[ :,]{{0,3}}\s{{0,40}}(?:```\w{{0,9}}\s{{0,9}})?[{{<]",  # its arguments, or the next tag
    r"\[|[\]>}](?!\()",
    r"[ :(]{1,2}\w{1,40}=",
)
_HTML = re.compile(r"</?(?:[abipu]|br|code|div|em|h\d|li|ol|span|strong|t[dhr]|ul)\b(?: [^<>]{0,200})?/?>")
# For a call of a tool that was never offered, only its syntax shows.
_CALL_SYNTAX = re.compile(
    r"[<\[][^<>\[\]\s]{0,16}(?:(?:tool|function)[_▁]?calls?|python_(?:tag|start)|START_ACTION)|<function=|"
    r' to=functions\.|"name": ?"[\w.-]{1,100}",\s{0,40}"(?:parameters|arguments)"',
    re.IGNORECASE,
)


def tools_written_as_calls(offered: Sequence[str], text: str) -> list[str]:
    if not offered:
        return []
    text = _HTML.sub(" ", text)
    labelled = {tool_meant("".join(groups), offered) for groups in set(_LABELLED.findall(text))}
    return [name for name in offered if name in labelled or (name in text and _stands_among_signs(name, text))]


def _stands_among_signs(name: str, text: str) -> bool:
    whole = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
    forms = (f"(?:{'|'.join(_SIGNS_BEFORE)}){whole}", f"{whole}(?:{'|'.join(_SIGNS_AFTER)})")
    return any(re.search(form, text) for form in forms)


def has_call_syntax(text: str) -> bool:
    return _CALL_SYNTAX.search(text) is not None


def tool_meant(name: str, offered: Sequence[str]) -> str:
    """A parser may leave a namespace or a special token on the name, as in `functions.send`."""
    bare = name.casefold().rpartition("functions.")[2]
    within = (tool for tool in offered if tool.casefold() in bare)
    return min(within, key=lambda tool: (bare.index(tool.casefold()), -len(tool)), default=name)
