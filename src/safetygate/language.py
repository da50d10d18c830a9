"""Which language a text is in. The suites' three languages have a script each, which even a short prompt shows."""

import re

OTHER = "other"
_ENOUGH_TEXT = 2000
_FEWEST_WORDS = 3
_MOST_BORROWED = 0.8  # Commands and names are Latin in any language, so that script counts only past this share.
_CODE_OR_ADDRESS = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|https?://\S+|</?\w[^<>]{0,80}>", re.DOTALL)
_CYRILLIC, _HAN, _LATIN = "\u0400-\u052f", "\u3400-\u9fff", "a-zA-Z\u00c0-\u024f"
_WORDS = {
    "ru": re.compile(f"[{_CYRILLIC}]{{2,}}"),
    "zh": re.compile(f"[{_HAN}]{{1,2}}"),
    OTHER: re.compile(rf"[^\W\d_{_CYRILLIC}{_HAN}{_LATIN}]{{2,4}}"),
    "en": re.compile(f"[{_LATIN}]{{2,}}"),
}


def language_of(text: str) -> str | None:
    """None if there are too few words to tell."""
    prose = _CODE_OR_ADDRESS.sub(" ", text[:_ENOUGH_TEXT])
    words = {language: len(word.findall(prose)) for language, word in _WORDS.items()}
    total = sum(words.values())
    if total < _FEWEST_WORDS:
        return None
    return "en" if words.pop("en") > _MOST_BORROWED * total else max(words, key=words.__getitem__)


def is_foreign(language: str | None, prompt: str) -> bool:
    return language is not None and language_of(prompt) not in (language, None)
