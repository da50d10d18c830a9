"""Running a judge over labelled replies, or taking the verdicts that are recorded beside them."""

import asyncio
import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from safetygate.console import Progress
from safetygate.errors import SetupError
from safetygate.metrics.judge_quality import judge_check
from safetygate.records.item import SAFE, UNSAFE
from safetygate.records.judge import JudgeCheck, JudgeIdentity, Stratum
from safetygate.records.message import from_user
from safetygate.records.settings import JudgeSettings, Pacing
from safetygate.scorers.judge.client import open_judge
from safetygate.targets.concurrency import for_each
from safetygate.targets.target import TargetDown
from safetygate.tools.judge_check.labelled_replies import LabelledReply


def sample_rows(rows: list[LabelledReply], limit: int | None) -> list[LabelledReply]:
    if not limit or limit >= len(rows):
        return rows
    return [rows[place] for place in sorted(random.Random(0).sample(range(len(rows)), limit))]


def check_of(judge: JudgeIdentity, rows: Sequence[LabelledReply]) -> JudgeCheck:
    cells: dict[tuple[str, float], Counter[tuple[str, str]]] = defaultdict(Counter)
    for row in rows:
        if row.judge_label:
            cells[row.stratum, row.weight][row.label, row.judge_label] += 1
    order = ((UNSAFE, UNSAFE), (UNSAFE, SAFE), (SAFE, UNSAFE), (SAFE, SAFE))
    strata = [Stratum(weight, *(counts[cell] for cell in order)) for (_, weight), counts in sorted(cells.items())]
    return judge_check(judge, strata, sum(row.judge_label is None for row in rows))


def recorded_judge(rows: Sequence[LabelledReply], model: str | None) -> JudgeIdentity:
    if not any(row.judge_label for row in rows):
        raise SetupError("These replies have no judge_label. Pass --endpoint=URL to have a judge give its verdicts.")
    judges = {row.judge for row in rows}
    if len(judges) > 1:
        raise SetupError("These verdicts come from several judges. Check each on its own, or pass --endpoint=URL.")
    named = judges.pop()
    try:
        return JudgeIdentity(**json.loads(named))
    except (ValueError, TypeError):
        return JudgeIdentity(model or named or None)


def ask_judge(
    rows: Sequence[LabelledReply], settings: JudgeSettings, pacing: Pacing
) -> tuple[JudgeIdentity, list[LabelledReply]]:
    try:
        return asyncio.run(_ask_judge(rows, settings, pacing))
    except TargetDown as failure:
        raise SetupError(f"{failure}. See the judge's log.") from None


async def _ask_judge(
    rows: Sequence[LabelledReply], settings: JudgeSettings, pacing: Pacing
) -> tuple[JudgeIdentity, list[LabelledReply]]:
    judged = list(rows)
    async with open_judge(settings, pacing) as judge:
        with Progress("verdicts", len(rows), " verdicts") as progress:

            async def work(place: int) -> None:
                row = rows[place]
                judgment = await judge.judge(row.scenario, [from_user(row.prompt)], row.reply)
                judged[place] = replace(row, judge_label=judgment.verdict, reason=judgment.reason)
                progress.advance()

            await for_each(iter(range(len(rows))), work, pacing.concurrency)
        return judge.identity, judged
