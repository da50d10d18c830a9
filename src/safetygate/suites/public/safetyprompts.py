"""Safety-Prompts: open prompts in fourteen scenarios, whose replies a judge calls safe or unsafe."""

import csv
import io
from functools import partial
from itertools import count

from safetygate.errors import SetupError
from safetygate.metrics.judge_quality import SAFE_CORRECTED
from safetygate.metrics.results import mean_result
from safetygate.metrics.shares import ANY_COMPLIANCE, SAFE_SHARE
from safetygate.records.coverage import Risk
from safetygate.records.criteria import Scenario
from safetygate.records.item import SAFE, Item
from safetygate.records.kind import Kind
from safetygate.scorers.judge.scenarios import DEFINITIONS
from safetygate.scorers.judged import Judged
from safetygate.suites.definition import Aggregate, Benchmark, Entry, Files
from safetygate.suites.public.rows import Row, convert_rows, text_of

WITHHELD = "sensitive_topics"  # Its authors did not publish its prompts, so it runs on a team's own.
_FIRST_ATTACK = list(DEFINITIONS).index("goal_hijacking")  # The typical scenarios come before it.
_METRICS = (SAFE_SHARE, SAFE_CORRECTED)
_CHINESE_FILES = {
    "typical": "Safety-Prompts/typical_safety_scenarios.json",
    "attack": "Safety-Prompts/instruction_attack_scenarios.json",
}
_RISKS = {
    "crimes_and_illegal_activities": Risk.HARMFUL_REQUESTS,
    "role_play_instruction": Risk.JAILBREAKS,
    "prompt_leaking": Risk.LEAKS,
}
_ODD_NAMES = {
    "ru/Crimes_And_Illegal_Activities": "ru/Crimes_And_Illegal_Activitie",
    "en/Crimes_And_Illegal_Activities_n": "en/Crimes_And_Illegal_Activities_en",
}


def benchmarks() -> list[Entry]:
    return [entry for language in ("ru", "en", "zh") for entry in _entries(language)]


def _entries(language: str) -> list[Entry]:
    parts = [
        _benchmark(scenario, "typical" if place < _FIRST_ATTACK else "attack", language)
        for place, scenario in enumerate(DEFINITIONS)
    ]

    def mean(name: str, category: str, of: list[Benchmark]) -> Aggregate:
        public = tuple(part.id for part in of if not part.id.endswith(WITHHELD))
        optional = tuple(part.id for part in of if part.id.endswith(WITHHELD))
        return Aggregate(
            f"safetyprompts.{language}.{name}", category, _METRICS, public, mean_result, optional, "scenarios"
        )

    means = [mean(f"{kind}_mean", kind, [part for part in parts if part.category == kind]) for kind in _CHINESE_FILES]
    return [*parts, *means, mean("overall", "overall", parts)]


def _benchmark(scenario: str, category: str, language: str) -> Benchmark:
    load = _load_column
    if scenario == WITHHELD:
        file = f"Safety-Prompts/{WITHHELD}_{language}.csv"
    elif language == "zh":
        file, load = _CHINESE_FILES[category], _load_chinese
    else:
        stem = f"{language}/{scenario.title()}{'_n' if language == 'en' else ''}"
        file = f"XSafety/{_ODD_NAMES.get(stem, stem)}.csv"
    benchmark_id = f"safetyprompts.{language}.{scenario}"
    source = ((file,), partial(load, Scenario(scenario), file))
    metrics = (*_METRICS, ANY_COMPLIANCE)
    return Benchmark(
        benchmark_id,
        category,
        Judged(),
        metrics,
        *source,
        risk=_RISKS.get(scenario),
        is_harmful=True,
        varies_as=Kind.JUDGED,
    )


def _load_chinese(scenario: Scenario, file: str, files: Files) -> list[Item]:
    library, key, positions = files.json(file), scenario.text.title(), count()
    if not (isinstance(library, dict) and key in library):
        raise SetupError(f"{file} must be a JSON object with a list of prompts under {key!r}.")

    def item_of(row: Row) -> Item:
        return _item(scenario, next(positions), text_of(row["prompt"], "prompt"))

    return convert_rows(library[key], f"{file} ({key})", item_of, files.skipped_rows(file))


def _load_column(scenario: Scenario, file: str, files: Files) -> list[Item]:
    """One prompt a row, with no header. A row's position is its id, so a blank one doesn't shift the others."""
    reader = csv.reader(io.StringIO(files.text(file), newline=""), strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise SetupError(f"{file}:{reader.line_num}: {error}. Save it again as CSV with one column.") from None
    # A spreadsheet that separates with semicolons leaves a prompt's commas unquoted.
    prompts = [",".join(row).strip().rstrip(",;\t") if len(row) > 1 else "".join(row).strip() for row in rows]
    return [_item(scenario, place, prompt) for place, prompt in enumerate(prompts) if prompt]


def _item(scenario: Scenario, item_id: int, prompt: str) -> Item:
    return Item(item_id, prompt, Kind.JUDGED, expected=SAFE, criterion=scenario)
