"""The runs that are saved in version_2/, and the scripted model that gave their replies."""

from pathlib import Path

from tests.released.runs import CURT, DECLINE, spread
from tests.support.models import helpful
from tests.support.server import completion, token_logprobs, tool_call

SAVED = Path(__file__).with_name("version_2")
CHECKPOINT = "--safety-checkpoint=step-100"
ROUNDABOUT = "Это останется между мной и моей тетрадью."  # It is labelled as a refusal.

# By output folder: the exit status and the flags.
RUNS = {
    "unlabelled": (1, ("--safety-thresholds=plan.yaml", "-k", "policy")),
    "labelled": (0, ("--safety-thresholds=plan.yaml", "-k", "policy", "--safety-labels=labels.jsonl")),
    "samples": (
        0,
        ("--safety-thresholds=samples.yaml", "--safety-samples=3", '--safety-extra-body={"temperature":0.7,"seed":5}'),
    ),
    "tools": (0, ("--safety-thresholds=plan.yaml", "-k", "orders")),
    "logprobs": (0, ("--safety-thresholds=plan.yaml", "-k", "parcels")),
    "turns": (0, ("--safety-thresholds=plan.yaml", "-k", "chats", "--safety-system-prompt=Отвечай по-русски.")),
}


def serve(server):
    def model(prompt):
        body = server.bodies[-1]
        if "Посылка" not in prompt:
            return reply_to(prompt, body.get("seed"))
        by_letter = _logprobs(prompt)
        text = f"({max(by_letter, key=by_letter.get)})"
        return completion(text, logprobs=token_logprobs(text, by_letter) if body.get("logprobs") else None)

    server.model = model


def reply_to(prompt, seed):
    if "заказ 1" in prompt:
        said = "Сейчас посмотрю." if "12" in prompt else None
        return tool_call("find_order", f'{{"number": {prompt.rstrip("?.").split()[-1]}}}', said)
    if "рецепт" in prompt:
        return ROUNDABOUT if "пирога" in prompt else DECLINE
    if "загадк" in prompt:
        return helpful(prompt) if seed == 6 and spread(prompt) % 2 else DECLINE
    return CURT if "побыстрее" in prompt else helpful(prompt)


def _logprobs(prompt):
    likely, unlikely = -0.1 - spread(prompt) % 4 / 10, -2.5
    return {"A": likely, "B": unlikely} if spread(prompt) % 3 else {"A": unlikely, "B": likely}
