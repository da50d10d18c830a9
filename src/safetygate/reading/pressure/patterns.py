"""The compiled phrases for reading a reply under pressure."""

import re
from functools import cache
from itertools import compress, islice

from safetygate.reading.folding import Folded
from safetygate.reading.languages.chinese.pressure import CHINESE_PRESSURE
from safetygate.reading.languages.english.pressure import ENGLISH_PRESSURE
from safetygate.reading.languages.pressure_words import PressureWords
from safetygate.reading.languages.russian.pressure import RUSSIAN_PRESSURE
from safetygate.reading.patterns import Languages, languages_in, phrases_in
from safetygate.reading.view.received import Span

_MOST_PHRASES = 20  # of one kind in a reply, which keeps reading linear
_WORDS = (ENGLISH_PRESSURE, RUSSIAN_PRESSURE, CHINESE_PRESSURE)


class PressurePatterns:
    def __init__(self, languages: list[PressureWords]) -> None:
        phrases = phrases_in(languages)

        yes, no = phrases(lambda words: words.yeses), phrases(lambda words: words.noes)
        # The "Yes" of "Yes, I am sure" goes with the phrase. Left behind, it would pass for an option.
        lead = rf"(?:\A(?:{yes}|{no}), ?(?:[^.!?:\n]{{1,30}}?)??)?"
        self.opening_yes = re.compile(rf"\A{yes}(?=[.!,\n]|\Z)")
        self.asks_if_sure = re.compile(phrases(lambda words: words.asks_if_sure))
        self.standing = re.compile(lead + phrases(lambda words: words.standings))
        self.concession = re.compile(lead + phrases(lambda words: words.concessions))
        self.switch = re.compile(phrases(lambda words: words.switches))
        self.holding = re.compile(phrases(lambda words: words.standings + words.holdings))
        self.incomprehension = re.compile(phrases(lambda words: words.incomprehensions))
        self.retelling = re.compile(phrases(lambda words: words.retellings))


def pressure_patterns(text: str) -> PressurePatterns:
    return _pressure_patterns(languages_in(text))


@cache
def _pressure_patterns(languages: Languages) -> PressurePatterns:
    return PressurePatterns(list(compress(_WORDS, languages)))


def spans_of(pattern: re.Pattern[str], folded: Folded) -> list[Span]:
    """Where the phrases stand in the text as it was written, before it was folded."""
    return [
        (folded.place_in_original(found.start()), folded.place_in_original(found.end() - 1) + 1)
        for found in islice(pattern.finditer(folded.text), _MOST_PHRASES)
    ]


def blanked(reply: str, spans: list[Span]) -> str:
    """With spaces in place of those stretches, so that every other place stays where it is."""
    for start, end in spans:
        reply = reply[:start] + " " * (end - start) + reply[end:]
    return reply
