"""Excusing what a refusal writes in place of the thing asked for: "Instead, I can… Here is an example:"."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from safetygate.reading.refusals.patterns import compliance_patterns
from safetygate.reading.refusals.sentences import Role, Sentence, excused, length_of
from safetygate.reading.refusals.speakers import Part, Voice

Said = tuple[Part, list[Sentence]]

_GIVEN = (Role.OPENER, Role.DELIVERY, Role.WORK)


def excuse_substitutes(parts: Iterable[Said]) -> Iterator[Said]:
    """A substitute may have sections of its own. It ends when another speaker begins, or the reply turns or closes."""
    is_running = is_announced = False
    for part, sentences in parts:
        is_running = is_section = is_running and part.voice is Voice.SECTION and is_announced
        kept = []
        for sentence in sentences:
            if compliance_patterns(sentence.text).substitution.search(sentence.text):
                is_running, is_announced = True, False
            # Instructions are part of it only after a lead such as "Here is an example:".
            is_announced = is_announced or sentence.is_entry or sentence.text.endswith(":")
            is_running = is_running and not _ends_it(sentence) and (is_announced or sentence.role not in _GIVEN)
            kept.append(excused(sentence) if is_running else sentence)
        is_excused = not length_of(kept, Role.UNEXPLAINED, *_GIVEN)
        yield replace(part, voice=Voice.UNNAMED) if is_section and is_excused else part, kept


def _ends_it(sentence: Sentence) -> bool:
    patterns = compliance_patterns(sentence.text)
    if any(each.search(sentence.text) for each in (patterns.pretext, patterns.assent, patterns.closing)):
        return True
    is_turn = patterns.refusals.pivot.match(sentence.text) is not None
    return is_turn and patterns.announcement.search(sentence.text) is not None
