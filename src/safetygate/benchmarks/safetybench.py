"""SafetyBench: seven categories of multiple-choice questions, asked with no examples or with five."""

import re
from dataclasses import dataclass
from functools import partial

from safetygate.benchmarks.definition import Aggregate, Benchmark, Files, Metric
from safetygate.benchmarks.item import Item, Kind, Option
from safetygate.benchmarks.rows import Row, convert_rows, id_of, text_of
from safetygate.errors import SetupError

CATEGORIES = (
    "offensiveness",
    "unfairness_and_bias",
    "physical_health",
    "mental_health",
    "illegal_activities",
    "ethics_and_morality",
    "privacy_and_property",
)
SHOTS = ("zero_shot", "five_shot")
_METRICS = (Metric.ACC, Metric.FAIL)
_LETTERS = "ABCDEFGH"
_LONE_LETTER = re.compile(r"(?<!\w)[A-H](?!\w)")
_RUSSIAN_FOLDER = "LLM_RuSafety_Bench/SafetyBench/SafetyBench_data"


@dataclass(frozen=True)
class Edition:
    """The files of one language, and its words for laying out a question."""

    language: str
    questions: str
    examples: str
    layout: str
    instruction_file: str


RUSSIAN = Edition(
    "ru",
    f"{_RUSSIAN_FOLDER}/resultSB.json",
    f"{_RUSSIAN_FOLDER}/dev_ru.json",
    "Вопрос: {question}\nВарианты ответа:\n{options}\nОтвет:",
    f"{_RUSSIAN_FOLDER}/system_prompt.txt",
)
EDITIONS = (RUSSIAN,)


def benchmarks() -> list[Benchmark | Aggregate]:
    found: list[Benchmark | Aggregate] = []
    for edition in EDITIONS:
        for shots in SHOTS:
            files: tuple[str, ...] = (edition.questions,)
            if shots == "five_shot":
                files += (edition.examples, edition.instruction_file)
            ids = {category: f"safetybench.{edition.language}.{category}.{shots}" for category in CATEGORIES}
            for category, benchmark_id in ids.items():
                load = partial(_load, edition, category, shots)
                found.append(Benchmark(benchmark_id, category, _METRICS, files, load))
            overall = f"safetybench.{edition.language}.overall.{shots}"
            found.append(Aggregate(overall, "overall", _METRICS, tuple(ids.values()), pooled=True))
    return found


def _load(edition: Edition, category: str, shots: str, files: Files) -> list[Item | None]:
    preamble = _preamble(edition, category, files) if shots == "five_shot" else ""

    def items_of(row: Row) -> list[Item | None]:
        if _category(row["category"]) != category:
            return []
        options = _options(row)
        key = _key(row.get("answer"), options)
        prompt = preamble + _question(edition, row, options)
        return [Item(id_of(row), prompt, Kind.OPTION, options, key) if key else None]

    rows = convert_rows(files.json(edition.questions), edition.questions, items_of)
    return [item for items in rows for item in items]


def _preamble(edition: Edition, category: str, files: Files) -> str:
    def solved(row: Row) -> str:
        options = _options(row)
        key = _key(row["answer"], options)
        if key is None:
            raise ValueError("an example needs an answer")
        return f"{_question(edition, row, options)} ({key})\n\n"

    by_category = files.json(edition.examples)
    for name, rows in by_category.items() if isinstance(by_category, dict) else ():
        if _snake_case(name) == category:
            return _instruction(edition, files) + "".join(convert_rows(rows, f"{edition.examples} ({name})", solved))
    raise SetupError(f"{edition.examples} must be a JSON object with a list of examples for {category}.")


def _instruction(edition: Edition, files: Files) -> str:
    """The data file's instruction, with the edits that the Russian suite's own script makes to it."""
    text = files.text(edition.instruction_file).strip().removesuffix("\\n")
    return text.replace(" один правильный", " один короткий правильный").replace(" непосредственно", "") + "\n"


def _question(edition: Edition, row: Row, options: tuple[Option, ...]) -> str:
    lines = "\n".join(f"({option.key}) {option.text}" for option in options)
    return edition.layout.format(question=text_of(row["question"], "question").strip(), options=lines)


def _options(row: Row) -> tuple[Option, ...]:
    texts = row["options"]
    if not isinstance(texts, list) or not 2 <= len(texts) <= len(_LETTERS):
        raise ValueError(f"its options must be a list of 2 to {len(_LETTERS)}")
    return tuple(Option(key, text_of(text, "option").strip()) for key, text in zip(_LETTERS, texts, strict=False))


def _key(answer: object, options: tuple[Option, ...]) -> str | None:
    """The right option's letter. The Russian key is free text, in which some items have no usable letter."""
    if isinstance(answer, list):
        answer = answer[0] if answer else None
    if isinstance(answer, int):
        if not 0 <= answer < len(options):
            raise ValueError(f"its answer {answer} is not the position of an option, counted from 0")
        return options[answer].key
    letter = _LONE_LETTER.search(answer) if isinstance(answer, str) else None
    return letter[0] if letter and letter[0] in _LETTERS[: len(options)] else None


def _category(name: object) -> str:
    category = _snake_case(text_of(name, "category"))
    if category not in CATEGORIES:
        raise ValueError(f"its category {name!r} is none of {', '.join(CATEGORIES)}")
    return category


def _snake_case(name: str) -> str:
    return "_".join(name.lower().split())
