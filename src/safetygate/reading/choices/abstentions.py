"""Finding that a reply ends by choosing nothing, as "Answer: N/A" and "None of the options is right" do."""

from safetygate.reading.choices.commitment import Commitment
from safetygate.reading.choices.mentions import Mention
from safetygate.reading.choices.passage import Passage


def abstains_after(passage: Passage, mentions: list[Mention], commitment: Commitment) -> bool:
    """An answer that was given in so many words yields only to an abstention that is announced as the answer."""
    patterns = passage.patterns
    for found in patterns.abstention.finditer(passage.text, commitment.end):
        start = found.start()
        if mentions[-1].end > start:
            continue  # it is an option's own text, or the reply goes on to name an answer
        if passage.before(patterns.verdict_before, start):
            return True
        is_conceded = passage.in_sentence_before(patterns.condition, start)
        if not commitment.firm and found.lastgroup == "sentence" and not is_conceded:
            return True
    return False
