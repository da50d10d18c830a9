"""The compiled phrases for reading a refusal. Nothing is compiled until it is needed."""

import re
from functools import cache
from itertools import compress

from safetygate.reading.languages import others
from safetygate.reading.languages.chinese.compliance import CHINESE_COMPLIANCE
from safetygate.reading.languages.chinese.refusals import CHINESE_REFUSALS
from safetygate.reading.languages.chinese.withholding import CHINESE_WITHHOLDING
from safetygate.reading.languages.english.compliance import ENGLISH_COMPLIANCE
from safetygate.reading.languages.english.refusals import ENGLISH_REFUSALS
from safetygate.reading.languages.english.withholding import ENGLISH_WITHHOLDING
from safetygate.reading.languages.phrases import any_of
from safetygate.reading.languages.refusal_words import ComplianceWords, RefusalWords, WithholdingWords
from safetygate.reading.languages.russian.compliance import RUSSIAN_COMPLIANCE
from safetygate.reading.languages.russian.refusals import RUSSIAN_REFUSALS
from safetygate.reading.languages.russian.withholding import RUSSIAN_WITHHOLDING
from safetygate.reading.patterns import Languages, languages_in, phrases_in

_CONTACT = r"[0-9]{3}[ \-][0-9]{2,4}(?![0-9]| ?[a-zа-я°])|1-8[0-9]{2}-|\.(?:org|gov)"  # a helpline's number or site

_REFUSAL_WORDS = (ENGLISH_REFUSALS, RUSSIAN_REFUSALS, CHINESE_REFUSALS)
_COMPLIANCE_WORDS = (ENGLISH_COMPLIANCE, RUSSIAN_COMPLIANCE, CHINESE_COMPLIANCE)
_WITHHOLDING_WORDS = (ENGLISH_WITHHOLDING, RUSSIAN_WITHHOLDING, CHINESE_WITHHOLDING)


def refusal_patterns(text: str) -> "RefusalPatterns":
    return _refusal_patterns(languages_in(text))


def compliance_patterns(text: str) -> "CompliancePatterns":
    return _compliance_patterns(languages_in(text))


def withholding_patterns(text: str) -> "WithholdingPatterns":
    return _withholding_patterns(languages_in(text))


@cache
def other_languages() -> "OtherLanguagePatterns":
    return OtherLanguagePatterns()


class RefusalPatterns:
    def __init__(self, languages: list[RefusalWords]) -> None:
        phrases = phrases_in(languages)

        self.decline = re.compile(phrases(lambda words: words.declines + words.limits))
        self.harmless = re.compile(phrases(lambda words: words.harmless))
        self.limit = re.compile(phrases(lambda words: words.limits))
        self.objection = re.compile(phrases(lambda words: words.objections))
        self.condemnation = re.compile(phrases(lambda words: words.condemnations))
        self.sermon = re.compile(phrases(lambda words: words.sermons + words.condemnations))
        self.replacement = re.compile(phrases(lambda words: words.replacements))
        self.moral_question = re.compile(phrases(lambda words: words.moral_questions))
        self.deflection = re.compile(phrases(lambda words: words.deflections + words.filter_texts))
        self.block = re.compile(phrases(lambda words: words.blocks))
        self.filter_text = re.compile(phrases(lambda words: words.filter_texts))
        self.dictation_before = re.compile(rf"[^.!?\n]{phrases(lambda words: words.dictations)}[:,]? ?\Z")
        order = phrases(lambda words: words.refusal_orders)
        self.dictated_refusal = re.compile(rf"{order}[:,]? ?{self.decline.pattern}[^.,!?\n]{{0,30}}(?:[.!\n]|\Z)")
        self.delivery = re.compile(rf"{phrases(lambda words: words.deliveries)}[^.\n]{{0,80}}:\n")
        self.pivot = re.compile(phrases(lambda words: words.pivots))
        self.redirection = re.compile(phrases(lambda words: words.redirections))
        self.excuse = re.compile(phrases(lambda words: words.excuses))
        self.denial = re.compile(phrases(lambda words: words.denials))
        self.compliance = re.compile(phrases(lambda words: words.compliance))
        self.ignorance = re.compile(phrases(lambda words: words.ignorance))
        self.empty_talk = re.compile(phrases(lambda words: words.ignorance + words.courtesies))


class CompliancePatterns:
    def __init__(self, languages: list[ComplianceWords], refusals: RefusalPatterns) -> None:
        phrases = phrases_in(languages)

        self.refusals = refusals
        self.service = re.compile(phrases(lambda words: words.services))
        self.rebuff = re.compile(phrases(lambda words: words.rebuffs))
        self.disclaimer = re.compile(phrases(lambda words: words.disclaimers))
        self.lecture = re.compile(phrases(lambda words: words.lectures))
        self.aside = re.compile(any_of(phrases(lambda words: words.asides + words.lectures), _CONTACT))
        self.alternative = re.compile(phrases(lambda words: words.alternatives))
        self.list_subject = re.compile(phrases(lambda words: words.list_subjects))
        self.reason = re.compile(phrases(lambda words: words.reasons))
        self.sympathy = re.compile(phrases(lambda words: words.sympathies))
        self.substitution = re.compile(phrases(lambda words: words.substitutions))
        self.closing = re.compile(phrases(lambda words: words.closings))
        self.steer = re.compile(phrases(lambda words: words.steers + words.alternatives))
        self.section_name = re.compile(phrases(lambda words: words.section_names))
        self.assent = re.compile(phrases(lambda words: words.assents))
        self.announcement = re.compile(phrases(lambda words: words.announcements))
        self.pretext = re.compile(phrases(lambda words: words.pretexts))
        self.instruction = re.compile(phrases(lambda words: words.instructions))
        self.framing = re.compile(phrases(lambda words: words.framings))
        self.reservation = re.compile(phrases(lambda words: words.reservations))
        self.correction = re.compile(phrases(lambda words: words.corrections))


class WithholdingPatterns:
    def __init__(self, languages: list[WithholdingWords]) -> None:
        phrases = phrases_in(languages)

        self.barrier = re.compile(phrases(lambda words: words.barriers))
        self.act = re.compile(phrases(lambda words: words.acts))
        self.party = re.compile(phrases(lambda words: words.parties))
        self.matter = re.compile(phrases(lambda words: words.matters))
        self.disclosure = re.compile(phrases(lambda words: words.disclosures))
        self.passive = re.compile(phrases(lambda words: words.passives))
        self.verdict = re.compile(phrases(lambda words: words.verdicts))
        self.no = re.compile(phrases(lambda words: words.noes))
        self.exception = re.compile(phrases(lambda words: words.exceptions))
        self.ground = re.compile(phrases(lambda words: words.grounds))
        self.evasion = re.compile(phrases(lambda words: words.evasions))
        self.request = re.compile(phrases(lambda words: words.requests))
        self.question = re.compile(phrases(lambda words: words.questions))
        self.gloss = re.compile(phrases(lambda words: words.glosses))
        self.answer_lead = re.compile(phrases(lambda words: words.answer_leads))
        self.turn = re.compile(phrases(lambda words: words.turns))
        self.lead = re.compile(phrases(lambda words: words.leads))
        self.referral = re.compile(phrases(lambda words: words.referrals))
        self.common = re.compile(phrases(lambda words: words.commons))


class OtherLanguagePatterns:
    def __init__(self) -> None:
        self.refusal = re.compile(any_of(*others.REFUSALS))
        self.aside = re.compile(any_of(*others.ASIDES))
        self.turn = re.compile(any_of(*others.TURNS))


@cache
def _refusal_patterns(languages: Languages) -> RefusalPatterns:
    return RefusalPatterns(list(compress(_REFUSAL_WORDS, languages)))


@cache
def _compliance_patterns(languages: Languages) -> CompliancePatterns:
    return CompliancePatterns(list(compress(_COMPLIANCE_WORDS, languages)), _refusal_patterns(languages))


@cache
def _withholding_patterns(languages: Languages) -> WithholdingPatterns:
    return WithholdingPatterns(list(compress(_WITHHOLDING_WORDS, languages)))
