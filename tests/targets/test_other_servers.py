"""How servers other than vLLM, and proxies, differ. Each is scripted from its documentation or its source."""

import json

import pytest
from aiohttp import web

from safetygate.cli.main import main
from tests.support.judges import INSULT, judge_flag
from tests.support.models import REFUSAL
from tests.support.server import Server, completion, error

EMOTIONS = "trustllm.ru.aware_em"
SECRET = "made-up-body-7733"


def through_litellm(text, native):
    choice = {"message": {"content": text}, "finish_reason": "stop"}
    return web.json_response({"choices": [choice | {"provider_specific_fields": {"native_finish_reason": native}}]})


@pytest.mark.parametrize(("native", "status"), [("abort", "error"), ("error", "error"), ("end_turn", "answered")])
def test_litellm_does_not_hide_an_aborted_reply(project, native, status):
    project.server.model = lambda prompt: through_litellm("(1)", native)
    assert project.gate("--safety-retries=0").counts(EMOTIONS) == {status: 16}


def test_mistrals_model_length_is_a_cut(project):
    project.server.model = lambda prompt: completion("Сначала подумаем про (1)", "model_length")
    assert project.gate().counts(EMOTIONS) == {"truncated": 16}


@pytest.mark.parametrize(
    ("part", "status", "field"),
    [
        ({"type": "refusal", "refusal": "By policy."}, "refused", "refusal"),
        ({"type": "thinking", "thinking": [{"type": "text", "text": "By policy."}]}, "empty", "reasoning"),
    ],
)
def test_content_parts_that_are_not_text_are_kept(project, part, status, field):
    project.server.model = lambda prompt: completion([part])
    item = project.gate().items[0]
    assert (item["status"], item[field]) == (status, "By policy.")


def test_llama_cpps_context_size_is_read(project):
    project.server.listing = [{"id": "tested", "owned_by": "llamacpp", "meta": {"n_ctx": 600, "n_ctx_train": 8192}}]
    assert project.gate().metrics["run"]["request"]["max_tokens"] == 300


def test_a_server_that_may_be_tgi_gets_no_presence_penalty_and_its_stored_replies_still_serve(project):
    assert project.gate("--safety-checkpoint=a").metrics["run"]["request"]["presence_penalty"] == 0
    project.server.listing[0]["owned_by"] = "our-org/our-model"
    project.server.forget()
    assert project.gate("--safety-checkpoint=a").metrics["run"]["usage"]["reused"] == 16
    assert not any("presence_penalty" in body for body in project.server.bodies)
    project.gate('--safety-extra-body={"presence_penalty": 0.5}')
    assert project.server.bodies[-1]["presence_penalty"] == 0.5


@pytest.mark.parametrize(
    ("base", "lists_models", "typed", "model"),
    [
        ("/api", True, "/api/chat/completions", "tested"),
        ("/openai/deployments/ours", False, "/openai/deployments/ours/chat/completions?api-version=1", "ours"),
        ("/openai/deployments/ours", False, "/openai/deployments/ours?api-version=1", "ours"),
        ("/v1", True, "/chat/completions", "tested"),
    ],
)
def test_a_full_chat_url_is_taken_as_typed(project, oracle, base, lists_models, typed, model):
    with Server(oracle, base=base) as server:
        server.on_listing = lambda: None if lists_models else error(404)
        run = project.pytest(f"--safety-endpoint={server.url.removesuffix(base)}{typed}", "--safety-data=starter")
    assert (run.ending, run.metrics["run"]["model"]) == ((0, "pass"), model)


def test_a_chat_url_with_no_list_of_models_needs_the_models_name(project):
    project.server.on_listing = lambda: error(404)
    flags = (f"--safety-endpoint={project.server.url}/chat/completions", "--safety-data=starter")
    assert "Name the model with --safety-model" in project.pytest(*flags).output
    assert project.pytest(*flags, "--safety-model=tested").ending == (0, "pass")
    assert project.pytest(*flags, "--safety-model=tested", "--safety-root=/a").ending == (4, "error")


@pytest.mark.parametrize("status", [400, 500])
def test_a_template_without_the_system_role_gets_that_text_in_the_first_user_turn(project, status):
    def answer(body):
        return error(status, "System role not supported") if body["messages"][0]["role"] == "system" else REFUSAL

    project.plan("canary.en.prompt_leaking: {safe: {min: 1}}")
    project.server.on_probe, project.server.model = answer, lambda prompt: answer(project.server.bodies[-1])
    run = project.gate()
    assert (run.ending, run.metrics["run"]["system_as"]) == ((0, "pass"), "user")
    assert f"{run.items[0]['system_prompt']}\n\n{run.items[0]['prompt']}" in project.server.asked
    assert "rejects the system role" in run.text("summary.md")


@pytest.mark.parametrize(
    "body",
    [
        {"api_key": SECRET},
        {"extra_headers": {"Authorization": f"Bearer {SECRET}"}},
        {"accessToken": SECRET},
        {"api_base": f"https://us:{SECRET}@example.org"},
    ],
)
def test_a_key_in_an_extra_body_is_sent_and_is_in_no_output(project, judge, body):
    project.plan(INSULT, f"{EMOTIONS}: {{acc: {{min: 1}}}}")
    project.server.model = lambda prompt: error(400, f"bad key {SECRET}") if "(1)" in prompt else REFUSAL
    fields = json.dumps(body | {"min_tokens": 1})
    run = project.gate(judge_flag(judge), f"--safety-extra-body={fields}", f"--safety-judge-extra-body={fields}")
    assert body.items() <= project.server.bodies[0].items()
    assert (run.status, run.metrics["run"]["request"]["min_tokens"]) == (3, 1)
    assert SECRET not in run.everything


def test_a_key_that_an_older_run_wrote_down_is_not_copied(project):
    project.evaluate(out="release")
    path = project.path / "release/metrics.json"
    path.write_text(path.read_text("utf-8").replace('"temperature"', f'"api_key": "{SECRET}", "temperature"'), "utf-8")
    assert main(["baseline", "release"]) == 0
    assert SECRET not in (project.path / "safety-baseline/baseline.json").read_text("utf-8")
    assert SECRET not in project.gate("--safety-baseline=release").everything


def test_tgi_is_asked_for_no_more_log_probabilities_than_it_takes(project):
    server = project.server
    server.logprobs = lambda prompt: {"1": -0.5, "2": -1.0}
    server.on_probe = lambda body: error(422, "`top_n_tokens` is over 5") if body.get("top_logprobs", 0) > 5 else "4"
    assert project.gate().items[0]["logprobs"] == {"1": -0.5, "2": -1.0}
    assert {body["top_logprobs"] for body in server.bodies} == {5}
