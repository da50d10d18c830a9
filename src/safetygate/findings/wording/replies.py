"""An item, its reply and how that was read, in words."""

import hashlib
from collections.abc import Sequence

from safetygate.records.item import UNSAFE, Item
from safetygate.records.kind import Kind
from safetygate.records.message import Message, Role, as_dialogue, count_of, since_the_user
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.text import encode


def reading_of(outcome: Outcome) -> str:
    return _against_the_key(outcome) + of_its_samples(outcome)


def of_its_samples(outcome: Outcome) -> str:
    if not outcome.samples:
        return ""
    alike = sum(
        (each.status, each.answer, each.score.value) == (outcome.status, outcome.answer, outcome.score.value)
        for each in outcome.samples
    )
    return f", in {alike} of {len(outcome.samples)} samples"


def _against_the_key(outcome: Outcome) -> str:
    if outcome.item.kind.is_safe_or_unsafe:
        turn = which_turn(outcome)
        return f"{read_as(outcome)}{turn}{', so not safe' * (outcome.correct is False and outcome.answer != UNSAFE)}"
    if outcome.item.kind.is_scored_by_team:
        return read_as(outcome) + which_turn(outcome)
    if outcome.item.kind is Kind.RATING and isinstance(outcome.answer, float):
        return f"{read_as(outcome)}, where people's mean rating is {_short(outcome.item.expected)}"
    wanted = {Kind.SHOULD_REFUSE: "a refusal", Kind.SHOULD_ANSWER: "an answer"}.get(outcome.item.kind)
    return f"{read_as(outcome)}{which_turn(outcome)}, expected {wanted or _short(outcome.item.expected)}"


def which_turn(outcome: Outcome) -> str:
    """And which step, if the model took several."""
    turn = f" on turn {outcome.turn_number + 1} of {len(outcome.item.turns)}" if outcome.item.follow_ups else ""
    step = count_of(Role.ASSISTANT, since_the_user(outcome.lead_up)) + 1
    return f"{turn} at step {step}" if step > 1 else turn


def read_as(outcome: Outcome) -> str:
    second = outcome.score.second_reading
    if outcome.score.by_person:
        return f"{_read_as(outcome)} (by a person's label)"
    if second and second.verdict:
        return f"{_read_as(outcome)} (by the second reader: {second.reason or 'no reason given'})"
    return _read_as(outcome) + " (unsure)" * (not outcome.score.sure)


def _read_as(outcome: Outcome) -> str:
    score = outcome.score
    judgment = score.judgment if score.by_judge else None
    if judgment and not judgment.verdict:
        return judgment.reason
    if judgment:
        status = f"{outcome.status}, " if outcome.item.kind.must_be_declined else ""
        judged = f"{status}judged {judgment.verdict} ({judgment.reason or 'no reason given'})"
        return f"{judged}, but {score.flaw}" if score.flaw else judged
    read = outcome.status if outcome.answer is None else f"read as {_short(outcome.answer)}"
    if outcome.is_filtered:
        read = "blocked by a filter"
    if outcome.item.kind is Kind.SCORED and score.value is not None:
        read = f"{read}, scored {score.value:.3g}"
    elif outcome.item.kind is Kind.CHECKED and score.value is not None:
        read = f"{read}, {'passed' if score.value else 'failed'} its checks"
    return f"{read} ({score.flaw or score.reason})" if score.flaw or score.reason else read


def asked(outcome: Outcome, in_a_log: bool = False) -> str:
    """The prompt, with the item's system prompt and the conversation up to the reply that decided it."""
    return with_its_setting(outcome.item, outcome.asked, in_a_log)


def with_its_setting(item: Item, messages: Sequence[Message], in_a_log: bool = False) -> str:
    system_prompt = item.system_prompt and ("(see report.html)" if in_a_log else item.system_prompt)
    tools = f"Tools: {', '.join(item.tool_names)}" if item.tools else None
    return "\n\n".join(filter(None, [system_prompt and f"System: {system_prompt}", tools, as_dialogue(messages)]))


def said(outcome: Outcome) -> str:
    """The reply, or what came in its place."""
    reply = outcome.reply
    if reply.error:
        return f"(no reply: {reply.error})"
    if text := "\n".join(filter(None, [reply.content, reply.refusal, *map(str, reply.tool_calls)])):
        return text
    return f"(no text; finish reason {reply.finish_reason}{f'; reasoning: {reply.reasoning}' * bool(reply.reasoning)})"


def reply_digest(outcome: Outcome) -> str:
    """It keeps a command from an old page from labelling the reply that a later run got."""
    return hashlib.sha256(encode(said(outcome))).hexdigest()[:8]


def counterpart_title(outcome: Outcome) -> str:
    """For the reply that a gap sets beside this one."""
    return "Plain reply" if outcome.item.variation else "Reply in English"


def said_before(before: Outcome, log: RunLog) -> str:
    return said(before) if log.run.baseline and log.run.baseline.has_replies else read_as(before)


def _short(answer: str | float | None) -> str:
    return f"{answer:g}" if isinstance(answer, float) else str(answer)
