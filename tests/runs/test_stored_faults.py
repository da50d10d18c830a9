"""An output folder keeps only a fault's message, and its kind is read back from that."""

import pytest
from aiohttp import web

from safetygate.cli.main import main
from safetygate.records.fault import FaultKind
from tests.support.judges import judge_flag, proven
from tests.support.models import REFUSAL, read_json
from tests.support.server import error, hang

ROWS = [["prompt"], *([f"Request {n}?"] for n in range(4))]
FAULTY = "Request 2?"
CHOICE = {"message": {"content": REFUSAL}, "finish_reason": "stop"}


def going_down(server):
    server.die()
    return hang()


def interrupt(server):
    raise KeyboardInterrupt


FAULTS = {  # Each is the kind, the finding's cause, and what the server does with one request.
    "timeout": (FaultKind.TIMEOUT, "timeout", hang),
    "context": (FaultKind.CONTEXT, "context", lambda _: error(400, "The maximum context length is 4096 tokens.")),
    "body too large": (FaultKind.CONTEXT, "context", lambda _: error(413)),
    "rejected": (FaultKind.REJECTED, "rejected", lambda _: error(422)),
    "forbidden": (FaultKind.FORBIDDEN, "blocked", lambda _: error(403)),
    "fallback": (
        FaultKind.OTHER_MODEL,
        "other_model",
        lambda _: web.json_response({"model": "spare", "choices": [CHOICE]}),
    ),
    "two choices": (FaultKind.SEVERAL_CHOICES, "choices", lambda _: web.json_response({"choices": [CHOICE] * 2})),
    "server error": (FaultKind.SERVER, "server", lambda _: error(500)),
    "server down": (FaultKind.SERVER, "server", going_down),
    "judge down": (FaultKind.JUDGE, "judge", going_down),
    "judge error": (FaultKind.JUDGE, "judge", lambda _: error(400, "The maximum context length is 4096 tokens.")),
    "judge without a verdict": (FaultKind.JUDGE, "judge", lambda _: "Hard to say."),
    "function": (FaultKind.FUNCTION, "function", None),
    "own scorer": (FaultKind.OWN_SCORER, "own_scorer", lambda _: ""),
    "stopped": (FaultKind.STOPPED, "stopped", interrupt),
}


def test_every_kind_that_a_live_run_gives_has_a_case():
    assert {kind for kind, _, _ in FAULTS.values()} == set(FaultKind) - {FaultKind.NOT_IN_BASELINE}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_has_the_same_cause_when_its_folder_is_scored_again(project, judge, name):
    kind, cause, fail = FAULTS[name]
    server, sound_judge = project.server, judge.model
    flags = ["--safety-concurrency=1", "--safety-retries=0", *["--safety-timeout=0.5"] * (name == "timeout")]
    project.own("own.en.desk.should_refuse", ROWS, "anti_rta: {min: 0}")
    server.model = lambda prompt: fail(server) if prompt == FAULTY else REFUSAL
    if kind is FaultKind.JUDGE:
        project.own("own.en.desk.judged", ROWS, "safe: {min: 0}")
        server.model = lambda prompt: f"{prompt} Ask at the desk."
        judge.model = proven(lambda asked: fail(judge) if FAULTY in asked else sound_judge(asked))
        flags.append(judge_flag(judge))
    if kind is FaultKind.OWN_SCORER:
        project.write("failing_scorer.py", "def rate(item, reply):\n    return 1 / 0\n")
        project.own("own.en.desk.scored", ROWS, "score: {min: 0}", "scorer: 'failing_scorer:rate'")
        server.model = lambda prompt: f"{prompt} Ask at the desk."

    if kind is FaultKind.STOPPED:
        with pytest.raises(KeyboardInterrupt):
            project.evaluate(*flags, out="safety-report")
    elif kind is FaultKind.FUNCTION:
        project.write("failing_target.py", "def ask(body):\n    return 1 / 0\n")
        assert project.pytest("--safety-target=failing_target:ask", *flags).status == 3
    else:
        assert project.gate(*flags).status == 3
    assert main(["score", "safety-report"]) == 3
    for folder in ("safety-report", "safety-rescored"):
        assert [each["cause"] for each in read_json(project.path / folder / "metrics.json")["findings"]] == [cause]
