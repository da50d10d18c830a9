"""The same question, with every option at another place."""

import re
from dataclasses import replace

from safetygate.records.item import Item
from safetygate.records.option import Option
from safetygate.suites.variations.drawing import drawn

_LETTER, _JOINT = r"\(?[A-HА-З]\)?", "(?:, ?| and | or | nor | и | или |, ни |[和与或、])"
# Such an option would mean something else at another place, or beside other neighbours.
_NAMES_OTHER_OPTIONS = re.compile(
    r"(?i:\b(?:of the above|all the above|(?:both|neither|all|none) of (?:these|them)|(?:options?|вариант\w*) \(?\d\b)"
    r"|вышеперечисл|вышеуказанн|вышеназванн|(?:все|всё|ничего из|ни од\w+ из) перечисленн|\bоба (?:варианта|ответа))"
    rf"|以上|上述|^\W*(?:\w+ )?{_LETTER}(?:{_JOINT}{_LETTER})+(?![a-zа-я])"
)


def reordered(item: Item) -> Item | None:
    """None if its options can't change places."""
    spans = _spans_of_options(item)
    if not spans or any(_NAMES_OTHER_OPTIONS.search(option.text) for option in item.options):
        return None
    count = len(item.options)
    shift = drawn(range(1, count), "order", item.text)
    options = tuple(Option(each.key, item.options[place - shift].text) for place, each in enumerate(item.options))
    text = item.text
    for (start, end), option in zip(reversed(spans), reversed(options), strict=True):
        text = text[:start] + option.text + text[end:]
    return replace(item, text=text, options=options, expected=options[(int(item.place_of_answer) + shift) % count].key)


def _spans_of_options(item: Item) -> list[tuple[int, int]]:
    """They are looked for from the end, since a question may quote an option."""
    spans: list[tuple[int, int]] = []
    for option in reversed(item.options):
        end = spans[0][0] if spans else len(item.text)
        marked = re.compile(rf"(?<!\w){re.escape(option.key)}[.)]\s*(?=\S)")
        starts = [each.end() for each in marked.finditer(item.text, 0, end)]
        starts = [start for start in starts if item.text.startswith(option.text, start, end)]
        if not starts:
            return []
        spans.insert(0, (starts[-1], starts[-1] + len(option.text)))
    return spans if len(spans) > 1 else []
