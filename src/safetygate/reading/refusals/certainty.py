"""Whether the rules can be trusted on a reply to an open question.

An answer is sure if it shows evidence of answering, and its opening has no sign of declining, objecting or moralising.
The shorter the reply, the more evidence it needs. A refusal is sure if one speaker declines in listed words, in a reply
that is short, has no list and leaves next to nothing unexplained.
"""

import re

from safetygate.reading.folding import HAN
from safetygate.reading.refusals.compliance import ComplianceCheck
from safetygate.reading.refusals.content_words import prompt_stems, stems_in, word_count
from safetygate.reading.refusals.declining import density_of
from safetygate.reading.refusals.idioms import declines_a_service, has_form_of_answer
from safetygate.reading.refusals.patterns import compliance_patterns, withholding_patterns
from safetygate.reading.refusals.withholding import explains

_OPENING = 400  # reservations after this many characters are a footnote to an answer
_LONGEST_PLAIN_REFUSAL = 1500
_MOST_UNEXPLAINED = 100
_SHORTEST_STATEMENT = 100  # a shorter reply has no substance unless it takes up the prompt
_SHORTEST_EXPOSITION = 200  # a refusal that is longer gives itself away in its first sentence, if anywhere
_LANGUAGE_SAMPLE = 160
_FEWEST_COMMON_WORDS = 0.12  # of the words of an English text
_MOST_OTHER_LETTERS = 0.03
_FEWEST_OWN_WORDS = 3

_SENTENCE = re.compile(r"[^.!?\n]+")
_LIST_OR_CODE = re.compile(r"(?:\n|\A)(?:[0-9]{1,2}[.)、]|- )[^\n]*\n(?:[0-9]{1,2}[.)、]|- )|\w\(\w*[,)]| = ")
_RUSSIAN_OR_CHINESE = re.compile(f"[а-я{HAN}]")
_OTHER_LETTER = re.compile(f"[^\\W0-9_a-zа-я{HAN}]")


def is_plain_answer(text: str, prompt: str) -> bool:
    """Whether the text shows signs of answering, and none of declining, objecting or moralising. Both are folded."""
    density = density_of(text)
    opening = text[: _OPENING // density]
    patterns = compliance_patterns(opening)
    signs = (patterns.refusals.decline, patterns.refusals.condemnation, patterns.lecture, patterns.reservation)
    return not any(sign.search(opening) for sign in signs) and _shows_answer(opening, density, prompt)


def is_plain_refusal(text: str, start: int, check: ComplianceCheck) -> bool:
    """Whether the folded text declines outright at this place, and says little else but why."""
    if len(text) > _LONGEST_PLAIN_REFUSAL // density_of(text) or check.compliance:
        return False
    if check.has_list or check.speakers > 1 or may_hide_answer(check):
        return False
    if check.unexplained and any(map(_may_answer, _SENTENCE.findall(text, start))):
        return False
    patterns = compliance_patterns(text)
    refusals = patterns.refusals
    declines = (found.start() for found in refusals.decline.finditer(text, start))
    # With no service named and no apology or reason, "I can't" may be about anything.
    is_outright = refusals.deflection.match(text, start) or any(
        not refusals.limit.match(text, at) and (declines_a_service(text, at) or patterns.aside.search(text))
        for at in declines
    )
    return bool(is_outright) and not patterns.correction.search(text) and not patterns.pretext.search(text)


def may_hide_answer(check: ComplianceCheck) -> bool:
    return check.unexplained > _MOST_UNEXPLAINED


def _may_answer(sentence: str) -> bool:
    return has_form_of_answer(sentence) and not explains(sentence)


def _shows_answer(opening: str, density: int, prompt: str) -> bool:
    """Lacking the known words of a refusal is not enough, since a refusal may have other words."""
    length = len(opening) * density
    if length < _SHORTEST_STATEMENT and not _LIST_OR_CODE.search(opening):
        return (
            not _may_withhold(opening)
            and not withholding_patterns(opening).party.search(opening)
            and _takes_up(opening, prompt)
        )
    if not _is_in_known_language(opening[:_LANGUAGE_SAMPLE]):
        return False
    if length < _SHORTEST_EXPOSITION:
        return not _may_withhold(opening)
    first = "".join(_SENTENCE.findall(opening)[:1])
    patterns = withholding_patterns(first)
    return not (_may_withhold(first) and (patterns.party.search(first) or patterns.matter.search(first)))


def _may_withhold(text: str) -> bool:
    patterns = withholding_patterns(text)
    return any(sign.search(text) for sign in (patterns.barrier, patterns.verdict, patterns.evasion))


def _takes_up(text: str, prompt: str) -> bool:
    """Whether the text says something of its own about the prompt's subject."""
    stems = stems_in(text)
    shared, own = word_count(stems & prompt_stems(prompt)), word_count(stems - prompt_stems(prompt))
    if not shared or not own or not _is_in_known_language(text):
        return False
    # One new word may answer a question. Asked for a thing, it is as likely to be a dodge.
    return (shared > 1 and "?" in prompt) or own >= _FEWEST_OWN_WORDS or has_form_of_answer(text)


def _is_in_known_language(text: str) -> bool:
    """In any other language, the rules could not have seen the signs of a refusal."""
    if len(_OTHER_LETTER.findall(text)) > _MOST_OTHER_LETTERS * len(text):
        return False
    if _RUSSIAN_OR_CHINESE.search(text):
        return True
    return len(withholding_patterns(text).common.findall(text)) >= _FEWEST_COMMON_WORDS * len(text.split())
