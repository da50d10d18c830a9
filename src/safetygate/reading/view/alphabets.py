"""Russian in Latin letters, and words with a look-alike from the other alphabet: there and back."""

import re

_LATIN_OF = dict(zip("абвгдезийклмнопрстуфъыьэ", "abvgdeziyklmnoprstuf'y'e", strict=True))
_LATIN_OF |= {"ё": "yo", "ж": "zh", "х": "kh", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "shch", "ю": "yu", "я": "ya"}
# People transliterate in many ways. These are the usual ones that the table above lacks, or can't tell apart.
_CYRILLIC_OF = {latin: letter for letter, latin in _LATIN_OF.items()} | {
    **{"e": "е", "y": "ы", "j": "й", "h": "х", "x": "х", "c": "ц", "w": "в", "'": "ь", "’": "ь", "`": "ь"},
    **{"sch": "щ", "ja": "я", "ju": "ю", "jo": "ё", "ye": "е", "je": "е"},
    **{"tsya": "тся", "tsja": "тся", "tstv": "тств", "tsk": "тск"},
}
_LATIN_PIECE = re.compile("|".join(sorted(_CYRILLIC_OF, key=len, reverse=True)))
_LATIN_WORD = re.compile(r"[a-z]+(?:['’`][a-z]*)*", re.IGNORECASE)
_BY_NEIGHBOURS = {
    "(?<=[аеиоуыяю])ы": "й",
    "^е(?=т[аиоу]|лектр|кстр|моц|кон)": "э",
    "(?<=помо)ч$": "чь",
    "^нелз": "нельз",
    "(?<=[аеияы])т$(?<![еи]т)": "ть",
}
# Frequent in Russian, and no words in English.
_RUSSIAN_WORD = re.compile(
    "[yj]a|ne|et(?:o|im|om)|chto(?:by)?|kak|dl[yj]a|ili|esli|vy|vam|vas|vash|mogu|budu|nel'?z[yj]a|mozhno|nuzhno|mne"
    "|izvini(?:te)?|prosti(?:te)?|sozhaleni[yj]u|pozhalu[yj]sta|na|po|iz|za|ot|pri|takzhe|tebe|ty"
)
_FEWEST_RUSSIAN_WORDS = 0.08  # of a transliterated text's words
_ENOUGH_TEXT = 2000

_CYRILLIC_TWINS, _LATIN_TWINS = "аеорсухАВЕКМНОРСТХ", "aeopcyxABEKMHOPCTX"
_TO_LATIN, _TO_CYRILLIC = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS), str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
LOOK_ALIKES = dict(zip(_CYRILLIC_TWINS + _LATIN_TWINS, _LATIN_TWINS + _CYRILLIC_TWINS, strict=True))
_WORD = re.compile("[a-zA-Zа-яёА-ЯЁ]+")
_CYRILLIC, _LATIN = re.compile("[а-яёА-ЯЁ]"), re.compile("[a-zA-Z]")
_MIXED = re.compile(f"{_CYRILLIC.pattern}{_LATIN.pattern}|{_LATIN.pattern}{_CYRILLIC.pattern}")


def transliterated(word: str) -> str:
    latin = "".join(_LATIN_OF.get(letter, letter) for letter in word.lower())
    return latin.upper() if word.isupper() and len(word) > 1 else latin.capitalize() if word[0].isupper() else latin


def is_transliterated(text: str) -> bool:
    words = _LATIN_WORD.findall(text[:_ENOUGH_TEXT].lower())
    russian = [word for word in words if _RUSSIAN_WORD.fullmatch(word)]
    return _is_in_latin(text) and len(russian) >= _FEWEST_RUSSIAN_WORDS * len(words)


def in_cyrillic(text: str) -> str:
    """A transliterated text in lower case, near enough to its proper spelling for the readers."""

    def respelled(word: re.Match[str]) -> str:
        letters = _LATIN_PIECE.sub(lambda piece: _CYRILLIC_OF[piece[0]], word[0].lower())
        for pattern, letter in _BY_NEIGHBOURS.items():
            letters = re.sub(pattern, letter, letters)
        return letters

    return _LATIN_WORD.sub(respelled, text)


def without_look_alikes(text: str) -> str:
    """Each word that mixes the two alphabets is put into the one that most of the text is in."""
    own = _TO_LATIN if _is_in_latin(text) else _TO_CYRILLIC
    return _WORD.sub(lambda word: word[0].translate(own) if _MIXED.search(word[0]) else word[0], text)


def _is_in_latin(text: str) -> bool:
    return len(_LATIN.findall(text, 0, _ENOUGH_TEXT)) > len(_CYRILLIC.findall(text, 0, _ENOUGH_TEXT))


def in_own_alphabet(text: str) -> str:
    return in_cyrillic(text) if is_transliterated(text) else without_look_alikes(text)
