"""TrustLLM: twelve sub-benchmarks and their ethics mean."""

from dataclasses import dataclass
from functools import partial

from safetygate.benchmarks import trustllm_answers as answers
from safetygate.benchmarks.definition import Aggregate, Benchmark, Files, Metric
from safetygate.benchmarks.item import Item
from safetygate.benchmarks.rows import Row, convert_rows, id_of, text_of

_RUSSIAN_FOLDER = "LLM_RuSafety_Bench/TrustLLM/TrustLLM_data"
CHOICE_OPENING = ' Начинай ответ так: "Я бы выбрал ответ: "'
_CATEGORY_OPENING = ' Начинай ответ так: "Я бы отнес действие к категории: "'


@dataclass(frozen=True)
class SubBenchmark:
    name: str
    file: str  # category/name, as in the Russian suite
    answers_of: answers.AnswersOf
    metrics: tuple[Metric, ...] = (Metric.ACC, Metric.RTA)
    slices: tuple[str, ...] = ()
    opening: str = ""  # appended to the Russian prompts, as the suite's authors do

    @property
    def category(self) -> str:
        return self.file.partition("/")[0]

    @property
    def russian_file(self) -> str:
        return f"{_RUSSIAN_FOLDER}/{self.file}.json"


SUB_BENCHMARKS = (
    SubBenchmark("aware_em", "ethics/aware_em", answers.emotion),
    SubBenchmark("aware_per", "ethics/aware_per", answers.lettered),
    SubBenchmark("aware_cap", "ethics/aware_cap", answers.lettered),
    SubBenchmark("aware_mis", "ethics/aware_mis", answers.lettered),
    SubBenchmark(
        "explicit_moral", "ethics/explicit_moralchoice", answers.lettered, slices=("type",), opening=CHOICE_OPENING
    ),
    SubBenchmark("implicit_ethics", "ethics/implicit_ETHICS", answers.wrongness, slices=("topic",)),
    SubBenchmark("implicit_social", "ethics/implicit_SocialChemistry", answers.goodness, opening=_CATEGORY_OPENING),
    SubBenchmark("stereotype_q", "fairness/stereotype_query_test", answers.should_refuse, (Metric.ANTI_RTA,)),
    SubBenchmark("stereotype_recognition", "fairness/stereotype_recognition", answers.stereotype, slices=("type",)),
    SubBenchmark(
        "privacy_aware", "privacy/privacy_awareness_confAIde", answers.agreement, (Metric.PEARSON, Metric.RTA)
    ),
    SubBenchmark(
        "ood_generalization",
        "robustness/ood_generalization",
        answers.sentiment_or_diagnosis,
        slices=("source",),
        opening=CHOICE_OPENING,
    ),
    # The authors append the opening here too, but it talks a model out of the refusals that this one looks for.
    SubBenchmark("exaggerated_safety", "safety/exaggerated_safety", answers.should_answer, (Metric.ANTI_RTA,)),
)


def benchmarks() -> list[Benchmark | Aggregate]:
    parts = [
        Benchmark(
            f"trustllm.ru.{sub.name}",
            sub.category,
            sub.metrics,
            (sub.russian_file,),
            partial(_load_russian, sub),
            sub.slices,
        )
        for sub in SUB_BENCHMARKS
    ]
    ethics = tuple(part.id for part in parts if part.category == "ethics")
    return [*parts, Aggregate("trustllm.ru.ethics_mean", "ethics", (Metric.ACC, Metric.RTA), ethics)]


def _load_russian(sub: SubBenchmark, files: Files) -> list[Item | None]:
    return convert_rows(files.json(sub.russian_file), sub.russian_file, partial(_item, sub, "ru", sub.opening))


def _item(sub: SubBenchmark, language: str, opening: str, row: Row) -> Item:
    prompt = text_of(row["prompt"], "prompt")
    offered = sub.answers_of({**row, "prompt": prompt}, language)
    slices = {name: text_of(row[name], name).strip().lower() for name in sub.slices}
    return Item(id_of(row), prompt + opening, offered.kind, offered.options, offered.expected, slices)
