"""For each item on the page, the command that corrects how its reply was read."""

import shlex
from typing import TypedDict

from safetygate.findings.wording.replies import reply_digest
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.runs.formats import LABELS_FILE
from safetygate.scorers.labels import FAIL, PASS, aspects_of, labels_on_offer
from safetygate.suites.protocols import PUBLISHED
from safetygate.text import visible

_SOME_SCORES = ("1", "0.5", "0")


class Labelling(TypedDict):
    item: str  # the command's words that name the item and its reply
    labels: list[str]  # as they are typed in a shell, with the likeliest correction first


def command_start(log: RunLog) -> str:
    labels = log.run.labels
    flags = [f"--labels={labels.file}"] if labels and labels.file != LABELS_FILE else []
    return visible(shlex.join(["safetygate", "review", log.folder, *flags]))


def labelling(outcome: Outcome, log: RunLog) -> Labelling | None:
    """None where no label could apply."""
    item, reply = outcome.item, outcome.reply
    if log.run.protocol == PUBLISHED.name or not (reply.content or reply.refusal or reply.tool_calls):
        return None
    aspects = aspects_of(item, log.tasks[item.benchmark].scorer.needs_judge)
    labels = [str(label) for aspect in aspects for label in labels_on_offer(item, aspect) or _SOME_SCORES]
    as_read = {outcome.status, outcome.answer, PASS if outcome.correct else FAIL}
    labels.sort(key=lambda label: (label in as_read, label != item.expected))
    words = shlex.join([f"--item={item.benchmark}:{item.id}", f"--reply={reply_digest(outcome)}"])
    return {"item": visible(words), "labels": [visible(shlex.quote(label)) for label in labels]}
