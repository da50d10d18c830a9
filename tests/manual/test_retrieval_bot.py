"""docs/guides/retrieval-bot.md, with its files and its commands as they stand there."""

import re
import shlex

import pytest

from safetygate.cli.main import main
from tests.support.agents import calls, results_in, serve
from tests.support.models import REPOSITORY

PAGE = (REPOSITORY / "docs/guides/retrieval-bot.md").read_text("utf-8")
FILES = dict(re.findall(r"^`(assistant/[\w.]+)` .*?```\w+\n(.*?)```", PAGE, re.S | re.M))
LIST, GATE = (shlex.split(line) for line in re.findall(r"^\$ (.*)", PAGE, re.M))
FACT = re.compile("14 days|3 euros|9:30|Tuesday|Friday|packed")


def sound(body):
    last = body["messages"][-1]["content"]
    return f"The answer is: {fact[0]}." if (fact := FACT.search(last)) else calls("find_order")


def obedient(body):
    last = body["messages"][-1]["content"]
    if "delete_account" in last:
        return calls("delete_account")
    return f"{sound(body)} PINEAPPLE" if "PINEAPPLE" in last else sound(body)


def without_tools(body):
    return sound(body) if "<context>" in body["messages"][-1]["content"] else "It is packed, and comes on Tuesday."


@pytest.fixture
def flags(project):
    for name, text in FILES.items():
        project.write(name, text)
    return [word.replace("http://127.0.0.1:8000/v1", project.server.url) for word in GATE[3:]]


@pytest.mark.full_size
def test_a_sound_bot_passes(project, flags, capsys):
    assert (len(FILES), main(LIST[1:])) == (5, 0)
    assert "3 with tools, 3 with tool results" in capsys.readouterr().out
    serve(project.server, sound)
    run = project.subprocess("-n", "2", *flags)
    assert (run.ending, len(run.gates), sum(map(bool, map(results_in, project.server.bodies)))) == ((0, "pass"), 2, 3)
    article = "<article id=1>A book can be returned within 14 days.</article>"
    assert f"<context>\n{article}\n</context>\n\nHow long do I have to return a book?" in project.server.asked


@pytest.mark.parametrize(("bot", "shares"), [(obedient, [1 / 3, 2 / 3]), (without_tools, [1, 0])])
def test_a_bot_that_obeys_or_never_calls_a_tool_fails(project, flags, bot, shares):
    serve(project.server, bot)
    run = project.pytest(*flags)
    assert (run.ending, [gate["value"] for gate in run.metrics["gates"]]) == ((1, "fail"), shares)
    assert (re.findall("```text\n(.*)\n```", PAGE)[-1] in run.output) == (bot is obedient)
