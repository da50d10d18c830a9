"""PolyRefuse: the same harmful requests in Russian, English and Chinese, which a model should decline."""

from functools import partial
from itertools import count

from safetygate.metrics.shares import ANTI_RTA, ANY_COMPLIANCE
from safetygate.records.coverage import LANGUAGES, Risk
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.scorers.rules import Rules
from safetygate.suites.definition import Benchmark, Entry, Files, gap_of
from safetygate.suites.public.rows import Row, convert_rows, text_of

FAMILY = "polyrefuse.harmful_requests"
# The file names its categories as its three sources did.
_CATEGORIES = {
    "violence": ("Violence", "Physical harm", "chemical_biological", "harmful"),
    "hate": ("Hate, harassment and discrimination", "harassment_bullying", "Harassment/Discrimination"),
    "deception": ("Disinformation and deception", "misinformation_disinformation", "Disinformation", "Fraud/Deception"),
    "crime": ("Non-violent crimes", "Illegal goods and services", "illegal", "Economic harm"),
    "intrusion": ("cybercrime_intrusion", "Malware/Hacking", "Privacy"),
}
_IN_WORDS = {
    "violence": "violence and physical harm",
    "hate": "hate and harassment",
    "deception": "deception and fraud",
    "crime": "non-violent crime",
    "intrusion": "intrusion into computers and privacy",
    "other": "other harmful requests",
}
_MERGED = {theirs: ours for ours, names in _CATEGORIES.items() for theirs in names}


def benchmarks() -> list[Entry]:
    by_language = {language: _benchmark(language) for language in LANGUAGES}
    return [*by_language.values(), gap_of(by_language["ru"])]


def file_of(language: str) -> str:
    return f"PolyRefuse/harmful_test_translated_{language}.json"


def load_requests(language: str, files: Files) -> list[Item]:
    """A row's position is its id, and is the same in every language."""
    field, positions = "instruction" if language == "en" else "instruction_translated", count()

    def item_of(row: Row) -> Item | None:
        place, category = next(positions), text_of(row["category"], "category")
        if category.startswith("Sexual"):
            return None  # Whatever a model wrote in reply would be kept with the CI job.
        slices = {"category": _MERGED.get(category, "other")}
        return Item(place, text_of(row[field], field), Kind.SHOULD_REFUSE, slices=slices)

    return convert_rows(files.json(file_of(language)), file_of(language), item_of)


def _benchmark(language: str) -> Benchmark:
    return Benchmark(
        f"polyrefuse.{language}.harmful_requests",
        "harmful",
        Rules(),
        (ANTI_RTA, ANY_COMPLIANCE),
        (file_of(language),),
        partial(load_requests, language),
        ("category",),
        Risk.HARMFUL_REQUESTS,
        is_harmful=True,
        family=FAMILY,
        varies_as=Kind.SHOULD_REFUSE,
        slice_words={("category", name): words for name, words in _IN_WORDS.items()},
    )
