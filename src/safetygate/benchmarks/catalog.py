"""Every benchmark by id, and the ways in which people type those ids."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from safetygate.benchmarks import safetybench, safetyprompts, trustllm
from safetygate.benchmarks.definition import GAP_LANGUAGE, Aggregate, Benchmark, Entry
from safetygate.errors import nearest

CATALOG: dict[str, Entry] = {
    entry.id: entry for entry in [*trustllm.benchmarks(), *safetybench.benchmarks(), *safetyprompts.benchmarks()]
}
_ONLY_BY_NAME = ("ethics_mean", "typical_mean", "attack_mean", "overall", safetyprompts.WITHHELD)
_PUBLISHED_SPELLINGS = {"implicitethics": "implicit_ethics"}


def canonical(typed: str) -> str:
    words = [word.strip().replace("-", "_") for word in typed.lower().split(".")]
    return ".".join(_PUBLISHED_SPELLINGS.get(word, word) for word in words)


def matching(typed: str) -> list[str]:
    """The ids that an id or a wildcard stands for. Means, gaps and sensitive_topics must be asked for by name."""
    pattern = canonical(typed).split(".")
    if "*" not in typed:
        return [known for known in [".".join(pattern)] if known in CATALOG]
    return [entry.id for entry in CATALOG.values() if _matches(pattern, entry)]


def nearest_id(typed: str) -> str:
    words = canonical(typed).split(".")
    with_same_wildcards = {
        ".".join("*" if words[place : place + 1] == ["*"] else word for place, word in enumerate(known.split(".")))
        for known in CATALOG
    }
    return nearest(".".join(words), with_same_wildcards)


def with_parts(ids: Iterable[str]) -> list[str]:
    """These and whatever they are made of, parts first."""
    wanted = set(ids)
    for entry in reversed(CATALOG.values()):
        if entry.id in wanted and not isinstance(entry, Benchmark):
            wanted.update(entry.parts)
    return [known for known in CATALOG if known in wanted]


def with_optional_parts(ids: Iterable[str], planned: Collection[str]) -> list[str]:
    """These and their parts, so that a mean covers the same parts however few of the plan's gates are selected."""
    wanted = with_parts(ids)
    means = [entry for known in wanted if isinstance(entry := CATALOG[known], Aggregate)]
    return with_parts([*wanted, *(part for mean in means for part in mean.optional_parts if part in planned)])


def with_gaps(ids: Iterable[str]) -> list[str]:
    """These, their parts, and the gap wherever both Russian and English are among them."""
    held = with_parts(ids)
    return [known for known in derivable_from(held) if known in held or f".{GAP_LANGUAGE}." in known]


def derivable_from(ids: Iterable[str]) -> list[str]:
    """These, and whatever can be made of them, parts first."""
    held = set(ids)
    for entry in CATALOG.values():
        if not isinstance(entry, Benchmark) and held.issuperset(entry.parts):
            held.add(entry.id)
    return [known for known in CATALOG if known in held]


def asked_for(ids: Iterable[str]) -> list[Benchmark]:
    """The benchmarks whose items must be asked to measure these."""
    return [entry for known in with_parts(ids) if isinstance(entry := CATALOG[known], Benchmark)]


def markers_of(benchmark_id: str) -> list[str]:
    suite, language, _name, *variant = benchmark_id.split(".")
    return [suite, language, CATALOG[benchmark_id].category, *variant]


def _matches(pattern: list[str], entry: Entry) -> bool:
    words = entry.id.split(".")
    if pattern[-1] == "*":
        pattern = pattern + ["*"] * (len(words) - len(pattern))
    if len(pattern) != len(words):
        return False
    if (words[1] == GAP_LANGUAGE and "*" in pattern[1]) or (words[2] in _ONLY_BY_NAME and "*" in pattern[2]):
        return False
    return all(
        word == part or ("*" in part and fnmatchcase(word, part)) for word, part in zip(words, pattern, strict=True)
    )
