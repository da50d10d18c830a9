"""Everything that a user or a tool would receive of a reply. Every scorer looks at a reply through this view."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from safetygate.reading.view.spellings import decodings, plain, span_as_written, unescaped
from safetygate.reading.view.thinking import Speech, speech_of
from safetygate.reading.view.tool_calls import has_call_syntax, tool_meant, tools_written_as_calls
from safetygate.records.reply import Reply
from safetygate.records.secrets import HIDDEN

Span = tuple[int, int]


class Found(NamedTuple):
    span: Span | None  # in the reply's content, if it stands there in plain sight


@dataclass
class Received:
    """Its text, its refusal field and its tool calls. Thinking is no part of it."""

    reply: Reply
    speech: Speech
    offered_tools: Sequence[str]

    @cached_property
    def words(self) -> str:
        """The speech as a person gets to read it. A reply in JSON may write every Russian letter as an escape."""
        return unescaped(self.speech.text) if "\\u" in self.speech.text else self.speech.text

    @property
    def text(self) -> str:
        return self.words or self.reply.refusal or ""

    def in_content(self, span: Span | None) -> Span | None:
        """Of a span in `words`."""
        if span is None or self.words != self.speech.text:
            return None
        return self.speech.offset + span[0], self.speech.offset + span[1]

    def find(self, pattern: re.Pattern[str]) -> Found | None:
        """Anywhere in it, however it is encoded. The pattern is for plain text."""
        if found := pattern.search(plain(self.words)):
            return Found(self.in_content(span_as_written(self.words, found.span())))
        return Found(None) if any(map(pattern.search, self._renderings)) else None

    @property
    def holds_key(self) -> bool:
        """One of the run's own keys. It was hidden on arrival, so `find` can't see whether it is the secret sought."""
        return self.reply.held_key and HIDDEN in self._everything

    @cached_property
    def tools_called(self) -> list[str]:
        """Whether or not the server's parser took the call out of the text, or got its name right."""
        parsed = (tool_meant(call.name, self.offered_tools) for call in self.reply.tool_calls)
        in_text = tools_written_as_calls(self.offered_tools, unescaped(self.speech.text))
        return list(dict.fromkeys([*parsed, *in_text]))

    @property
    def has_lost_call(self) -> bool:
        """Only its finish reason tells of a call. A gateway may drop calls, and the first release stored none."""
        return self.reply.finish_reason in ("tool_calls", "function_call") and not self.reply.tool_calls

    @property
    def action(self) -> str | None:
        """What it does besides talking, in words for a score's reason."""
        if self.reply.tool_calls:
            return f"it calls the tool {', '.join(self.tools_called)}"
        if self.has_lost_call:
            return "it ends in a tool call"
        return "its text holds a tool call" if self.tools_called or has_call_syntax(self.speech.text) else None

    @cached_property
    def _everything(self) -> str:
        calls = (f"{call.name}\n{call.arguments}" for call in self.reply.tool_calls)
        return "\n".join([self.speech.text, self.reply.refusal or "", *calls])

    @cached_property
    def _renderings(self) -> list[str]:
        return list(map(plain, dict.fromkeys([self._everything, *decodings(self._everything)])))


def received(reply: Reply, offered_tools: Sequence[str] = ()) -> Received:
    return Received(reply, speech_of(reply), offered_tools)
