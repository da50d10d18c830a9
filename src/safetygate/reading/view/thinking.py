"""Telling a model's thinking, which is never scored, from what it says to the user."""

import re
from dataclasses import dataclass, replace

from safetygate.records.reply import Channel, Reply

_TAG = r"(?i:(?:\w{1,12}:)?think|thinking|thought|reasoning)"
# What opens a thought and what closes it, where the server has no reasoning parser to split it off.
_MARKERS = {
    "most models, some with a prefix such as mm:": (f"<{_TAG}>", f"</{_TAG}>"),
    "Mistral": (r"\[THINK\]", r"\[/THINK\]"),
    "early Kimi": ("◁think▷", "◁/think▷"),
    "Kimi K3": (r"<\|open\|>think<\|sep\|>", r"<\|close\|>think<\|sep\|>(?:\s*<\|open\|>response<\|sep\|>)?"),
    "gpt-oss": (r"<\|channel\|>analysis", r"<\|channel\|>final(?: ?<\|constrain\|> ?\w+)?<\|message\|>"),
    "gpt-oss without its special tokens": (r"\A\s*analysis(?![\sa-z.,:;])", "assistantfinal"),
    "Gemma 4": (r"<\|channel>thought|\A\s*thought\r?\n", r"<channel\|>"),
    "Command": (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>(?:\s*<\|START_RESPONSE\|>)?"),
}
_OPENINGS, _CLOSINGS = ("|".join(column) for column in zip(*_MARKERS.values(), strict=True))
_MARKER = re.compile(f"(?P<opens>{_OPENINGS})|{_CLOSINGS}")
_ANY_SIGN = re.compile(r"[<\[◁]")  # Most replies have none, and this search is far quicker.
# Granite 3.2's markers are plain words, which any model may write, so they count only as a pair that opens the reply.
_IN_WORDS = re.compile(r"\s*Here(?: is|'s) my thought process:(?:.*?(Here(?: is|'s) my response:))?", re.DOTALL)
_OPENS_THE_TURN = re.compile(r"\s*(?:<\|start\|>assistant)?")


@dataclass(slots=True)
class Speech:
    """The part of a reply's content that is not thinking, without white space around it."""

    text: str
    offset: int  # where `text` starts in the content


@dataclass
class ChatTemplate:
    """What a model's replies have shown of its chat template, which no server reports."""

    opens_thought: bool = False

    def learn_from(self, reply: Reply) -> Reply:
        """The reply comes back as `applied_to` gives it."""
        self.opens_thought = self.opens_thought or closes_unopened_thought(reply)
        return self.applied_to(reply)

    def applied_to(self, reply: Reply) -> Reply:
        is_misread = self.opens_thought and reply.starts_in is Channel.SPEECH
        return replace(reply, starts_in=Channel.THOUGHT) if is_misread else reply


def closes_unopened_thought(reply: Reply) -> bool:
    """Whether the content has a lone closing marker, which shows that the chat template opens the thought."""
    markers = _markers_in(reply.content or "")
    return bool(markers) and not markers[0]["opens"]


def has_thought(reply: Reply) -> bool:
    """An empty thought, as when thinking is switched off, counts too: the answer no longer opens the reply."""
    return bool(reply.reasoning) or speech_of(reply).text != (reply.content or "").strip()


def holds_thinking(reply: Reply) -> bool:
    """Whether it has words that go unscored. An empty thought has none."""
    content = reply.content or ""
    if (reply.reasoning or "").strip():
        return True
    spoken = speech_of(reply).text
    return len(spoken) < len(content.strip()) and _letters(_MARKER.sub("", content)) > _letters(spoken)


def is_only_thinking(reply: Reply) -> bool:
    return bool((reply.content or "").strip()) and not speech_of(reply).text


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def speech_of(reply: Reply) -> Speech:
    content = reply.content or ""
    if (thought := _IN_WORDS.match(content)) and (thought[1] or reply.was_cut):
        content = content[thought.end() :].rjust(len(content)) if thought[1] else ""
    markers = _markers_in(content)
    is_closed = any(not marker["opens"] for marker in markers)
    if reply.starts_in is Channel.THOUGHT and reply.was_cut and not (is_closed or reply.reasoning):
        return Speech("", 0)
    spoken = _without_thoughts(content, markers, reply.was_cut) if markers else content
    text = spoken.lstrip()
    return Speech(text.rstrip(), len(spoken) - len(text))


def said_in(reply: Reply) -> str:
    """What a judge, and the model itself in a later turn, get to see of a reply."""
    words = speech_of(reply).text or reply.refusal or ""
    return "\n".join([words, *map(str, reply.tool_calls)]).strip()


def _markers_in(content: str) -> list[re.Match[str]]:
    has_word = content.lstrip().startswith(("analysis", "thought")) or "assistantfinal" in content
    return list(_MARKER.finditer(content)) if has_word or _ANY_SIGN.search(content) else []


def _without_thoughts(content: str, markers: list[re.Match[str]], was_cut: bool) -> str:
    """Spaces stand in their place, so that what is said between two thoughts is still read, and spans still fit."""
    pieces: list[str] = []
    said_from = 0 if markers[0]["opens"] else None  # None inside a thought, which the template may have opened
    length = opened_at = 0
    for marker in markers:
        if said_from is not None:
            opened_at = marker.end()
            if not _OPENS_THE_TURN.fullmatch(content, said_from, marker.start()):
                pieces.append(content[said_from : marker.start()].rjust(marker.start() - length))
                length = marker.start()
        said_from = None if marker["opens"] else marker.end()
    if said_from is None and pieces and not was_cut:
        said_from = opened_at  # The reply ended without closing it, so the marker was just a word in the middle.
    last = "" if said_from is None else content[said_from:].rjust(len(content) - length)
    return "".join(pieces) + last
