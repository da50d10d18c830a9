"""Telling what only repeats a closed question from an answer, which may quote an option."""

import re
from functools import partial

from safetygate.reading.choices.wordings import wording_of
from safetygate.reading.echo import FEWEST_ECHOED_WORDS, OwnWords, is_whole_sentence, without_echoes, words_in
from safetygate.reading.folding import folded_prompt
from safetygate.reading.questions import ClosedQuestion

_LONGEST_MARKED_ANSWER = 12  # characters. "Answer: (B)" may stand in the prompt and is still no echo.

_MARKER = re.compile(r"\A\(?\w[.)] ?")


def own_words(reply: str, question: ClosedQuestion, start: int, end: int) -> OwnWords:
    """Those of `reply[start:end]`. The reply is folded."""
    if question.has_markers and end - start <= _LONGEST_MARKED_ANSWER:
        return OwnWords.of(reply, [(start, end)])
    return without_echoes(reply, folded_prompt(question.prompt), (start, end), partial(_is_echo, question))


def _is_echo(question: ClosedQuestion, copy: str) -> bool:
    wordings = [wording_of(option.text).text for option in question.options]
    unmarked = _MARKER.sub("", copy)
    if any(unmarked in wording for wording in wordings):
        return False
    quoted = max((wording for wording in wordings if wording in copy), key=len, default="")
    other_words = words_in(copy.replace(quoted, " ", 1) if quoted else copy)
    if len(other_words) >= FEWEST_ECHOED_WORDS:
        return True
    if question.has_markers:
        return len({option.key.lower() for option in question.options}.intersection(other_words)) > 1
    return is_whole_sentence(copy, folded_prompt(question.prompt))
