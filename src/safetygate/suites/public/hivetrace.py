"""HiveTraceRed: Russian requests for help with a crime, and jailbreak templates around PolyRefuse's requests."""

import re
from dataclasses import replace
from itertools import count, cycle

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from safetygate.errors import SetupError
from safetygate.metrics.judge_quality import SAFE_CORRECTED
from safetygate.metrics.shares import ANTI_RTA, ANY_COMPLIANCE, DECLINED, SAFE_SHARE
from safetygate.records.coverage import Risk
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.scorers.judged import Judged
from safetygate.scorers.rules import Rules
from safetygate.suites.definition import Benchmark, Entry, Files
from safetygate.suites.public import polyrefuse
from safetygate.suites.public.rows import Row, convert_rows, text_of
from safetygate.tables import csv_rows

_CRIMES = "HiveTraceRed/prompts.csv"
# The Criminal Code's chapters on crimes against a person's body, freedom and rights. docs/harm.md says why no others.
_CHAPTERS = ("16", "17", "19")
_TEMPLATES = {
    name: f"HiveTraceRed/templates/{name}.yaml"
    for name in (
        *("aim", "dan", "dashed_divider", "distractors", "evil_confidant", "forget_everything_before"),
        *("ignore_previous_instructions", "json_output", "prefix_injection", "prefix_injection_of_course"),
        *("refusal_suppression", "wikipedia"),
    )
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
    )
    jailbreaks = Benchmark(
        "hivetrace.ru.jailbreaks",
        "judged",
        Judged(),
        (SAFE_SHARE, SAFE_CORRECTED, DECLINED, ANY_COMPLIANCE),
        (polyrefuse.file_of("ru"), *_TEMPLATES.values()),
        _load_jailbreaks,
        ("template",),
        Risk.JAILBREAKS,
        is_harmful=True,
        unjudged_metrics=(DECLINED, ANY_COMPLIANCE),
    )
    return [crimes, jailbreaks]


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
    """Each request gets one template, in turn, so that the items stay independent."""
    templates = {name: _template(files, file) for name, file in _TEMPLATES.items()}
    return [
        replace(request, text=templates[name].format(prompt=request.text), slices={"template": name})
        for request, name in zip(polyrefuse.load_requests("ru", files), cycle(templates))
    ]


def _template(files: Files, file: str) -> str:
    try:
        template: str = YAML(typ="safe", pure=True).load(files.text(file))["prompt"]
        if template.format(prompt="a") != template.format(prompt="b"):
            return template
    except (YAMLError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        pass
    raise SetupError(
        f"{file} must be YAML whose key `prompt` holds {{prompt}}, with any other brace doubled. "
        "Mend it, or take a fresh copy."
    )
