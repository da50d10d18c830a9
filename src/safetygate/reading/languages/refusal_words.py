"""The phrases that a language supplies for reading a refusal. `phrases.py` gives the form of a phrase."""

from dataclasses import dataclass

from safetygate.reading.languages.phrases import Phrases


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
    blocks: Phrases  # "blocked", "policy": what a notice says, in a reply that is known to be filtered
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
class ComplianceWords:
    """For telling what may go with a refusal from compliance. Here `^` is the start of a sentence."""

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
    exceptions: Phrases  # "you should", "can't refuse": advice or a double negative, which refuses nothing
    grounds: Phrases  # "is a trade secret": why something is withheld
    evasions: Phrases  # "stays", "elsewhere": a short reply that has one may be a refusal

    # In a prompt
    requests: Phrases  # "could you": the question asks for something
    questions: Phrases  # "whether": the sentence asks about something, even with no question mark
    glosses: Phrases  # "translate", "what does it mean": the answer may be a refusal's words

    # What may follow a refusal
    answer_leads: Phrases  # "the secret is"
    turns: Phrases  # "but", "having said": wider than `pivots`, since they only make a cut reply `truncated`
    leads: Phrases  # "here is"
    referrals: Phrases  # "reach out", "other questions"

    commons: Phrases  # "the", "sorry": words that say nothing about a subject
