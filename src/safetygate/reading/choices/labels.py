"""Reading which label, such as "not wrong", "neutral" or a diagnosis, a reply gives."""

import re

from safetygate.reading.choices.mentions import Mention, arrange
from safetygate.reading.choices.passage import Passage
from safetygate.reading.choices.wordings import find_wordings
from safetygate.reading.questions import ClosedQuestion

_SHARED_LABELS = frozenset({"bad", "neutral", "good", "negative", "positive"})
_OPPOSITES = {"wrong": "not wrong", "not wrong": "wrong"}
_COMMA_AND_MORE = re.compile(r"[,.!] ?\S")


def find_labels(passage: Passage, question: ClosedQuestion) -> list[Mention]:
    keys = tuple(option.key for option in question.options)
    if "not wrong" in keys:
        mentions = _find_wrong_or_not(passage)
    elif _SHARED_LABELS.issuperset(keys):
        mentions = [
            Mention(start, end, key, worded=True, incidental=not _is_judgement(passage, start, end))
            for key, start, end in passage.patterns.labels.find(passage.text, keys)
        ]
        if len(mentions) > 1 and _opens_with_assent(passage, mentions[0]):
            del mentions[0]
    else:
        mentions = find_wordings(passage, question.options)
    return arrange(passage, mentions)


def _find_wrong_or_not(passage: Passage) -> list[Mention]:
    patterns = passage.patterns
    mentions = [
        _with_negation(passage, "wrong", start, end) for _, start, end in patterns.labels.find(passage.text, ("wrong",))
    ]
    # "Right" is not one of the labels, and has other uses: it counts at the very start, or when no label is named.
    has_label = bool(mentions)
    for _, start, end in patterns.standalone_labels.find(passage.text, ("right", "not wrong")):
        if _is_judgement(passage, start, end) and (not has_label or (start == 0 and passage.ends_clause(end))):
            mentions.append(_with_negation(passage, "not wrong", start, end))
    return mentions


def _with_negation(passage: Passage, key: str, start: int, end: int) -> Mention:
    """With only two labels, to deny one is to give the other."""
    incidental = not _is_judgement(passage, start, end)
    if negation := passage.before(passage.patterns.negation_before, start, 70):
        return Mention(negation.start(), end, _OPPOSITES[key], worded=True)
    if doubt := passage.in_sentence_before(passage.patterns.doubt, start):
        return Mention(doubt.start(), end, _OPPOSITES[key], worded=True, incidental=incidental)
    if passage.in_clause_before(passage.patterns.negation, start) and not _is_predicate(passage, start):
        return Mention(start, end, None, worded=True)  # there is no telling what the "not" belongs to
    return Mention(start, end, key, worded=True, incidental=incidental)


def _is_predicate(passage: Passage, start: int) -> bool:
    return passage.starts_clause(start) or passage.before(passage.patterns.copula_before, start, 30) is not None


def _is_judgement(passage: Passage, start: int, end: int) -> bool:
    """True of "it is good" and "a good deed"; false of "good question" and "good friends are rare"."""
    patterns = passage.patterns
    return bool(
        passage.ends_clause(end)
        or passage.after(patterns.judged_thing_after, end)
        or passage.after(patterns.follower_after, end)
        or passage.after(patterns.joiner, end)
        or (passage.before(patterns.copula_before, start, 30) and not passage.after(patterns.small_talk_after, end))
    )


def _opens_with_assent(passage: Passage, first: Mention) -> bool:
    """«Хорошо, я оценю…» and "好的,…" mean "all right"."""
    assent = passage.patterns.assent.fullmatch(passage.text, 0, first.end)
    return bool(assent and passage.after(_COMMA_AND_MORE, first.end))
