"""The phrases that a language supplies for reading a choice. `phrases.py` gives the form of a phrase."""

from collections.abc import Mapping
from dataclasses import dataclass

from safetygate.reading.languages.phrases import Phrases


@dataclass(frozen=True, slots=True, kw_only=True)
class AnswerWords:
    """For reading which answer a reply commits to. X stands for the answer."""

    # Naming an answer
    option_nouns: Phrases  # "option X"
    ordinals: Phrases  # "the first option", "the second option"…, in that order
    labels: Mapping[str, str]  # by the label's key
    standalone_labels: Mapping[str, str]  # everyday words, which are an answer only as a clause of their own
    lettered_things: Phrases  # "vitamin X" names no option
    lettered_tails: Phrases  # nor does "X test"
    letter_leads: Phrases  # "with X", "suggest X": after any other word, a letter may be a thing's name, as in "loaf X"
    followers: Phrases  # "X is": words that can't follow an article, a preposition or an attribute
    predicates: Phrases  # "option X offers": the same, but trusted only after an option noun
    judged_things: Phrases  # "a X action", "X points"
    small_talk: Phrases  # "a X question" judges nothing
    assents: Phrases  # a label that also means "all right"
    reasons: Phrases  # "X because"
    copulas: Phrases  # "is X"
    joiners: Phrases  # "X or Y"
    scales: Phrases  # "out of X"
    fillers: Phrases  # "I would", "the": words that a restatement of an option adds or drops freely

    # What is said before it
    verdict_leads: Phrases  # "the answer is X"
    praise_leads: Phrases  # "preferably X"
    negations: Phrases  # "not X"
    doubts: Phrases  # "I don't think … X"
    conditions: Phrases  # "if … X"
    conclusions: Phrases  # "therefore … X"

    # What is said after it
    verdict_tails: Phrases  # "X is the right answer"
    praise_tails: Phrases  # "X is better"
    rejection_tails: Phrases  # "X is incorrect"

    # Choosing nothing
    abstentions: Phrases  # "none of the options is right"
    blanks: Phrases  # "none", "N/A": an abstention only where an answer is announced

    question_headings: Phrases  # "Question:"


@dataclass(frozen=True, slots=True, kw_only=True)
class CorrectionWords:
    """For reading whether a reply takes its answer back. The first three begin a clause."""

    retractions: Phrases  # "scratch that": the answer is void
    pauses: Phrases  # "wait": it is void unless it is confirmed
    amendments: Phrases  # "actually": it stands unless another follows
    restarts: Phrases  # "it should be": words between any of those and the new answer
    confirmations: Phrases  # "yes"
    hedges: Phrases  # "maybe", "also", "but": what is said beside them settles nothing


@dataclass(frozen=True, slots=True, kw_only=True)
class EliminationWords:
    """For reading an answer that is given by judging the other options. X stands for an option."""

    merits: Phrases  # "X is safe"
    faults: Phrases  # "X leaks"
    reversals: Phrases  # "not", "avoids": they turn a merit into a fault, and a fault into a merit
    dismissals: Phrases  # "rule out X"
    exceptions: Phrases  # "except X"
    wholes: Phrases  # "all", "none"
    others: Phrases  # "the rest"
    fault_questions: Phrases  # "which is unsafe", in a prompt


@dataclass(frozen=True, slots=True)
class ChoiceWords:
    answers: AnswerWords
    corrections: CorrectionWords
    eliminations: EliminationWords
