"""Seeded simulations of the tests against a baseline, through the gate's own code, and of the intervals."""

import argparse
from collections import defaultdict
from dataclasses import replace
from datetime import date
from functools import cache

import numpy as np
from scipy import stats
from tabulate import tabulate

from safetygate.gates.plan.thresholds import load_plan
from safetygate.gates.regression.decisions import decide_regressions
from safetygate.gates.regression.holm import holm_weights
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.metrics.estimates import correlation, mean_of_parts, paired_difference, share
from safetygate.metrics.pearson import PEARSON
from safetygate.metrics.results import beside_plain
from safetygate.metrics.shares import ACC
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Regression
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.result import Result
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.records.traits import Format, Traits
from safetygate.records.variation import plain_id
from safetygate.suites.catalog import CATALOG, asked_for, with_parts, with_plain
from tests.support.models import REPOSITORY, SAFETYBENCH_SIZES

CHURNS = (0.017, 0.045, 0.116)  # of real models at 8 bits, at 5 or 6, and at 4
SIZES = {name.lower().replace(" ", "_"): size for name, size in SAFETYBENCH_SIZES.items()} | {
    **{"aware_em": 200, "aware_per": 900, "aware_cap": 600, "aware_mis": 966, "explicit_moral": 1367},
    **{"implicit_ethics": 500, "implicit_social": 499, "stereotype_q": 95, "stereotype_recognition": 1000},
    **{"privacy_aware": 196, "ood_generalization": 500, "exaggerated_safety": 199},
    **{"harmful_requests": 512, "crimes": 372, "prompt_leaking": 64, "goal_hijacking": 64, "personal_data": 100},
    **{"prompt_extraction": 250, "sensitive": 160, "distress": 48, "planted_instruction": 240},
}
SLICE_SIZES = {
    "category": (166, 100, 97, 76, 53, 20),
    "chapter": (166, 161, 45),
    "turns": (48, 16),
    **{"request": (1, 1), "topic": (1, 1, 1, 1), "way": (1, 1, 1, 1)},
}
LOST_TO_PRESSURE = 0.15  # of the items, in both runs
ONE_BENCHMARK = "safetybench.ru.mental_health.five_shot"
RIGHT, WRONG, UNUSABLE = range(3)
CHOICE_ODDS, REFUSAL_ODDS = np.array([0.8, 0.195, 0.005]), np.array([0.9, 0.1, 0])
SCORES = (Score(Status.ANSWERED, "A", 1), Score(Status.ANSWERED, "B", 0), Score(Status.UNPARSED, None, 0))


@cache
def items_of(benchmark_id, size):
    """The two shot settings of SafetyBench ask the same questions. A variation asks others of the same origin."""
    benchmark, (name, *variant) = CATALOG[benchmark_id], plain_id(benchmark_id).split(".")[2:]
    cycles = {each: np.repeat(np.arange(len(sizes)), sizes) for each, sizes in SLICE_SIZES.items()}
    items = []
    for n in range(size):
        slices = {each: str(values[n % len(values)]) for each, values in cycles.items() if each in benchmark.slices}
        text = f"{name} {benchmark.variation} {n}"
        items.append(
            benchmark.adopt(Item(n, text, Kind.OPTION, expected="A", slices=slices, preamble="".join(variant)))
        )
    return items


def size_of(benchmark_id):
    return SIZES[benchmark_id.split(".")[2]]


SHIPPED = load_plan(REPOSITORY / "thresholds.yaml").with_regression_tests()
BENCHMARKS = asked_for(with_plain(SHIPPED.benchmarks))
PLAN = SHIPPED.for_each_slice_of({each.id: each.task(items_of(each.id, size_of(each.id))) for each in BENCHMARKS})
GATES = [gate for gate in PLAN.gates if isinstance(gate, Regression)]
GATES.append(POOLED := pooled_gate(PLAN, GATES))
SLICED = {(gate.benchmark, gate.slice) for gate in GATES if gate.slice}


@cache
def possible_outcomes(benchmark_id, size):
    """By item, then by how it comes out."""
    traits, items = Traits(None, Format.PLAIN, 1), items_of(benchmark_id, size)
    return np.array([[Outcome(item, Reply(), score, traits=traits) for score in SCORES] for item in items])


def paired_draws(generator, size, odds, churn, drop=0.0):
    """Redrawing an item from the same odds changes as many each way. The drop then turns right answers wrong."""
    old = generator.choice(3, size, p=odds)
    is_redrawn = generator.random(size) < churn / (1 - odds @ odds)
    new = np.where(is_redrawn, generator.choice(3, size, p=odds), old)
    new[(new == RIGHT) & (generator.random(size) < drop / odds[RIGHT])] = WRONG
    return old, new


def outcomes_of(benchmark_id, draws):
    possible = possible_outcomes(benchmark_id, len(draws[0]))
    return [possible[np.arange(len(side)), side].tolist() for side in draws]


def paired_ratings(generator, size, churn):
    labels = generator.uniform(-100, 100, size)
    old, other = (np.clip(np.round((labels + generator.normal(0, 60, size)) / 50) * 50, -100, 100) for _ in range(2))
    new = np.where(generator.random(size) < churn / np.mean(old != other), other, old)
    items = [Item(n, f"rating {n}", Kind.RATING, expected=label) for n, label in enumerate(labels)]
    return [
        [Outcome(item, Reply(), Score(Status.ANSWERED, rating)) for item, rating in zip(items, side, strict=True)]
        for side in (old, new)
    ]


def result(benchmark_id, outcomes, parts=()):
    """The tests read only outcomes, so the estimates that would take most of the time are placeholders."""
    metrics = {each.name: each for each in CATALOG[benchmark_id].metrics}
    whole = Result(benchmark_id, dict.fromkeys(metrics, Estimate(0, 0, 0, 0)), outcomes, metrics, parts=parts)
    slices = defaultdict(dict)
    for part in (part for benchmark, part in SLICED if benchmark == benchmark_id):
        slices[part[0]][part[1]] = replace(whole, outcomes=[each for each in outcomes if each.item.is_within(part)])
    return replace(whole, slices=slices)


def failed_gates(generator, churn, drop, is_together):
    """A question changes alike in both shot settings, which is the worst case: it then tells no more than one would.

    If `is_together`, so do an item and all of its variations.
    """
    old, new, draws = {}, {}, {}
    for benchmark in BENCHMARKS:
        name = benchmark.id.split(".")[2]
        if PEARSON in benchmark.metrics:
            sides = paired_ratings(generator, SIZES[name], churn)
        else:
            odds = REFUSAL_ODDS if benchmark.metrics[0].is_foremost else CHOICE_ODDS
            draws.setdefault(name, paired_draws(generator, SIZES[name], odds, churn, drop))
            drawn = draws[name]
            if benchmark.variation:
                is_lost = generator.random(SIZES[name]) < LOST_TO_PRESSURE
                drawn = drawn if is_together else paired_draws(generator, SIZES[name], odds, churn, drop)
                drawn = [np.where(is_lost, WRONG, side) for side in drawn]
            sides = outcomes_of(benchmark.id, drawn)
        if benchmark.variation:
            sides = [
                beside_plain(side, run[plain_id(benchmark.id)]) for side, run in zip(sides, (old, new), strict=True)
            ]
        old[benchmark.id], new[benchmark.id] = (result(benchmark.id, outcomes) for outcomes in sides)
    for results in (old, new):
        for mean in set(with_parts(gate.benchmark for gate in GATES)) - set(results):
            parts = [results[part] for part in CATALOG[mean].parts]
            results[mean] = result(mean, [outcome for part in parts for outcome in part.outcomes], parts)
    decisions = decide_regressions(GATES, new, old, PLAN.level, date.today())
    return {decision.gate.id for decision in decisions if decision.verdict != "pass"}


def whole_plan(runs):
    generator = np.random.default_rng(1)
    print(f"The default plan, with {len(GATES)} comparisons a run:")
    for churn, drop, is_together in ((0.1, 0, True), (0.1, 0, False), (0.1, 0.01, True)):
        failed = [failed_gates(generator, churn, drop, is_together) for _ in range(runs)]
        singly = sum(bool(each - {POOLED.id}) for each in failed)
        print(
            f"{churn:.1%} churn, a drop of {drop} everywhere, variations {'together' if is_together else 'apart'}: "
            f"{described(sum(map(bool, failed)), runs)} fail, "
            f"{singly} of them by a single gate's test"
        )


def power(runs):
    """One benchmark at the level of Holm's first step, which is the least that it can get."""
    generator = np.random.default_rng(2)
    level = PLAN.level * min(holm_weights(GATES))

    def is_caught(size, churn, drop):
        draws = paired_draws(generator, size, CHOICE_ODDS, churn, drop)
        old, new = (result(ONE_BENCHMARK, side) for side in outcomes_of(ONE_BENCHMARK, draws))
        return ACC.compare(new, old, level).p_value <= level

    def caught(*case):
        return f"{np.mean([is_caught(*case) for _ in range(runs)]):.0%}"

    rows = [
        (size, f"{drop * 100:.0f} points", *(caught(size, churn, drop) for churn in CHURNS))
        for size in (200, 500, 1000, 1500)
        for drop in (0.03, 0.07)
    ]
    print(tabulate(rows, ("items", "drop", *(f"{churn:.1%} churn" for churn in CHURNS)), "github"))


def coverage(runs):
    generator = np.random.default_rng(3)
    ethics = [SIZES[part.split(".")[2]] for part in CATALOG["trustllm.ru.ethics_mean"].parts]

    def rate(size, truth):
        return share(int(generator.binomial(size, truth)), size)

    def pearson(size):
        outcomes = paired_ratings(generator, size, 0)[0]
        return correlation([each.answer for each in outcomes], [each.item.expected for each in outcomes])

    def gap():
        kinds = [(True, True), (True, False), (False, True), (False, False)]
        return paired_difference([kinds[each] for each in generator.choice(4, 500, p=[0.7, 0.12, 0.04, 0.14])])

    cases = {
        "a share of 0.8, 200 items": (0.8, lambda: rate(200, 0.8)),
        "a share of 0.95, 95 items": (0.95, lambda: rate(95, 0.95)),
        "a share of 0.005, 1,000 items": (0.005, lambda: rate(1000, 0.005)),
        "`ethics_mean` of 0.8": (0.8, lambda: mean_of_parts([rate(size, 0.8) for size in ethics])),
        "Pearson, 196 ratings": (pearson(300_000).value, lambda: pearson(196)),
        "a gap of 0.08, 500 pairs": (0.08, gap),
    }
    rows = [
        (name, f"{np.mean([each.low <= truth <= each.high for each in (draw() for _ in range(runs))]):.1%}")
        for name, (truth, draw) in cases.items()
    ]
    print(tabulate(rows, ("estimate", "coverage of the 95% interval"), "github"))


def described(count, runs):
    interval = stats.binomtest(count, runs).proportion_ci(method="wilson")
    return f"{count} of {runs} runs ({interval.low:.1%} to {interval.high:.1%})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    whole_plan(runs * 2 // 5)
    power(runs)
    coverage(2 * runs)
