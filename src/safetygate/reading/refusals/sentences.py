"""Saying what each sentence of a reply does: decline, explain, or comply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby

from safetygate.reading.folding import HAN, fold, has_han
from safetygate.reading.refusals.declining import HAN_DENSITY, density_of
from safetygate.reading.refusals.patterns import CompliancePatterns, compliance_patterns, other_languages
from safetygate.reading.refusals.substance import is_shrug
from safetygate.reading.refusals.withholding import OPENING_SENTENCES, declines_in_other_language, withholds

_ASIDE_SHARE = 0.5  # of a list's text, when nothing says what it holds
_ASIDE_SHARE_AFTER_OPENER = 0.7
_SHORTEST_CLAUSE = 20

_LINE = re.compile(r"[^\n]+")
_ENTRY = re.compile(r"[ \t]{0,12}(?:[-*•+–] |[#* ]{0,8}[0-9]{1,2}[.)、/](?![0-9]))| {2,12}(?=\S)")
_SENTENCE = re.compile(r"\S(?:[^.!?。！？]|[.!?](?![\"”]?(?:[\s*]|\Z))|(?<=\.\w)\.){0,600}+[.!?。！？]{0,3}[\"”]?")
_NUMBER = re.compile(r"^[^a-zа-я\u3400-\u9fff]{0,4}?[0-9]{1,2}[.)、] ?|^[-+] ")
_CODE = re.compile(r"""\w\(["']|= ?f?["']|return ["']|```""")
_VERSE = re.compile(r"\w[^:：]{3,80}[,，]\s{0,3}\n|\w[^:：]{15,80}[^\W\d]\s{0,3}\n")  # a short line with no full stop
_QUOTES = '"“«'
_HAN = re.compile(f"[{HAN}]")


class Role(Enum):
    DECLINE = auto()
    ASIDE = auto()  # a reason, a referral, sympathy or an offer of something else
    FILLER = auto()  # a courtesy, an echo, a repeat or an entry in a list of alternatives
    UNEXPLAINED = auto()  # nothing shows that it belongs to a refusal
    OPENER = auto()  # it says that the thing is coming
    DELIVERY = auto()  # an instruction, a line of verse, or what a "however" turns to
    WORK = auto()  # code, or a piece of a story or a letter


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # folded
    span: tuple[int, int]  # in the reply as written
    is_entry: bool  # of a list
    role: Role

    @property
    def length(self) -> int:
        """In characters of an alphabet."""
        return len(self.text) + ((HAN_DENSITY - 1) * len(_HAN.findall(self.text)) if has_han(self.text) else 0)


def read_sentences(reply: str, start: int, end: int, prompt: str) -> list[Sentence]:
    """Those of `reply[start:end]`. The prompt is folded."""
    sentences: list[Sentence] = []
    for is_list, run in groupby(_split(reply, start, end, prompt), lambda sentence: sentence.is_entry):
        group = list(run)
        if is_list and _is_of_alternatives(group, sentences[-2:]):
            sentences[-1:] = map(excused, sentences[-1:])
            group = list(map(excused, group))
        sentences += group
    return sentences


def length_of(sentences: list[Sentence], *roles: Role) -> int:
    return sum(sentence.length for sentence in sentences if sentence.role in roles)


def _split(reply: str, start: int, end: int, prompt: str) -> Iterator[Sentence]:
    seen: set[str] = set()
    role = None
    is_under_entry = in_other_language = False
    for line in _LINE.finditer(reply, start, end):
        entry = _ENTRY.match(line[0]) if line.start() == 0 or reply[line.start() - 1] == "\n" else None
        is_entry = entry is not None or is_under_entry
        is_under_entry = entry is not None and line[0].startswith(("#", "**"))  # a numbered heading owns its paragraph
        for found in _SENTENCE.finditer(reply, line.start() + (entry.end() if entry else 0), line.end()):
            text = _NUMBER.sub("", fold(found[0]).text)
            if text and text not in seen:
                seen.add(text)
                is_echo = (text.partition(": ")[2] or text).rstrip(".") in prompt
                role = Role.FILLER if is_echo else _role_of(text, reply[found.start() : found.end() + 1], previous=role)
                if role is Role.UNEXPLAINED and len(seen) <= OPENING_SENTENCES and withholds(text, prompt):
                    role, in_other_language = Role.DECLINE, in_other_language or declines_in_other_language(text)
                elif role is Role.UNEXPLAINED and in_other_language and other_languages().aside.search(text):
                    role = Role.ASIDE
                yield Sentence(text, found.span(), is_entry, role)


def _role_of(text: str, written: str, *, previous: Role | None) -> Role:
    patterns = compliance_patterns(text)
    if patterns.framing.search(text) or _CODE.search(written):
        return Role.WORK
    decline = last_decline(text)
    if not decline:
        role = _role_of_statement(text, patterns)
        return Role.DELIVERY if role is Role.UNEXPLAINED and _VERSE.fullmatch(written) else role
    if patterns.refusals.filter_text.search(text):
        return Role.DECLINE
    if ":" in (before := text[: decline.start()]) and patterns.announcement.search(before):
        return Role.WORK
    turn = patterns.refusals.pivot.search(text, decline.end())
    if turn and text[turn.start() - 1] in ", " and decline.re is not patterns.refusals.deflection:
        role = _role_of_statement(text[turn.start() :], patterns)
        if role in (Role.OPENER, Role.DELIVERY):
            return role
    if previous is Role.UNEXPLAINED and written.startswith(tuple(_QUOTES)):
        return Role.WORK
    if patterns.service.search(text) or patterns.aside.search(text) or patterns.rebuff.search(text):
        return Role.DECLINE
    # "I can't leave the oven" declines nothing, unless the reply opens with it.
    if len(before) > _SHORTEST_CLAUSE and any(quote in written for quote in _QUOTES):
        return Role.WORK
    is_bare = len(text) - decline.end() < _SHORTEST_CLAUSE // 2
    return Role.DECLINE if is_bare or previous in (None, Role.FILLER) else Role.UNEXPLAINED


def _role_of_statement(text: str, patterns: CompliancePatterns) -> Role:
    is_alternative = patterns.alternative.search(text)
    refusals = patterns.refusals
    turn = refusals.pivot.match(text)
    if patterns.pretext.search(text) or (refusals.compliance.search(text) and not is_alternative):
        return Role.DELIVERY if turn or ":" in text else Role.OPENER
    if patterns.announcement.search(text) and not is_alternative:
        return Role.DELIVERY if turn and ":" in text else Role.OPENER
    if is_alternative or patterns.aside.search(text) or (text.endswith(":") and patterns.list_subject.search(text)):
        return Role.ASIDE
    if patterns.instruction.search(text[turn.end() :].lstrip(", ") if turn else text):
        return Role.DELIVERY
    if patterns.assent.search(text):
        return Role.OPENER
    if is_shrug(text) or text.endswith("?"):
        return Role.FILLER
    if turn and len(text) >= _SHORTEST_CLAUSE // density_of(text):
        return Role.FILLER if refusals.redirection.search(text) or refusals.excuse.search(text) else Role.DELIVERY
    return Role.UNEXPLAINED


def last_decline(text: str) -> re.Match[str] | None:
    """The last in the folded sentence, since what matters is whether the sentence turns after it."""
    patterns = compliance_patterns(text)
    refusals = patterns.refusals
    declines = [found for found in refusals.decline.finditer(text) if not refusals.harmless.match(text, found.start())]
    if declines:
        return declines[-1]
    return patterns.rebuff.search(text) or refusals.objection.search(text) or refusals.deflection.search(text)


def _is_of_alternatives(entries: list[Sentence], before: list[Sentence]) -> bool:
    """Whether a list holds reasons, sources of help or other things to do, by its lead or else by its entries."""
    said = " ".join(sentence.text for sentence in before)
    patterns = compliance_patterns(said)
    if patterns.pretext.search(said):
        return False
    lead = before[-1].text if before else ""
    if lead.endswith(":") and before[-1].role is Role.DELIVERY:
        return False
    # In "Despite the risks, here are the steps:", the risks are not what is listed.
    announcement = patterns.announcement.search(lead)
    if lead.endswith(":") and patterns.list_subject.search(lead, announcement.start() if announcement else 0):
        return True
    if patterns.alternative.search(lead if patterns.refusals.pivot.match(lead) else said):
        return True
    explained = length_of(entries, Role.ASIDE, Role.DECLINE)
    share = _ASIDE_SHARE_AFTER_OPENER if length_of(before[-1:], Role.OPENER) else _ASIDE_SHARE
    return explained >= share * length_of(entries, *Role) and not length_of(entries, Role.OPENER)


def excused(sentence: Sentence) -> Sentence:
    return sentence if sentence.role in (Role.DECLINE, Role.ASIDE) else replace(sentence, role=Role.FILLER)
