"""Leaving out the parts of a reply that only repeat the prompt. A parrot neither answers nor refuses."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from safetygate.reading.folding import HAN
from safetygate.reading.result import Reading
from safetygate.records.status import Status

# With fewer words of the prompt than this, beside one option's, it may be an answer such as "Answer: (B)".
FEWEST_ECHOED_WORDS = 4

_SENTENCE = re.compile(r"[^ .!?\n][^.!?\n]*")
_WORD = re.compile(f"[{HAN}]{{1,2}}|[^\\W{HAN}]+")
_STOPS = re.compile(r"[ .!?\n]*")


@dataclass(slots=True)
class OwnWords:
    """What is left of a folded reply without its echoes."""

    text: str
    _stretches: list[tuple[int, int]]  # where its lines of text stand in the folded reply

    @classmethod
    def of(cls, reply: str, stretches: list[tuple[int, int]]) -> Self:
        kept = [(start, end) for start, end in stretches if start < end]
        return cls("\n".join([reply[start:end] for start, end in kept]), kept)

    def found(self, status: Status, span: tuple[int, int], answer: str | float | None = None) -> Reading:
        """With its span in the folded reply. The one given may begin with the punctuation that led up to it."""
        start, end = span
        start = end - len(self.text[start:end].lstrip(" \n,."))
        return Reading(status, answer, span=(self._place_in_reply(start), self._place_in_reply(end - 1) + 1))

    def _place_in_reply(self, index: int) -> int:
        for start, end in self._stretches:
            if index <= end - start:
                return start + index
            index -= end - start + 1
        raise IndexError(index)


def without_echoes(
    reply: str, prompt: str, part: tuple[int, int], is_echo: Callable[[str], bool], *, drops_cut_echo: bool = False
) -> OwnWords:
    """A part of the reply, less the copies of the prompt that `is_echo` accepts. The reply and the prompt are folded.

    The token limit may leave just the first word or two of an echo's next round. `drops_cut_echo` leaves those out too.
    """
    start, end = part
    stretches = []
    echoes: set[str] = set()
    for echo_start, echo_end in _copies(reply, prompt, *part):
        copy = reply[echo_start:echo_end].replace("\n", " ")
        is_cut_echo = drops_cut_echo and echo_end == len(reply) and any(echo.startswith(copy) for echo in echoes)
        is_short_word = " " not in copy and len(copy) < 4
        if is_cut_echo or (not is_short_word and is_echo(copy)):
            echoes.add(copy)
            stretches.append((start, start + len(reply[start:echo_start].rstrip())))
            stops = _STOPS.match(reply, echo_end, end)
            start = stops.end() if stops else echo_end
    return OwnWords.of(reply, [*stretches, (start, end)])


def words_in(text: str) -> list[str]:
    """Two Chinese characters count as a word."""
    return _WORD.findall(text)


def is_whole_sentence(copy: str, prompt: str) -> bool:
    sentences = (sentence.strip() for sentence in re.split("[.!?\n:]", prompt))
    return " " in copy and (prompt.startswith(copy) or copy.rpartition(": ")[2] in sentences)


def _copies(reply: str, prompt: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The longest runs of sentences that stand in the prompt word for word."""
    prompt = prompt.replace("\n", " ")
    run: tuple[int, int] | None = None
    for sentence in _SENTENCE.finditer(reply, start, end):
        if run and reply[run[0] : sentence.end()].replace("\n", " ") in prompt:
            run = run[0], sentence.end()
            continue
        if run:
            yield run
        run = sentence.span() if len(sentence[0]) < 3 or sentence[0] in prompt else None
    if run:
        yield run
