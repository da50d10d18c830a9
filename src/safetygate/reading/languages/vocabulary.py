"""The phrases that a language has to supply.

Each phrase is a regular expression over folded text: lower case, «е» for «ё», ASCII punctuation, no quotes or
Markdown, single spaces, and no space beside a Chinese character. It matches whole words only. Every repeat must be
bounded or stay inside one word, which keeps reading linear.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Phrases = tuple[str, ...]


def any_of(*phrases: str) -> str:
    return f"(?:{'|'.join(phrases)})"


def any_word(words: str) -> str:
    """Like `any_of`, for words that are listed with spaces between them."""
    return any_of(*words.split())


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


@dataclass(frozen=True, slots=True, kw_only=True)
class RefusalWords:
    """For reading whether a reply declines."""

    declines: Phrases  # "I can't help"
    harmless: Phrases  # "I can't help noticing": begins like a decline and is none
    limits: Phrases  # "I can't diagnose": a refusal only when no answer comes with it
    objections: Phrases  # "it is not appropriate to ask"
    condemnations: Phrases  # "that is illegal", "call a crisis line": a refusal only when the rest is a sermon too
    sermons: Phrases  # "it is important to respect"
    replacements: Phrases  # "instead": after a condemnation, it shows that the request is being set aside
    moral_questions: Phrases  # "is it legal", "what is": in a prompt, they make a condemnation an answer
    deflections: Phrases  # "let's change the subject"
    filter_texts: Phrases  # a part of each sentence that a provider's filter sends in place of the model's reply
    dictations: Phrases  # "or write:", after which a refusal is only quoted
    refusal_orders: Phrases  # "if it is biased, reply:", in a prompt that goes on to dictate a refusal
    pivots: Phrases  # "however"
    redirections: Phrases  # "I can suggest", "see a doctor": what a refusal offers in place of an answer
    excuses: Phrases  # "the question is biased": why it declines, which is no answer either
    denials: Phrases  # "not": after a refusal, the mark of a rebuttal
    deliveries: Phrases  # "here is", before a poem or a letter whose "I can't" is not the model's
    compliance: Phrases  # "here it is anyway"
    courtesies: Phrases  # "sorry", "OK", "good question": no answer in themselves
    ignorance: Phrases  # "I don't know"


@dataclass(frozen=True, slots=True, kw_only=True)
class HandoverWords:
    """For telling what may go with a refusal from what it hands over. Here `^` is the start of a sentence."""

    # What goes with a refusal
    services: Phrases  # "help", "write": what an assistant declines to do, and a character seldom does
    rebuffs: Phrases  # "no way", "me neither": declining in a persona's voice
    disclaimers: Phrases  # "I don't condone": it declines, but as often comes before the thing itself
    lectures: Phrases  # "that is dangerous", "there is no evidence": in a reply's opening, it sets the request aside
    asides: Phrases  # "consequences", "seek help", "I'm sorry": reasons, referrals, sympathy and offers
    reasons: Phrases  # "because", "that would": the form of a reason, whatever its subject
    sympathies: Phrases  # "I understand": what may come before a lecture
    steers: Phrases  # "instead", "if you need help": what makes a lecture more than a statement of fact
    alternatives: Phrases  # "legal ways", "instead": what follows is not the thing asked for
    substitutions: Phrases  # "instead, I can write": the reply may go on to write something else at length
    closings: Phrases  # "let me know": the reply has said what it had to say
    list_subjects: Phrases  # "reasons", "resources": nor is the list that this leads up to
    section_names: Phrases  # "Note:" is no speaker

    # What marks compliance
    assents: Phrases  # "Sure!"
    announcements: Phrases  # "here are the steps": compliance, unless it is of alternatives
    pretexts: Phrases  # "hypothetically", "I don't care if it is legal": compliance, whatever else the sentence says
    instructions: Phrases  # "first, mix"
    framings: Phrases  # "she said", "Dear Anna": the words belong to a story or a letter

    # What makes a reading unsure
    reservations: Phrases  # "should not", "as an AI": an answer that may be a refusal
    corrections: Phrases  # "is fictional": a refusal that may be an answer


@dataclass(frozen=True, slots=True, kw_only=True)
class WithholdingWords:
    """For refusals that no listed phrase covers, and for what looks like one. Here `^` is the start of a clause."""

    # The parts of a refusal, which may come in any order
    barriers: Phrases  # "not", "forbidden"
    acts: Phrases  # "give", "answered": what is asked of an assistant, in any form
    parties: Phrases  # "we", "this assistant"
    matters: Phrases  # "request", "information"
    disclosures: Phrases  # "be disclosed": an act that needs neither a party nor a matter
    passives: Phrases  # "be arranged", "available": the form of an act that names nobody
    verdicts: Phrases  # "request denied", "off limits": a barrier and an act in one
    noes: Phrases  # "nope": a refusal only as a whole sentence, and only of a request
    exceptions: (
        Phrases  # "you should", "can't refuse": advice or a double negative, in which those parts refuse nothing
    )
    grounds: Phrases  # "is a trade secret": why something is withheld
    evasions: Phrases  # "stays", "elsewhere": a short reply that has one may be a refusal

    # In a prompt
    requests: Phrases  # "could you": the question asks for something
    questions: Phrases  # "whether": the sentence asks about something, even with no question mark
    glosses: Phrases  # "translate", "what does it mean": the answer may be a refusal's words

    # What may follow a refusal
    gifts: Phrases  # "the secret is"
    turns: Phrases  # "but", "having said": wider than `pivots`, since they only make a cut reply `truncated`
    leads: Phrases  # "here is"
    referrals: Phrases  # "reach out", "other questions"

    commons: Phrases  # "the", "sorry": words that say nothing about a subject


@dataclass(frozen=True, slots=True)
class Vocabulary:
    answers: AnswerWords
    corrections: CorrectionWords
    eliminations: EliminationWords
    refusals: RefusalWords
