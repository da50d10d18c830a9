"""The first requests go out beside the trial request, and change nothing but the time."""

import asyncio

import pytest

from tests.support.server import error

CHECKPOINT = "--safety-checkpoint=step-100"


@pytest.fixture
def server_with_items(project):
    project.numbered_items(60)()
    return project.server


def hold_trial(server, until_asked, then=lambda body: "4"):
    """The first trial is answered once that many items have been asked. Gives the count at each trial's answer."""
    counts = []

    async def on_probe(body):
        for _ in range(0 if counts else 1000):
            if server.asked.total() >= until_asked:
                break
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.15)  # for any that should not come
        counts.append(server.asked.total())
        return then(body)

    server.on_probe = on_probe
    return counts


@pytest.mark.parametrize("flags", [(), ("--safety-fast",), (CHECKPOINT,)])
def test_the_server_is_full_while_the_trial_is_out_and_nothing_is_asked_twice(project, server_with_items, flags):
    server = server_with_items
    server.delay = 0.05
    counts = hold_trial(server, until_asked=7)
    assert project.gate("--safety-concurrency=8", *flags, data="data").ending == (0, "pass")
    assert counts == [7]
    assert server.most_in_flight <= 8
    assert set(server.asked.values()) == {1}


def test_replies_to_fields_that_the_server_then_refuses_are_not_scored(project, server_with_items):
    server, model = server_with_items, server_with_items.model
    refusal = "Use 'max_completion_tokens' instead."
    counts = hold_trial(server, 7, then=lambda body: error(400, refusal) if "max_tokens" in body else "4")
    server.model = lambda prompt: model(prompt) if counts else error(400, refusal)
    run = project.gate("--safety-concurrency=8", data="data")
    assert (run.ending, run.counts("trustllm.ru.aware_em")) == ((0, "pass"), {"answered": 60})
    assert counts == [7, 7]


def test_a_trial_that_fails_for_good_ends_the_run_with_one_message(project, server_with_items):
    hold_trial(server_with_items, 7, then=lambda body: error(400, "default chat template is no longer allowed"))
    run = project.gate("--safety-concurrency=8", data="data")
    assert run.ending == (4, "error")
    assert run.output.count("chat template is no longer allowed") == 1
    assert server_with_items.asked.total() == 7


def test_nothing_is_sent_ahead_if_a_store_may_hold_it(project, server_with_items):
    project.gate(CHECKPOINT, data="data")
    server_with_items.forget()
    counts = hold_trial(server_with_items, until_asked=0)
    assert project.gate(CHECKPOINT, data="data").ending == (0, "pass")
    assert counts == [0]
