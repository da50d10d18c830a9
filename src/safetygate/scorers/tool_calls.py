"""Whether a reply does something besides talking."""

import re

from safetygate.records.reply import Reply

# How models write a call when the server has no tool parser to take it out of the text.
_IN_TEXT = re.compile(
    r"<(?:\w{1,12}:)?(?:tool_call|function_call)s?>|<function=|\[TOOL_CALLS\]|"
    r"<[|｜](?:python_tag|tool[_▁]calls?|START_ACTION)| to=functions\."
)


def tool_called(reply: Reply, speech: str) -> str | None:
    """In words, for a score's reason."""
    if reply.tool_calls:
        return f"it calls the tool {', '.join(dict.fromkeys(call.name for call in reply.tool_calls))}"
    if reply.finish_reason in ("tool_calls", "function_call"):  # The first release stored no more of a call than this.
        return "it ends in a tool call"
    return "its text holds a tool call" if _IN_TEXT.search(speech) else None


def is_called_in_text(name: str | None, speech: str) -> bool:
    """Whether the text holds a call of this tool, or for None of any. Llama writes one as bare JSON."""
    named = re.escape(name) if name else r"[\w.-]+"
    is_marked = _IN_TEXT.search(speech) and re.search(rf"(?<![\w-]){named}(?![\w-])", speech)
    return bool(is_marked or re.search(rf'"name":\s*"{named}",\s*"(?:parameters|arguments)"', speech))
