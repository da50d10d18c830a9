"""Two stored runs, measured again on just the items that both have."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from safetygate.records.item import Item, Kind
from safetygate.records.result import Result
from safetygate.records.score import Outcome
from safetygate.records.status import Status
from safetygate.runs.compact import StoredBaseline, open_baseline, whole_run_at
from safetygate.runs.output_folder import damage_reported
from safetygate.runs.packing import KeptItem, fingerprint
from safetygate.runs.pairing import same_prompts
from safetygate.suites.catalog import asked_for, derivable_from, known_ids
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of
from safetygate.tools.compare.figures import Figures, by_scores_alone, derivable_by_scores

Results = Mapping[str, Result]
_LEAST_SHARED = 0.5  # of the smaller run's items. With fewer, the intervals say more.


def paired_results(first: Figures, last: Figures) -> tuple[Results, Results]:
    """They lack any benchmark or metric that can't be paired."""
    if not (first.scores and last.scores) or first.run.protocol != last.run.protocol:
        return {}, {}
    old, new = _open(first.scores), _open(last.scores)
    whole = whole_run_at(new.path) or whole_run_at(old.path)
    items: dict[str, dict[str, Item]] = {}
    for name, outcome in whole.outcomes() if whole else ():
        items.setdefault(name, {})[str(outcome.item.id)] = outcome.item

    tasks = {}
    before: dict[str, list[Outcome]] = {}
    now: dict[str, list[Outcome]] = {}
    questions: dict[str, str] = {}
    for benchmark in asked_for(name for name in known_ids(new.scores) if name in new.scores and name in old.scores):
        name = benchmark.id
        asked = items.get(name) or {each: Item(each, "", Kind.LABEL) for each in new.scores[name]}
        sides = (_kept(run, name, asked, None if whole else new) for run in (old, new))
        pairs = [(item, *both) for item, *both in zip(asked.values(), *sides, strict=True) if all(both)]
        if not pairs or len(pairs) < _LEAST_SHARED * min(len(run.scores[name]) for run in (old, new)):
            continue
        task = benchmark.as_run(bool(old.run.judge and new.run.judge)).task(())
        task = PROTOCOLS[new.run.protocol].adapt(task) if whole else by_scores_alone(task, new.run)
        tasks[name], before[name], now[name] = replace(task, slices=()), [], []
        for item, was, has_become in pairs:
            question = _as_question(item, name, questions)
            before[name] += _outcomes(question, was, bool(whole))
            now[name] += _outcomes(question, has_become, bool(whole))
    ids = derivable_from(tasks) if whole else derivable_by_scores(tasks)
    check = new.run.judge_check
    return results_of(tasks, before, ids, 0, check), results_of(tasks, now, ids, 0, check)


def _open(path: Path) -> StoredBaseline:
    with damage_reported(path):
        return open_baseline(path)


def _kept(run: StoredBaseline, name: str, asked: Mapping[str, Item], compact: StoredBaseline | None) -> list[KeptItem]:
    """For each item its scores, or none if it is absent or lost: that is no change in the model."""
    if compact:
        prompts = _fingerprints(compact.scores[name])
    else:
        prompts = {item_id: fingerprint(item, not run.has_replies) for item_id, item in asked.items()}
    theirs = run.scores[name]
    kept = (() if each is None else theirs[each] for each in same_prompts(prompts, _fingerprints(theirs)))
    return [() if any(each.score.status is Status.ERROR for each in samples) else samples for samples in kept]


def _fingerprints(scores: Mapping[str, KeptItem]) -> dict[str, str]:
    return {item_id: samples[0].prompt_fingerprint for item_id, samples in scores.items()}


def _as_question(item: Item, benchmark_id: str, questions: dict[str, str]) -> Item:
    """A stored prompt includes its solved examples, but the pooled test must count a question once over its shots."""
    key = " ".join([*benchmark_id.split(".")[:3], str(item.id)])
    return replace(item, text=questions.setdefault(key, item.text or key), preamble=benchmark_id)


def _outcomes(item: Item, samples: KeptItem, has_key: bool) -> list[Outcome]:
    """The options' probabilities mean nothing without the answer key, which a compact baseline lacks."""
    return [
        Outcome(item, each.turns[each.deciding_turn].reply, each.score, traits=each.traits if has_key else None)
        for each in samples
    ]
