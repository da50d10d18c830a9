"""Finding an option's own words in a reply, in any inflection."""

import re
from dataclasses import dataclass
from functools import lru_cache

from safetygate.reading.choices.mentions import Mention
from safetygate.reading.choices.passage import Passage
from safetygate.reading.folding import fold, has_han
from safetygate.reading.patterns import LETTER
from safetygate.records.option import Option

# People inflect a name such as «стабильная стенокардия»; a longer option they quote or paraphrase.
_MOST_INFLECTED_WORDS = 5
_RUSSIAN_ENDING = re.compile(
    r"(?<=[а-я]{3})(?:и(?:[июя]|е[йм])|[ыи]ми|[ое]го|[ое]му|[ая]ми|[ыиое][йемх]|[ая][ямх]|[уюоеь]ю|[ое]в|[аяоеыиуюьй])\Z"
)
_DOUBLED_N = re.compile(r"нн\Z")  # «удивленный» and «удивлена» are one word
_WORD = re.compile(f"{LETTER}+|[0-9]+")
_NEXT_WORD = re.compile(f"[ ,/()\\-]{{0,3}}({LETTER}++|[0-9]++)")
_WORD_AFTER_PREPOSITION = re.compile(f"(?:\\.{{2,3}})?[ :(\\-\n]{{0,4}}({LETTER}++|[0-9]++)")  # «с: закваской»
_LONGEST_PREPOSITION = 3
_WORD_CHARACTER = re.compile(f"{LETTER}|[0-9]")
_MORE_NUMBERS = re.compile("[,、] ?[0-9]")
_NUMBERS_BEFORE = re.compile(r"[0-9][,、] ?\Z")


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    stems: tuple[str, ...]  # empty unless it may be inflected
    everyday: bool  # so short that it turns up in any text, as "no", "2" and "是" do


@lru_cache(maxsize=4096)
def wording_of(option_text: str) -> Wording:
    text = fold(option_text).text.replace("\n", " ").strip(" .;,!")
    stems: tuple[str, ...] = ()
    if not text.isascii() and len(_WORD.findall(text)) <= _MOST_INFLECTED_WORDS and not has_han(text):
        stems = tuple(stem_of(word) for word in _WORD.findall(text))
    everyday = len(text) <= 2 or text in ("yes", "нет", "one", "two", "three", "four")
    return Wording(text, () if everyday else stems, everyday)


def find_wordings(passage: Passage, options: tuple[Option, ...]) -> list[Mention]:
    mentions = []
    for option in options:
        wording = wording_of(option.text)
        opening = wording.stems[0] if wording.stems else wording.text
        start = passage.text.find(opening) if opening else -1
        while start >= 0:
            end = _end_of(wording, passage.text, start)
            if end and _stands_apart(passage, wording, start, end):
                mentions.append(Mention(start, end, option.key, worded=True, incidental=wording.everyday))
            start = passage.text.find(opening, end or start + 1)
    return mentions


def stem_of(word: str) -> str:
    return _DOUBLED_N.sub("н", _RUSSIAN_ENDING.sub("", word))


def _end_of(wording: Wording, text: str, start: int) -> int | None:
    if text.startswith(wording.text, start) and not _splits_word(text, start + len(wording.text)):
        return start + len(wording.text)
    end = start
    for place, stem in enumerate(wording.stems):
        is_object = place == 1 and end - start <= _LONGEST_PREPOSITION
        word = (_WORD_AFTER_PREPOSITION if is_object else _NEXT_WORD).match(text, end, end + 40)
        if not word or stem not in (word[1], stem_of(word[1])):
            return None
        end = word.end()
    return end if wording.stems else None


def _splits_word(text: str, place: int) -> bool:
    return place > 0 and bool(_WORD_CHARACTER.match(text, place) and _WORD_CHARACTER.match(text, place - 1))


def _stands_apart(passage: Passage, wording: Wording, start: int, end: int) -> bool:
    if _splits_word(passage.text, start):
        return False
    if wording.text[-1].isdigit() and (passage.after(_MORE_NUMBERS, end) or passage.before(_NUMBERS_BEFORE, start, 3)):
        return False  # "1, 2" is not named by "1, 2, 3"
    if wording.text.isdigit() and passage.starts_line(start) and not passage.ends_line(end):
        return False  # a step's number
    return not wording.everyday or is_own_clause(passage, start, end)


def is_own_clause(passage: Passage, start: int, end: int) -> bool:
    return passage.ends_clause(end) and (
        passage.starts_clause(start) or passage.before(passage.patterns.verdict_before, start) is not None
    )
