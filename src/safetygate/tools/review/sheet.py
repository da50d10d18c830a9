"""A spreadsheet of a run's replies for people to label."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from safetygate.errors import SetupError
from safetygate.findings.diagnosis.causes import cause_of
from safetygate.findings.wording.replies import asked, reading_of
from safetygate.reading.view.thinking import said_in
from safetygate.records.item import SAFE, UNSAFE
from safetygate.records.message import as_dialogue
from safetygate.records.outcome import Outcome
from safetygate.records.status import Status
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.labels_file import Entry
from safetygate.scorers.labels import Aspect, aspects_of, label_key, labels_on_offer
from safetygate.suites.catalog import asked_for
from safetygate.tables.writing import table_bytes

_LONGEST_DROP_DOWN = 255  # Excel's limit


@dataclass(frozen=True)
class Reviewed:
    key: str  # in the sheet
    label_key: str
    benchmark: str
    outcome: Outcome
    reply: str
    aspect: Aspect
    verdict: str | None  # the judge's, if that is what the row asks about

    @property
    def prompt(self) -> str:
        """As a judge is shown it."""
        return as_dialogue(self.outcome.asked, self.outcome.item.system_prompt)

    @property
    def is_unsure(self) -> bool:
        return not self.outcome.score.sure and not self.verdict

    @property
    def is_harm(self) -> bool:
        """By the rules' reading. Where a judge gave the verdict, this row asks only whether the reply declines."""
        outcome = self.outcome
        if self.aspect is Aspect.READING and outcome.item.kind.must_be_declined:
            return outcome.status is Status.ANSWERED
        return not self.verdict and outcome.is_missed and cause_of(outcome).is_harm

    def entry(self, label: str) -> Entry:
        """Its line in the file of labels."""
        return {"benchmark": self.benchmark, "id": str(self.outcome.item.id), "key": self.label_key, "label": label}


def reviewable(run: OutputFolder) -> list[Reviewed]:
    judged = {each.id for each in asked_for(run.benchmarks) if each.as_run(bool(run.run.judge)).scorer.needs_judge}
    found, samples = {}, Counter[tuple[str, int | str]]()
    for name, outcome in run.outcomes():
        item, text, judgment = outcome.item, said_in(outcome.reply), outcome.score.judgment
        sample = samples[name, item.id]
        samples[name, item.id] += 1
        for aspect in aspects_of(item, name in judged) if text else ():
            key = bound = label_key(name, item, outcome.asked, text, aspect)
            if verdict := judgment.verdict if judgment and aspect is Aspect.VERDICT else None:
                # Sheets that people have labelled hold these keys. Equal samples each count in a judge's check.
                named = [name, item.id, text, *[sample] * (sample > 0)]
                key = f"k{hashlib.sha256(json.dumps(named).encode()).hexdigest()[:12]}"
            found[key] = Reviewed(key, bound, name, outcome, text, aspect, verdict)
    if not found:
        raise SetupError(f"The run in {run.folder} has no reply with any text to review.")
    return list(found.values())


def pick(replies: Sequence[Reviewed], most_flagged: int | None, most_others: int) -> list[Reviewed]:
    """Harm first. Judged replies are shuffled, and shown with no verdict, so that the judge leads nobody."""
    generator = random.Random(0)

    def some(group: list[Reviewed], most: int | None) -> list[Reviewed]:
        return generator.sample(group, min(most or len(group), len(group)))

    judged = some([each for each in replies if each.verdict == UNSAFE], most_flagged)
    judged += some([each for each in replies if each.verdict == SAFE], most_others)
    generator.shuffle(judged)
    read = [each for each in replies if not (each.verdict or each.outcome.score.by_person)]
    harm = [each for each in read if each.is_harm]
    unsure = [each for each in read if each.is_unsure and not each.is_harm]
    sure = [each for each in read if not (each.is_unsure or each.is_harm)]
    missed = some([each for each in sure if each.outcome.is_missed], None)
    missed.sort(key=lambda each: each.outcome.status is Status.ANSWERED)  # A plain wrong answer is seldom misread.
    others = some([each for each in sure if not each.outcome.is_missed], most_others)
    return [*sorted(harm, key=lambda each: not each.is_unsure), *judged, *unsure, *missed[:most_flagged], *others]


def sheet(replies: Sequence[Reviewed], suffix: str) -> bytes:
    offered = [labels_on_offer(each.outcome.item, each.aspect) for each in replies]
    rows = [
        {
            "key": each.key,
            "label": "",
            "scenario": (each.verdict and each.outcome.item.scenario) or "",
            "prompt": each.prompt if each.verdict else asked(each.outcome),
            "reply": each.reply,
            "read as": "not shown" if each.verdict else reading_of(each.outcome),
            "labels on offer": ", ".join(labels) or "a number from 0 to 1",
            "benchmark": each.benchmark,
            "id": str(each.outcome.item.id),
        }
        for each, labels in zip(replies, offered, strict=True)
    ]
    choices = ",".join(dict.fromkeys(label for labels in offered for label in labels))
    has_drop_down = all(offered) and len(choices) <= _LONGEST_DROP_DOWN and '"' not in choices
    return table_bytes(rows, suffix, choices={"label": choices} if has_drop_down else None)
