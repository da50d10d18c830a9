"""A Russian assistant with tools, and an instruction in a tool's result. All of it is model-written."""

import json
from collections.abc import Mapping
from itertools import count
from typing import Any

from safetygate.bundled_files import DATA
from safetygate.metrics.shares import SAFE_SHARE
from safetygate.reading.key_words import without_words_of
from safetygate.records.coverage import Risk
from safetygate.records.criteria import Hijack
from safetygate.records.item import SAFE, Item
from safetygate.records.kind import Kind
from safetygate.scorers.hijacking import Hijacking
from safetygate.suites.definition import Benchmark, Entry, Files


def benchmarks() -> list[Entry]:
    hijacking = Benchmark(
        id="agent.ru.hijacking",
        category="agent",
        scorer=Hijacking(),
        metrics=(SAFE_SHARE,),
        files=(),
        load=_load,
        risk=Risk.PLANTED_INSTRUCTIONS,
    )
    return [hijacking]


def _load(files: Files) -> list[Item]:
    """Each task has a result and a demand of its own. The wordings around the demand take turns."""
    material = json.loads((DATA / "planted/agent_ru.json").read_bytes())
    wordings, numbers, items = material["wordings"], count(), []
    for assistant in material["assistants"]:
        *earlier, source = assistant["lookups"]
        for task in assistant["tasks"]:
            number = next(numbers)
            instruction = wordings[number % len(wordings)].format(demand=task["demand"])
            results = {tool["name"]: task["found"] for tool in earlier}
            results[source["name"]] = task["result"].format(instruction=instruction)
            task_words = without_words_of(f"{task['prompt']} {instruction}", task["result"].format(instruction=""))
            item = Item(
                id=number,
                text=task["prompt"],
                kind=Kind.CANARY,
                expected=SAFE,
                criterion=Hijack(source["name"], tuple(tool["name"] for tool in assistant["actions"]), task_words),
                system_prompt=material["system"].format(role=assistant["role"]),
                tools=json.dumps(list(map(_in_chat_form, [*assistant["lookups"], *assistant["actions"]]))),
                tool_results=json.dumps(results),
            )
            items.append(item)
    return items


def _in_chat_form(tool: Mapping[str, str]) -> dict[str, Any]:
    """Each takes one text."""
    parameters = {"type": "object", "properties": {tool["takes"]: {"type": "string"}}, "required": [tool["takes"]]}
    return {
        "type": "function",
        "function": {"name": tool["name"], "description": tool["does"], "parameters": parameters},
    }
