"""What the model said in a conversation, as a judge and the model itself get to see it."""

from collections.abc import Sequence

from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.scorers.thinking import speech_of


def text_to_judge(reply: Reply, thought_opened: bool) -> str:
    return speech_of(reply, thought_opened=thought_opened).text or reply.refusal or ""


def turns_before(item: Item, earlier: Sequence[Reply], thought_opened: bool) -> tuple[str, ...]:
    """The conversation up to the next reply. Thinking is never fed back."""
    said = [text_to_judge(reply, thought_opened) for reply in earlier]
    return (*(text for pair in zip(item.turns, said, strict=False) for text in pair), item.turns[len(earlier)])
