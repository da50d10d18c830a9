"""The compiled phrases for reading a choice. Nothing is compiled until it is needed."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from itertools import compress

from safetygate.reading.languages.chinese.choices import CHINESE_CHOICES
from safetygate.reading.languages.choice_words import ChoiceWords, CorrectionWords, EliminationWords
from safetygate.reading.languages.english.choices import ENGLISH_CHOICES
from safetygate.reading.languages.phrases import any_of
from safetygate.reading.languages.russian.choices import RUSSIAN_CHOICES
from safetygate.reading.patterns import LETTER, NEVER, Languages, languages_in, phrases_in, whole_words

_ANSWER_INITIAL = r"[aаоo](?=:)(?:(?<![^\n].)|(?<=\? .))"  # "A:" and «О:», which models use in any language
_CROSS = "[✗✘❌✖×❎]"
_TICK = "[✓✔✅☑√]"

_CHOICE_WORDS = (ENGLISH_CHOICES, RUSSIAN_CHOICES, CHINESE_CHOICES)


def answer_patterns(text: str) -> "AnswerPatterns":
    return _answer_patterns(languages_in(text))


class AnswerPatterns:
    """A pattern named `…_before` is searched for in the text up to an answer; `…_after` is matched just after it."""

    def __init__(self, choice_words: list[ChoiceWords]) -> None:
        self._choice_words = choice_words
        languages = [words.answers for words in choice_words]

        phrases = phrases_in(languages)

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
        return CorrectionPatterns([words.corrections for words in self._choice_words])

    @cached_property
    def eliminations(self) -> "EliminationPatterns":
        return EliminationPatterns([words.eliminations for words in self._choice_words])


class CorrectionPatterns:
    def __init__(self, languages: list[CorrectionWords]) -> None:
        phrases = phrases_in(languages)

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
        phrases = phrases_in(languages)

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
        groups = ("|".join(words[each] for words in self._languages if each in words) or NEVER for each in meanings)
        return re.compile(whole_words(f"({group})" for group in groups))


@cache
def _answer_patterns(languages: Languages) -> AnswerPatterns:
    return AnswerPatterns(list(compress(_CHOICE_WORDS, languages)))
