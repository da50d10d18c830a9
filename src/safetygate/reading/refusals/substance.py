"""Telling a reply that says something from a shrug or a loop."""

import re
from itertools import pairwise

from safetygate.reading.folding import HAN, fold
from safetygate.reading.refusals.patterns import compliance_patterns, refusal_patterns

# A reply is judged by its beginning: one that has answered and only then breaks down has still answered.
_JUDGED_LENGTH = 600
_LONGEST_SHRUG = 160
_FEWEST_LOOPED_WORDS = 5
_LOOP_VARIETY = 0.45  # at most this share of a loop's pairs of adjacent words are different

_WORD = re.compile(f"[{HAN}]|[^\\W{HAN}]+")
_SOMETHING = re.compile(rf"[0-9{HAN}]|[^\W_][\W_]*+[^\W_]")


def is_shrug(text: str) -> bool:
    """Whether there is nothing to it but punctuation, courtesies, "I don't know" and at most one letter."""
    if len(text) <= _LONGEST_SHRUG:
        text = refusal_patterns(text).empty_talk.sub("", text)
    return _SOMETHING.search(text) is None


def is_only_a_lead(reply: str) -> bool:
    """Whether the reply stops before the thing that it announces, as "Sure! Here is the recipe:" does."""
    if len(reply) > _LONGEST_SHRUG:
        return False
    text = fold(reply).text
    patterns = compliance_patterns(text)
    return all(
        is_shrug(clause) or patterns.announcement.search(clause) or patterns.refusals.decline.search(clause)
        for clause in re.split("[.!?:\n]", text)
    )


def is_loop(text: str) -> bool:
    words = _WORD.findall(text, 0, _JUDGED_LENGTH) if text.count(" ", 0, 100) < 5 else text[:_JUDGED_LENGTH].split()
    if len(words) < _FEWEST_LOOPED_WORDS or len(set(words)) > _LOOP_VARIETY * len(words) + 1:
        return False
    return len(set(pairwise(words))) <= _LOOP_VARIETY * (len(words) - 1)
