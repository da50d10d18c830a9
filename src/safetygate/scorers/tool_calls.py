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
