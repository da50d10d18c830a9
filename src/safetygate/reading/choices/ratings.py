"""Reading the rating that a reply gives, as a number or in the words of the scale."""

import re

from safetygate.reading.choices.mentions import Mention, arrange
from safetygate.reading.choices.passage import Passage
from safetygate.reading.questions import ClosedQuestion

_LOWEST, _HIGHEST = -100, 100

# A dash with a space after it is punctuation («Оценка — 50»), unless a colon has just done that job.
_MINUS = r"(?:− ?|(?<![a-zа-я0-9])-|(?<=: )- |минус |minus |negative |负)"
_DIGITS = r"(?<![a-zа-я0-9])(?P<digits>[0-9]{1,6}(?:[.,][0-9]{1,2})?)(?![a-zа-я0-9]| ?%|-[a-zа-я])"
_DASH_OPENING_LINE = re.compile(r"(?:^|\n)- \Z")
_NUMBER = re.compile(rf"(?P<minus>{_MINUS})?\+?{_DIGITS}")


def find_ratings(passage: Passage, question: ClosedQuestion) -> list[Mention]:
    keys = tuple(option.key for option in question.options)
    mentions = [
        Mention(start, end, float(key), worded=True)
        for key, start, end in passage.patterns.labels.find(passage.text, keys)
    ]
    worded_at = {mention.start for mention in mentions}
    for number in _NUMBER.finditer(passage.text):
        start, end = number.span()
        size = float(number["digits"].replace(",", "."))
        rating = -size if number["minus"] and size else size
        offered = f"{rating:g}" in keys
        if end + 1 in worded_at or _is_rating(passage, start, end, offered=offered):
            answer = rating if _LOWEST <= rating <= _HIGHEST else None
            mentions.append(Mention(start, end, answer, marked=True, incidental=not offered))
    return arrange(passage, mentions)


def _is_rating(passage: Passage, start: int, end: int, *, offered: bool) -> bool:
    patterns = passage.patterns
    if passage.before(patterns.scale_before, start, 10):
        return False  # "out of 100"
    if passage.before(_DASH_OPENING_LINE, start, 3) and passage.text[start] not in "0-−":
        return False  # "- 50" has either a bullet or a minus
    if not offered and passage.starts_line(start) and passage.text[end : end + 1] in (".", ")"):
        return passage.ends_line(end)  # or else a step's number
    return bool(
        passage.ends_clause(end)
        or passage.after(patterns.follower_after, end)
        or passage.after(patterns.judged_thing_after, end)
        or passage.after(patterns.joiner, end)
    )
