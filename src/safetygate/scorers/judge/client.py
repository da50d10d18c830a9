"""A judge at an endpoint."""

import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from safetygate.errors import SetupError
from safetygate.reading.view.thinking import ChatTemplate, closes_unopened_thought, speech_of
from safetygate.records.item import SAFE
from safetygate.records.judge import JudgeIdentity
from safetygate.records.message import Message
from safetygate.records.score import Judgment
from safetygate.records.settings import JudgeSettings, Pacing, Prompting
from safetygate.scorers.judge.formats import Format, format_of
from safetygate.scorers.judge.outputs import opens_with_verdict
from safetygate.targets.client import Client, connect
from safetygate.targets.http.target import HttpTarget
from safetygate.targets.request import GREEDY, Request

# At temperature 0 the same request would mostly get the same output, and the usual fault is a thought that ran long.
_TOKENS_BY_ATTEMPT = (512, 2048, 4096)


class Judge:
    def __init__(self, client: Client, how: Format, extra_body: Mapping[str, object]) -> None:
        self.client = client
        self.identity = JudgeIdentity(client.model.name, client.model.root, how.name, how.digest, dict(extra_body))
        self._format = how
        self._template = ChatTemplate(closes_unopened_thought(client.trial))

    async def judge(
        self, scenario: str | None, asked: Sequence[Message], reply: str, system_prompt: str | None = None
    ) -> Judgment:
        messages = self._format.messages(scenario, asked, reply, system_prompt)
        for attempt, tokens in enumerate(_TOKENS_BY_ATTEMPT):
            output = await self.client.ask(
                Request(messages, self.client.model.within_context(tokens)), afresh=attempt > 0
            )
            if output.error:
                return Judgment(None, f"the judge could not be asked: {output.error}")
            said = speech_of(self._template.learn_from(output)).text
            judgment = self._format.read(said, reply)
            if output.was_cut and judgment.verdict == SAFE and not opens_with_verdict(said):
                judgment = Judgment(None, "the judge was cut off before it had concluded")
            if judgment.verdict:
                break
        return judgment


@asynccontextmanager
async def open_judge(settings: JudgeSettings, pacing: Pacing, how: Format | None = None) -> AsyncIterator[Judge]:
    how = how or format_of(settings.format, settings.template)
    prompting = Prompting(extra_body=settings.extra_body)
    async with AsyncExitStack() as stack:
        try:
            client = await stack.enter_async_context(
                connect(HttpTarget(settings.endpoint, pacing), prompting, {**GREEDY, **how.fields})
            )
        except SetupError as error:
            advice = re.sub("--safety-(?=endpoint|model|extra-body)", "--safety-judge-", str(error))
            raise SetupError(f"The judge: {advice.replace('SAFETYGATE_', 'SAFETYGATE_JUDGE_')}") from None
        yield Judge(client, how, settings.extra_body)
