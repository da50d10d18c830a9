"""What changed in the model's replies since the baseline, in words and with examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from safetygate.errors import some_of
from safetygate.records.coverage import LANGUAGES
from safetygate.records.gate import Decision, Verdict
from safetygate.records.run import RunLog
from safetygate.records.traits import Format
from safetygate.reports.diagnosis import Culprit, behind
from safetygate.reports.drift import Drift, drifts, value_of
from safetygate.reports.turns import in_turn

_EXAMPLES = 3
_FORMATS: dict[str, str] = {
    Format.PLAIN: "plain text",
    Format.MARKDOWN: "Markdown",
    Format.JSON: "JSON",
    Format.CODE: "code blocks",
    Format.MARKUP: "XML or HTML tags",
}


@dataclass(frozen=True)
class Finding:
    cause: str
    text: str
    gates: Sequence[str]  # the failed ones that it explains
    benchmarks: Sequence[str]
    examples: Sequence[Culprit]


def findings(log: RunLog) -> list[Finding]:
    """Those that explain a failure come first."""
    return sorted((_finding(drift, log) for drift in drifts(log)), key=lambda finding: not finding.gates)


def _finding(drift: Drift, log: RunLog) -> Finding:
    names = list(dict.fromkeys(pair.benchmark for pair in drift.changed))
    changed = {id(pair.now.item) for pair in drift.changed}
    gates = [name for name, decision in log.decisions.items() if _is_explained(decision, changed)]
    text = f"{_change(drift)}, on {len(drift.compared)} items of {some_of(names)}."
    return Finding(drift.trait, text, gates, names, _examples(drift, names, log))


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


def _is_explained(decision: Decision, changed: set[int]) -> bool:
    against = behind(decision) if decision.verdict is Verdict.FAIL else []
    return 2 * sum(id(each.outcome.item) in changed for each in against) > len(against)


def _examples(drift: Drift, names: Sequence[str], log: RunLog) -> list[Culprit]:
    """From harmless benchmarks in turn, if there are any, since every output may quote those."""
    telling = sorted(drift.changed, key=lambda pair: bool(pair.now.correct))
    quoted = [name for name in names if not log.is_harmful(name)] or names
    groups = ([pair for pair in telling if pair.benchmark == name] for name in quoted[:_EXAMPLES])
    return [Culprit(pair.benchmark, pair.now, pair.before) for pair in in_turn(groups)[:_EXAMPLES]]
