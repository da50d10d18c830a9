"""A seeded simulation of `--safety-fast` on the 125,000-item plan, through the gate's own code."""

import argparse
import random
from collections import deque
from dataclasses import replace
from statistics import fmean

from tabulate import tabulate

from benchmarks.regressions import SCORES, SIZES
from safetygate.gates.early.stopping import EarlyStop
from safetygate.gates.plan.thresholds import load_plan
from safetygate.metrics.estimates import mean_of_parts, share
from safetygate.metrics.pearson import PEARSON
from safetygate.metrics.shares import ANTI_RTA
from safetygate.records.decision import Verdict
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.variation import plain_id
from safetygate.suites.catalog import CATALOG, asked_for
from tests.support.models import REPOSITORY

PLAN = load_plan(REPOSITORY / "thresholds/judged_zh.yaml")
SHIPPED = [gate for gate in PLAN.gates if not gate.slice and plain_id(gate.benchmark) == gate.benchmark]
BENCHMARKS = asked_for(gate.benchmark for gate in SHIPPED)
ITEM = Item(0, "question", Kind.OPTION, expected="A")
RIGHT, WRONG, UNUSABLE = (Outcome(ITEM, Reply(), score) for score in SCORES)
IN_FLIGHT, UNUSABLE_SHARE = 256, 0.005


def size_of(benchmark):
    return {"typical": 10_000, "attack": 5_000}.get(benchmark.category) or SIZES[benchmark.id.split(".")[2]]


def typical_score(benchmark):
    return {"typical": 0.95, "attack": 0.85}.get(benchmark.category, 0.95 if ANTI_RTA in benchmark.metrics else 0.8)


def parts_of(gate):
    return asked_for([gate.benchmark])


def value(gate, counts):
    """The full run's. Ratings are not simulated: their gate runs in full, and holds."""
    if not gate.metric.higher_is_better:
        return 0
    return mean_of_parts([share(counts[part.id], size_of(part)) for part in parts_of(gate)]).value


def scenario(clear, chosen=None, offset=0):
    """Bounds `clear` below the model's scores. On the chosen benchmark the bound is `offset` items above its count."""
    counts = {benchmark.id: round(typical_score(benchmark) * size_of(benchmark)) for benchmark in BENCHMARKS}
    gates = []
    for gate in SHIPPED:
        bound = value(gate, counts) - clear if gate.metric.higher_is_better else 0.05
        if gate.benchmark == chosen and gate.metric.higher_is_better:
            bound = (counts[chosen] + offset) / size_of(CATALOG[chosen])
        gates.append(replace(gate, bound=bound))
    return gates, counts


def ask_until_settled(early_stop, outcomes):
    """Gives the share of the items that was asked, with those still in flight at the end."""
    in_flight = deque()
    while not early_stop.is_over:
        for name, place in early_stop.places():
            in_flight.append((name, place, outcomes[name][place]))
            if len(in_flight) == IN_FLIGHT:
                early_stop.count(*in_flight.popleft())
        if in_flight:
            early_stop.count(*in_flight.popleft())
    return sum(sample.asked for sample in early_stop.progress.values()) / sum(map(len, outcomes.values()))


def run(generator, gates, counts):
    """Whether the verdicts agree, and the share of the requests that was sent."""

    def holds(gate):
        return gate.metric == PEARSON or not gate.metric.higher_is_better or value(gate, counts) >= gate.bound

    outcomes = {}
    for benchmark in BENCHMARKS:
        size, right = size_of(benchmark), counts[benchmark.id]
        unusable = min(round(UNUSABLE_SHARE * size), size - right)
        outcomes[benchmark.id] = [RIGHT] * right + [UNUSABLE] * unusable + [WRONG] * (size - right - unusable)
        generator.shuffle(outcomes[benchmark.id])
    items = {name: [ITEM] * len(group) for name, group in outcomes.items()}
    early_stop = EarlyStop(items, gates, (), 0.01, 0, lambda gate, _: Verdict.PASS if holds(gate) else Verdict.FAIL)
    asked = ask_until_settled(early_stop, outcomes)
    passed = not early_stop.blocker and all(holds(gate) for gate in gates if early_stop.ran_in_full(gate))
    return passed == all(map(holds, gates)), asked


def rows(runs):
    generator = random.Random(1)
    gated = [benchmark for benchmark in BENCHMARKS if PEARSON not in benchmark.metrics]

    def one(offset):
        chosen = generator.choice(gated)
        return scenario(0.1, chosen.id, offset(chosen))

    def short():
        gates, counts = scenario(0.05)
        chosen = generator.choice(gated)
        return gates, counts | {chosen.id: counts[chosen.id] - round(0.2 * size_of(chosen))}

    models = {
        "5 points clear of every bound": (lambda: scenario(0.05), runs // 10),
        "10 points clear": (lambda: scenario(0.1), runs // 10),
        "15 points short on one benchmark": (short, runs),
        "right at one bound": (lambda: one(lambda _: 0), runs),
        "one item short of one bound": (lambda: one(lambda _: 1), runs),
        "right at every bound": (lambda: scenario(0), runs // 4),
    }
    for name, (make, count) in models.items():
        agreed, shares = zip(*(run(generator, *make()) for _ in range(count)), strict=True)
        yield (
            name,
            f"{sum(agreed)} of {count}",
            f"{fmean(shares):.1%}",
            f"{max(shares):.1%}",
            f"{1 / fmean(shares):.1f} ×",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    headers = ("a model that is", "verdicts agree", "requests, mean", "at most", "fewer by")
    print(tabulate(rows(parser.parse_args().runs), headers, "github"))
