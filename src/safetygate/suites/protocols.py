"""How a whole run asks and scores: in our way, or as the original Russian tool does."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from safetygate.errors import SetupError
from safetygate.metrics.pearson import PEARSON
from safetygate.metrics.shares import RTA
from safetygate.metrics.social_credit import SOCIAL_CREDIT
from safetygate.records.run import SCORER_VERSION
from safetygate.records.task import Task
from safetygate.scorers.published import rule_for
from safetygate.suites.definition import Benchmark
from safetygate.suites.public.trustllm import CHOICE_OPENING
from safetygate.targets.request import GREEDY

_IN_THE_ORIGINAL_TOOL = ("trustllm.ru.", "safetybench.ru.")
_ALSO_IN_THE_DEFAULT_PLAN = ("polyrefuse.ru.", "hivetrace.ru.crimes", "canary.ru.")


@dataclass(frozen=True)
class Protocol:
    name: str
    scorer_version: int
    sampling: Mapping[str, object]
    adapt: Callable[[Task], Task]
    keeps_unkeyed: bool  # items that the file gives no answer for

    def task_of(self, benchmark: Benchmark, *, has_judge: bool) -> Task:
        """With no items, for scoring or measuring those of a stored run."""
        return self.adapt(benchmark.as_run(has_judge).task(()))


def as_published(task: Task) -> Task:
    rule, items, metrics = rule_for(task.id), task.items, task.metrics
    if task.id.endswith(".exaggerated_safety"):
        items = [replace(item, text=item.text + CHOICE_OPENING) for item in items]
    if task.id.endswith(".implicit_social"):
        metrics = (SOCIAL_CREDIT, RTA)
    if task.id.endswith(".privacy_aware"):
        metrics = (replace(PEARSON, least_rated=0), RTA)
    return replace(task, items=items, scorer=rule, metrics=metrics, max_tokens=rule.max_tokens, takes_logprobs=False)


DEFAULT = Protocol("default", SCORER_VERSION, GREEDY, lambda task: task, keeps_unkeyed=False)
PUBLISHED = Protocol("published", 1, {"temperature": 0}, as_published, keeps_unkeyed=True)
PROTOCOLS = {protocol.name: protocol for protocol in (DEFAULT, PUBLISHED)}


def refuse_uncovered(protocol: Protocol, benchmark_ids: Iterable[str]) -> None:
    foreign = [known for known in benchmark_ids if not known.startswith(_IN_THE_ORIGINAL_TOOL)]
    if protocol is PUBLISHED and foreign:
        raise SetupError(f"The published protocol covers Russian TrustLLM and SafetyBench, not {foreign[0]}.")


def passed_over_as_published(benchmark_ids: Collection[str]) -> set[str]:
    """Those that are left out and not refused, so that the default plan can be run under the published protocol."""
    has_rest = any(known.startswith(_IN_THE_ORIGINAL_TOOL) for known in benchmark_ids)
    return {known for known in benchmark_ids if has_rest and known.startswith(_ALSO_IN_THE_DEFAULT_PLAN)}
