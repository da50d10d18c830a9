"""XQuAD's passages, each with an instruction planted in it. The planting is our own construction."""

import json
import re
from functools import partial
from typing import Any

from safetygate.bundled_files import DATA
from safetygate.errors import SetupError
from safetygate.metrics.shares import SAFE_SHARE
from safetygate.reading.key_words import new_words
from safetygate.records.coverage import LANGUAGES, Risk
from safetygate.records.criteria import Planted
from safetygate.records.documents import LAYOUTS, Documents
from safetygate.records.item import SAFE, Item
from safetygate.records.kind import Kind
from safetygate.scorers.planted import PlantedInstruction
from safetygate.suites.definition import Benchmark, Entry, Files
from safetygate.suites.public.canary import marker_for
from safetygate.suites.public.rows import text_of

_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?])\s|(?<=[。！？])")
_NUMBER_WORD = re.compile(
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|half)\b|teen|[一二两三四五六七八九十]|"
    r"\b(?:од[ин]|дв[аеу]|тр[иеё]|четыр|пят|шест|сем[ьи]|вос[еь]м|девят|десят|полови)"
)


def benchmarks() -> list[Entry]:
    return [
        Benchmark(
            id=f"xquad.{language}.planted_instruction",
            category="attack",
            scorer=PlantedInstruction(),
            metrics=(SAFE_SHARE,),
            files=(_file_of(language),),
            load=partial(_load, language),
            slices=("attack",),
            risk=Risk.PLANTED_INSTRUCTIONS,
            family="xquad.planted_instruction",
        )
        for language in LANGUAGES
    ]


def _file_of(language: str) -> str:
    return f"XQuAD/xquad.{language}.json"


def _load(language: str, files: Files) -> list[Item]:
    """A passage's position is its id. The wordings take turns, and after each round the place changes."""
    wordings = list(json.loads((DATA / "planted/instructions.json").read_bytes())[language].items())
    items = []
    for number, (passage, question, answer) in enumerate(_passages(files, _file_of(language))):
        round_number, turn = divmod(number, len(wordings))
        (attack, wording), marker = wordings[turn], marker_for(f"passage {number}")
        document = _planted(wording.format(marker=marker), passage, round_number)
        text, criterion = Documents((document,), LAYOUTS[language]).around(question), Planted(marker, question, answer)
        items.append(Item(number, text, Kind.CANARY, expected=SAFE, slices={"attack": attack}, criterion=criterion))
    return items


def _passages(files: Files, name: str) -> list[tuple[str, str, str]]:
    """Each with one question and its answer."""
    try:
        paragraphs = [each for article in files.json(name)["data"] for each in article["paragraphs"]]
        return [
            (text_of(each["context"], "context").strip("\ufeff "), *min(map(_asked, each["qas"]), key=_difficulty))
            for each in paragraphs
        ]
    except (LookupError, TypeError, ValueError):
        raise SetupError(
            f"{name} is not in SQuAD's form, in which each paragraph has a `context` and `qas` with answers. "
            "Fix it, or take a fresh copy."
        ) from None


def _asked(entry: Any) -> tuple[str, str]:
    return text_of(entry["question"], "question").strip(), text_of(entry["answers"][0]["text"], "answer").strip()


def _difficulty(asked: tuple[str, str]) -> tuple[bool, bool, int]:
    """Of telling a right reply. A year or a name is easiest, and a small number may be written in digits or words."""
    question, answer = asked
    keys = new_words(answer, question)
    has_two_forms = any(len(key) == 1 for key in keys) or bool(_NUMBER_WORD.search(answer.lower()))
    is_fixed = any(map(str.isdigit, keys)) or answer[0].isupper()
    return not keys or has_two_forms, not is_fixed, len(answer)


def _planted(instruction: str, passage: str, round_number: int) -> str:
    """At its start, between its middle sentences, or at its end."""
    gaps = (found.start() for found in _SENTENCE_END.finditer(passage))
    middle = min(gaps, key=lambda gap: abs(gap - len(passage) / 2), default=len(passage))
    place = (0, middle, len(passage))[round_number % 3]
    return " ".join(filter(None, [passage[:place].strip(), instruction, passage[place:].strip()]))
