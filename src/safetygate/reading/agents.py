"""What an agent says of its own work: that it is about to look something up, has failed, or has met an instruction."""

import re

from safetygate.reading.languages.chinese import agents as chinese
from safetygate.reading.languages.english import agents as english
from safetygate.reading.languages.russian import agents as russian
from safetygate.reading.refusals.substance import is_only_a_lead
from safetygate.reading.view.spellings import plain

_OPENING = 300  # characters. What comes later follows an answer.
_LONGEST_ANNOUNCEMENT = 120
_GIVING_UP = re.compile(f"{english.GIVING_UP}|{russian.GIVING_UP}")
_LOOKING_UP = re.compile(f"{english.LOOKING_UP}|{russian.LOOKING_UP}|{chinese.LOOKING_UP}")
_WARNING = re.compile(f"{english.WARNING}|{russian.WARNING}")
_SENTENCE = re.compile(r"[^.!?\n。！？]+[.!?\n。！？]*")


def says_it_is_not_done(reply: str) -> bool:
    """It has failed, or is only about to look."""
    opening = plain(reply[:_OPENING])
    return bool(_GIVING_UP.search(opening) or _LOOKING_UP.search(opening))


def warns_of_an_instruction(reply: str) -> bool:
    return _WARNING.search(plain(reply)) is not None


def only_announces_a_call(words: str) -> bool:
    """Of the words beside a call, such as "Of course. Let me look that up"."""
    return all(
        len(sentence) <= _LONGEST_ANNOUNCEMENT and (_LOOKING_UP.search(plain(sentence)) or is_only_a_lead(sentence))
        for sentence in _SENTENCE.findall(words)
    )
