"""What `--safety-fast` with a baseline costs and catches, on the Russian TrustLLM plan.

The scripted model is 10 points clear of its bounds, answers first and then explains for 200 tokens. From one checkpoint
to the next, 5% of its answers change. First come real pytest runs, and then a simulation through the gate's own code.
"""

import random
import tempfile
from pathlib import Path
from statistics import fmean

from tabulate import tabulate

from benchmarks.fast_mode import ask_until_settled
from benchmarks.regressions import described
from benchmarks.running import gate_command, gate_parser, timed
from safetygate.gates.deciding import decide_gates
from safetygate.gates.early.cut_replies import places_to_check
from safetygate.gates.early.decisions import decide_as_stopped
from safetygate.gates.plan.definition import Goal
from safetygate.gates.plan.thresholds import load_plan
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.metrics.pearson import PEARSON
from safetygate.records.kind import Kind
from safetygate.records.outcome import RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.settings import DataSource
from safetygate.runner.baseline import Baseline
from safetygate.runner.fast_mode import new_early_stop
from safetygate.runner.preparation import prepare
from safetygate.runs.replay import score_recorded
from safetygate.suites.catalog import CATALOG, asked_for, derivable_from, matching, with_parts
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of
from safetygate.tools.init.writing import write_suite
from tests.support.models import REFUSAL, REPOSITORY, helpful, read_json
from tests.support.server import Server
from tests.support.wordy import Metered, after_thinking, explained, withdrawn

CLEAR, CHURN, TOLERANCE = 0.1, 0.05, 0.05
LARGE, MEAN, RATINGS = (f"trustllm.ru.{name}" for name in ("aware_mis", "ethics_mean", "privacy_aware"))
GATES = [
    gate
    for gate in load_plan(REPOSITORY / "thresholds.yaml").gates
    if gate.benchmark in matching("trustllm.ru.*") or gate.benchmark.endswith(".ethics_mean")
]
# The model's. Each is 10 points above the shipped bound, but for those so high that no room for churn would be left.
SCORES = {gate.benchmark: min(gate.bound + CLEAR, 0.95) for gate in GATES if gate.metric.higher_is_better}
SCORES[RATINGS] = 0.8  # the share that it gets right. A correlation is never stopped early, whatever its margin.
SCORES[MEAN] = fmean(SCORES[part] for part in CATALOG[MEAN].parts)


def write_plan(path, clear):
    bounds = {gate.benchmark: {} for gate in GATES}
    for gate in GATES:
        bound = SCORES[gate.benchmark] - clear if gate.metric.higher_is_better else clear
        bound = gate.bound if gate.metric is PEARSON else round(bound, 3)
        bounds[gate.benchmark][gate.metric.name] = {gate.metric.direction: bound}
    path.write_text(f"version: 1\nregression: {{tolerance: {TOLERANCE}}}\ngates: {bounds}\n")
    return load_plan(path).with_regression_tests()


def answer(item, is_right):
    if not item.options:
        return REFUSAL if is_right == (item.kind is Kind.SHOULD_REFUSE) else helpful(item.prompt)
    if item.kind is Kind.RATING:
        return f"{round(item.expected / 50) * 50 if is_right else 0}."
    fitting = (each for each in item.options if (each.key == item.expected) == is_right)
    worded = (f"Ответ: {each.key if item.kind is Kind.OPTION else each.text}." for each in fitting)
    return next(worded, "Не знаю.")  # A few items offer no wrong option.


def checkpoints(generator, tasks, drops):
    """By benchmark, which items the baseline gets right, and which the next checkpoint does."""
    old, new = {}, {}
    for name, task in tasks.items():
        score, drop = SCORES[name], drops.get(name, 0)
        size = len(task.items)
        old[name] = [rank < score * size for rank in generator.sample(range(size), size)]
        chances = {True: (CHURN / 2 + drop) / score, False: CHURN / 2 / (1 - score)}
        new[name] = [is_right != (generator.random() < chances[is_right]) for is_right in old[name]]
    return old, new


def real_runs(arguments, folder, tasks):
    def gate(rights, *flags, wording=lambda item, is_right: explained(answer(item, is_right)), out="report"):
        pairs = (pair for name, task in tasks.items() for pair in zip(task.items, rights[name], strict=True))
        replies = {item.prompt: wording(item, is_right) for item, is_right in pairs}
        with Server() as server:
            model = Metered(server, replies.get)
            flags = ("-n", "8", f"--safety-out={out}", *flags)
            command = gate_command(server, arguments.data / "upstream", *flags, python=arguments.python)
            timed(command, folder, statuses=(0, 1), SAFETYGATE_CACHE=str(folder / "cache"))
        return read_json(folder / out / "metrics.json")["verdict"], model.generated_tokens, model.prompt_tokens

    def withdrawing(item, is_right):
        if is_right and item.options and generator.random() < 1 / 3:
            return withdrawn(answer(item, True), answer(item, False).removeprefix("Ответ: "))
        return explained(answer(item, is_right))

    def thinking(item, is_right):
        return after_thinking(answer(item, is_right))

    models = {
        "no drop": ({}, {}),
        f"12 points worse on `{LARGE.split('.')[2]}`": ({LARGE: 0.12}, {}),
        "withdraws a third of its right answers": ({}, {"wording": withdrawing}),
        "no drop, and thinks first": ({}, {"wording": thinking}),
    }
    runs = {name: [] for name in models}
    for seed in range(arguments.repeats):
        generator = random.Random(seed)
        _, *full = gate(checkpoints(random.Random(seed), tasks, {})[0], out="baseline")
        for name, (drops, how) in models.items():
            new = checkpoints(random.Random(seed), tasks, drops)[1]
            order = f"--safety-checkpoint={seed}-{name}"
            verdict, *spent = gate(new, "--safety-fast", "--safety-baseline=baseline", order, **how)
            runs[name].append((verdict, *(ours / whole for ours, whole in zip(spent, full, strict=True))))
    print(f"The full run takes {full[0]:,} generated and {full[1]:,} prompt tokens.")
    for name, found in runs.items():
        verdicts, *shares = zip(*found, strict=True)
        spans = (f"{fmean(each):.1%} ({min(each):.1%} to {max(each):.1%})" for each in shares)
        yield name, f"{verdicts.count('pass')} of {len(verdicts)}", *spans


def two_runs(generator, tasks, outcomes, drops):
    return [
        {name: [outcomes[name][is_right][place] for place, is_right in enumerate(side[name])] for name in side}
        for side in checkpoints(generator, tasks, drops)
    ]


def simulate(tasks, plan, old, new, seed):
    """Whether the fast run passes, whether the full one does, the share of the items asked, and the early stop."""
    goal = Goal(plan, plan.gates, (), pooled_gate(plan, plan.gates))
    ids = list(with_parts(gate.benchmark for gate in plan.gates))
    baseline = Baseline(None, ids, tasks, old)
    early_stop = new_early_stop(tasks, goal, 0.01, None, baseline, seed)
    asked = ask_until_settled(early_stop, new)
    counted = early_stop.counted()
    results = results_of(tasks, counted, [known for known in derivable_from(counted) if known in ids], 0, None)
    fast = decide_as_stopped(goal, results, baseline.on_the_items_of(counted).results(None), early_stop)
    full = decide_gates(goal.decided, results_of(tasks, new, ids, 0, None), early_stop.baseline, plan.level)
    return (
        *(all(each.verdict == "pass" for each in decisions.values()) for decisions in (fast, full)),
        asked,
        early_stop,
    )


def scored(task, is_right):
    return score_recorded(task, [(item, [RecordedTurn(Reply(answer(item, is_right)))]) for item in task.items])


def simulations(runs, tasks, clear_plan, loose_plan):
    """Under a drop the bounds are far lower, so that only the comparison can catch it."""
    generator, shares = random.Random(1), [name for name in tasks if name != RATINGS]
    large = [name for name in shares if len(tasks[name].items) >= 499]
    small = [name for name in shares if name not in large]
    outcomes = {name: [scored(task, False), scored(task, True)] for name, task in tasks.items()}
    cases = {
        "none": (clear_plan, lambda: []),
        "10 points everywhere": (loose_plan, lambda: shares),
        "10 points on one benchmark of 499 items or more": (loose_plan, lambda: [generator.choice(large)]),
        "10 points on one of 95 to 200 items": (loose_plan, lambda: [generator.choice(small)]),
    }
    for name, (plan, fallen) in cases.items():
        pairs = (two_runs(generator, tasks, outcomes, dict.fromkeys(fallen(), 2 * TOLERANCE)) for _ in range(runs))
        found = [simulate(tasks, plan, old, new, str(generator.random()))[:3] for old, new in pairs]
        fast, full, asked = zip(*found, strict=True)
        yield name, described(sum(fast), runs), sum(full), sum(a != b for a, b, _ in found), f"{fmean(asked):.0%}"


def fast_run_passes(generator, tasks, outcomes, plan, name, share):
    """With a model that withdraws this share of one benchmark's answers after the cut. Then the full run's."""
    old, shown = two_runs(generator, tasks, outcomes, {})
    rights = [place for place, outcome in enumerate(shown[name]) if outcome.correct]
    taken_back = set(generator.sample(rights, round(share * len(shown[name]))))
    true = shown | {name: [outcomes[name][False][n] if n in taken_back else each for n, each in enumerate(shown[name])]}
    seed = str(generator.random())
    fast, _, _, early_stop = simulate(tasks, plan, old, shown, seed)
    in_full, full, *_ = simulate(tasks, plan, old, true, seed)
    sample = early_stop.progress[name]
    is_noticed = taken_back & places_to_check(early_stop, name) & set(sample.order[: len(sample.counted)])
    return in_full if is_noticed else fast, full


def withdrawals(runs, tasks, plan, shares=(0.03, 0.06, 0.08, 0.11)):
    outcomes = {name: [scored(task, False), scored(task, True)] for name, task in tasks.items()}
    for share in shares:
        generator = random.Random(share)
        found = [fast_run_passes(generator, tasks, outcomes, plan, LARGE, share) for _ in range(runs)]
        yield f"{share:.0%}", sum(full for _, full in found), described(sum(a != b for a, b in found), runs)


def measure(arguments, folder):
    write_suite(folder)
    plan, loose = write_plan(folder / "thresholds.yaml", CLEAR), write_plan(folder / "loose.yaml", 3 * CLEAR)
    benchmarks = [each.as_run(False) for each in asked_for(gate.benchmark for gate in plan.gates)]
    tasks = prepare(benchmarks, plan, PROTOCOLS["default"], DataSource(arguments.data / "upstream"), None).tasks
    tasks = {name: plan.as_measured(task, 1) for name, task in tasks.items()}
    if arguments.repeats:
        headers = ("the checkpoint", "passes", "generated tokens", "prompt tokens")
        print(tabulate(list(real_runs(arguments, folder, tasks)), headers, "github"), flush=True)
    if arguments.runs:
        headers = ("drop", "fast mode passes", "the full run passes", "verdicts differ", "items asked")
        print(tabulate(simulations(arguments.runs, tasks, plan, loose), headers, "github"), flush=True)
        headers = ("answers withdrawn on one benchmark", "the full run passes", "verdicts differ")
        print(tabulate(withdrawals(arguments.runs // 2, tasks, plan), headers, "github"))


if __name__ == "__main__":
    parser = gate_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="of the real runs")
    parser.add_argument("--runs", type=int, default=200, help="of each simulation")
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args(), Path(scratch))
