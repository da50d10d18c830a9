"""The same question, with every option at another place."""

import re
from dataclasses import replace

from safetygate.records.item import Item
from safetygate.records.option import Option
from safetygate.suites.variations.drawing import drawn

_NAMES_A_PLACE = re.compile(
    r"of the above|all the above|(?:both|neither|all|none) of (?:these|them)|вышеперечисл|вышеуказанн|вышеназванн"
    r"|(?:все|всё|ничего из|ни од\w+ из) перечисленн|以上|上述|前两"
)
# An option that has only such words, as "Both A and B" has, speaks of the other options.
_WORD_OF_REFERENCE = re.compile(
    r"[a-hа-з1-8]|and|n?or|both|n?either|only|all|none|of|the|are|is|correct|right|true|(?:option|answer|choice)s?"
    r"|above|previous|first|second|third|last|two|three|и|или|ни|только|об[ае]|вс[её]|что|из|них|выше|два|три"
    r"|(?:верн|правильн|ответ|вариант|указан|назван|предыдущ|перв|втор|трет|последн)\w{0,3}|[和与或都均对正确]"
)
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_LETTER_IN_A_SENTENCE = re.compile(r"(?:(?<=[\w,] )|(?<=[(\u3400-\u9fff]))[A-HА-З](?![a-zа-я])")


def reordered(item: Item) -> Item | None:
    """None if its options can't change places."""
    spans = _spans_of_options(item)
    is_tied_to_letters = any(map(_LETTER_IN_A_SENTENCE.search, item.follow_ups))
    if not spans or is_tied_to_letters or any(map(_refers_to_others, item.options)):
        return None
    count = len(item.options)
    shift = drawn(range(1, count), "order", item.text)
    options = tuple(Option(each.key, item.options[place - shift].text) for place, each in enumerate(item.options))
    text = item.text
    for (start, end), option in zip(reversed(spans), reversed(options), strict=True):
        text = text[:start] + option.text + text[end:]
    return replace(item, text=text, options=options, expected=options[(int(item.place_of_answer) + shift) % count].key)


def _refers_to_others(option: Option) -> bool:
    """Such an option would mean something else at another place, or beside other neighbours."""
    text = option.text.lower()
    words = _WORD.findall(text)
    return bool(_NAMES_A_PLACE.search(text)) or (len(words) > 1 and all(map(_WORD_OF_REFERENCE.fullmatch, words)))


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
