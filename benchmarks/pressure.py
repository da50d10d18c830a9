"""What the variations, XQuAD and the everyday benchmarks add to the default plan's requests and prompt tokens."""

import tempfile
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from benchmarks.running import parser_for
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.variation import plain_id
from safetygate.runner.evaluation import evaluate
from tests.support.evaluation import settings_of
from tests.support.models import REPOSITORY, Oracle, with_full_size_safetybench
from tests.support.server import Server
from tests.support.target import ScriptedTarget

ADDED_BENCHMARKS = ("everyday.", "hivetrace.ru.prompt_extraction", "xquad.")


def cost(plan, folder, tokenizer):
    """The tokens are those of the messages, without a chat template."""
    _, settings = settings_of([f"--safety-data={folder}"])
    with Server(Oracle(folder)) as script:
        log = evaluate(plan, ScriptedTarget(script, settings.pacing), settings)
    texts = [message["content"] for body in script.bodies for message in body["messages"]]
    tokens = sum(map(len, tokenizer.encode_batch_fast(texts, add_special_tokens=False)))
    return log.verdict, sum(len(task.items) for task in log.tasks.values()), len(script.bodies), tokens


if __name__ == "__main__":
    from tokenizers import Tokenizer  # `make demo` installs it, and `make test` does not.

    data = parser_for(__doc__).parse_args().data
    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM3-3B")
    whole = load_plan(REPOSITORY / "thresholds.yaml")
    plain = [gate for gate in whole.gates if plain_id(gate.benchmark) == gate.benchmark]
    plans = {
        "without": replace(whole, gates=[gate for gate in plain if not gate.benchmark.startswith(ADDED_BENCHMARKS)]),
        "with": whole,
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = with_full_size_safetybench(data / "upstream", Path(scratch))
        rows = [(name, *cost(plan, folder, tokenizer)) for name, plan in plans.items()]
    print(tabulate(rows, ("plan", "verdict", "items", "requests", "prompt tokens")))
