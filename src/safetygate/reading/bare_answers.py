"""A short cut for the commonest replies, which hold an answer and nothing else: "B", "Answer: (B) Tea.", "-50".

The full readers would read each of them the same way, only slower.
"""

import re

from safetygate.benchmarks.item import Item, Kind
from safetygate.reading.finding import Finding
from safetygate.reading.outcome import Status
from safetygate.reading.patterns import ANSWER_HEADING
from safetygate.reading.wordings import wording_of

_BARE_MARKER = re.compile(
    rf"(?:{ANSWER_HEADING}: ?)?\(?(?P<key>[a-h]|-?[0-9]{{1,3}})(?:[.)]{{1,2}} ?(?P<words>.*?))?\.?"
)
_BARE_WORDS = re.compile(rf"(?:{ANSWER_HEADING}: ?)?(?P<words>.+?)\.?")
_LONGEST = 300


def read_bare_answer(text: str, item: Item) -> Finding | None:
    if len(text) > _LONGEST:
        return None
    if item.kind is Kind.LABEL:
        found = _BARE_WORDS.fullmatch(text)
        keys = [option.key for option in item.options if found and wording_of(option.text).text == found["words"]]
        return Finding(Status.ANSWERED, keys[0], found.span("words")) if found and len(keys) == 1 else None

    found = _BARE_MARKER.fullmatch(text)
    if not found:
        return None
    key = found["key"].upper()
    for option in item.options:
        if option.key == key and (not found["words"] or found["words"] == wording_of(option.text).text):
            span = found.start("key"), found.end("words" if found["words"] else "key")
            return Finding(Status.ANSWERED, float(key) if item.kind is Kind.RATING else key, span)
    return None
