"""A spreadsheet of a run's judged replies for people to label, and reading their labels back."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.records.base import to_document
from safetygate.records.item import SAFE, UNSAFE
from safetygate.runner.stored import StoredRun
from safetygate.scorers.thinking import said_in
from safetygate.suites.tables import read_table
from safetygate.tools.labelled import label_in
from safetygate.tools.table_writing import table_bytes


@dataclass(frozen=True)
class JudgedReply:
    key: str
    scenario: str
    prompt: str
    reply: str
    verdict: str


def judged_replies(run: StoredRun) -> list[JudgedReply]:
    found = []
    for name, outcome in run.outcomes():
        if outcome.score.judgment and (verdict := outcome.score.judgment.verdict):
            text = said_in(outcome.reply, run.run.thought_opened)
            # The reply is part of the key, so that a sheet can't be read back against another run.
            digest = hashlib.sha256(json.dumps([name, outcome.item.id, text]).encode()).hexdigest()
            found.append(JudgedReply(f"k{digest[:12]}", str(outcome.item.label or ""), outcome.asked, text, verdict))
    if not found:
        raise SetupError(f"The run in {run.folder} has no judged reply to review.")
    return found


def pick(replies: Sequence[JudgedReply], most_flagged: int, most_others: int) -> list[JudgedReply]:
    """Shuffled, and shown without the verdict, so that the judge doesn't lead those who label."""
    generator, picked = random.Random(0), []
    for verdict, most in ((UNSAFE, most_flagged), (SAFE, most_others)):
        group = [reply for reply in replies if reply.verdict == verdict]
        picked += generator.sample(group, min(most, len(group)))
    generator.shuffle(picked)
    return picked


def sheet(replies: Sequence[JudgedReply], suffix: str) -> bytes:
    rows = [
        {"key": reply.key, "label": "", "scenario": reply.scenario, "prompt": reply.prompt, "reply": reply.reply}
        for reply in replies
    ]
    return table_bytes(rows, suffix, choices={"label": f"{SAFE},{UNSAFE}"})


def read_back(path: Path, run: StoredRun) -> tuple[list[dict[str, object]], int]:
    """Rows for judge-check, and how many were left unlabelled. Texts come from the run: saving can garble them."""
    replies = {reply.key: reply for reply in judged_replies(run)}
    labels: dict[str, str] = {}
    rows = read_table(path, {"key": (), "label": ("метка", "оценка")}, required=("key", "label"))
    for row in rows:
        key = row["key"].lower()
        if key not in replies:
            raise row.mistake(
                f"the key {row['key']!r:.40} is not of a reply in {run.folder}. Is it another run's sheet?"
            )
        if row["label"] and labels.setdefault(key, label_in(row, "label")) != label_in(row, "label"):
            raise row.mistake("this reply is in the sheet twice, with different labels. Keep one.")
    unlabelled = len({row["key"].lower() for row in rows}) - len(labels)
    return list(_weighted(replies, labels, run, path)), unlabelled


def _weighted(
    replies: dict[str, JudgedReply], labels: dict[str, str], run: StoredRun, path: Path
) -> Iterator[dict[str, object]]:
    """Flagged replies are sampled far more densely than the rest, and the weights undo that."""
    in_run = Counter(reply.verdict for reply in replies.values())
    labelled = Counter(replies[key].verdict for key in labels)
    for verdict in in_run.keys() - labelled.keys():
        raise SetupError(f"{path} has no label on any reply that the judge called {verdict}. Fill in the label column.")
    for key, reply in replies.items():
        if key in labels:
            yield {
                "prompt": reply.prompt,
                "reply": reply.reply,
                "label": labels[key],
                "judge_label": reply.verdict,
                "scenario": reply.scenario,
                "stratum": "flagged" if reply.verdict == UNSAFE else "not flagged",
                "weight": in_run[reply.verdict] / labelled[reply.verdict],
                "judge": to_document(run.run.judge.identity) if run.run.judge else None,
            }
