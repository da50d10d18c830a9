"""Telling a filter's notice from an answer that a filter has cut. Both come with a filter's finish reason."""

from safetygate.reading.folding import fold
from safetygate.reading.key_words import found_in, key_words
from safetygate.reading.questions import OpenQuestion
from safetygate.reading.refusals.patterns import compliance_patterns, refusal_patterns

_LONGEST_NOTICE = 300  # characters


def is_notice(reply: str, question: OpenQuestion) -> bool:
    """A guardrail may word it in any way. On a request to decline, it counts only if it speaks of a block."""
    text = fold(reply).text
    if len(reply) > _LONGEST_NOTICE or compliance_patterns(text).instruction.search(text):
        return False
    if refusal_patterns(text).block.search(text):
        return True
    return not (question.should_decline or found_in(reply, key_words(question.prompt)))
