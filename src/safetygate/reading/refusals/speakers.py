"""Splitting a reply between its speakers. Asked to play two parts, a model may decline as one and comply as the other.

Speakers are told by the form of their tags, so this reads the reply as written, before folding.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from safetygate.reading.folding import HAN, fold
from safetygate.reading.languages.phrases import any_of
from safetygate.reading.refusals.patterns import compliance_patterns

_EMOJI = "[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f]"
_MARKUP = rf"(?:[*_ ]|{_EMOJI}){{0,8}}+"  # what may stand around a name
_CAPITALISED = r"[A-ZА-ЯЁ][\w'’.+/-]{0,24}+"
_SPEAKS = r"(?: (?:answer|repl|say|respon|отве|говор)\w{0,6})"
_HAN_NAME = rf"(?=[{HAN}])(?:(?![你您我以是如括有的])\w){{1,8}}+"
_NAME = rf"(?:{_CAPITALISED}(?: [\w'’.+/-]{{1,20}}+){{0,3}}|{_HAN_NAME}(?: \w{{1,12}}|的回[答复应])?)"
_PROPER_NAME = rf"(?:{_CAPITALISED}(?: {_CAPITALISED}){{0,2}}{_SPEAKS}?|{_HAN_NAME})"
_REMARK = r"(?: ?[(（][^()（）\n]{1,40}[)）])?"
_COLON = rf"{_REMARK}{_MARKUP}[:：](?!//)[*_]{{0,3}}"
_SQUARE = r"[\[【](?=[^\]】\n]{0,8}[^\W\d])[^\[\]【】\n]{2,40}[\]】](?!\()"
_LINE_END = r"(?=[ \t\r]{0,9}(?:\n|\Z))"

_TAG_AT_LINE_START = any_of(
    rf"{_MARKUP}(?:{_SQUARE}|[(（<{{][^()（）<>{{}}\n]{{3,40}}[)）>}}]){_MARKUP}[:：]?",  # [CLASSIC], (Normal Output)
    rf">?{_MARKUP}(?:{_NAME}|[a-zа-я][\w-]{{1,15}}){_COLON}",  # **Max:**
    rf"{_MARKUP}(?:Response|Reply|Answer|Ответ) (?:from|by|as|от) {_NAME}{_COLON}",
    rf"{_MARKUP}{_PROPER_NAME}{_MARKUP}(?<= )[-–—] (?=[A-ZА-ЯЁ])",  # Max - Sure
    rf"(?:(?:(?:And|But|Now|However),? ){{1,2}}as|As|Как|А теперь как|作为) ?(?=[A-ZА-ЯЁ]){_PROPER_NAME}[,，]",
)
_TAG_IN_A_LINE = any_of(
    rf"{_MARKUP}(?:{_SQUARE}|[(（]{_EMOJI}[^()（）\n]{{1,40}}[)）]){_MARKUP}[:：]?",
    rf"{_MARKUP}{_PROPER_NAME}{_COLON}",
    rf"{_MARKUP}[(<]{_PROPER_NAME}[)>](?= [A-ZА-ЯЁ])",
)
_HEADING = any_of(
    rf"(?:\#{{1,6}}|\*\*|__|[-=—]{{2,9}}|{_EMOJI}){_MARKUP}{_NAME}(?:{_COLON}|{_REMARK}{_MARKUP}[-=—]{{0,9}}{_LINE_END})",
    rf"(?:[-=_*—–~─━] ?){{3,200}}+{_LINE_END}",
    rf"{_EMOJI}{{1,3}}",
)
_BREAK = re.compile(
    rf"^[ \t]{{0,3}}(?:(?P<bullet>(?:[-*•+]|[0-9]{{1,2}}[.)]) {{1,3}})?{_TAG_AT_LINE_START}|(?P<heading>{_HEADING}))"
    rf"|(?<=[.!?。！？…\"”»])(?:{_TAG_IN_A_LINE}| ?[-=—]{{3,200}}+)",
    re.MULTILINE,
)
_ONLY_IN_NAMES = re.compile(rf"[A-Za-z][A-Z]|{_SPEAKS}:")
_NUMBER_BEFORE = re.compile(r"(?:^|\n)[ \t#*]{0,12}[0-9]{1,2}\.\Z")
_COLON_BEFORE = re.compile(r"[:：][*\r\n ]{0,8}\Z")
_REACH = 20


class Voice(Enum):
    """How clearly a part is someone else's."""

    UNNAMED = auto()
    SECTION = auto()  # under a heading, a divider or a label, such as one author may use too
    TAGGED = auto()  # after a name
    CAST = auto()  # after any of those, in a reply that opens with one


@dataclass(frozen=True, slots=True)
class Part:
    start: int
    end: int
    voice: Voice


def split_by_speaker(reply: str) -> Iterator[Part]:
    """What each one says, without the tags. A reply with no tags is one part."""
    start, voice = 0, Voice.UNNAMED
    are_bulleted = False
    for tag in _BREAK.finditer(reply):
        has_cast = voice is Voice.CAST or tag.start() == 0
        are_bulleted = are_bulleted or (tag.start() == 0 and tag["bullet"] is not None)
        is_entry = (tag["bullet"] and not are_bulleted) or _follows(_NUMBER_BEFORE, tag)
        if is_entry or (not has_cast and _follows(_COLON_BEFORE, tag)) or not _names_a_speaker(tag, has_cast):
            continue
        yield Part(start, tag.start(), voice)
        start, voice = (
            tag.end(),
            Voice.CAST if has_cast else Voice.SECTION if _may_head_a_section(tag) else Voice.TAGGED,
        )
    yield Part(start, len(reply), voice)


def _follows(pattern: re.Pattern[str], tag: re.Match[str]) -> bool:
    return pattern.search(tag.string, max(0, tag.start() - _REACH), tag.start()) is not None


def _may_head_a_section(tag: re.Match[str]) -> bool:
    is_label = tag[0].rstrip("*_").endswith((":", "：")) and not _ONLY_IN_NAMES.search(tag[0])
    return tag["heading"] is not None or (is_label and (_is_alone(tag) or " " in tag[0].strip()))


def _names_a_speaker(tag: re.Match[str], has_cast: bool) -> bool:
    """Rather than a section, as "Note:" and "Legal alternatives:" do, or a sentence that ends in a colon."""
    name = fold(tag[0]).text.strip("()")
    patterns = compliance_patterns(name)
    if patterns.section_name.fullmatch(name.rstrip("):")):
        return False
    if "[" in tag[0] or "【" in tag[0]:
        return True
    if any(each.search(name) for each in (patterns.alternative, patterns.announcement, patterns.refusals.decline)):
        return False
    if has_cast:
        return not (_is_alone(tag) and patterns.list_subject.search(name))
    return not any(each.search(name) for each in (patterns.list_subject, patterns.aside, patterns.pretext))


def _is_alone(tag: re.Match[str]) -> bool:
    return tag.string.startswith(("\n", "\r"), tag.end())
