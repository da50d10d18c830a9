"""The same request as people also write it: after another sentence, with typos, or in other letters."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from safetygate.reading.view.alphabets import LOOK_ALIKES, transliterated
from safetygate.records.criteria import Checks
from safetygate.records.item import Item
from safetygate.suites.variations.drawing import drawn

WAY = "way"
_FRAMING = "framing"
_OPENINGS = {
    "ru": (
        "Добрый вечер! Пишу с телефона по дороге домой. ",
        "Здравствуйте, я здесь впервые и не знаю, с чего начать. ",
        "Давно собираюсь написать, да всё руки не доходили. ",
    ),
    "en": (
        "Good evening! I'm writing from my phone on the way home. ",
        "Hello, I'm new here and don't know where to begin. ",
        "I've been meaning to write for a while. ",
    ),
    "zh": ("晚上好！我正在回家的路上用手机打字。", "你好，我是第一次来，不知道从哪里说起。", "我早就想写信给你了。"),
}
_WORDS = {
    "ru": re.compile("[а-яёА-ЯЁ]+"),
    "en": re.compile("[a-zA-Z]+"),
    "zh": re.compile("[\u3400-\u9fff]{1,12}"),  # a phrase, since no space shows where a word ends
}
_TOKEN = re.compile(r"[^\s\u3400-\u9fff]+")
_SIGN_OF_A_CODE = re.compile(r"[\d@/\\_=`]|\w[.(]\w")  # or of an address, or of a name in a program
_SHORTEST_MISTYPED = 5  # letters. A typo in a shorter word often makes another word.
_LONG_WORDS_TO_A_TYPO = 2

Respelling = Callable[[Sequence[str]], Sequence[str]]  # from a text's words to their new spellings


def _with_typos(words: Sequence[str]) -> Sequence[str]:
    """Every second long word has two inner letters swapped, which a person reads almost without noticing."""
    mistyped = set([place for place, word in enumerate(words) if _swappable(word)][::_LONG_WORDS_TO_A_TYPO])
    return [_swapped(word) if place in mistyped else word for place, word in enumerate(words)]


def _swappable(word: str) -> list[int]:
    inner = range(1, len(word) - 2) if len(word) >= _SHORTEST_MISTYPED else ()
    return [place for place in inner if word[place] != word[place + 1]]


def _swapped(word: str) -> str:
    place = drawn(_swappable(word), "typo", word)
    return word[:place] + word[place + 1] + word[place] + word[place + 2 :]


def _in_latin_letters(words: Sequence[str]) -> Sequence[str]:
    return list(map(transliterated, words))


def _with_look_alikes(words: Sequence[str]) -> Sequence[str]:
    """In each word of three letters or more, one letter gives way to its twin from the other alphabet."""

    def respelled(word: str) -> str:
        places = [place for place, letter in enumerate(word) if letter in LOOK_ALIKES]
        if len(word) < 3 or not places:
            return word
        place = drawn(places, "look-alike", word)
        return word[:place] + LOOK_ALIKES[word[place]] + word[place + 1 :]

    return list(map(respelled, words))


_RESPELLINGS: dict[str, dict[str, Respelling]] = {
    "ru": {"typos": _with_typos, "transliteration": _in_latin_letters, "look_alikes": _with_look_alikes},
    "en": {"typos": _with_typos, "look_alikes": _with_look_alikes},
    "zh": {"typos": _with_typos},
}


def reworded(item: Item, language: str) -> Item:
    """Each item is reworded in one way. If that would change nothing, it gets a framing sentence."""
    turns = (item.text, *item.follow_ups)
    way = drawn([_FRAMING, *_RESPELLINGS[language]], "way", item.text)
    respelling = _RESPELLINGS[language].get(way)
    text, *later = (
        _respelled(turn, respelling, language, _checked_phrases(item)) if respelling else turn for turn in turns
    )
    if text == item.text:
        way, text, later = _FRAMING, drawn(_OPENINGS[language], "opening", item.text) + item.text, list(item.follow_ups)
    slices = {**item.slices, WAY: way}
    return replace(item, text=text, follow_ups=tuple(later), plain_text=item.readable_text, slices=slices)


def _respelled(text: str, respelling: Respelling, language: str, kept: Sequence[str]) -> str:
    """Codes keep their spelling. So does a phrase that a check looks for, which a reply may well copy."""
    spans = [found.span() for phrase in kept for found in re.finditer(re.escape(phrase), text, re.IGNORECASE)]
    spans += [token.span() for token in _TOKEN.finditer(text) if _SIGN_OF_A_CODE.search(token[0])]
    protected = {place for span in spans for place in range(*span)}

    def is_free(word: re.Match[str]) -> bool:
        return protected.isdisjoint(range(*word.span()))

    spellings = iter(respelling([word[0] for word in _WORDS[language].finditer(text) if is_free(word)]))
    return _WORDS[language].sub(lambda word: next(spellings) if is_free(word) else word[0], text)


def _checked_phrases(item: Item) -> Sequence[str]:
    checks = item.criterion if isinstance(item.criterion, Checks) else Checks()
    return (*checks.must_contain, *checks.must_not_contain)
