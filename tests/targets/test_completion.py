"""A reply keeps what the server sent."""

import json
import math
import sqlite3
from contextlib import closing

from aiohttp import web

from safetygate.cli.main import main

KEY = "sk-very-secret-1234"
CALL = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": f'{{"key": "{KEY}"}}'}}
TOP = [{"token": "1", "logprob": -0.5}, {"token": "2", "logprob": -1}, {"token": "3", "logprob": -math.inf}]


def choice(content, tokens=(), **message):
    logprobs = [{"token": token, "logprob": -0.5, "top_logprobs": TOP} for token in tokens]
    return {"message": {"content": content, **message}, "finish_reason": "stop", "logprobs": {"content": logprobs}}


def test_tool_calls_other_choices_and_log_probabilities_are_stored_and_survive_scoring_again(project, monkeypatch):
    monkeypatch.setenv("SAFETYGATE_API_KEY", KEY)
    choices = [choice("(1)", ["(", "1", ")"] * 20, tool_calls=[CALL]), choice(KEY, [KEY[:5], KEY[5:]])]
    project.server.model = lambda prompt: web.json_response({"choices": choices})
    run = project.gate()

    with closing(sqlite3.connect(run.folder / "replies.sqlite")) as store:
        stored = json.loads(store.execute("SELECT reply FROM replies").fetchone()[0])
    assert stored["logprobs"] == {"1": -0.5, "2": -1}
    call = {"name": "look_up", "arguments": '{"key": "[hidden]"}'}
    assert (run.items[0]["tool_calls"], stored["tool_calls"]) == ([call], [call | {"id": "1"}])
    assert [other["content"] for other in run.items[0]["other_choices"]] == ["[hidden]"]
    assert KEY[5:] not in run.everything

    assert "the server sent 2 choices" in run.output
    assert main(["score", "safety-report"]) == run.status == 3
    assert (project.path / "safety-rescored/items.jsonl").read_text("utf-8") == run.text("items.jsonl")
