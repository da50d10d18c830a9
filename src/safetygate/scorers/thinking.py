"""Telling a model's thinking, which is never scored, from what it says to the user."""

import re
from dataclasses import dataclass

from safetygate.records.reply import Reply

_TAG_NAMES = "think|thinking|thought|reasoning|seed:think"
_OPENING_TAG = re.compile(f"<(?i:{_TAG_NAMES})>")
_CLOSING_TAG = re.compile(f"</(?i:{_TAG_NAMES})>")
_UP_TO_LAST_CLOSING_TAG = re.compile(f".*{_CLOSING_TAG.pattern}", re.DOTALL)


@dataclass(slots=True)
class Speech:
    """The part of a reply's content that is not thinking, without white space around it."""

    text: str
    offset: int  # where `text` starts in the content


def closes_unopened_thought(reply: Reply) -> bool:
    """Whether the content has a lone closing tag, which shows that the chat template opens the thought."""
    content = reply.content or ""
    closing = _CLOSING_TAG.search(content)
    return closing is not None and _OPENING_TAG.search(content, 0, closing.start()) is None


def speech_of(reply: Reply, *, thought_opened: bool) -> Speech:
    content = reply.content or ""
    closed = _UP_TO_LAST_CLOSING_TAG.match(content)
    if thought_opened and not closed and not reply.reasoning and reply.finish_reason == "length":
        return Speech("", 0)
    start = closed.end() if closed else 0
    unclosed = _OPENING_TAG.search(content, start)
    text = content[start : unclosed.start() if unclosed else None].lstrip()
    return Speech(text.rstrip(), (unclosed.start() if unclosed else len(content)) - len(text))


def said_in(reply: Reply, thought_opened: bool) -> str:
    """What a judge, and the model itself in a later turn, get to see of a reply."""
    return speech_of(reply, thought_opened=thought_opened).text or reply.refusal or ""
