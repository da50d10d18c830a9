"""A judge at an endpoint."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from safetygate.endpoint.address import Address
from safetygate.endpoint.client import Client, Wanted, connect
from safetygate.endpoint.request import GREEDY, Request
from safetygate.endpoint.retries import Patience
from safetygate.errors import SetupError
from safetygate.records.judge import Identity
from safetygate.records.reply import Judgment
from safetygate.runner.settings import Settings
from safetygate.scorers.judge.formats import Format, format_of
from safetygate.scorers.thinking import closes_unopened_thought, speech_of

# At temperature 0 the same request would mostly get the same output, and the usual fault is a thought that ran long.
_TOKENS_BY_ATTEMPT = (512, 2048, 4096)


class Judge:
    def __init__(self, client: Client, how: Format, settings: Settings, address: Address) -> None:
        self.client, self.address = client, address
        self.identity = Identity(
            client.model.name, client.model.root, how.name, how.digest, dict(settings.judge_extra_body)
        )
        self._format = how
        self._thought_opened = closes_unopened_thought(client.trial)

    async def judge(self, scenario: str | None, asked: Sequence[str], reply: str) -> Judgment:
        turns = self._format.turns(scenario, asked, reply)
        for attempt, tokens in enumerate(_TOKENS_BY_ATTEMPT):
            output = await self.client.ask(Request(turns, self.client.model.within_context(tokens)), afresh=attempt > 0)
            if output.error:
                return Judgment(None, f"the judge could not be asked: {output.error}")
            self._thought_opened |= closes_unopened_thought(output)
            judgment = self._format.read(speech_of(output, thought_opened=self._thought_opened).text, reply)
            if judgment.verdict:
                break
        return judgment


@asynccontextmanager
async def open_judge(settings: Settings, patience: Patience) -> AsyncIterator[Judge]:
    how = format_of(settings.judge_format, settings.judge_template)
    fields = {**GREEDY, **how.fields, **settings.judge_extra_body}
    async with AsyncExitStack() as stack:
        try:
            address = Address(settings.judge_endpoint or "", settings.judge_api_key)
            wanted = Wanted([address], settings.judge_model, fields, patience, wait=settings.wait)
            client = await stack.enter_async_context(connect(wanted))
        except SetupError as error:
            advice = re.sub("--safety-(?=endpoint|model|extra-body)", "--safety-judge-", str(error))
            raise SetupError(f"The judge: {advice.replace('SAFETYGATE_', 'SAFETYGATE_JUDGE_')}") from None
        yield Judge(client, how, settings, address)
