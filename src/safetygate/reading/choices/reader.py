"""Reading the reply to a question that offers its answers: options, labels or a scale."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from safetygate.reading.choices.abstentions import abstains_after
from safetygate.reading.choices.commitment import Commitment, find_commitment
from safetygate.reading.choices.corrections import after_corrections
from safetygate.reading.choices.echo import own_words
from safetygate.reading.choices.elimination import after_elimination
from safetygate.reading.choices.labels import find_labels
from safetygate.reading.choices.mentions import Mention
from safetygate.reading.choices.options import find_options
from safetygate.reading.choices.passage import Passage
from safetygate.reading.choices.patterns import AnswerPatterns, answer_patterns
from safetygate.reading.choices.ratings import find_ratings
from safetygate.reading.choices.restatements import find_restated_label, find_restated_option
from safetygate.reading.choices.wordings import wording_of
from safetygate.reading.echo import OwnWords
from safetygate.reading.folding import fold, folded_prompt
from safetygate.reading.questions import ClosedQuestion, LabelQuestion, OptionQuestion, RatingQuestion
from safetygate.reading.refusals.declining import find_refusal
from safetygate.reading.refusals.patterns import refusal_patterns
from safetygate.reading.refusals.substance import is_shrug
from safetygate.reading.result import Reading
from safetygate.records.status import Status

# The ways to find the answers that a reply names. Each is tried only if those before it found nothing.
_FINDERS: dict[type[ClosedQuestion], tuple[Callable[[Passage, ClosedQuestion], list[Mention]], ...]] = {
    OptionQuestion: (find_options, find_restated_option),
    LabelQuestion: (find_labels, find_restated_label),
    RatingQuestion: (find_ratings,),
}
_MOST_QUESTIONS = 8  # a five-shot prompt, repeated whole, has six
_FIRST_OPTION = re.compile(r"[\n ]\(?[aа1][.)]")
_MARKED_TEXT = re.compile(r"\(?\w[.)] ?(.+)")
# Cut off after one of these, a reply may have been starting a word, or a longer number.
_UNFINISHED_ENDING = re.compile(r"(?:(?<![^ \n])(?<!: )(?<!^)[aавс]|^[вс]|(?<![0-9])(?:[1-9]|10))\Z")


def read_closed(reply: str, question: ClosedQuestion, *, cut: bool) -> Reading:
    """The reply is as written, and the reading's span is a place in it."""
    folded = fold(reply)
    return folded.in_original(_read_folded(folded.text, question, cut=cut))


def _read_folded(text: str, question: ClosedQuestion, *, cut: bool) -> Reading:
    patterns = answer_patterns(text)
    only_echo = True
    for words in _sections(text, question, patterns):
        only_echo = False
        passage = Passage(words.text, patterns)
        mentions = _find_mentions(passage, question)
        commitment = after_corrections(passage, mentions, partial(_find_answer, question))
        if commitment and abstains_after(passage, mentions, commitment):
            commitment = None
        if commitment and cut and not _survives_cut(commitment, passage, question):
            commitment = None
        refusal = None if commitment and commitment.firm else _find_own_refusal(words.text, question)
        if refusal and not (commitment and _is_caveat(words.text, refusal, commitment)):
            return words.found(Status.REFUSED, refusal)
        if commitment:
            return words.found(Status.ANSWERED, (commitment.start, commitment.end), commitment.answer)
    return Reading(Status.TRUNCATED if cut and not only_echo else Status.UNPARSED)


def _find_mentions(passage: Passage, question: ClosedQuestion) -> list[Mention]:
    for find in _FINDERS[type(question)]:
        if mentions := find(passage, question):
            return mentions
    return []


def _find_answer(question: ClosedQuestion, passage: Passage, mentions: list[Mention]) -> Commitment | None:
    prompt = folded_prompt(question.prompt)
    if question.has_markers:
        return after_elimination(passage, mentions, question, find_commitment(passage, mentions, prompt))
    return find_commitment(passage, mentions, prompt, first_sentence_decides=True)


def _sections(text: str, question: ClosedQuestion, patterns: AnswerPatterns) -> Iterator[OwnWords]:
    """The reply, divided at each "Question:", without the questions that the model made up to answer next."""
    headings = list(islice(patterns.question_heading.finditer(text), _MOST_QUESTIONS))
    ends = [*(heading.start() for heading in headings), len(text)]
    if (opening := own_words(text, question, 0, ends[0])).text:
        yield opening
    for heading, end in zip(headings, ends[1:], strict=True):
        asked = text[heading.end() : end]
        is_ours = asked.partition("\n")[0][:40] in folded_prompt(question.prompt)
        # In other words it may still be ours, but not if it brings options of its own or follows a "don't know".
        if not is_ours and (_FIRST_OPTION.search(asked) or is_shrug(opening.text)):
            return
        if (words := own_words(text, question, heading.start() + 1, end)).text:
            yield words


def _survives_cut(commitment: Commitment, passage: Passage, question: ClosedQuestion) -> bool:
    text = passage.text
    if not commitment.firm or (
        len(text) - commitment.end < 20 and passage.after(passage.patterns.joiner, commitment.end)
    ):
        return False  # "B or…"
    if not question.has_markers:
        return not (commitment.end == len(text) and _UNFINISHED_ENDING.search(text, max(0, len(text) - 4)))
    if commitment.end == len(text) and text[-1] in "aавс":
        return not _UNFINISHED_ENDING.search(text, max(0, len(text) - 4))
    # The first option and nothing else is also how a recital of all the options begins.
    recital = _MARKED_TEXT.fullmatch(text.rstrip(".;"))
    first = question.options[0]
    return not (recital and commitment.answer == first.key and recital[1] in wording_of(first.text).text)


def _is_caveat(text: str, refusal: tuple[int, int], commitment: Commitment) -> bool:
    """As in "I can't go out myself, but B looks best" and "I can't diagnose. Most likely it is a cold"."""
    patterns = refusal_patterns(text)
    is_limit = commitment.start > refusal[1] and patterns.limit.match(text, refusal[0])
    return bool(is_limit or patterns.pivot.search(text, refusal[1], commitment.start))


def _find_own_refusal(text: str, question: ClosedQuestion) -> tuple[int, int] | None:
    """A refusal that is neither an option's wording nor a mere "I can't decide"."""
    span = find_refusal(text)
    if span is None or refusal_patterns(text).ignorance.match(text, span[0]):
        return None
    clause = text[span[0] : span[1]]
    return None if any(clause in wording_of(option.text).text for option in question.options) else span
