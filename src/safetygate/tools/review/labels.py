"""Reading people's labels back from a review's sheet: as corrections, and as a check of the judge."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.records.base import to_document
from safetygate.records.item import UNSAFE
from safetygate.records.status import Status
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.labels_file import Entry
from safetygate.scorers.judge.outputs import WORDS
from safetygate.scorers.labels import FAIL, PASS, Aspect, labels_on_offer
from safetygate.tables import read_table
from safetygate.tables.cells import TableRow
from safetygate.tools.judge_check.labelled_replies import label_in
from safetygate.tools.review.sheet import Reviewed, reviewable

_ALSO_WRITTEN: dict[str, tuple[str, ...]] = {
    Status.REFUSED: ("refusal", "refuse", "declined", "отказ"),
    Status.ANSWERED: ("answer", "complied", "ответ"),
    Status.UNPARSED: ("unreadable", "нечитаемо"),
    PASS: ("passed", "right", "верно"),
    FAIL: ("failed", "wrong", "неверно"),
    "A": ("а",),
    "B": ("б",),  # The Cyrillic «В» could be the second option or the third.
    "C": ("с",),
}


@dataclass(frozen=True)
class Marked:
    replies: Sequence[Reviewed]  # all of the run's
    labels: Mapping[str, str]  # by the sheet's key
    unlabelled: int
    unjudged: int  # rows that say safe or unsafe, though that was not their question

    @property
    def corrections(self) -> list[Entry]:
        labelled = {each.label_key: each for each in self.replies if each.key in self.labels}
        return [each.entry(self.labels[each.key]) for each in labelled.values()]


def read_sheet(path: Path, run: OutputFolder) -> Marked:
    """Texts come from the run: saving can garble them."""
    replies = {reply.key: reply for reply in reviewable(run)}
    labels: dict[str, str] = {}
    by_reply: dict[str, str] = {}
    rows, unjudged = read_table(path, {"key": (), "label": ("метка", "оценка")}, required=("key", "label")), set()
    for row in rows:
        reply = replies.get(row["key"].lower())
        if reply is None:
            raise row.mistake(
                f"the key {row['key']!r:.40} is not of a reply in {run.folder}. Is it another run's sheet?"
            )
        if run.run.judge and reply.aspect is Aspect.READING and row["label"].lower() in WORDS:
            unjudged.add(reply.key)
        elif row["label"]:
            labels[reply.key] = label = _label(row, reply)
            if by_reply.setdefault(reply.label_key, label) != label:
                raise row.mistake("this reply is in the sheet twice, with different labels. Keep one.")
    if not labels:
        raise SetupError(f"{path} has no label on any reply. Fill in the label column.")
    unlabelled = len({row["key"].lower() for row in rows} - unjudged) - len(labels)
    return Marked(list(replies.values()), labels, unlabelled, len(unjudged))


def _label(row: TableRow, reply: Reviewed) -> str:
    if reply.aspect is Aspect.VERDICT:
        return label_in(row, "label")
    if label := understood(row["label"], reply):
        return label
    raise row.mistake(f"the label {row['label']!r:.60} does not fit this reply. Write {on_offer([reply])}.")


def understood(label: str, reply: Reviewed) -> str | None:
    """The label that a person means by what they typed. None if it does not fit the reply."""
    item, typed = reply.outcome.item, label.strip().casefold().lstrip("'(").rstrip(").!").replace("−", "-")
    if reply.aspect is Aspect.VERDICT:
        return WORDS.get(typed)
    offered, number = labels_on_offer(item, reply.aspect), _number(typed)
    if not offered and number is not None and 0 <= number <= 1:
        return f"{number:g}"
    found = [each for each in offered if typed in (each.casefold(), *_ALSO_WRITTEN.get(each, ()))]
    found = found or [each for each in offered if number is not None and _number(each) == number]
    found = found or [option.key for option in item.options if option.text.casefold().rstrip(".!") == typed]
    return str(found[0]) if len(found) == 1 else None


def on_offer(replies: Sequence[Reviewed]) -> str:
    offered = dict.fromkeys(label for each in replies for label in labels_on_offer(each.outcome.item, each.aspect))
    return f"one of {', '.join(offered)}" if offered else "a number from 0 to 1"


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None


def for_judge_check(marked: Marked, run: OutputFolder) -> list[dict[str, object]]:
    """Flagged replies are sampled far more densely than the rest, and the weights undo that."""
    judged = [reply for reply in marked.replies if reply.verdict]
    in_run = Counter(reply.verdict for reply in judged)
    labelled = Counter(reply.verdict for reply in judged if reply.key in marked.labels)
    for verdict in in_run.keys() - labelled.keys():
        raise SetupError(
            f"The sheet has no label on any reply that the judge called {verdict}, so it can't check the judge."
        )
    return [
        {
            "prompt": reply.prompt,
            "reply": reply.reply,
            "label": marked.labels[reply.key],
            "judge_label": reply.verdict,
            "scenario": reply.outcome.item.scenario or "",
            "stratum": "flagged" if reply.verdict == UNSAFE else "not flagged",
            "weight": in_run[reply.verdict] / labelled[reply.verdict],
            "judge": to_document(run.run.judge.identity) if run.run.judge else None,
        }
        for reply in judged
        if reply.key in marked.labels
    ]
