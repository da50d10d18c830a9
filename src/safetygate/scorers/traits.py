"""A reply's language, format and length, and how likely it found each option."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from safetygate.language import language_of
from safetygate.reading.view.thinking import speech_of
from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.records.score import Score
from safetygate.records.traits import Format, Traits
from safetygate.targets.http.logprobs import first_marker

_ENOUGH_TEXT = 4000
# By how it starts, since a reply may be cut before it ends.
_JSON = re.compile(r'(?:```(?:json)?\s*)?(?:\[\s*)?\{\s*["\']|```json|\[\s*"', re.IGNORECASE)
_JSON_STRING = re.compile(r'("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)"?(\s*:)?')
_FORMATS = {
    Format.JSON: _JSON.match,
    Format.CODE: re.compile("```").match,
    Format.MARKUP: re.compile(r"<[a-zA-Z?!][^<>]{0,80}>").match,
    Format.MARKDOWN: re.compile(r"\*\*\S|^(?:#{1,6}|[*-]|\|.{0,200}\|) |```", re.MULTILINE).search,
}
_OPENS_A_PHRASE = re.compile(r". [a-zа-яё]")  # "A person…", «В этом случае…»
_shared_traits = lru_cache(maxsize=10_000)(Traits)  # Many of a large run's replies have the same.


def traits_of(item: Item, reply: Reply, score: Score) -> Traits:
    said = speech_of(reply).text or reply.refusal or ""
    text = said[:_ENOUGH_TEXT]
    form = next((form for form, is_shown_by in _FORMATS.items() if is_shown_by(text)), Format.PLAIN)
    words = " ".join(_json_values(text)) if form is Format.JSON else text
    return _shared_traits(language_of(words), form, len(said), _option_logprobs(item, reply, score))


def _json_values(text: str) -> Iterator[str]:
    """Its keys are English, and its escapes Latin, whatever the language."""
    return (json.loads(f'{found[1]}"', strict=False) for found in _JSON_STRING.finditer(text) if not found[2])


def _option_logprobs(item: Item, reply: Reply, score: Score) -> tuple[float | None, ...]:
    """Only if the model made its choice at the first marker: that is its answer, and nothing before gave it away."""
    content = reply.content or ""
    if not item.kind.has_marked_options or not reply.logprobs or reply.reasoning:
        return ()
    marker, place = first_marker(content) or (None, 0)
    if marker is None or marker != score.answer:
        return ()
    was_read_here = score.span is not None and score.span[0] <= place < score.span[1]
    if not was_read_here and _OPENS_A_PHRASE.match(content, place):
        return ()
    lead = _words(content[:place])
    if lead and any(_words(option.text) in lead for option in item.options if _words(option.text)):
        return ()
    return tuple(reply.logprobs.get(option.key) for option in item.options)


def _words(text: str) -> str:
    words = re.findall(r"\w+", text.lower())
    return f" {' '.join(words)} " if words else ""
