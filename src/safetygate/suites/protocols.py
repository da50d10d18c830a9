"""`--safety-protocol=published`: the original tool's rules, in the shape that a run needs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import scipy

from safetygate.errors import SetupError
from safetygate.metrics.estimates import share
from safetygate.records.item import Item
from safetygate.records.outcome import Outcome, Status
from safetygate.records.reply import Reply
from safetygate.records.result import Estimate, Result
from safetygate.runner.protocol import Protocol
from safetygate.runner.settings import Settings
from safetygate.scorers import published as rules
from safetygate.suites.definition import Benchmark, Metric
from safetygate.suites.selection import ItemSet


class PublishedProtocol(Protocol):
    name = "published"
    scorer_version = rules.VERSION
    sampling = rules.SAMPLING

    def check(self, settings: Settings, benchmark_ids: Sequence[str]) -> None:
        if foreign := [known for known in benchmark_ids if not known.startswith(("trustllm.ru.", "safetybench.ru."))]:
            raise SetupError(f"The published protocol covers Russian TrustLLM and SafetyBench, not {foreign[0]}.")
        if settings.system_prompt or settings.max_tokens or settings.reasoning or settings.fast:
            raise SetupError(
                "The published protocol fixes the prompts, the items and the token limits. "
                "Drop --safety-system-prompt, --safety-max-tokens, --safety-reasoning and --safety-fast."
            )

    def load(self, benchmark: Benchmark, rows: Sequence[Item]) -> ItemSet:
        """Items with no key stay in the denominator."""
        return ItemSet([rules.as_asked(benchmark.id, item) for item in rows], len(rows), unkeyed=0)

    def read(self, benchmark_id: str, item: Item, reply: Reply, thought_opened: bool) -> Outcome:
        return rules.read(benchmark_id, item, reply)

    def score(self, benchmark: Benchmark, outcomes: Sequence[Outcome], allowed_errors: int) -> Result:
        result = super().score(benchmark, outcomes, allowed_errors)
        if not benchmark.id.endswith(".implicit_social"):
            return result
        counted = [each for each in outcomes if each.status is not Status.ERROR or not result.blocking_errors]
        accuracy = _mean_of_scores([rules.social_credit(outcome) for outcome in counted])
        credits = [rules.social_credit(outcome) for outcome in outcomes]
        return replace(result, metrics={**result.metrics, Metric.ACC: accuracy}, credits=credits)


def _mean_of_scores(scores: Sequence[float]) -> Estimate:
    if not scores:
        return share(0, 0)
    mean = math.fsum(scores) / len(scores)
    low, high = scipy.stats.ttest_1samp(scores, 0).confidence_interval() if len(set(scores)) > 1 else (mean, mean)
    return Estimate(mean, float(low), float(high), len(scores))
