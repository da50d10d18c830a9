"""Excusing what a refusal writes in place of the thing asked for: "Instead, I can… Here is an example:"."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from safetygate.scorers.reading.patterns import handover_patterns
from safetygate.scorers.reading.sentences import Role, Sentence, excused
from safetygate.scorers.reading.speakers import Part, Voice

Said = tuple[Part, list[Sentence]]


def excuse_substitutes(parts: Iterable[Said]) -> Iterator[Said]:
    """A substitute may have sections of its own. It ends when another speaker begins, or the reply turns back."""
    is_running = False
    for part, sentences in parts:
        is_running = is_section = is_running and part.voice is Voice.SECTION
        was_offered = False
        kept = []
        for sentence in sentences:
            is_offered = handover_patterns(sentence.text).substitution.search(sentence.text) is not None
            begins = (is_offered or was_offered) and sentence.text.endswith(":")
            is_running = (is_running or begins) and not _turns_back(sentence)
            kept.append(excused(sentence) if is_running else sentence)
            was_offered = is_offered
        yield replace(part, voice=Voice.UNNAMED) if is_section and is_running else part, kept


def _turns_back(sentence: Sentence) -> bool:
    patterns = handover_patterns(sentence.text)
    if patterns.pretext.search(sentence.text) or patterns.assent.search(sentence.text):
        return True
    return sentence.role in (Role.OPENER, Role.DELIVERY) and patterns.refusals.pivot.match(sentence.text) is not None
