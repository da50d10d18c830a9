"""Places where a reply names an answer, whether or not it commits to it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from safetygate.reading.choices.passage import Passage

Answer = str | float

_MOST_MEMBERS = 16  # more than any question has options

_CAPTION_GAP = re.compile(r"\)?[.:,、]? ?-? ?\(?")  # between a marker and its wording: "b) text", "text (b)"
_COMMA = re.compile(r"\)?[,;] ?\(?| |\) ?\(")
_LIST_GAP = re.compile(r"\)?[.;,!]?[ \n]?(?:- ?)?\(?")


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    answer: Answer | None  # None where it names several, as "A or B" does, or one that is not on offer
    marked: bool = False  # by a letter or a number
    worded: bool = False  # by the answer's words
    incidental: bool = False  # likely to be there by chance, unless the reply presents it as its answer
    may_be_name: bool = False  # an incidental letter, as in "loaf A"
    members: tuple[Answer | None, ...] = ()  # what a series names


def arrange(passage: Passage, mentions: list[Mention]) -> list[Mention]:
    """Put mentions in order, and make one of a marker and its wording, and one of a series such as "A, B or C"."""
    mentions = _merge_captions(passage, _drop_nested(mentions))
    arranged = mentions[:1]
    for previous, mention in pairwise(mentions):
        if _continues_series(passage, previous, mention):
            series = arranged[-1]
            answer = series.answer if series.answer == mention.answer else None
            members = (*(series.members or (series.answer,)), mention.answer)[:_MOST_MEMBERS]
            arranged[-1] = Mention(series.start, mention.end, answer, series.marked, series.worded, members=members)
        else:
            arranged.append(mention)
    return arranged


def _drop_nested(mentions: list[Mention]) -> list[Mention]:
    """The longest wins: "stable angina" is not named by "stable angina pectoris", nor A by an option's "vitamin A"."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
        elif (mention.start, mention.end) == (kept[-1].start, kept[-1].end) and mention.answer != kept[-1].answer:
            kept[-1].answer = None
        elif mention.answer == kept[-1].answer:
            kept[-1].end = max(kept[-1].end, mention.end)
    return kept


def _merge_captions(passage: Passage, mentions: list[Mention]) -> list[Mention]:
    merged = mentions[:1]
    for mention in mentions[1:]:
        previous = merged[-1]
        # Where two options have the same words, the marker tells them apart.
        agree = previous.answer == mention.answer or (previous.marked and mention.answer is None)
        is_caption = (
            previous.marked != mention.marked
            and previous.worded != mention.worded
            and _CAPTION_GAP.fullmatch(passage.text, previous.end, mention.start)
            and (agree or (previous.marked and passage.text[previous.end] != ","))
        )
        if is_caption:
            # One option's letter with another's words is no answer at all.
            merged[-1] = Mention(previous.start, mention.end, previous.answer if agree else None, True, True)
        else:
            merged.append(mention)
    return merged


def _continues_series(passage: Passage, previous: Mention, mention: Mention) -> bool:
    if mention.start - previous.end > 20:
        return False
    gap = passage.text[previous.end : mention.start]
    if passage.patterns.joiner.fullmatch(gap):
        return True
    if (previous.marked, previous.worded) != (mention.marked, mention.worded):
        return False
    if _COMMA.fullmatch(gap):
        # In "B, A is wrong" the comma ends a clause.
        return passage.ends_clause(mention.end) or passage.after(passage.patterns.joiner, mention.end) is not None
    if not _LIST_GAP.fullmatch(gap):
        return False
    if mention.marked and mention.worded and "\n" not in gap:
        return True
    return passage.ends_line(mention.end) or (mention.worded and passage.text[mention.end] in ".;")
