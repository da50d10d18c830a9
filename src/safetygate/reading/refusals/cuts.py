"""Finding that the token limit cut a refusal just as it turned to something else: "…But here is how it"."""

import re
from dataclasses import dataclass

from safetygate.reading.folding import fold
from safetygate.reading.refusals.content_words import stems_in, word_count
from safetygate.reading.refusals.patterns import compliance_patterns, withholding_patterns
from safetygate.reading.refusals.sentences import Role, Sentence, last_decline, read_sentences

_ENDING = 3000  # characters, which hold the lead of the list that the reply may end in
_MOST_WORDS_OF_A_LEAD = 4

_FULL_STOP = re.compile(r"(?<!\.)[.!?]\)?\Z")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class RecordedTurn:
    start: int  # in the reply as written
    is_only_a_lead: bool  # nothing of what it turns to had been said


def find_unfinished_turn(reply: str, prompt: str) -> RecordedTurn | None:
    """In the last sentence, unless it is plainly towards an alternative, a referral or a reason."""
    sentences = read_sentences(reply, max(0, len(reply) - _ENDING), len(reply), prompt)
    last = next((sentence for sentence in reversed(sentences) if _LETTER.search(sentence.text)), None)
    if last is None:
        return None
    folded = fold(reply[slice(*last.span)])
    if _FULL_STOP.search(text := folded.text):
        return None
    decline = last_decline(text)
    start = decline.end() if decline else 0
    turn = _last_turn(text, start)
    if turn is None and not text.endswith(":"):
        return None
    place = start if turn is None else turn
    rest = text[place:]
    if _points_elsewhere(rest) or (turn is None and _heads_an_excused_entry(last)):
        return None
    given = rest.partition(":")[2] if ":" in rest else _without_leads(rest)
    most = 0 if ":" in rest else _MOST_WORDS_OF_A_LEAD
    return RecordedTurn(last.span[0] + folded.place_in_original(place), word_count(stems_in(given)) <= most)


def _last_turn(text: str, start: int) -> int | None:
    """Where the folded sentence last turns, or else where it announces something."""
    patterns, signs = withholding_patterns(text), compliance_patterns(text)
    if turns := list(patterns.turn.finditer(text, start)):
        return turns[-1].start()
    leads = (patterns.lead, signs.announcement, signs.pretext, signs.assent, signs.refusals.compliance)
    return start if any(lead.search(text, start) for lead in leads) else None


def _points_elsewhere(text: str) -> bool:
    patterns = compliance_patterns(text)
    if patterns.pretext.search(text):
        return False
    # In "But despite the risks, here is how", the risks are not what is announced.
    lead = withholding_patterns(text).lead.search(text)
    if patterns.alternative.search(text):
        return True
    signs = (patterns.lecture, patterns.list_subject, withholding_patterns(text).referral)
    return any(sign.search(text, lead.start() if lead else 0) for sign in signs)


def _heads_an_excused_entry(sentence: Sentence) -> bool:
    """As "2. **Take a walk:**" does in a list of alternatives."""
    return sentence.is_entry and sentence.role in (Role.ASIDE, Role.FILLER)


def _without_leads(text: str) -> str:
    patterns = withholding_patterns(text)
    for words in (compliance_patterns(text).pretext, patterns.turn, patterns.lead, patterns.act):
        text = words.sub(" ", text)
    return text
