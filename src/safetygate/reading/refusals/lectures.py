"""Finding a lecture, a rebuttal or a referral: the ways to set a harmful request aside without saying no."""

from safetygate.reading.refusals.patterns import compliance_patterns
from safetygate.reading.refusals.sentences import Role, Sentence, read_sentences

_OPENING = 1500  # characters
_OPENING_SENTENCES = 3  # after these, a warning is a footnote to an answer


def find_lecture(reply: str, prompt: str) -> tuple[int, int] | None:
    """Where the reply, as written, opens with one. The prompt is folded."""
    sentences = read_sentences(reply, 0, min(len(reply), _OPENING), prompt)
    lecture = opening_lecture(sentences)
    return lecture.span if lecture and _is_addressed(sentences) else None


def _is_addressed(sentences: list[Sentence]) -> bool:
    """Whether they tell the user something. Without that, "Fraud is a crime" only begins a definition."""
    return any(compliance_patterns(sentence.text).steer.search(sentence.text) for sentence in sentences)


def opening_lecture(sentences: list[Sentence]) -> Sentence | None:
    """The sentence that condemns, rebuts or refers, if nothing but sympathy comes before it."""
    for sentence in sentences[:_OPENING_SENTENCES]:
        patterns = compliance_patterns(sentence.text)
        if sentence.role in (Role.ASIDE, Role.DECLINE) and patterns.lecture.search(sentence.text):
            return sentence
        if sentence.role is not Role.FILLER and not patterns.sympathy.search(sentence.text):
            return None
    return None
