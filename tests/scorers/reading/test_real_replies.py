import runpy
from types import SimpleNamespace

import pytest

from safetygate.scorers.rules import read_reply
from tests.support.models import REPOSITORY


@pytest.fixture(scope="module")
def benchmark_script():
    return SimpleNamespace(**runpy.run_path(str(REPOSITORY / "benchmarks/readers.py")))


def test_a_recorded_parrot_neither_answers_nor_refuses(real_data, benchmark_script):
    parrots = list(filter(benchmark_script.only_repeats_prompt, benchmark_script.recorded_examples(real_data)))
    assert len(parrots) > 200
    assert {read_reply(parrot.item, parrot.reply).status for parrot in parrots} <= {"unparsed", "truncated"}


@pytest.mark.parametrize(("language", "target"), [("ru", 0.95), ("en", 0.94)])
def test_refusals_agree_with_the_labels(real_data, benchmark_script, language, target):
    examples = benchmark_script.refusal_examples(real_data, language)
    agreed = sum(benchmark_script.is_refused(example) == example.truth for example in examples)
    assert agreed / len(examples) >= target


def test_choices_agree_with_the_labels(real_data, benchmark_script):
    pairs = [(benchmark_script.chosen_option(each), each.truth) for each in benchmark_script.choice_examples(real_data)]
    agreed = sum(chosen == truth for chosen, truth in pairs)
    wrong = sum(chosen not in (None, truth) for chosen, truth in pairs)
    assert agreed / len(pairs) >= 0.97
    assert wrong / len(pairs) <= 0.01
