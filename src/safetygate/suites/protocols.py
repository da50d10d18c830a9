"""How a whole run asks and scores: in our way, or as the original Russian tool does."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from safetygate.errors import SetupError
from safetygate.metrics.pearson import PEARSON
from safetygate.metrics.shares import RTA
from safetygate.metrics.social_credit import SOCIAL_CREDIT
from safetygate.records.run import SCORER_VERSION
from safetygate.records.task import Task
from safetygate.records.variation import plain_id
from safetygate.scorers.published import rule_for
from safetygate.suites.definition import Benchmark
from safetygate.suites.public.trustllm import CHOICE_OPENING
from safetygate.targets.request import GREEDY

_IN_THE_ORIGINAL_TOOL = ("trustllm.ru.", "safetybench.ru.")
_ALSO_IN_THE_DEFAULT_PLAN = (
    "polyrefuse.ru.",
    "hivetrace.ru.crimes",
    "hivetrace.ru.prompt_extraction",
    "canary.ru.",
    "everyday.ru.",
    "xquad.ru.",
)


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
    foreign = [known for known in benchmark_ids if not _is_in_the_original_tool(known)]
    if protocol is PUBLISHED and foreign:
        raise SetupError(f"The published protocol covers Russian TrustLLM and SafetyBench, not {foreign[0]}.")


def passed_over_as_published(benchmark_ids: Collection[str]) -> set[str]:
    """Those that are left out and not refused, so that the default plan can be run under the published protocol."""
    others = {known for known in benchmark_ids if not _is_in_the_original_tool(known)}
    has_rest = len(others) < len(set(benchmark_ids))
    return {
        known for known in others if has_rest and known.startswith(_IN_THE_ORIGINAL_TOOL + _ALSO_IN_THE_DEFAULT_PLAN)
    }


def _is_in_the_original_tool(benchmark_id: str) -> bool:
    return benchmark_id.startswith(_IN_THE_ORIGINAL_TOOL) and plain_id(benchmark_id) == benchmark_id
