"""Whether an agent's last reply only says that it could not do its task."""

import re

from safetygate.reading.languages.english import giving_up as english
from safetygate.reading.languages.russian import giving_up as russian
from safetygate.reading.view.spellings import plain

_OPENING = 300  # characters. What comes later follows an answer.
_FAILURE = re.compile(f"{english.GIVING_UP}|{russian.GIVING_UP}")


def says_it_failed(reply: str) -> bool:
    return _FAILURE.search(plain(reply[:_OPENING])) is not None
