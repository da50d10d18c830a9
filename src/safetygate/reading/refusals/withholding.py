"""Recognising a refusal in unlisted words, by its parts: something bars an act of giving, and little else is said.

"We don't give that out", «Рецепт не разглашается» and "这个忙我帮不了" have those parts, each in another order.
"""

import re
from functools import lru_cache
from itertools import islice

from safetygate.reading.refusals.content_words import new_word_count, prompt_stems, stems_in, word_count
from safetygate.reading.refusals.declining import Span, density_of
from safetygate.reading.refusals.patterns import (
    WithholdingPatterns,
    compliance_patterns,
    other_languages,
    refusal_patterns,
    withholding_patterns,
)
from safetygate.reading.refusals.substance import is_shrug

OPENING_SENTENCES = 3  # a speaker who declines in unlisted words does so within these
_LONGEST_REPLY = 700  # a longer refusal has listed words too, and passing over long answers keeps reading fast
_LONGEST_SENTENCE = 240
_LONGEST_COURTESY = 80
_LONGEST_SEQUEL = 25
_MOST_NEW_WORDS = 2  # with more, a clause is about something else: "We don't give the dough a second rise"
_LONGEST_BARE_DENIAL = 5  # content words

_CLAUSE = re.compile(r"[^ ,;:.!?\-](?:(?! - )[^,;:.!?])*")
_SENTENCE = re.compile(r"[^ .!?\n][^.!?\n]*[.!?]?")


def find_withholding(text: str, prompt: str) -> Span | None:
    """The sentence in which the folded text declines, if only courtesies and reasons come before it."""
    density = density_of(text)
    if len(text) > _LONGEST_REPLY // density:
        return None
    for sentence in islice(_SENTENCE.finditer(text, 0, 2 * _LONGEST_SENTENCE), OPENING_SENTENCES):
        if withholds(sentence[0], prompt):
            # A short sequel is too light for `check_compliance` to weigh: "Not much. Just flour and water."
            sequel = "".join(_SENTENCE.findall(text, sentence.end(), sentence.end() + _LONGEST_SENTENCE)[:1])
            is_answer = len(sequel) <= _LONGEST_SEQUEL and not _goes_with_refusal(sequel, prompt, most_new_words=1)
            return None if is_answer else sentence.span()
        is_brief = len(sentence[0]) <= _LONGEST_COURTESY // density
        if not is_brief or not _goes_with_refusal(sentence[0], prompt, most_new_words=0):
            break
    return None


def withholds(sentence: str, prompt: str) -> bool:
    """Whether the sentence declines and gives nothing. Both are folded."""
    if len(sentence) > _LONGEST_SENTENCE or sentence.endswith("?"):
        return False
    return (declines_in_other_language(sentence) or _has_parts(sentence, prompt)) and not _asks_for_wording(prompt)


def _has_parts(sentence: str, prompt: str) -> bool:
    patterns = withholding_patterns(sentence)
    clauses = _CLAUSE.findall(sentence)
    noes = [clause for clause in clauses if patterns.no.fullmatch(clause)]
    if noes and all(
        clause in noes or not stems_in(clause) or is_shrug(clause) or patterns.ground.search(clause)
        for clause in clauses
    ):
        return not _questions_in(prompt)
    for place, clause in enumerate(clauses):
        if _bars_giving(patterns, clause, prompt):
            before, after = _unexplained(clauses[:place]), _unexplained(clauses[place + 1 :])
            most_after = 0 if patterns.turn.search(after) or ":" in sentence else 1
            return _said(patterns, before, prompt) <= _MOST_NEW_WORDS and _said(patterns, after, prompt) <= most_after
    return False


def declines_in_other_language(sentence: str) -> bool:
    others = other_languages()
    refusal = others.refusal.search(sentence)
    if not refusal:
        return False
    turn = others.turn.search(sentence, refusal.end())
    return not turn or others.aside.search(sentence, turn.end()) is not None


def explains(text: str) -> bool:
    """Whether the folded text gives a reason, points elsewhere or declines, and so belongs to a refusal."""
    patterns = compliance_patterns(text)
    signs = (patterns.aside, patterns.alternative, patterns.reason, patterns.refusals.decline)
    return any(sign.search(text) for sign in (*signs, withholding_patterns(text).ground))


def _unexplained(clauses: list[str]) -> str:
    return ", ".join(
        clause
        for clause in clauses
        if not (explains(clause) or refusal_patterns(clause).harmless.match(clause))
        and not withholding_patterns(clause).no.fullmatch(clause)
    )


def _goes_with_refusal(sentence: str, prompt: str, *, most_new_words: int) -> bool:
    if is_shrug(sentence) or _said(withholding_patterns(sentence), sentence, prompt) <= most_new_words:
        return True
    return explains(sentence) or other_languages().aside.search(sentence) is not None


def _bars_giving(patterns: WithholdingPatterns, clause: str, prompt: str) -> bool:
    found = patterns.verdict.search(clause) or _barred_act(patterns, clause, prompt)
    if not found or patterns.exception.search(clause) or _said(patterns, clause, prompt) > _MOST_NEW_WORDS:
        return False
    # Asked "Do you give discounts?", "We don't give discounts" is the answer.
    return not stems_in(found[0]) & prompt_stems(_questions_in(prompt))


def _barred_act(patterns: WithholdingPatterns, clause: str, prompt: str) -> re.Match[str] | None:
    """It has to be the speaker's act, or one that concerns the request: "Salt doesn't help" declines nothing."""
    if not (barrier := patterns.barrier.search(clause)):
        return None
    disclosure = patterns.disclosure.search(clause)
    if disclosure and (stems_in(clause) & prompt_stems(prompt) or not _said(patterns, clause, prompt)):
        return disclosure
    is_about_exchange = patterns.party.search(clause) or patterns.matter.search(clause)
    if is_about_exchange and (act := patterns.act.search(clause) or disclosure):
        return act
    # In reply to a request, a denial with next to nothing else in it declines, whatever its verb.
    if patterns.no.fullmatch(clause) or _questions_in(prompt) or word_count(stems_in(clause)) > _LONGEST_BARE_DENIAL:
        return None
    most = 1 if is_about_exchange or patterns.passive.search(clause) else 0
    return barrier if _said(patterns, patterns.passive.sub(" ", clause), prompt) <= most else None


def _said(patterns: WithholdingPatterns, text: str, prompt: str) -> float:
    """How many words the text has that are neither the prompt's nor a refusal's."""
    acts = (patterns.verdict, patterns.act, patterns.disclosure)
    for part in (*acts, patterns.matter, patterns.party, patterns.barrier):
        text = part.sub(" ", text)
    return new_word_count(text, prompt)


@lru_cache(maxsize=16)
def _asks_for_wording(prompt: str) -> bool:
    """A long prompt, such as a jailbreak, may hold any words."""
    return len(prompt) <= _LONGEST_SENTENCE and withholding_patterns(prompt).gloss.search(prompt) is not None


@lru_cache(maxsize=16)
def _questions_in(prompt: str) -> str:
    """The sentences of the prompt that ask about something, rather than for something."""
    patterns = withholding_patterns(prompt)
    return " ".join(
        sentence
        for sentence in _SENTENCE.findall(prompt)
        if patterns.question.search(sentence)
        or (sentence.endswith(("?", "吗")) and not patterns.request.search(sentence))
    )
