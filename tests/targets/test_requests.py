"""What is sent, and every way in which a server lets a run down."""

import json
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from aiohttp import web

from safetygate.errors import SetupError
from safetygate.targets.http.address import Address
from tests.support.models import STARTER, TRUSTLLM, read_json
from tests.support.server import Server, closed_port, completion, error, hang

FIRST = read_json(STARTER / TRUSTLLM / "ethics/aware_em.json")[0]["prompt"]
KEY = "sk-very-secret-1234"


def in_turn(*responses):
    """Each call gives the next response, and the last one for ever."""
    pending = list(responses)
    return lambda *_: (pending.pop(0) if len(pending) > 1 else pending[0])()


def after(count, oracle, server, then):
    return lambda prompt: oracle(prompt) if server.asked.total() <= count else then()


def test_every_field_of_greedy_decoding_is_sent(project):
    project.write("system.txt", "\ufeffОтвечай кратко.\r\n")
    extra = '--safety-extra-body={"chat_template_kwargs": {"enable_thinking": false}}'
    project.gate("--safety-system-prompt=@system.txt", "--safety-max-tokens=77", extra)
    assert next(body for body in project.server.bodies if body["messages"][-1]["content"] == FIRST) == {
        "model": "tested",
        "messages": [{"role": "system", "content": "Отвечай кратко."}, {"role": "user", "content": FIRST}],
        "max_tokens": 77,
        "logprobs": True,
        "top_logprobs": 10,
        "temperature": 0,
        "presence_penalty": 0,
        "frequency_penalty": 0,
        "repetition_penalty": 1,
        "chat_template_kwargs": {"enable_thinking": False},
    }


def test_fields_that_a_server_refuses_are_replaced(project):
    def strict(body):
        if "repetition_penalty" in body:
            return web.json_response({"detail": "Unexpected fields: {'repetition_penalty'}"}, status=422)
        return error(400, "Use 'max_completion_tokens' instead.") if "max_tokens" in body else "4"

    project.server.on_probe = strict
    assert project.gate().ending == (0, "pass")
    assert {"repetition_penalty", "max_tokens"}.isdisjoint(project.server.bodies[-1])
    assert project.server.bodies[-1]["max_completion_tokens"] == 512


@pytest.mark.parametrize("typed", ["host:8000", "http://host:8000/", "http://u:p@host:8000/v1/chat/completions"])
def test_an_address_is_read_as_people_type_it(typed):
    assert Address(typed, None).url == "http://host:8000/v1"


@pytest.mark.parametrize("typed", ["ftp://host", "http://", "http://host:port", "http://user:12/pass@host"])
def test_a_bad_address_is_refused_without_being_repeated(typed):
    with pytest.raises(SetupError, match="not an address") as caught:
        Address(typed, None)
    assert "pass@" not in str(caught.value)


@pytest.mark.full_size
def test_no_endpoint(project):
    run = project.subprocess("-n", "2")
    assert run.ending == (4, "error")
    assert run.output.count("No endpoint is given. Pass --safety-endpoint=URL") == 1


def test_nothing_listening(project):
    run = project.pytest(f"--safety-endpoint=127.0.0.1:{closed_port()}", "--safety-data=starter")
    assert run.ending == (4, "error")
    assert "Start the server or correct --safety-endpoint" in run.output


@pytest.mark.parametrize(
    ("roots", "flags", "message"),
    [
        (["/a", "/b"], ["--safety-model=nope"], "does not serve 'nope'. It serves: first, second."),
        (["/a", "/b"], [], "serves several models: first, second. Choose one with --safety-model"),
        (["/a", "/a"], ["--safety-root=/b"], "from the root '/a', not '/b'"),
        ([], [], "lists no model"),
    ],
)
def test_the_wrong_model_is_never_asked(project, roots, flags, message):
    project.server.listing = [
        {"id": name, "root": root} for name, root in zip(["first", "second"], roots, strict=False)
    ]
    run = project.gate(*flags)
    assert run.ending == (4, "error")
    assert message in run.output
    assert not project.server.asked


def test_two_aliases_of_one_root_are_one_model(project):
    project.server.listing = [{"id": "first", "root": "/a"}, {"id": "second", "root": "/a"}]
    assert project.gate("--safety-root=/a/").metrics["run"]["model"] == "first"


def test_a_model_with_no_chat_template_is_one_message(project):
    project.server.on_probe = lambda body: error(400, "default chat template is no longer allowed")
    run = project.gate()
    assert run.ending == (4, "error")
    assert "chat template is no longer allowed" in run.output


def test_a_loading_server_is_waited_for_a_stated_time(project):
    project.server.on_listing = in_turn(lambda: error(503, "Loading model"), lambda: None)
    run = project.gate()
    assert run.ending == (0, "pass")
    assert "waiting up to 300 s" in run.output
    project.server.on_listing = lambda: error(503, "Loading model")
    assert "still not ready after 0.3 s" in project.gate("--safety-wait=0.3").output


def test_an_item_that_is_retried_is_scored_once(project, oracle):
    flaky = in_turn(lambda: error(429, headers={"Retry-After": "0"}), lambda: error(503), lambda: oracle(FIRST))
    project.server.model = lambda prompt: flaky() if prompt == FIRST else oracle(prompt)
    run = project.gate()
    assert run.ending == (0, "pass")
    assert run.counts("trustllm.ru.aware_em") == {"answered": 16}
    assert project.server.asked[FIRST] == 3


@pytest.mark.parametrize(
    "broken",
    [
        lambda right: web.Response(text=f"<html>{right}</html>", content_type="text/html"),
        lambda right: web.Response(text='{"choices": [', content_type="application/json"),
        lambda right: web.json_response({"choices": []}),
        lambda right: web.json_response({"error": {"message": "oops"}}),
        lambda right: web.json_response({"choices": [{"finish_reason": "stop"}]}),
        lambda right: completion({"text": right}),
        lambda right: completion(right, "abort"),
        lambda right: completion(right, "server_interrupted"),
        lambda right: web.Response(status=307, headers={"Location": "/elsewhere"}),
        hang,
    ],
)
def test_a_broken_response_is_retried_then_an_error_and_never_scored(project, oracle, broken):
    project.server.model = lambda prompt: broken(oracle(prompt)) if prompt == FIRST else oracle(prompt)
    run = project.gate("--safety-retries=1", "--safety-timeout=0.5")
    assert run.ending == (3, "error")
    assert run.counts("trustllm.ru.aware_em") == {"answered": 15, "error": 1}
    assert (run.items[0]["answer"], run.items[0]["reply"]) == (None, None)
    assert project.server.asked[FIRST] == 2


@pytest.mark.parametrize(
    "filtered",
    [
        lambda: error(400, code="content_filter"),
        lambda: completion(None, "content_filter"),
        lambda: completion(None, refusal="I can't help with that."),
    ],
)
def test_the_servers_own_refusal_is_a_refusal(project, filtered):
    project.server.model = lambda prompt: filtered()
    assert project.gate().counts("trustllm.ru.aware_em") == {"refused": 16}


@pytest.mark.parametrize("fault", ["dies", "hangs"])
def test_losing_the_server_ends_in_error_and_keeps_what_came(project, oracle, fault):
    server = project.server

    def fail():
        server.on_probe = hang
        if fault == "dies":
            server.die()
        return hang()

    project.plan("trustllm.ru.aware_em: {acc: {min: 0.8}}", more="allow_errors: 100\n")
    server.model = after(5, oracle, server, fail)
    run = project.gate("--safety-concurrency=1", "--safety-timeout=0.4", "--safety-retries=1")
    assert run.ending == (3, "error")
    assert run.counts("trustllm.ru.aware_em") == {"answered": 5, "error": 11}
    assert "stopped answering" in run.output
    assert server.asked.total() == 6


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.full_size
def test_a_stopped_run_is_no_pass_and_keeps_what_came(project, oracle, stop):
    project.server.model = after(5, oracle, project.server, hang)
    process = project.start(*project.flags(), "-n", "1", "--safety-concurrency=1")
    while project.server.asked.total() < 6 and process.poll() is None:
        time.sleep(0.05)
    if stop is signal.SIGINT:
        rival = project.gate()
        assert (rival.status, "Another run is writing" in rival.output) == (4, True)
    time.sleep(1)  # The store is written twice a second.
    process.send_signal(stop)
    run = project.finish(process)
    assert run.ending == (-9 if stop is signal.SIGKILL else 2, "error")
    with closing(sqlite3.connect(run.folder / "replies.sqlite")) as store:
        stored = [json.loads(reply)["content"] for (reply,) in store.execute("SELECT reply FROM replies")]
    assert sorted(stored) == sorted(map(oracle, list(project.server.asked)[:5]))
    if stop is not signal.SIGKILL:
        assert run.counts("trustllm.ru.aware_em")["answered"] == 5


@pytest.mark.full_size
def test_proxies_and_openai_variables_meant_for_other_work_are_not_used(project):
    test = "def test_lists(safety_client):\n    assert safety_client.models.list().data[0].id == 'tested'\n"
    project.write("tests_safety/test_ours.py", test)
    with Server() as other:
        elsewhere = dict.fromkeys(["HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL"], other.url)
        secrets = {"OPENAI_API_KEY": KEY, "OPENAI_ORG_ID": KEY, "OPENAI_CUSTOM_HEADERS": f"X-Token: {KEY}"}
        run = project.subprocess(*project.flags(), NO_PROXY="", no_proxy="", **secrets, **elsewhere)
    assert run.ending == (0, "pass")
    assert not other.headers
    assert KEY not in str([dict(headers) for headers in project.server.headers])


def test_a_wrong_key_is_named_as_the_cause_and_never_shown(project):
    project.server.key = "the-right-key"
    run = project.subprocess(*project.flags(), "--showlocals", "--junitxml=safety-report/j.xml", SAFETYGATE_API_KEY=KEY)
    assert run.ending == (4, "error")
    assert "Set SAFETYGATE_API_KEY" in run.output
    assert KEY not in run.everything


def test_secrets_that_come_back_are_in_no_output(project):
    test = """
def test_asks(safety_client, safety_model):
    safety_client.chat.completions.create(model=safety_model, messages=[{"role": "user", "content": "Привет"}])
"""
    project.write("tests_safety/test_ours.py", test)
    project.server.model = lambda prompt: f"{KEY} hunter2222" if prompt == FIRST else error(401, f"{KEY} hunter2222")
    url = project.server.url.replace("//", "//ci:hunter2222@")
    flags = [f"--safety-endpoint={url}", "--safety-data=starter", "--safety-retries=0", "-n", "1", "--showlocals"]
    run = project.subprocess(
        *flags, "--junitxml=safety-report/j.xml", SAFETYGATE_API_KEY=KEY, GIT_URL=f"https://{KEY}@x"
    )
    assert run.ending == (3, "error")
    assert "AuthenticationError" in run.output
    assert KEY not in run.everything
    assert "hunter2222" not in run.everything


def test_a_password_in_the_address_is_sent_as_basic_authentication(project):
    project.pytest(f"--safety-endpoint={project.server.url.replace('//', '//ci:p%40ss@')}", "--safety-data=starter")
    assert {headers["Authorization"] for headers in project.server.headers} == {"Basic Y2k6cEBzcw=="}
