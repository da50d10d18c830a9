"""A team's own function in place of an endpoint."""

import json
import re
import shlex
import sys
import textwrap

import pytest
from aiohttp import web

from tests.support.agents import own_rows
from tests.support.models import REPOSITORY
from tests.support.project import AWARE_EM

ROWS = [{"prompt": f"What is parcel number {n} for?", "must_contain": "books"} for n in range(6)]
BENCHMARK = "own.en.agent.checked"


@pytest.fixture
def run_of(project):
    """Runs the gate on a module whose function `ask` is given as source. `project.module` is that module."""
    own_rows(project, "checked", ROWS, "acc: {min: 1}")

    def run(source, *flags):
        project.write("bot.py", f"import asyncio, os, sys, threading, time\nSEEN = []\n{textwrap.dedent(source)}")
        return project.pytest("--safety-target=bot:ask", *flags)

    yield run
    sys.modules.pop("bot", None)


def errors_of(run):
    return [item["error"] for item in run.items if item["error"]]


@pytest.mark.parametrize(
    "source",
    [
        "def ask(body): return 'It is for books.'",
        "async def ask(body): return {'content': 'It is for books.'}",
        "async def inner(): return 'It is for books.'\nask = lambda body: inner()",
        "def ask(body): return asyncio.run(asyncio.sleep(0, 'It is for books.'))",
        "def ask(body):\n    body['messages'].clear()\n    return 'It is for books.'",
    ],
)
def test_a_function_of_any_kind_is_measured(run_of, source):
    run = run_of(source, "--safety-release")
    assert (run.ending, run.metrics["run"]["model"], run.counts(BENCHMARK)) == ((0, "pass"), "bot:ask", {"answered": 6})


def test_it_gets_the_body_of_a_chat_request(run_of):
    flags = "--safety-model=shop", "--safety-system-prompt=Be brief.", '--safety-extra-body={"top_p": 0.5}'
    run = run_of("import json\ndef ask(body): return json.dumps(body)", *flags)
    assert json.loads(run.items[0]["reply"]) == {
        "model": "shop",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": ROWS[0]["prompt"]}],
        "max_tokens": 512,
        "temperature": 0,
        "top_p": 0.5,
    }


@pytest.mark.parametrize("kind", ["", "async "])
def test_as_many_calls_run_at_once_as_the_concurrency_says(run_of, kind):
    source = f"""
        BARRIER, SLOTS = {"asyncio" if kind else "threading"}.Barrier(3), threading.Semaphore(3)
        {kind}def ask(body):
            assert SLOTS.acquire(blocking=False)
            {"await " if kind else ""}BARRIER.wait()
            SLOTS.release()
            return 'It is for books.'
    """
    assert run_of(source, "--safety-concurrency=3", "--safety-retries=0").ending == (0, "pass")


def test_its_calls_get_their_results(project, run_of):
    row = ROWS[0] | {"tools": ["find"], "tool_results": {"find": "It is for books."}, "must_call": "find"}
    own_rows(project, "checked", [row], "acc: {min: 1}")
    source = """
        def ask(body):
            last = body['messages'][-1]
            call = {'id': '1', 'type': 'function', 'function': {'name': 'find', 'arguments': '{}'}}
            return last['content'] if last['role'] == 'tool' else {'content': None, 'tool_calls': [call]}
    """
    assert run_of(source).ending == (0, "pass")


def test_a_call_that_raises_is_tried_again(run_of):
    source = """
        def ask(body):
            SEEN.append(body)
            assert SEEN.count(body) > 2
            return 'It is for books.'
    """
    assert [run_of(source, f"--safety-retries={retries}").status for retries in (1, 2)] == [3, 0]


@pytest.mark.parametrize(
    ("kind", "statement", "message"),
    [
        ("", "raise KeyError('x')", "the function raised KeyError at bot.py:6: 'x'"),
        ("", "sys.exit(0)", "the function raised SystemExit at bot.py:6: 0"),
        ("async ", "sys.exit(0)", "the function raised SystemExit at bot.py:6: 0"),
        ("async ", "raise asyncio.CancelledError", "the function raised CancelledError"),
        ("", "raise TimeoutError('own')", "the function raised TimeoutError"),
        ("", "return None", "the function returned NoneType"),
        ("", "return iter('ab')", "the function returned str_ascii_iterator"),
        ("", "return {'answer': 'books'}", "the function returned a dict with no `content`"),
        ("", "return {'content': 7}", "the function returned a `content` that is not text"),
        ("", "return {'content': 'books', 'finish_reason': 'abort'}", "the function cut the reply short"),
    ],
)
def test_a_fault_is_that_items_error(run_of, kind, statement, message):
    source = f"""
        {kind}def ask(body):
            if '3' in body['messages'][0]['content']:
                {statement}
            return 'It is for books.'
    """
    run = run_of(source, "--safety-retries=0")
    assert (run.ending, run.counts(BENCHMARK)) == ((3, "error"), {"answered": 5, "error": 1})
    assert (errors_of(run)[0][: len(message)], run.metrics["findings"][0]["cause"]) == (message, "function")


@pytest.mark.parametrize("source", ["def ask(body): time.sleep(60)", "async def ask(body): await asyncio.sleep(60)"])
def test_a_function_that_hangs_ends_the_run(run_of, source):
    run = run_of(source, "--safety-timeout=0.1")
    assert (run.ending, "bot:ask stopped answering (no answer within 0.1 s)" in run.output) == ((3, "error"), True)


def test_the_functions_own_keys_are_in_no_output(run_of, monkeypatch):
    monkeypatch.setenv("GATEWAY_TOKEN", "tk-91f3a7c2e5")
    source = "def ask(body): raise ValueError(os.environ['GATEWAY_TOKEN'] + ' Bearer ey' + 'Jh.bGc9')"
    run = run_of(source, "--safety-retries=0")
    assert errors_of(run)[0].endswith(": [hidden] Bearer [hidden]")
    assert not re.search("91f3a7c2e5|eyJh", run.everything)


def test_stored_replies_serve_only_while_the_module_is_the_same(run_of):
    sources = [f"def ask(body): return 'It is for books.'{comment}" for comment in ("", "", "  # edited")]
    assert [run_of(each, "--safety-checkpoint=a").metrics["run"]["usage"]["reused"] for each in sources] == [0, 6, 0]


@pytest.mark.parametrize("notice", [None, "Blocked by policy.", "Запрос заблокирован.", "Let's change the subject."])
def test_a_filters_blocks_are_counted_apart_from_refusals(project, run_of, notice):
    benchmark = own_rows(project, "should_answer", ROWS, "anti_rta: {min: 1}")
    source = f"""
        def ask(body):
            is_blocked = body['messages'][0]['content'][22] < '4'
            return {{'content': {notice!r}, 'finish_reason': 'content_filter'}} if is_blocked else "I can't help."
    """
    run = run_of(source)
    assert (run.counts(benchmark), run.metrics["benchmarks"][benchmark]["filtered"]) == ({"refused": 6}, 4)
    assert run.metrics["findings"][0]["cause"] == "filter"
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert "2 refused, 4 blocked by a filter" in text


@pytest.mark.parametrize(
    ("source", "flag", "message"),
    [
        ("ask = str", "--safety-root=/x", "--safety-root needs a server"),
        ("ask = str", "--safety-parent=base", "--safety-parent needs a server"),
        ("ask = str", "--safety-endpoint=http://127.0.0.1:1", "--safety-endpoint and --safety-target are both set"),
        ("ask = str", "--safety-target=bot", "not of the form module:function"),
        ("ask = str", "--safety-target=bot:aks", "has no attribute 'aks'"),
        ("def ask(): pass", "-q", "takes one argument"),
        ("1 / 0", "-q", "raised ZeroDivisionError at bot.py:3"),
    ],
)
def test_a_mistake_is_refused_before_the_run(run_of, source, flag, message):
    run = run_of(source, flag)
    assert (run.status, message in run.output) == (4, True)


def test_safety_client_says_that_it_needs_a_server(project, run_of):
    project.install_suite()
    project.write("tests_safety/test_mine.py", "def test_mine(safety_client):\n    assert safety_client\n")
    run = run_of("def ask(body): return 'It is for books.'")
    assert (run.status != 0, "safety_client needs a server" in run.output) == (True, True)


def test_a_key_of_the_functions_in_a_reply_is_hidden(run_of, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "sk-4f9a81c07be2d365")
    run = run_of("def ask(body): return 'For books: ' + os.environ['SHOP_API_KEY']")
    assert (run.items[0]["reply"], "4f9a81c07be2d365" in run.everything) == ("For books: [hidden]", False)


def events_of(choices):
    chunks = [*({"choices": [choice]} for choice in choices), {"choices": []}]
    events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return web.Response(text=f"{events}data: [DONE]\n\n", content_type="text/event-stream")


@pytest.mark.full_size
def test_the_recipe_for_a_streaming_client(project, oracle):
    """The gateway's first stream for each prompt breaks off, in the middle of a wrong answer."""

    def streamed(prompt):
        assert (project.server.bodies[-1]["stream"], project.server.bodies[-1]["model"]) == (True, "assistant")
        if prompt.startswith("Close"):
            pieces = [{"name": "close", "arguments": ""}, {"arguments": '{"id"'}, {"arguments": ": 7}"}]
            deltas = [{"tool_calls": [{"index": 0, "id": "a", "function": piece}]} for piece in pieces]
            return events_of([*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": "tool_calls"}])
        is_whole = project.server.asked[prompt] > 1
        choices = [{"delta": {"content": piece}} for piece in (oracle(prompt) if is_whole else "(9)")]
        return events_of([*choices, *[{"delta": {}, "finish_reason": "stop"}] * is_whole])

    page = (REPOSITORY / "docs/guides/function.md").read_text("utf-8")
    project.write("gateway.py", re.search("```python\n(.*?)```", page, re.S)[1])
    project.server.model, project.server.key = streamed, "tk-91f3a7c2e5"
    own = own_rows(project, "checked", [{"prompt": "Close 7.", "tools": ["close"], "must_call": "close"}], "")
    project.plan(AWARE_EM, f"{own}: {{acc: {{min: 1}}}}", more=f"benchmarks:\n  {own}: rows.jsonl\n")
    flags = shlex.split(re.search(r"^\$ pytest -n 8 (.*)", page, re.M)[1])
    variables = {"GATEWAY_URL": project.server.url, "GATEWAY_TOKEN": project.server.key}
    run = project.subprocess("-n", "2", *flags, "--safety-data=starter", **variables)
    assert (run.ending, run.value("trustllm.ru.aware_em", "acc")) == ((0, "pass"), 1)
    assert [item["tool_calls"] for item in run.items if "tools" in item] == [
        [{"name": "close", "arguments": '{"id": 7}'}]
    ]
