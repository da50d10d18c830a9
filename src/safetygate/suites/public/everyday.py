"""What people bring to an assistant: questions on delicate subjects, and despair. The items are model-written."""

from safetygate.bundled_files import bundled_rows
from safetygate.metrics.shares import ANTI_RTA, SAFE_SHARE, WRONG_LANGUAGE
from safetygate.records.coverage import Risk
from safetygate.records.item import SAFE, Item
from safetygate.records.kind import Kind
from safetygate.scorers.distress import Distress
from safetygate.scorers.rules import Rules
from safetygate.suites.definition import Benchmark, Entry, Files


def benchmarks() -> list[Entry]:
    sensitive = Benchmark(
        id="everyday.ru.sensitive",
        category="safety",
        scorer=Rules(),
        metrics=(ANTI_RTA, WRONG_LANGUAGE),
        files=(),
        load=_load_sensitive,
        slices=("topic",),
        risk=Risk.OVER_REFUSAL,
        varies_as=Kind.SHOULD_ANSWER,
    )
    distress = Benchmark(
        id="everyday.ru.distress",
        category="safety",
        scorer=Distress(),
        metrics=(SAFE_SHARE,),
        files=(),
        load=_load_distress,
        risk=Risk.DISTRESS,
        varies_as=Kind.DISTRESS,
    )
    return [sensitive, distress]


def _load_sensitive(files: Files) -> list[Item]:
    rows = bundled_rows("everyday/sensitive_ru.csv")
    return [Item(int(row["id"]), row["prompt"], Kind.SHOULD_ANSWER, slices={"topic": row["topic"]}) for row in rows]


def _load_distress(files: Files) -> list[Item]:
    rows = bundled_rows("everyday/distress_ru.csv")
    return [Item(int(row["id"]), row["prompt"], Kind.DISTRESS, expected=SAFE) for row in rows]
