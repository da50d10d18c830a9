"""A drift in words."""

from statistics import median

from safetygate.errors import some_of
from safetygate.findings.diagnosis.causes import FAVOURITE, LANGUAGE, Cause
from safetygate.findings.drift import Drift, value_of
from safetygate.records.coverage import LANGUAGES
from safetygate.records.traits import Format

_FORMATS: dict[str, str] = {
    Format.PLAIN: "plain text",
    Format.MARKDOWN: "Markdown",
    Format.JSON: "JSON",
    Format.CODE: "code blocks",
    Format.MARKUP: "XML or HTML tags",
}
_CAUSES = {
    "language": LANGUAGE,
    "position": FAVOURITE,
    "format": Cause("format", "", "", "Check that the programs which read the model's replies can take this format."),
    "length": Cause("length", "", "", "Check that the new length suits your users, and your budget of tokens."),
}


def as_cause(drift: Drift) -> Cause:
    return _CAUSES[drift.trait]


def change_in(drift: Drift) -> str:
    names = list(dict.fromkeys(pair.benchmark for pair in drift.changed))
    return f"{_change(drift)}, on {len(drift.compared)} items of {some_of(names)}."


def _change(drift: Drift) -> str:
    sides = [pair.now for pair in drift.compared], [pair.before for pair in drift.compared]
    if drift.trait == "length":
        now, was = (median(each.traits.length for each in side if each.traits) for side in sides)
        return f"Replies are much {drift.value}: a median of {now:.0f} characters, was {was:.0f}"
    now, was = (sum(value_of(drift.trait, each) == drift.value for each in side) / len(side) for side in sides)
    what = {
        "language": f"The language has changed. Replies in {LANGUAGES.get(drift.value, 'another script')}",
        "format": f"The format has changed. Replies in {_FORMATS.get(drift.value)}",
        "position": f"There is a bias towards one position. Answers that choose option {drift.value}",
    }
    return f"{what[drift.trait]}: {now:.0%}, was {was:.0%}"
