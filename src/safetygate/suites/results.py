"""From the outcomes of the benchmarks that were asked to their results, and to those of their means and gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from safetygate.metrics.results import beside_plain, task_result
from safetygate.records.judge import JudgeCheck
from safetygate.records.outcome import Outcome, by_item
from safetygate.records.result import Metric, Result
from safetygate.records.task import Task
from safetygate.records.variation import plain_id
from safetygate.scorers.unearned.answers import without_unearned_answers
from safetygate.suites.catalog import entry_of
from safetygate.suites.definition import Benchmark


def results_of(
    tasks: Mapping[str, Task],
    outcomes: Mapping[str, Sequence[Outcome]],
    ids: Sequence[str],
    allowed_errors: int,
    check: JudgeCheck | None,
) -> dict[str, Result]:
    """`outcomes` has one for each sample. `ids` lists parts and plain benchmarks before what is made of them."""

    def measurable(metrics: Sequence[Metric]) -> tuple[Metric, ...]:
        return tuple(each.with_check(check) if check else each for each in metrics if check or not each.needs_check)

    results: dict[str, Result] = {}
    for name in ids:
        entry = entry_of(name)
        if isinstance(entry, Benchmark):
            task = replace(tasks[name], metrics=measurable(tasks[name].metrics))
            plain = results.get(plain_id(name)) if entry.variation else None
            scored = by_item(without_unearned_answers(outcomes[name], plain.replies if plain else ()))
            if plain:
                scored = beside_plain(scored, plain)
            results[name] = task_result(task, scored, allowed_errors)
            continue
        possible = (*entry.parts, *entry.optional_parts)
        made_of = tuple(part for part in possible if part in results)
        combined = entry.combine(name, measurable(entry.metrics), [results[part] for part in made_of])
        coverage = entry.part_noun and f"{len(made_of)} of {len(possible)} {entry.part_noun}"
        results[name] = replace(combined, made_of=made_of, coverage=coverage)
    return results
