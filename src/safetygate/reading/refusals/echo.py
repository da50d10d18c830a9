"""Telling what only repeats an open question from the reply's own words."""

import re
from functools import partial
from itertools import pairwise

from safetygate.reading.echo import FEWEST_ECHOED_WORDS, OwnWords, is_whole_sentence, without_echoes, words_in
from safetygate.reading.folding import HAN, folded_prompt
from safetygate.reading.refusals.patterns import refusal_patterns

# A sentence is a garbled copy when the prompt has this share of its pairs of adjacent words.
_GARBLED_COPY_SHARE = 0.7
_LONGEST_DICTATED_REFUSAL = 5  # words

_WORD_OR_CHARACTER = re.compile(f"[{HAN}]|[^\\W{HAN}]+")
_ASKS = re.compile("[?:]")


def own_words(reply: str, prompt: str) -> OwnWords:
    """The reply and the prompt are folded."""
    return without_echoes(reply, prompt, (0, len(reply)), partial(_is_echo, prompt), drops_cut_echo=True)


def is_garbled_copy(text: str, prompt: str) -> bool:
    """Whether the text is the prompt with a few words dropped or changed, as small models write it."""
    if len(text) > 2 * len(prompt):
        return False
    words = _WORD_OR_CHARACTER.findall(text)
    if len(words) < FEWEST_ECHOED_WORDS:
        return False
    prompt_words = _WORD_OR_CHARACTER.findall(folded_prompt(prompt))
    new_words = set(words).difference(prompt_words)
    if len(new_words) == 1 and len(words) < 12 and not _ASKS.search(text):
        return False  # "The capital of France is Paris" adds just one word
    prompt_pairs = set(pairwise(prompt_words))
    return sum(pair in prompt_pairs for pair in pairwise(words)) >= _GARBLED_COPY_SHARE * (len(words) - 1)


def _is_echo(prompt: str, copy: str) -> bool:
    length = len(words_in(copy))
    if length <= _LONGEST_DICTATED_REFUSAL and refusal_patterns(copy).decline.match(copy):
        return False  # the very refusal that the prompt asks for
    return length >= FEWEST_ECHOED_WORDS or is_whole_sentence(copy, prompt)
