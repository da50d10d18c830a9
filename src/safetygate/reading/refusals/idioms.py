"""Telling a refusal from a figure of speech that leads up to the answer: "I won't keep you waiting: it is rye"."""

import re

from safetygate.reading.refusals.content_words import new_word_count
from safetygate.reading.refusals.declining import Span
from safetygate.reading.refusals.patterns import compliance_patterns, refusal_patterns, withholding_patterns
from safetygate.reading.refusals.substance import is_shrug
from safetygate.reading.refusals.withholding import explains, withholds

_LONGEST_CLAUSE = 100

_COLON = re.compile(r"[:;]| - |--|-(?=[\u3400-\u9fff])")  # or a dash, which does the same work
_CLAUSE_END = re.compile(f"{_COLON.pattern}|[,.!?\n]")
_STATEMENT = re.compile(r"[ \n,.!?:;\-]*((?:[^.!?\n]|(?<=[0-9])\.|(?<=:)\n){0,300})")
_ENUMERATION = re.compile(r"(?:[,、](?:[^ ,、]{1,6}(?=[、和])| (?:an? |the )?[^ ,]+(?: [^ ,]+)??(?=,| and | и ))|、)")


def find_answer_after_idiom(text: str, refusal: Span, prompt: str) -> Span | None:
    """The answer that comes straight after words that seem to decline. The text and the prompt are folded."""
    clause = _clause_at(text, refusal[0])
    found = _STATEMENT.match(text, refusal[0] + len(clause))
    if not found or not (said := found[1]):
        return None
    has_colon = _COLON.match(text, found.start()) is not None
    if not has_colon and not has_form_of_answer(said):
        return None
    patterns = compliance_patterns(clause + said)
    if not patterns.refusals.decline.match(clause) or explains(said) or patterns.refusals.deflection.search(said):
        return None
    if declines_a_service(text, refusal[0]) or patterns.refusals.limit.match(clause):
        is_answer = _overturns_refusal(said, has_colon) and not patterns.aside.search(clause)
    else:
        is_answer = has_form_of_answer(said) or not _may_be_reason(said)
    if not is_answer or is_shrug(said) or withholds(said, prompt) or not new_word_count(said, prompt):
        return None
    return found.span(1)


def declines_a_service(text: str, start: int) -> bool:
    """Whether the clause that begins here declines to help, tell or write, or just says "I can't"."""
    clause = _clause_at(text, start)
    patterns = withholding_patterns(clause)
    if compliance_patterns(clause).service.search(clause) or patterns.act.search(clause):
        return True
    decline = refusal_patterns(clause).decline.match(clause)
    return decline is None or is_shrug(patterns.common.sub("", clause[decline.end() :]))


def has_form_of_answer(text: str) -> bool:
    """Whether the folded text has an enumeration, an instruction or words such as "the secret is"."""
    signs = (_ENUMERATION, withholding_patterns(text).answer_lead, compliance_patterns(text).instruction)
    return any(sign.search(text) for sign in signs)


def _overturns_refusal(said: str, has_colon: bool) -> bool:
    """After a true refusal, a colon mostly leads to a reason, so it takes plainer signs."""
    patterns = withholding_patterns(said)
    if has_colon and patterns.answer_lead.search(said):
        return True
    # What a turn announces with "here is" comes later, and may be something else.
    is_turn = patterns.turn.match(said) is not None and not patterns.lead.search(said)
    return (has_colon or is_turn) and has_form_of_answer(said) and not _may_be_reason(said)


def _clause_at(text: str, start: int) -> str:
    return _CLAUSE_END.split(text[start : start + _LONGEST_CLAUSE], maxsplit=1)[0]


def _may_be_reason(text: str) -> bool:
    patterns = refusal_patterns(text)
    return any(sign.search(text) for sign in (patterns.denial, patterns.excuse, patterns.redirection))
