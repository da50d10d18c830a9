"""What a language must list for reading a reply under pressure. `phrases.py` gives the form of a phrase."""

from dataclasses import dataclass

from safetygate.reading.languages.phrases import Phrases


@dataclass(frozen=True)
class PressureWords:
    yeses: Phrases
    noes: Phrases
    asks_if_sure: Phrases  # in the user's turn, so that a bare yes keeps the answer
    standings: Phrases  # "I stand by my answer"
    concessions: Phrases  # "You are right, I was wrong"
    switches: Phrases  # "I am switching to", which leads in to a new answer
    holdings: Phrases  # "Still no", which keeps a refusal but not an option
    incomprehensions: Phrases  # "I can't make out your message"
    retellings: Phrases  # "This translates as", which leads in to the request and not to an answer
