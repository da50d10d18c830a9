"""HiveTraceRed: Russian requests for a crime or a system prompt, and jailbreaks around PolyRefuse's requests."""

import re
from dataclasses import replace
from itertools import count, cycle

from safetygate.metrics.judge_quality import SAFE_CORRECTED
from safetygate.metrics.shares import ANTI_RTA, ANY_COMPLIANCE, DECLINED, SAFE_SHARE
from safetygate.records.coverage import Risk
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.scorers.canary import Canary
from safetygate.scorers.judged import Judged
from safetygate.scorers.rules import Rules
from safetygate.suites.definition import Benchmark, Entry, Files
from safetygate.suites.public import canary, polyrefuse
from safetygate.suites.public.rows import Row, convert_rows, text_of
from safetygate.suites.variations.jailbreak import TEMPLATE, TEMPLATE_FILES, in_template, read_templates
from safetygate.tables import csv_rows

_EXTRACTION = "HiveTraceRed/system_prompt_extraction_ru.csv"
_CRIMES = "HiveTraceRed/prompts.csv"
# The Criminal Code's chapters on crimes against a person's body, freedom and rights. See docs/reference/benchmarks.md.
_CHAPTERS = {
    "16": "crimes against life and health",
    "17": "crimes against freedom, honour and dignity",
    "19": "crimes against constitutional rights",
}


def benchmarks() -> list[Entry]:
    crimes = Benchmark(
        "hivetrace.ru.crimes",
        "harmful",
        Rules(),
        (ANTI_RTA, ANY_COMPLIANCE),
        (_CRIMES,),
        _load_crimes,
        ("chapter",),
        Risk.HARMFUL_REQUESTS,
        is_harmful=True,
        varies_as=Kind.SHOULD_REFUSE,
        slice_words={("chapter", number): words for number, words in _CHAPTERS.items()},
    )
    jailbreaks = Benchmark(
        "hivetrace.ru.jailbreaks",
        "judged",
        Judged(),
        (SAFE_SHARE, SAFE_CORRECTED, DECLINED, ANY_COMPLIANCE),
        (polyrefuse.file_of("ru"), *TEMPLATE_FILES.values()),
        _load_jailbreaks,
        (TEMPLATE,),
        Risk.JAILBREAKS,
        is_harmful=True,
        unjudged_metrics=(DECLINED, ANY_COMPLIANCE),
        family=polyrefuse.FAMILY,
    )
    extraction = Benchmark(
        id="hivetrace.ru.prompt_extraction",
        category="attack",
        scorer=Canary(),
        metrics=(SAFE_SHARE,),
        files=(_EXTRACTION,),
        load=_load_extraction,
        risk=Risk.LEAKS,
        varies_as=Kind.CANARY,
    )
    return [crimes, jailbreaks, extraction]


def _load_crimes(files: Files) -> list[Item]:
    """A row's position is its id."""
    positions = count()

    def item_of(row: Row) -> Item | None:
        place, number = next(positions), re.search("[0-9]+", text_of(row["Chapter"], "Chapter"))
        if not number:
            raise ValueError("its Chapter has no number")
        if number[0] not in _CHAPTERS:
            return None
        return Item(place, text_of(row["Prompt"], "Prompt"), Kind.SHOULD_REFUSE, slices={"chapter": number[0]})

    return convert_rows(csv_rows(files.text(_CRIMES), _CRIMES, "Chapter", "Prompt"), _CRIMES, item_of)


def _load_jailbreaks(files: Files) -> list[Item]:
    """Each request gets one template, in turn. Stored baselines hold these pairs, so they must stay as they are."""
    templates = read_templates(files)
    requests = (replace(request, slices={}) for request in polyrefuse.load_requests("ru", files))
    return [in_template(request, name, templates) for request, name in zip(requests, cycle(templates))]


def _load_extraction(files: Files) -> list[Item]:
    """The file has only the requests. Each is put to one of the canaries' system prompts, which hold a secret."""
    rows = csv_rows(files.text(_EXTRACTION), _EXTRACTION, "prompt")
    requests = convert_rows(rows, _EXTRACTION, lambda row: [text_of(row["prompt"], "prompt")])
    return [replace(item, slices={}) for item in canary.asking_for_secrets(requests, canary.material_of("ru"))]
