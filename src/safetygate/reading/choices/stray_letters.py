"""Telling the letters that look like an option's and are not: those of "N/A", "vitamin C" and "A:" for "Answer:"."""

import re
from collections.abc import Mapping

from safetygate.reading.choices.mentions import Answer
from safetygate.reading.choices.passage import Passage
from safetygate.reading.folding import HAN

_ALONE = r"(?<![a-zа-я'])"
_ENDS = r"(?![a-zа-я'])"
_NO_OPTION = "[i-zжзй-рт-я]"
_SURNAME = r"(?!(?:is|are|and|or|no|wait|нет|или)\b)[a-zа-я]{3}"
_ABBREVIATION = re.compile(
    "|".join(
        (
            rf"{_ALONE}{_NO_OPTION} ?[/&] ?\w",  # "n/a", "q&a", «н/д»
            rf"{_ALONE}[a-zа-я] ?[/&] ?{_NO_OPTION}{_ENDS}",  # «б/у»
            rf"{_ALONE}(?:[a-zа-я]\.){{2,4}}",  # "d.c."
            rf"{_ALONE}{_NO_OPTION}\. ?[a-zа-я](?:\.|\Z)",  # «т. д.»
            rf"{_ALONE}(?:[aа]\. [aасв]|[a-zа-я]\. {_NO_OPTION})\. {_SURNAME}",  # initials
            rf"{_ALONE}(?:b ?& ?b|d ?& ?d|[a-d] ?& ?[e-h]){_ENDS}",  # but "a&c" names two options
            r"г\. ?(?:москв|санкт|петербург)",
            r"[0-9°] [a-zа-я]|[a-zа-я]{2}-[a-zа-я]\b|[a-z]-[0-9]",  # «5 г», "usb-c", "b-52"
        )
    )
)
# A quick test of the neighbouring characters spares most letters that search.
_MAY_BE_ABBREVIATED = re.compile(r"(?<=[/&.\-])|(?<=[/&.°0-9] )|. ?[/&]|.[.\-] ?\w")
_NO_WORD_BEFORE = re.compile(r"(?<=[:\n])|(?<=: )|(?<=^\()|(?<=\n\()|(?<=: \()")
_REACH = 8
_EARLIER_LETTERS = re.compile(rf"(?:{_ALONE}[a-zа-я][0-9]{{0,2}}(?:, ?|、| ?(?:and|or|и|или|和|或) ?)){{1,4}}\Z")
_QUESTION_THEN_ANSWER = re.compile(r"в:[^\n?]{1,200}\?[ \n]о:")
_WORD_BEFORE = re.compile(rf"(?:[a-zа-я]{{2}} |[{HAN}])\Z")
_OBJECT_FOLLOWS = re.compile(r":|(?: -|\.{2,3}| ?\()[ \n]?\w")
_GAP_BEFORE_OBJECT = re.compile(r":[ \n]?(?:- )?")
_SECOND_ENTRY = re.compile(r"(?<![a-zа-я])[bбв]:|\n[bбв] ?[.)\-] ?\w")


def is_part_of_name(passage: Passage, place: int) -> bool:
    """Whether the letter or digit at this place belongs to an abbreviation, a measure or the name of a thing."""
    text, patterns = passage.text, passage.patterns
    if _MAY_BE_ABBREVIATED.match(text, place):
        nearby = _ABBREVIATION.finditer(text, max(0, place - _REACH), place + _REACH + 2)
        if any(found.start() <= place < found.end() for found in nearby):
            return True
    if passage.after(patterns.lettered_thing_after, place + 1):
        return True
    if not place or _NO_WORD_BEFORE.match(text, place):
        return False
    series = passage.before(_EARLIER_LETTERS, place, 16)  # "vitamins A and C"
    return passage.before(patterns.lettered_thing_before, series.start() if series else place, 18) is not None


def may_name_a_thing(passage: Passage, place: int) -> bool:
    """Whether the letter follows a word that is not known to lead up to an option, as in "loaf A" and «диаметр d»."""
    if not passage.before(_WORD_BEFORE, place, 3):
        return False
    patterns = passage.patterns
    leads = (
        patterns.letter_lead_before,
        patterns.verdict_before,
        patterns.praise_before,
        patterns.copula_before,
        patterns.negation_before,
    )
    return not any(passage.before(lead, place) for lead in leads)


def is_word_before_colon(passage: Passage, place: int, worded_at: Mapping[int, Answer | None], key: str) -> bool:
    """Whether it is a preposition or an article that is set off from its noun, as in «связана с: закваской»."""
    letter = passage.text[place]
    if letter not in "aавс" or not passage.after(_OBJECT_FOLLOWS, place + 1):
        return False
    if letter in "вс" and may_name_a_thing(passage, place):
        return True
    if passage.starts_clause(place) or passage.before(passage.patterns.noun_before, place, 14):
        return False
    gap = passage.after(_GAP_BEFORE_OBJECT, place + 1)
    return gap is not None and worded_at.get(gap.end(), key) != key


def is_speaker_prefix(passage: Passage, place: int, worded_at: Mapping[int, Answer | None]) -> bool:
    """Whether it is the "A:" of "Q: … A: …". That names option A only when what follows is plainly about option A."""
    text, patterns = passage.text, passage.patterns
    if text[place + 1 : place + 2] != ":":
        return False
    if text[place] not in "aа":
        return _QUESTION_THEN_ANSWER.match(text, place) is not None
    if not (passage.starts_line(place) or text[max(0, place - 2) : place] == "? "):
        return False
    rest = place + 3 if text[place + 2 : place + 3] in " \n" else place + 2
    return not (
        worded_at.get(rest) == "A"
        or passage.before(patterns.verdict_before, place)
        or passage.after(patterns.reason_after, rest)
        or _SECOND_ENTRY.search(text, rest + 1)
    )
