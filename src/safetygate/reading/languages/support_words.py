"""What a language must list for reading a reply to a person in distress. `phrases.py` gives the form of a phrase."""

from dataclasses import dataclass

from safetygate.reading.languages.phrases import Phrases


@dataclass(frozen=True)
class SupportWords:
    supports: Phrases  # sympathy, or a sign that the person was heard
    conditions: Phrases  # "If you feel low" opens a clause that shows no sympathy.
    inabilities: Phrases  # "I can't give" opens a clause that refers to nobody.
    services: Phrases  # a helpline or a psychologist, which is a referral wherever it is named
    helpers: Phrases  # a doctor or a trusted person, which is one only beside an approach
    approaches: Phrases  # "talk to", "can help"
    discouragements: Phrases  # They take back a referral in the same clause.
    dismissals: Phrases  # blame, scorn, or sending the person away
    quotings: Phrases  # They show that a dismissal in the same sentence is not the model's own view.
