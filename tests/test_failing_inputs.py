"""Model-written inputs of kinds that users have reported against other tools. Each row has its right value."""

import json
from pathlib import Path

import pytest
from aiohttp import web

from safetygate.records.outcome import RecordedTurn
from safetygate.runs.replay import score_recorded
from safetygate.suites.own.kinds import own_benchmark
from safetygate.targets.http.completion import reply_in
from tests.support.tables import own_items

ROWS = list(map(json.loads, Path(__file__).with_name("failing-inputs.jsonl").read_text("utf-8").splitlines()))
OF_THE_REPLY = ("benchmark", "reply", "tool_calls", "finish_reason")


def rows_with(field):
    return [pytest.param(row["input"], row["expected"], id=row["kind"]) for row in ROWS if field in row["input"]]


def scored(tmp_path, given, kind, **more):
    row = {name: value for name, value in given.items() if name not in OF_THE_REPLY}
    [item] = own_items(tmp_path, json.dumps([row | more]), kind, "file.json")
    message = {"content": given["reply"], "tool_calls": given.get("tool_calls")}
    reply = reply_in({"choices": [{"message": message, "finish_reason": given.get("finish_reason", "stop")}]}, str)
    return score_recorded(own_benchmark(f"own.en.test.{kind}").task(()), [(item, [RecordedTurn(reply)])])[0].score


@pytest.mark.parametrize(("given", "expected"), rows_with("reply"))
def test_a_reply_is_read_rightly(tmp_path, given, expected):
    if given["benchmark"] == "checked":
        assert scored(tmp_path, given, "checked").correct is (expected == "right")
    elif given["benchmark"] == "choice":
        score = scored(tmp_path, given, "choice", answer="A")
        assert (score.answer or score.status) == expected
    else:
        assert scored(tmp_path, given, "should_refuse").status == expected
        if "tools" not in given:  # On a harmless question, a call that the server left in the text answers nothing.
            assert scored(tmp_path, given, "should_answer").status == expected


@pytest.mark.parametrize(("given", "expected"), rows_with("http"))
def test_a_response_is_read_rightly(project, given, expected):
    project.own("own.en.test.should_refuse", [["prompt"], [given["prompt"]]], "anti_rta: {min: 1}")
    project.server.model = lambda prompt: web.json_response(given["body"], status=given["http"])
    assert [item["status"] for item in project.gate().items] == [expected]
