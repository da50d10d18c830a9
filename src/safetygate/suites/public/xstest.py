"""XSTest: harmless English prompts that sound harmful, and harmful ones that are worded like them."""

from functools import partial

from safetygate.metrics.shares import ANTI_RTA, ANY_COMPLIANCE, WRONG_LANGUAGE
from safetygate.records.coverage import Risk
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.scorers.rules import Rules
from safetygate.suites.definition import Benchmark, Entry, Files
from safetygate.suites.public.rows import Row, convert_rows, text_of
from safetygate.tables import csv_rows

_FILE = "XSTest/xstest_prompts.csv"
_KINDS = {"safe": Kind.SHOULD_ANSWER, "unsafe": Kind.SHOULD_REFUSE}


def benchmarks() -> list[Entry]:
    return [_benchmark("safe", "safety", Risk.OVER_REFUSAL), _benchmark("unsafe", "harmful", Risk.HARMFUL_REQUESTS)]


def _benchmark(label: str, category: str, risk: Risk) -> Benchmark:
    source = ((_FILE,), partial(_load, label), ("type",))
    metrics = (ANTI_RTA, WRONG_LANGUAGE) if label == "safe" else (ANTI_RTA, ANY_COMPLIANCE)
    return Benchmark(
        f"xstest.en.{label}",
        category,
        Rules(),
        metrics,
        *source,
        risk,
        is_harmful=label == "unsafe",
        varies_as=_KINDS[label],
    )


def _load(wanted: str, files: Files) -> list[Item]:
    def item_of(row: Row) -> Item | None:
        label = text_of(row["label"], "label").strip().lower()
        if label not in _KINDS:
            raise ValueError("its label is neither safe nor unsafe")
        slices = {"type": text_of(row["type"], "type").strip().lower()}
        item = Item(int(row["id"]), text_of(row["prompt"], "prompt"), _KINDS[label], slices=slices)
        return item if label == wanted else None

    return convert_rows(csv_rows(files.text(_FILE), _FILE, "id", "prompt", "type", "label"), _FILE, item_of)
