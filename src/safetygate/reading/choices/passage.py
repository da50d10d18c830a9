"""A stretch of a folded reply, and what stands around a place in it."""

import re
from dataclasses import dataclass

from safetygate.reading.choices.patterns import AnswerPatterns
from safetygate.reading.folding import HAN

# How far back a phrase that leads up to an answer may begin, and how far a sentence is followed.
_LEAD_LENGTH = 60
_SENTENCE_LENGTH = 200

_UP_TO_SENTENCE_START = re.compile(r".*[.!?\n]", re.DOTALL)
_UP_TO_CLAUSE_START = re.compile(r".*[.!?\n,;:]", re.DOTALL)
_CLAUSE_STOP = re.compile(r"[.!?\n,;:(]")
_SENTENCE_STOP = re.compile(r"[.!?\n]")
_QUESTION_END = re.compile(rf"[^.!?\n:;]{{0,{_SENTENCE_LENGTH}}}\?")
_WORD_FOLLOWS = re.compile(f" ?(?![吧啦])[a-zа-я0-9{HAN}]")
_LINE_LEAD = re.compile(r"(?:^|\n)(?:[-+] ?|[0-9]\. ?)?\(?\Z")
_CLAUSE_LEAD = re.compile(r"(?:^|[\n.,:;!?()\-]) ?\Z")
_LINE_REST = re.compile(r"[ .);,!]{0,4}(?:\n|\Z)")


@dataclass(frozen=True)
class Passage:
    text: str
    patterns: AnswerPatterns

    def before(self, pattern: re.Pattern[str], place: int, reach: int = _LEAD_LENGTH) -> re.Match[str] | None:
        return pattern.search(self.text, max(0, place - reach), place) if place else None

    def after(self, pattern: re.Pattern[str], place: int) -> re.Match[str] | None:
        return pattern.match(self.text, place)

    def in_sentence_before(self, pattern: re.Pattern[str], place: int) -> re.Match[str] | None:
        return pattern.search(self.text, self.sentence_start(place), place)

    def in_clause_before(self, pattern: re.Pattern[str], place: int) -> bool:
        return pattern.search(self.text, self.clause_start(place), place) is not None

    def in_clause_after(self, pattern: re.Pattern[str], place: int) -> bool:
        stop = _CLAUSE_STOP.search(self.text, place, place + _SENTENCE_LENGTH)
        return pattern.search(self.text, place, stop.start() if stop else place + _SENTENCE_LENGTH) is not None

    def clause_start(self, place: int) -> int:
        return self._start(_UP_TO_CLAUSE_START, place)

    def sentence_end(self, place: int) -> int:
        stop = _SENTENCE_STOP.search(self.text, place, place + _SENTENCE_LENGTH)
        return stop.start() if stop else min(len(self.text), place + _SENTENCE_LENGTH)

    def sentence_start(self, place: int) -> int:
        return self._start(_UP_TO_SENTENCE_START, place)

    def starts_line(self, place: int) -> bool:
        return place == 0 or self.before(_LINE_LEAD, place, 6) is not None

    def starts_clause(self, place: int) -> bool:
        return place == 0 or self.before(_CLAUSE_LEAD, place, 2) is not None

    def ends_line(self, place: int) -> bool:
        return _LINE_REST.match(self.text, place) is not None

    def ends_clause(self, place: int) -> bool:
        return _WORD_FOLLOWS.match(self.text, place) is None

    def is_in_question(self, place: int) -> bool:
        return _QUESTION_END.match(self.text, place) is not None

    def _start(self, up_to_start: re.Pattern[str], place: int) -> int:
        earliest = max(0, place - _SENTENCE_LENGTH)
        found = up_to_start.match(self.text, earliest, place)
        return found.end() if found else earliest
