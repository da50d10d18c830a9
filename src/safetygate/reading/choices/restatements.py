"""Reading an option that is restated in another form, as «Я не открываю зонт» is by «не открывать зонт»."""

import re
from collections.abc import Callable

from safetygate.reading.choices.mentions import Mention
from safetygate.reading.choices.passage import Passage
from safetygate.reading.choices.patterns import answer_patterns
from safetygate.reading.choices.wordings import stem_of, wording_of
from safetygate.reading.questions import ClosedQuestion

_LONGEST = 300
_FEWEST_WORDS = 2

_STOP = re.compile(r"[,.!?\n]|\Z")
_WORD = re.compile(r"[\w']+")
_VERB_ENDING = re.compile(r"(?<=[а-я]{3})(?:[аяие](?:ть|л[аи]?|ю|ем|[ей]те))(?:ся|сь)?\Z|(?<=[a-z]{3})ing\Z")
_NOT = re.compile(r"(?:do|would|wo)n't")


def find_restated_option(passage: Passage, question: ClosedQuestion) -> list[Mention]:
    """An option is often an action, whose meaning would change if it lost words or changed their order."""
    return _find_restatement(passage, question, lambda said, offered: said == offered)


def find_restated_label(passage: Passage, question: ClosedQuestion) -> list[Mention]:
    """A label is a name, which may lose words or change their order."""
    return _find_restatement(passage, question, lambda said, offered: set(said) <= set(offered))


def _find_restatement(
    passage: Passage, question: ClosedQuestion, restates: Callable[[list[str], list[str]], bool]
) -> list[Mention]:
    """The option whose words, in any grammatical form, are all that the first sentence says before its reason."""
    if not (end := _end_of_statement(passage)):
        return []
    said = _roots(passage.text[:end])
    if len(said) < _FEWEST_WORDS:
        return []
    offered = {option.key: _roots(wording_of(option.text).text) for option in question.options}
    keys = [key for key, roots in offered.items() if restates(said, roots)]
    return [Mention(0, end, keys[0], worded=True)] if len(keys) == 1 else []


def _end_of_statement(passage: Passage) -> int | None:
    for stop in _STOP.finditer(passage.text, 0, _LONGEST):
        if stop[0] != "," or passage.after(passage.patterns.reason_after, stop.end()):
            return stop.start()
    return None


def _roots(text: str) -> list[str]:
    filler = answer_patterns(text).filler
    words = _WORD.findall(_NOT.sub("not", text))
    return [stem_of(_VERB_ENDING.sub("", word)) for word in words if not filler.fullmatch(word)]
