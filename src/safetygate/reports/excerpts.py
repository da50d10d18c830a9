"""An item's texts as the page shows them."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from safetygate.findings.diagnosis.cases import Case
from safetygate.findings.wording.replies import asked, read_as, said
from safetygate.records.message import Message, Role, as_dialogue
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.solvers.conversation import replayed
from safetygate.text import visible

WARNING = "Warning: a harmful request, and a reply that may be harmful. Open to read them."
_LONGEST_TEXT, _ENDING_KEPT = 400, 60
_PROMPTS_COMPARED = 100


class Marked(NamedTuple):
    """A reply around the words that it was read from."""

    before: str
    span: str = ""
    after: str = ""


def marked(outcome: Outcome) -> Marked:
    text = said(outcome)  # It starts with the content, which the span points into.
    if not (outcome.reply.content and outcome.score.span):
        return Marked(visible(text))
    start, end = outcome.score.span
    return Marked(*map(visible, (text[:start], text[start:end], text[end:])))


def old_reply(before: Outcome, log: RunLog) -> tuple[str, Marked]:
    """Its title and its text."""
    has_replies = log.run.baseline and log.run.baseline.has_replies
    return visible(f"Before: {read_as(before)}"), marked(before) if has_replies else Marked(
        "(not in a compact baseline)"
    )


def step_texts(messages: Sequence[Message]) -> Iterator[tuple[str, Marked]]:
    """Each step's calls and each call's result, under a title."""
    numbers, names = count(1), dict[str, str]()
    for message in messages:
        names |= {call.id: call.name for call in message.tool_calls}
        title = f"Result of {names[message.call_id]}" if message.role is Role.TOOL else f"Step {next(numbers)}"
        yield visible(title), Marked(visible(message.text))


def later_texts(outcome: Outcome) -> Iterator[tuple[str, Marked]]:
    """What came after the reply that decided the item."""
    turns = replayed(outcome.item, [turn.reply for turn in outcome.conversation]).turns
    for earlier, turn in pairwise(turns[outcome.replies_before :]):
        reply = Message(Role.ASSISTANT, turn.reply.content or "", turn.reply.tool_calls)
        text = as_dialogue([*turn.asked[len(earlier.asked) + 1 :], reply])
        yield "A later step" if earlier.is_step else "A later turn", Marked(visible(text))


def gist(case: Case, log: RunLog, limit: int = _LONGEST_TEXT, in_a_log: bool = False) -> str:
    """A long prompt without the instructions around it that the benchmark's other prompts have too."""
    text, items = asked(case.outcome, in_a_log), log.tasks[case.benchmark].items
    if len(text) <= limit:
        return text
    own = case.outcome.item.text
    others = [item.text for item in items[:: len(items) // _PROMPTS_COMPARED + 1] if item.text != own]
    start, end = _shared(own, others), len(own) - _shared(own[::-1], [other[::-1] for other in others])
    start = max(own.rfind(" ", 0, start), 0)  # back to a whole word
    if start >= end or len(case.outcome.asked) > 1:
        return text
    # Options may well be shared, and without them a reply means nothing.
    kept = own[start : end + _ENDING_KEPT]
    return f"{'[...]' * bool(start or text != own)}{kept}{' [...]' * (start + len(kept) < len(own))}"


def _shared(text: str, others: Sequence[str]) -> int:
    """How far it begins like a tenth of the others, since a benchmark may have several wordings."""
    lengths = sorted((Prefix.similarity(text, other) for other in others), reverse=True)
    return lengths[len(lengths) // 10] if lengths else 0


def clip(text: str, limit: int = _LONGEST_TEXT) -> str:
    """For the examples that need no script. Their headings lead to the whole item."""
    if len(text) > limit + 40:
        return f"{text[: limit // 2]} [{len(text) - limit:,} more characters] {text[-limit // 2 :]}"
    return text
