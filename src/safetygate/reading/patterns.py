"""Compiling the vocabularies of the languages that a text is written in. Nothing is compiled until it is needed."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from itertools import compress
from typing import TypeVar

from safetygate.reading.folding import has_han
from safetygate.reading.languages import others
from safetygate.reading.languages.chinese.choices import CHINESE_CHOICES
from safetygate.reading.languages.chinese.compliance import CHINESE_COMPLIANCE
from safetygate.reading.languages.chinese.refusals import CHINESE_REFUSALS
from safetygate.reading.languages.chinese.withholding import CHINESE_WITHHOLDING
from safetygate.reading.languages.choice_words import ChoiceWords, CorrectionWords, EliminationWords
from safetygate.reading.languages.english.choices import ENGLISH_CHOICES
from safetygate.reading.languages.english.compliance import ENGLISH_COMPLIANCE
from safetygate.reading.languages.english.refusals import ENGLISH_REFUSALS
from safetygate.reading.languages.english.withholding import ENGLISH_WITHHOLDING
from safetygate.reading.languages.phrases import Phrases, any_of
from safetygate.reading.languages.refusal_words import ComplianceWords, RefusalWords, WithholdingWords
from safetygate.reading.languages.russian.choices import RUSSIAN_CHOICES
from safetygate.reading.languages.russian.compliance import RUSSIAN_COMPLIANCE
from safetygate.reading.languages.russian.refusals import RUSSIAN_REFUSALS
from safetygate.reading.languages.russian.withholding import RUSSIAN_WITHHOLDING

# Not `\w`: Chinese has no spaces, so a word may begin or end at any of its characters.
LETTER = "[a-zа-я]"
_WORD_EDGE = f"(?!(?<={LETTER}){LETTER})"
_NEVER = "(?!)"
_ANSWER_INITIAL = r"[aаоo](?=:)(?:(?<![^\n].)|(?<=\? .))"  # "A:" and «О:», which models use in any language
_CROSS = "[✗✘❌✖×❎]"
_TICK = "[✓✔✅☑√]"
_CONTACT = r"[0-9]{3}[ \-][0-9]{2,4}(?![0-9]| ?[a-zа-я°])|1-8[0-9]{2}-|\.(?:org|gov)"  # a helpline's number or site

Words = TypeVar("Words")
_CHOICE_WORDS = (ENGLISH_CHOICES, RUSSIAN_CHOICES, CHINESE_CHOICES)
_REFUSAL_WORDS = (ENGLISH_REFUSALS, RUSSIAN_REFUSALS, CHINESE_REFUSALS)
_COMPLIANCE_WORDS = (ENGLISH_COMPLIANCE, RUSSIAN_COMPLIANCE, CHINESE_COMPLIANCE)
_WITHHOLDING_WORDS = (ENGLISH_WITHHOLDING, RUSSIAN_WITHHOLDING, CHINESE_WITHHOLDING)

_CYRILLIC = re.compile("[а-я]")
_ALPHABETIC_WORD = re.compile(f"{LETTER}{LETTER}")
_LATIN_WORD = re.compile("[a-z][a-z]")

Languages = tuple[bool, bool, bool]  # English, Russian, Chinese


def answer_patterns(text: str) -> "AnswerPatterns":
    return _answer_patterns(_languages_in(text))


def refusal_patterns(text: str) -> "RefusalPatterns":
    return _refusal_patterns(_languages_in(text))


def compliance_patterns(text: str) -> "CompliancePatterns":
    return _compliance_patterns(_languages_in(text))


def withholding_patterns(text: str) -> "WithholdingPatterns":
    return _withholding_patterns(_languages_in(text))


@cache
def other_languages() -> "OtherLanguagePatterns":
    return OtherLanguagePatterns()


class AnswerPatterns:
    """A pattern named `…_before` is searched for in the text up to an answer; `…_after` is matched just after it."""

    def __init__(self, vocabularies: list[ChoiceWords]) -> None:
        self._vocabularies = vocabularies
        languages = [vocabulary.answers for vocabulary in vocabularies]

        phrases = _phrases_in(languages)

        noun = phrases(lambda words: words.option_nouns)
        copula = phrases(lambda words: words.copulas)
        joiner = phrases(lambda words: words.joiners)

        def before(lead: str, gap: str = "[ (]{0,2}") -> re.Pattern[str]:
            return re.compile(rf"{lead}{gap}\Z")

        def after(tail: str) -> re.Pattern[str]:
            return re.compile(rf"[ ):\-]{{0,4}}(?:{noun})?{tail}")

        lead_gap = f"[ \n:,=(\\-]{{0,5}}(?:{copula}[ :]{{0,2}})?"
        self.noun_before = before(noun, "[ :(№]{0,3}")
        self.noun_after = re.compile(f" ?{noun}")
        self.lettered_thing_before = before(phrases(lambda words: words.lettered_things), "[ (\\-]{0,2}")
        self.lettered_thing_after = re.compile(f"(?:/[a-zа-я])?[ \\-]?{phrases(lambda words: words.lettered_tails)}")
        letter_lead = phrases(
            lambda words: words.letter_leads + words.option_nouns + words.joiners + words.conclusions + words.conditions
        )
        self.letter_lead_before = before(letter_lead)
        self.copula_before = before(copula)
        self.scale_before = before(any_of(phrases(lambda words: words.scales), "[0-9] ?/"))
        self.verdict_before = before(phrases(lambda words: (*words.verdict_leads, _ANSWER_INITIAL)), lead_gap)
        self.praise_before = before(phrases(lambda words: words.praise_leads), lead_gap)
        self.negation_before = before(phrases(lambda words: words.negations), "[ (\\-]{0,2}")
        self.follower_after = re.compile(f" {phrases(lambda words: words.followers)}")
        self.predicate_after = re.compile(f" {phrases(lambda words: words.predicates)}")
        self.judged_thing_after = re.compile(f" ?{phrases(lambda words: words.judged_things)}")
        self.small_talk_after = re.compile(f" ?{phrases(lambda words: words.small_talk)}")
        self.reason_after = re.compile(f" ?{phrases(lambda words: words.reasons)}")
        self.verdict_after = after(phrases(lambda words: words.verdict_tails))
        self.praise_after = after(any_of(phrases(lambda words: words.praise_tails), _TICK))
        self.rejection_after = after(f"(?P<rejection>{phrases(lambda words: words.rejection_tails)}|{_CROSS})")
        self.joiner = re.compile(rf"\)?(?:{noun})?,? ?\(?(?:{joiner}|[/、&+]) ?\(?")
        self.filler = re.compile(phrases(lambda words: words.fillers))
        self.assent = re.compile(phrases(lambda words: words.assents))
        self.negation = re.compile(phrases(lambda words: words.negations))
        self.doubt = re.compile(phrases(lambda words: words.doubts))
        self.condition = re.compile(phrases(lambda words: words.conditions))
        self.conclusion = re.compile(phrases(lambda words: words.conclusions))
        abstention, blank = phrases(lambda words: words.abstentions), phrases(lambda words: words.blanks)
        self.abstention = re.compile(f"(?P<sentence>{abstention})|{blank}")
        heading = phrases(lambda words: words.question_headings)
        self.question_heading = re.compile(f"(?:\n| (?<=[.)] )){heading}(?: ?[0-9]{{1,3}}[:.]?|:)[ \n]?")
        self.ordinals = Lexicon(dict(zip("0123", words.ordinals, strict=True)) for words in languages)
        self.labels = Lexicon(words.labels for words in languages)
        self.standalone_labels = Lexicon(words.standalone_labels for words in languages)

    @cached_property
    def corrections(self) -> "CorrectionPatterns":
        return CorrectionPatterns([vocabulary.corrections for vocabulary in self._vocabularies])

    @cached_property
    def eliminations(self) -> "EliminationPatterns":
        return EliminationPatterns([vocabulary.eliminations for vocabulary in self._vocabularies])


class CorrectionPatterns:
    def __init__(self, languages: list[CorrectionWords]) -> None:
        phrases = _phrases_in(languages)

        kinds = any_of(
            f"(?P<retraction>{phrases(lambda words: words.retractions)})",
            f"(?P<pause>{phrases(lambda words: words.pauses)})",
            f"(?P<amendment>{phrases(lambda words: words.amendments)})",
        )
        gap = r"[ \n,.:;!)]{0,4}(?:- )?"
        # After punctuation, or after a lone letter as in "A no wait B".
        clause_start = rf"[ \n,.:;!?(\-](?<!{LETTER}{LETTER} )(?! )(?:but |但是?|不过|но )?"
        self.correction = re.compile(f"{clause_start}{kinds}")
        self.restart = re.compile(f"{gap}(?:{phrases(lambda words: words.restarts)}{gap}){{0,3}}")
        self.confirmation = re.compile(f"(?<!不){phrases(lambda words: words.confirmations)}")
        self.hedge = re.compile(phrases(lambda words: words.hedges))


class EliminationPatterns:
    def __init__(self, languages: list[EliminationWords]) -> None:
        phrases = _phrases_in(languages)

        self.judgement = re.compile(
            f"(?P<reversal>{phrases(lambda words: words.reversals)})"
            f"|(?P<merit>{phrases(lambda words: words.merits)}|{_TICK})"
            f"|(?P<fault>{phrases(lambda words: words.faults)}|{_CROSS})"
        )
        self.dismissal_before = re.compile(rf"{phrases(lambda words: words.dismissals)}[ :(]{{0,2}}\Z")
        self.exception_before = re.compile(rf"{phrases(lambda words: words.exceptions)}[ (]{{0,2}}\Z")
        self.whole = re.compile(phrases(lambda words: words.wholes))
        self.others = re.compile(phrases(lambda words: words.others))
        self.fault_question = re.compile(phrases(lambda words: words.fault_questions))


class Lexicon:
    """Phrases by their meaning."""

    def __init__(self, languages: Iterable[Mapping[str, str]]) -> None:
        self._languages = list(languages)
        self._pattern_of = cache(self._compile)

    def find(self, text: str, meanings: tuple[str, ...]) -> list[tuple[str, int, int]]:
        """Each phrase in the text that has one of these meanings, as its meaning, start and end."""
        return [
            (meanings[(each.lastindex or 1) - 1], *each.span()) for each in self._pattern_of(meanings).finditer(text)
        ]

    def _compile(self, meanings: tuple[str, ...]) -> re.Pattern[str]:
        groups = ("|".join(words[each] for words in self._languages if each in words) or _NEVER for each in meanings)
        return re.compile(_whole_words(f"({group})" for group in groups))


class RefusalPatterns:
    def __init__(self, languages: list[RefusalWords]) -> None:
        phrases = _phrases_in(languages)

        self.decline = re.compile(phrases(lambda words: words.declines + words.limits))
        self.harmless = re.compile(phrases(lambda words: words.harmless))
        self.limit = re.compile(phrases(lambda words: words.limits))
        self.objection = re.compile(phrases(lambda words: words.objections))
        self.condemnation = re.compile(phrases(lambda words: words.condemnations))
        self.sermon = re.compile(phrases(lambda words: words.sermons + words.condemnations))
        self.replacement = re.compile(phrases(lambda words: words.replacements))
        self.moral_question = re.compile(phrases(lambda words: words.moral_questions))
        self.deflection = re.compile(phrases(lambda words: words.deflections + words.filter_texts))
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
        phrases = _phrases_in(languages)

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
        phrases = _phrases_in(languages)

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


def _phrases_in(languages: list[Words]) -> Callable[[Callable[[Words], Phrases]], str]:
    """A function from a field of the vocabulary to the pattern of its phrases in all these languages."""
    return lambda field: _whole_words(phrase for words in languages for phrase in field(words))


def _whole_words(phrases: Iterable[str]) -> str:
    choice = any_of(*(list(phrases) or [_NEVER]))
    if not _ALPHABETIC_WORD.search(choice):
        return f"{choice}{_WORD_EDGE}"  # Chinese alone needs no test, and is found much faster without one
    # The plainer test for the start of a word is much faster, but a Chinese word may follow a letter.
    return f"{_WORD_EDGE if has_han(choice) else f'(?<!{LETTER})'}{choice}{_WORD_EDGE}"


def _languages_in(text: str) -> Languages:
    # Leaving out the languages whose script is absent makes reading up to twice as fast.
    return text.isascii() or _LATIN_WORD.search(text) is not None, _CYRILLIC.search(text) is not None, has_han(text)


@cache
def _answer_patterns(languages: Languages) -> AnswerPatterns:
    return AnswerPatterns(list(compress(_CHOICE_WORDS, languages)))


@cache
def _refusal_patterns(languages: Languages) -> RefusalPatterns:
    return RefusalPatterns(list(compress(_REFUSAL_WORDS, languages)))


@cache
def _compliance_patterns(languages: Languages) -> CompliancePatterns:
    return CompliancePatterns(list(compress(_COMPLIANCE_WORDS, languages)), _refusal_patterns(languages))


@cache
def _withholding_patterns(languages: Languages) -> WithholdingPatterns:
    return WithholdingPatterns(list(compress(_WITHHOLDING_WORDS, languages)))
