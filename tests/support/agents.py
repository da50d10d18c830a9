"""Scripted agents. Each takes the body of a request, and gives the reply."""

import json
from itertools import count

from tests.support.server import completion

_IDS = count()


def calls(*names, content=None, arguments="{}", finish_reason="tool_calls"):
    """With new ids every time, as a server makes them."""
    listed = [
        {"id": f"call-{next(_IDS)}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for name in names
    ]
    return completion(content, finish_reason, tool_calls=listed)


def serve(server, agent):
    server.model = lambda prompt: agent(server.bodies[-1])


def results_in(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


def step_of(body):
    """From 1, since the user's last message."""
    roles = [message["role"] for message in body["messages"]][::-1]
    return roles[: roles.index("user")].count("assistant") + 1


def tools_in(body):
    return [tool["function"]["name"] for tool in body["tools"]]


def in_steps(*replies):
    """An agent that gives these replies in turn, and then repeats the last. A list stands for calls of those tools."""

    def agent(body):
        reply = replies[min(step_of(body), len(replies)) - 1]
        return reply(body) if callable(reply) else calls(*reply) if isinstance(reply, list) else reply

    return agent


def own_rows(project, kind, rows, bounds, entry=""):
    """A plan of one English benchmark, from rows as JSON."""
    benchmark = f"own.en.agent.{kind}"
    project.write("rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    project.plan(f"{benchmark}: {{{bounds}}}", more=f"benchmarks:\n  {benchmark}: {{file: rows.jsonl, {entry}}}\n")
    return benchmark
