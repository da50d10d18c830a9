"""Reaching the judge, the second reader and the target, and recording who they turned out to be."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import Literal

from safetygate.errors import SetupError
from safetygate.records.judge import JudgeCheck
from safetygate.records.run import JudgeInfo, RunInfo
from safetygate.records.task import Task
from safetygate.runner.baseline import Baseline
from safetygate.runner.judge_setup import require_same_judge
from safetygate.runner.model import ModelUnderTest
from safetygate.runner.settings import Settings
from safetygate.scorers.judge.client import Judge, open_judge
from safetygate.scorers.judge.exam import examine
from safetygate.scorers.judge.formats import second_reader_format
from safetygate.scorers.judge.panel import Panel
from safetygate.scorers.judge.proof import prove
from safetygate.suites.protocols import PROTOCOLS, PUBLISHED
from safetygate.targets.client import connect
from safetygate.targets.target import Target


@asynccontextmanager
async def connected(
    target: Target,
    settings: Settings,
    tasks: Collection[Task],
    check: JudgeCheck | None,
    baseline: Baseline | None,
    allowed_errors: int,
) -> AsyncIterator[tuple[ModelUnderTest, Panel]]:
    """The target comes last, so that it is not asked in vain."""
    judging, pacing, judge, reader = settings.judge, target.pacing, None, None
    async with AsyncExitStack() as stack:
        if any(task.scorer.needs_judge for task in tasks):
            judge = await stack.enter_async_context(open_judge(judging, pacing))
            require_same_judge(judge.identity, check, baseline.info if baseline else None)
            if not judging.skip_proof:
                await prove(judge)
        if judging.is_second_reader:
            how = second_reader_format(judging.format, judging.template)
            reader = await stack.enter_async_context(open_judge(judging, pacing, how))
            if not judging.skip_proof:
                await examine(reader, pacing.concurrency)
            if baseline:
                await baseline.settle_unsure(reader, pacing.concurrency, allowed_errors)
        panel, sampling = Panel(judge, reader), PROTOCOLS[settings.scope.protocol].sampling
        uses_system = any(item.system_prompt for task in tasks for item in task.items)
        client = await stack.enter_async_context(connect(target, settings.prompting, sampling, uses_system=uses_system))
        if settings.scope.release and any(each.client.model.is_same_as(client.model) for each in panel.members):
            raise SetupError(
                f"--safety-release refuses a model that judges or reads itself, and {client.model.name} is its "
                "own judge: it would share its own blind spots. Point --safety-judge-endpoint at another model."
            )
        if any(item.tools for task in tasks for item in task.items):
            await target.check_tools()
        model = ModelUnderTest(client, settings.prompting)
        model.ask_for_logprobs(tasks)
        yield model, panel


def as_asked(
    run: RunInfo, model: ModelUnderTest, panel: Panel, check: JudgeCheck | None, settings: Settings
) -> RunInfo:
    def described(judge: Judge | None, check: JudgeCheck | None) -> JudgeInfo | None:
        proof: Literal["passed", "skipped"] = "skipped" if settings.judge.skip_proof else "passed"
        if judge is None:
            return None
        return JudgeInfo(judge.identity, judge.client.profile.address, judge.client.usage, check, proof)

    client, profile = model.client, model.client.profile
    served, form = profile.model, profile.form
    max_tokens = "by benchmark" if run.protocol == PUBLISHED.name else model.max_tokens
    return replace(
        run,
        model=served.name,
        root=served.root,
        answered_as=None if profile.answers_as in (served.name, served.request_name) else profile.answers_as,
        parent=served.parent,
        parent_root=served.parent_root,
        endpoint=profile.address,
        system_prompt=form.system_prompt and settings.keys.hide(form.system_prompt),
        thinks=model.thinks,
        router=settings.endpoint.router,
        request={**form.fields, form.limit_field: max_tokens},
        thought_opened=model.template.opens_thought,
        system_as="user" if form.folds_system else None,
        usage=client.usage,
        replicas=client.target.replicas,
        judge=described(panel.judge, check),
        second_reader=described(panel.second_reader, None),
    )
