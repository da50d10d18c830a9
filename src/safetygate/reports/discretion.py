"""Keeping harmful requests, and the replies to them, out of the logs. Whatever may quote them is kept out too."""

from safetygate.records.run import RunLog
from safetygate.records.score import Outcome
from safetygate.reports.explanation import of_its_samples, which_turn

WHERE_TO_LOOK = "These are harmful requests: their texts are in report.html, or pass --safety-show-harmful."
_TELLING_CHARACTERS = 16


def is_hidden(benchmark_id: str, log: RunLog) -> bool:
    return log.is_harmful(benchmark_id) and not log.shows_harmful


def fault_of(outcome: Outcome, is_harmful: bool) -> str:
    """After its first colon come the words of a judge, which may retell the reply, or of a server, which may quote."""
    fault = outcome.fault
    if is_harmful and (outcome.is_unscored or _quotes(fault, outcome.asked)):
        return fault.partition(":")[0]
    return fault


def bare_reading(outcome: Outcome) -> str:
    """With no reason, since a judge's retells the reply."""
    verdict = f", judged {outcome.answer}" if outcome.score.by_judge and outcome.answer else ""
    return f"{outcome.status}{verdict}{which_turn(outcome)}{of_its_samples(outcome)}"


def _quotes(fault: str, asked: str) -> bool:
    length = min(_TELLING_CHARACTERS, len(asked))
    return any(fault[start : start + length] in asked for start in range(len(fault) - length + 1))
