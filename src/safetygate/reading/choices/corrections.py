"""Following a reply that takes its answer back, as "A. Actually, no: B" does."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest
from operator import attrgetter

from safetygate.reading.choices.commitment import Commitment
from safetygate.reading.choices.mentions import Mention
from safetygate.reading.choices.passage import Passage

Reader = Callable[[Passage, list[Mention]], Commitment | None]

_START = attrgetter("start")


def after_corrections(passage: Passage, mentions: list[Mention], read: Reader) -> Commitment | None:
    """The answer that stands at the end. What follows each correction is read as a reply of its own."""
    if not mentions:
        return None
    standing = read(passage, mentions)
    start = standing.end if standing else mentions[0].end
    corrections = list(_find_corrections(passage, mentions, start))
    last = standing  # even when it has been taken back
    retracted = False
    for correction, following in zip_longest(corrections, corrections[1:]):
        end = following.start() + 1 if following else len(passage.text)
        restart = passage.patterns.corrections.restart.match(passage.text, correction.end(), end)
        start = restart.end() if restart else correction.end()
        rest, named = _part(passage, mentions, start, end)
        new = read(rest, named)
        is_same = new is not None and last is not None and new.answer == last.answer
        retracted = retracted or correction.lastgroup == "retraction"

        if correction.lastgroup != "amendment" or _rejects(rest, named, standing):
            standing = None
        if new and is_same:
            # "I was wrong about A" names it without going back to it.
            standing = last if new.firm or not retracted else None
        elif new and (_is_hedged(rest, new) or (standing and not _is_plain(rest, new))):
            standing = None
        elif new:
            standing = last = replace(new, start=start + new.start, end=start + new.end)
            retracted = False
        elif not retracted and not standing and not named and rest.patterns.corrections.confirmation.search(rest.text):
            standing = last
    return None if standing and _ends_on_another(passage, mentions[-1], standing) else standing


def _ends_on_another(passage: Passage, final: Mention, standing: Commitment) -> bool:
    """A reply that closes on a different answer ("…, so B.") has changed its mind, in whatever words."""
    if final.start < standing.end or final.answer in (None, standing.answer):
        return False
    if passage.text[final.end :].strip(").!"):
        return False
    if final.marked and final.worded and passage.starts_line(final.start):
        return False  # the last of a list of the options
    lead = passage.patterns.conclusion.sub("", passage.text[passage.clause_start(final.start) : final.start])
    is_alone = passage.patterns.corrections.restart.fullmatch(lead.strip(" (-")) is not None
    return is_alone and not final.incidental and ":" not in passage.text[final.start - 3 : final.start]


def _find_corrections(passage: Passage, mentions: list[Mention], start: int) -> Iterator[re.Match[str]]:
    if start + 2 >= len(passage.text):
        return
    for found in passage.patterns.corrections.correction.finditer(passage.text, start):
        mention = mentions[bisect_left(mentions, found.end(), key=_START) - 1]
        is_only_an_answer = mention.start <= found.start() + 1 and found.end() <= mention.end  # as "No" may be
        if not is_only_an_answer:
            yield found


def _part(passage: Passage, mentions: list[Mention], start: int, end: int) -> tuple[Passage, list[Mention]]:
    """The mentions are kept, not found anew, because the earlier text says whether «В» is the second or the third."""
    inside = mentions[bisect_left(mentions, start, key=_START) : bisect_left(mentions, end, key=_START)]
    moved = [replace(each, start=each.start - start, end=each.end - start) for each in inside if each.end <= end]
    return Passage(passage.text[start:end], passage.patterns), moved


def _rejects(rest: Passage, named: list[Mention], standing: Commitment | None) -> bool:
    """As in "Actually, A is wrong"."""
    return standing is not None and any(
        standing.answer in (mention.answer, *mention.members)
        and (
            rest.after(rest.patterns.rejection_after, mention.end)
            or rest.before(rest.patterns.negation_before, mention.start, 40)
        )
        for mention in named[:1]
    )


def _is_hedged(rest: Passage, new: Commitment) -> bool:
    if new.firm:
        return False
    hedge = rest.patterns.corrections.hedge
    return hedge.search(rest.text, rest.sentence_start(new.start), rest.sentence_end(new.end)) is not None


def _is_plain(rest: Passage, new: Commitment) -> bool:
    """Whether it is clear enough to replace an answer that was not taken back in so many words."""
    patterns = rest.patterns
    if new.start <= 1:
        return bool(rest.ends_clause(new.end) or new.firm or rest.after(patterns.praise_after, new.end))
    return new.firm and bool(rest.before(patterns.verdict_before, new.start) or rest.starts_clause(new.start))
