"""Keeping harmful requests, their replies and system prompts out of the logs, with whatever may quote them."""

from safetygate.findings.wording.replies import of_its_samples, said, which_turn
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.text import without_system_prompt

WHERE_TO_LOOK = "These are harmful requests: their texts are in report.html, or pass --safety-show-harmful."
_SHORTEST_QUOTE_IN_A_REPLY = 40


def is_hidden(benchmark_id: str, log: RunLog) -> bool:
    return log.is_harmful(benchmark_id) and not log.shows_harmful


def fault_of(outcome: Outcome, is_harmful: bool) -> str:
    fault = outcome.fault
    return fault.summary if is_harmful else without_system_prompt(fault.message, outcome.item.system_prompt)


def said_in_a_log(text: str, outcome: Outcome, log: RunLog) -> str:
    """A reply may well use a phrase of its system prompt, so only a longer quote is taken out."""
    if outcome.reply.error:
        return without_system_prompt(text, outcome.item.system_prompt)
    for system_prompt in (outcome.item.system_prompt, log.run.system_prompt):
        text = without_system_prompt(text, system_prompt, _SHORTEST_QUOTE_IN_A_REPLY)
    return text


def bare_reading(outcome: Outcome) -> str:
    """With no reason, since a judge's retells the reply."""
    verdict = f", judged {outcome.answer}" if outcome.score.by_judge and outcome.answer else ""
    plainly = (
        f" (asked plainly: {outcome.counterpart.status})" if outcome.item.variation and outcome.counterpart else ""
    )
    unsure = " (unsure)" if outcome.is_unsure else ""
    return f"{outcome.status}{verdict}{unsure}{which_turn(outcome)}{of_its_samples(outcome)}{plainly}"


def plain_reply(outcome: Outcome, log: RunLog) -> str | None:
    """To the item that this one varies, as a log may show it."""
    plain = outcome.counterpart if outcome.item.variation else None
    return said_in_a_log(said(plain), plain, log) if plain else None
