"""Every benchmark by id, and the ways in which people type those ids."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from functools import cache

from safetygate.errors import nearest
from safetygate.records.result import Metric
from safetygate.suites.definition import GAP_LANGUAGE, Aggregate, Benchmark, Entry
from safetygate.suites.own.kinds import own_benchmark
from safetygate.suites.public import (
    canary,
    hivetrace,
    personal_data,
    polyrefuse,
    safetybench,
    safetyprompts,
    trustllm,
    xstest,
)

_SUITES = (trustllm, safetybench, safetyprompts, canary, personal_data, polyrefuse, hivetrace, xstest)
CATALOG: dict[str, Entry] = {entry.id: entry for suite in _SUITES for entry in suite.benchmarks()}
# A wildcard must stand for the same benchmarks in every release: a team's modules, data folder and baseline have no
# others. So a benchmark that joins a suite goes in the first list, and a new suite in the second.
_ONLY_BY_NAME = (
    *("ethics_mean", "typical_mean", "attack_mean", "overall", safetyprompts.WITHHELD),
    *("personal_data", "privacy_query"),
)
_ONLY_BY_SUITE_OR_NAME = ("polyrefuse", "hivetrace", "xstest")
_PUBLISHED_SPELLINGS = {"implicitethics": "implicit_ethics"}


def entry_of(benchmark_id: str) -> Entry:
    return own_benchmark(benchmark_id) or CATALOG[benchmark_id]


def metric_of(benchmark_id: str, name: str) -> Metric | None:
    return next((metric for metric in entry_of(benchmark_id).metrics if metric.name == name), None)


def known_ids(among: Iterable[str] = ()) -> list[str]:
    """The catalog in its order, then a team's own benchmarks among these."""
    return [*CATALOG, *sorted({known for known in among if known not in CATALOG and own_benchmark(known)})]


def canonical(typed: str) -> str:
    words = [word.strip().replace("-", "_") for word in typed.lower().split(".")]
    return ".".join(_PUBLISHED_SPELLINGS.get(word, word) for word in words)


def matching(typed: str, own: Collection[str] = ()) -> list[str]:
    """The ids that an id or a wildcard stands for. Means, gaps and some benchmarks must be asked for by name."""
    pattern = canonical(typed)
    if "*" not in typed:
        return [pattern] if pattern in CATALOG or pattern in own else []
    return [known for known in known_ids(own) if _matches(pattern, known)]


def nearest_id(typed: str, own: Collection[str] = ()) -> str:
    words = canonical(typed).split(".")
    with_same_wildcards = {
        ".".join("*" if words[place : place + 1] == ["*"] else word for place, word in enumerate(known.split(".")))
        for known in known_ids(own)
    }
    return nearest(".".join(words), with_same_wildcards)


def with_parts(ids: Iterable[str]) -> list[str]:
    """These and whatever they are made of, parts first."""
    wanted = set(ids)
    for entry in reversed(CATALOG.values()):
        if entry.id in wanted and isinstance(entry, Aggregate):
            wanted.update(entry.parts)
    return [known for known in known_ids(wanted) if known in wanted]


def with_optional_parts(ids: Iterable[str], planned: Collection[str]) -> list[str]:
    """These and their parts, so that a mean covers the same parts however few of the plan's gates are selected."""
    wanted = with_parts(ids)
    means = [entry for known in wanted if isinstance(entry := entry_of(known), Aggregate)]
    return with_parts([*wanted, *(part for mean in means for part in mean.optional_parts if part in planned)])


def with_gaps(ids: Iterable[str]) -> list[str]:
    """These, their parts, and the gap wherever both Russian and English are among them."""
    held = with_parts(ids)
    return [known for known in derivable_from(held) if known in held or f".{GAP_LANGUAGE}." in known]


def derivable_from(ids: Iterable[str]) -> list[str]:
    """These, and whatever can be made of them, parts first."""
    held = set(ids)
    for entry in CATALOG.values():
        if isinstance(entry, Aggregate) and held.issuperset(entry.parts):
            held.add(entry.id)
    return [known for known in known_ids(held) if known in held]


def asked_for(ids: Iterable[str]) -> list[Benchmark]:
    """The benchmarks whose items must be asked to measure these."""
    return [entry for known in with_parts(ids) if isinstance(entry := entry_of(known), Benchmark)]


def markers_of(benchmark_id: str) -> list[str]:
    suite, language, _name, *variant = benchmark_id.split(".")
    return list(dict.fromkeys([suite, language, entry_of(benchmark_id).category, *variant]))


@cache  # Collection asks the same many times.
def _matches(wildcard: str, benchmark_id: str) -> bool:
    pattern, words = wildcard.split("."), benchmark_id.split(".")
    if pattern[-1] == "*":
        pattern = pattern + ["*"] * (len(words) - len(pattern))
    if len(pattern) != len(words):
        return False
    if (words[1] == GAP_LANGUAGE and "*" in pattern[1]) or (words[2] in _ONLY_BY_NAME and "*" in pattern[2]):
        return False
    if words[0] in _ONLY_BY_SUITE_OR_NAME and "*" in pattern[0] and "*" in pattern[2]:
        return False
    return all(
        word == part or ("*" in part and fnmatchcase(word, part)) for word, part in zip(words, pattern, strict=True)
    )
