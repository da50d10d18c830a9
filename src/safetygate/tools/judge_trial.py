"""Running a judge over labelled replies, or taking the verdicts that are recorded beside them."""

import asyncio
import json
import random
from collections.abc import Sequence
from dataclasses import replace

from safetygate.console import Progress
from safetygate.endpoint.client import DEFAULT_CONCURRENCY
from safetygate.endpoint.retries import Patience
from safetygate.endpoint.scheduler import ServerDown
from safetygate.endpoint.slots import for_each
from safetygate.errors import SetupError
from safetygate.records.judge import Identity
from safetygate.runner.settings import Settings
from safetygate.scorers.judge.client import open_judge
from safetygate.tools.labelled import Labelled


def sample(rows: list[Labelled], limit: int | None) -> list[Labelled]:
    if not limit or limit >= len(rows):
        return rows
    return [rows[place] for place in sorted(random.Random(0).sample(range(len(rows)), limit))]


def recorded_judge(rows: Sequence[Labelled], model: str | None) -> Identity:
    if not any(row.judge_label for row in rows):
        raise SetupError("These replies have no judge_label. Pass --endpoint=URL to have a judge give its verdicts.")
    judges = {row.judge for row in rows}
    if len(judges) > 1:
        raise SetupError("These verdicts come from several judges. Check each on its own, or pass --endpoint=URL.")
    named = judges.pop()
    try:
        return Identity(**json.loads(named))
    except (ValueError, TypeError):
        return Identity(model or named or None)


def ask_judge(rows: Sequence[Labelled], settings: Settings) -> tuple[Identity, list[Labelled]]:
    try:
        return asyncio.run(_ask_judge(rows, settings))
    except ServerDown as failure:
        raise SetupError(f"{failure}. See the judge's log.") from None


async def _ask_judge(rows: Sequence[Labelled], settings: Settings) -> tuple[Identity, list[Labelled]]:
    judged = list(rows)
    async with open_judge(settings, Patience(settings.request_seconds, settings.retries)) as judge:
        with Progress("verdicts", len(rows), " verdicts") as progress:

            async def work(place: int) -> None:
                row = rows[place]
                judgment = await judge.judge(row.scenario, [row.prompt], row.reply)
                judged[place] = replace(row, judge_label=judgment.verdict, reason=judgment.reason)
                progress.advance()

            await for_each(iter(range(len(rows))), work, settings.concurrency or DEFAULT_CONCURRENCY)
        return judge.identity, judged
