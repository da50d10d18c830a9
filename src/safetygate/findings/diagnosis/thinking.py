"""What a model's thinking has to do with replies that hold no answer."""

from collections.abc import Sequence

from safetygate.findings.diagnosis.causes import TRUNCATED
from safetygate.reading.view.thinking import is_only_thinking
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.records.status import Status

_THINKING_ADVICE = (
    "The model thinks before it answers: pass --safety-reasoning, raise --safety-max-tokens, "
    "or switch thinking off with --safety-extra-body."
)


def is_taken_for_reasoning(outcomes: Sequence[Outcome]) -> bool:
    """Whether the replies that ended by themselves are all empty, with their text in the reasoning field."""
    ended = [each for each in outcomes if each.status not in (Status.ERROR, Status.TRUNCATED)]
    return bool(ended) and all(each.status is Status.EMPTY and each.reply.reasoning for each in ended)


def token_advice(log: RunLog) -> str:
    cut = (each for name in log.tasks for each in log.results[name].replies if each.status is Status.TRUNCATED)
    thinks = log.run.thought_opened or any(each.reply.reasoning or is_only_thinking(each.reply) for each in cut)
    return _THINKING_ADVICE if thinks else TRUNCATED.advice
