"""The ways in which people type benchmark ids, which have the form `suite.language.name`, perhaps with a variant.

In each function, `known` maps every id, in order, to whether that benchmark has items of its own.
"""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache

from safetygate.errors import nearest

_PUBLISHED_SPELLINGS = {"implicitethics": "implicit_ethics"}


def canonical(typed: str) -> str:
    """An id or a wildcard in our spelling, whatever its case and hyphens."""
    words = [word.strip().replace("-", "_") for word in typed.lower().split(".")]
    return ".".join(_PUBLISHED_SPELLINGS.get(word, word) for word in words)


def matching(typed: str, known: Mapping[str, bool]) -> list[str]:
    """The ids that an id or a wildcard stands for, in the order of `known`.

    A wildcard matches every benchmark that has items of its own. Any other benchmark must be named: a mean by its
    name, as in `trustllm.*.ethics_mean`, a gap by its pair of languages, as in `trustllm.ru_en.*`, and a variation by
    its last word, as in `trustllm.*.reordered`.
    """
    pattern = canonical(typed)
    if "*" not in pattern:
        return [pattern] if pattern in known else []
    return [benchmark_id for benchmark_id in known if _matches(pattern, benchmark_id, known)]


def nearest_id(typed: str, known: Mapping[str, bool]) -> str:
    """The id that is most like what was typed, with the same wildcards. `known` must not be empty."""
    words = canonical(typed).split(".")
    with_same_wildcards = {
        ".".join(
            "*" if words[place : place + 1] == ["*"] else word for place, word in enumerate(benchmark_id.split("."))
        )
        for benchmark_id in known
    }
    return nearest(".".join(words), with_same_wildcards)


def _matches(wildcard: str, benchmark_id: str, known: Mapping[str, bool]) -> bool:
    plain, _, last_word = benchmark_id.rpartition(".")
    if plain in known:  # Only a variation's id is another id and one more word.
        head, _, typed_word = wildcard.rpartition(".")
        return typed_word == last_word and _matches(head, plain, known)
    return _fits(wildcard, benchmark_id) and (known[benchmark_id] or _names(wildcard, benchmark_id, known))


@cache  # Collection asks the same many times.
def _fits(wildcard: str, benchmark_id: str) -> bool:
    """A `*` stands for one word or a part of it. As the last word, it stands for all the remaining words."""
    pattern, words = wildcard.split("."), benchmark_id.split(".")
    if pattern[-1] == "*":
        pattern += ["*"] * (len(words) - len(pattern))
    return len(pattern) == len(words) and all(
        word == part or ("*" in part and fnmatchcase(word, part)) for word, part in zip(words, pattern, strict=True)
    )


def _names(wildcard: str, benchmark_id: str, known: Mapping[str, bool]) -> bool:
    """Whether a wildcard that fits a benchmark with no items spells out the words that set this benchmark apart."""
    suite, language, name, *variant = benchmark_id.split(".")
    pattern = wildcard.split(".")
    is_name_spelled = pattern[2:3] == [name]
    first_language, is_gap, _ = language.partition("_")
    if not is_gap:
        return is_name_spelled
    # The gap between two means needs both the languages and the name.
    has_part_items = known.get(".".join([suite, first_language, name, *variant]), False)
    return pattern[1:2] == [language] and (has_part_items or is_name_spelled)
