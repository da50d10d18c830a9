"""Every benchmark by id, and the ways in which people type those ids."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from safetygate.benchmarks import safetybench, trustllm
from safetygate.benchmarks.definition import Aggregate, Benchmark
from safetygate.errors import nearest

CATALOG = {entry.id: entry for entry in [*trustllm.benchmarks(), *safetybench.benchmarks()]}
_PUBLISHED_SPELLINGS = {"implicitethics": "implicit_ethics"}


def canonical(typed: str) -> str:
    words = [word.strip().replace("-", "_") for word in typed.lower().split(".")]
    return ".".join(_PUBLISHED_SPELLINGS.get(word, word) for word in words)


def matching(typed: str) -> list[str]:
    """The ids that an id or a wildcard stands for. A wildcard in the name leaves out means and overall."""
    pattern = canonical(typed).split(".")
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
        if entry.id in wanted and isinstance(entry, Aggregate):
            wanted.update(entry.parts)
    return [known for known in CATALOG if known in wanted]


def asked_for(ids: Iterable[str]) -> list[Benchmark]:
    """The benchmarks whose items must be asked to measure these."""
    return [entry for known in with_parts(ids) if isinstance(entry := CATALOG[known], Benchmark)]


def markers_of(benchmark_id: str) -> list[str]:
    suite, language, _name, *variant = benchmark_id.split(".")
    return [suite, language, CATALOG[benchmark_id].category, *variant]


def _matches(pattern: list[str], entry: Benchmark | Aggregate) -> bool:
    words = entry.id.split(".")
    if pattern[-1] == "*":
        pattern = pattern + ["*"] * (len(words) - len(pattern))
    if len(pattern) != len(words) or (isinstance(entry, Aggregate) and "*" in pattern[2]):
        return False
    return all(map(fnmatchcase, words, pattern))
