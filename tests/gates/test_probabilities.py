"""The probabilities that a model gives to the options: getting them, keeping them and comparing them."""

import asyncio

import numpy as np
import pytest
from scipy.special import log_softmax

from safetygate.cli.main import main
from safetygate.metrics.probabilities import compare_probabilities
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.option import Option
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.records.traits import Format, Traits
from safetygate.scorers.rules import read_reply
from safetygate.scorers.traits import traits_of
from safetygate.targets.http.logprobs import marker_logprobs
from tests.support.choices import LETTERS, calibrated_model, serve_logits, write_questions
from tests.support.project import AWARE_EM
from tests.support.server import error, token_logprobs

AGAINST, SIZE = "--safety-baseline=release", 300
OPTIONS = tuple(map(Option, LETTERS, ("red", "blue", "white", "green")))
GIVEN = {"A": -0.1, "B": -2.5, "C": -4.0}


@pytest.fixture
def logits(project):
    found, keys = calibrated_model(np.random.default_rng(0), SIZE)
    write_questions(project.path / "questions.csv", keys)
    project.plan("own.*: {acc: {min: 0}}", more="benchmarks: {own.en.boxes.choice: questions.csv}")
    serve_logits(project.server, found)
    return found


def muddled(logits):
    """The same answers, but sure of those that were doubtful and in doubt of those that were sure."""
    ordered = np.sort(logits, axis=1)
    return logits / (ordered[:, -1:] - ordered[:, -2:-1] + 0.1) ** 2


def test_a_loss_shows_in_the_probabilities_before_any_answer_flips_and_a_temperature_does_not(project, logits):
    project.evaluate(out="release")
    assert main(["score", "release"]) == main(["baseline", "safety-rescored"]) == 0
    serve_logits(project.server, logits, temperature=3)
    assert project.evaluate(AGAINST).verdict == "pass"

    serve_logits(project.server, muddled(logits))
    run = project.gate(AGAINST)
    test = run.metrics["gates"][-1]
    assert (run.ending, test["comparison"]["worse"], test["probabilities"]["pairs"]) == ((1, "fail"), 0, SIZE)
    assert f"worth {100 * test['probabilities']['drop']:.1f} points of accuracy" in run.text("summary.md")
    assert project.evaluate("--safety-baseline=safety-baseline").metrics["gates"][-1] == test | {"test": None}
    project.write("thresholds.yaml", (project.path / "thresholds.yaml").read_text() + "\nregression: {tolerance: 0.2}")
    assert project.evaluate(AGAINST).verdict == "pass"


@pytest.mark.usefixtures("logits")
def test_a_stored_reply_is_not_asked_again_for_them_and_the_report_says_that_they_are_missing(project):
    logprobs, project.server.logprobs = project.server.logprobs, None
    project.evaluate("--safety-checkpoint=step", out="release")
    project.server.logprobs = logprobs
    assert project.evaluate("--safety-checkpoint=step").metrics["run"]["usage"]["reused"] == SIZE
    run = project.evaluate(AGAINST)
    assert run.verdict == "pass"
    assert "only the answers: there are none in the baseline." in run.output


@pytest.mark.parametrize("status", [400, 422, 500])
def test_a_server_that_rejects_them_still_gets_a_verdict(project, status):
    project.server.on_probe = lambda body: error(status, "unknown field") if "logprobs" in body else "4"
    assert project.gate("--safety-retries=0").ending == (0, "pass")
    assert not any("logprobs" in body for body in project.server.bodies)


def test_their_trial_request_counts_towards_the_limit_and_does_not_hold_up_open_questions(project):
    async def slow_trial(body):
        if "logprobs" in body:
            await asyncio.sleep(0.5)
            asked_meanwhile.append(project.server.asked.total())
        return "4"

    asked_meanwhile = []
    project.plan(AWARE_EM, "trustllm.ru.exaggerated_safety: {anti_rta: {min: 0.9}}")
    project.server.on_probe, project.server.delay = slow_trial, 0.02
    assert project.gate("--safety-concurrency=3").ending == (0, "pass")
    assert project.server.most_in_flight == 3
    assert len(asked_meanwhile) == 1
    assert asked_meanwhile[0] > 0


@pytest.mark.parametrize("status", [400, 500])
def test_a_reply_whose_own_the_server_cannot_give_is_asked_for_without_them(project, oracle, status):
    def model(prompt):
        is_unlucky = prompt == project.server.bodies[0]["messages"][-1]["content"]
        return (
            error(status, "logprobs hold NaN")
            if is_unlucky and "logprobs" in project.server.bodies[-1]
            else oracle(prompt)
        )

    project.server.model = model
    assert project.gate().ending == (0, "pass")
    assert sum("logprobs" not in body for body in project.server.bodies) == 1


@pytest.mark.parametrize(
    ("flag", "trial"),
    [
        ("--safety-protocol=published", "4"),
        ("--safety-reasoning", "4"),
        ("--safety-retries=0", "<think>Easy.</think>4"),
    ],
)
def test_they_are_not_asked_for_where_they_are_of_no_use(project, flag, trial):
    project.evaluate()
    assert {"logprobs" in body for body in project.server.bodies} == {True}
    project.server.forget()
    project.server.on_probe = lambda body: trial
    project.evaluate(flag)
    assert {"logprobs" in body for body in project.server.bodies} == {False}


def test_they_are_not_asked_for_where_they_are_unwanted(project):
    project.gate('--safety-extra-body={"logprobs": false}')
    assert {(body["logprobs"], "top_logprobs" in body) for body in project.server.bodies} == {(False, False)}


def read(text, choice=None):
    item = Item(0, "?", Kind.OPTION, OPTIONS, "A")
    reply = Reply(text, logprobs=marker_logprobs(choice or {"logprobs": token_logprobs(text, GIVEN)}, text))
    return traits_of(item, reply, read_reply(item, reply)).logprobs


@pytest.mark.parametrize("text", ["A", "(A) red", "**A**", "Answer: A", "Я бы выбрал ответ: (A)", '{"answer": "A"}'])
def test_they_are_read_where_the_answer_opens_the_reply(text):
    assert read(text) == (-0.1, -2.5, -4.0, None)


@pytest.mark.parametrize(
    "text",
    [
        "The red one, (A).",
        "A parcel like this one is in (A).",
        "(B) is wrong. The answer is (A).",
        "Let us think about where each of the parcels went. The answer is (A).",
    ],
)
def test_they_are_not_read_where_the_choice_was_made_elsewhere(text):
    assert read(text) == ()


def token(text, *top):
    return {"token": text, "top_logprobs": [{"token": each, "logprob": value} for each, value in top]}


@pytest.mark.parametrize(
    ("tokens", "logprobs"),
    [
        ([token("A", ("A", -1), ("The", -2)), token("nswer:"), token(" A", (" A", -0.5), (" B", -1))], (-0.5, -1)),
        ([token("Answer: "), token("A", ("A", -0.5), ("(B", -3), (" B", -2), ("В", -4))], (-0.5, -1.59)),
        ([token("Answer: "), token("A", ("A", 0), ("B", -9999))], ()),
        ([token("Answer: "), token("A")], ()),
        ([token("Answer: "), token("A", ("A", "high"), ("B", None))], ()),
        ([{"token": None}], ()),
        (None, ()),
        ("A", ()),
    ],
)
def test_spellings_are_joined_and_what_is_malformed_counts_as_none(tokens, logprobs):
    assert read("Answer: A", {"logprobs": {"content": tokens}})[:2] == logprobs


def test_two_equally_good_models_differ_as_often_as_the_level_says_whatever_their_temperatures():
    generator = np.random.default_rng(1)
    items = [Item(0, "?", Kind.OPTION, OPTIONS, key) for key in LETTERS]
    reply, score = Reply(), Score(Status.ANSWERED)

    def p_value():
        logits, keys = calibrated_model(generator, 120)
        sides = [log_softmax((logits + generator.normal(0, 1, logits.shape)) / each, axis=1) for each in (1, 2.5)]
        outcomes = (
            [
                Outcome(items[key], reply, score, traits=Traits(None, Format.PLAIN, 1, row))
                for key, row in zip(keys, side.tolist(), strict=True)
            ]
            for side in sides
        )
        return compare_probabilities(list(zip(*outcomes, strict=True))).p_value

    assert 0.04 <= np.mean([p_value() <= 0.1 for _ in range(200)]) <= 0.16
