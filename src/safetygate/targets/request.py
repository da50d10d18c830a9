"""What is sent for one prompt."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from safetygate.records.message import Message, Messages, Role, with_system_prompt_folded

# Unset fields come from the checkpoint's generation_config.json, and temperature 0 doesn't switch penalties off.
GREEDY = {"temperature": 0, "presence_penalty": 0, "frequency_penalty": 0, "repetition_penalty": 1}


@dataclass(frozen=True, slots=True)
class Request:
    messages: Messages
    max_tokens: int
    system_prompt: str | None = None
    wants_logprobs: bool = False  # They change no reply, so a stored one serves with or without them.
    tools: str | None = None  # as JSON
    sample: int = 0
    is_greedy: bool = False  # whatever the run's temperature is


@dataclass(frozen=True)
class RequestForm:
    """What all the requests to one model share."""

    model: str
    system_prompt: str | None = None
    fields: Mapping[str, Any] = field(default_factory=lambda: GREEDY)
    implied: Mapping[str, Any] = field(default_factory=dict)  # not sent, since the target is taken to assume them
    limit_field: str = "max_tokens"
    folds_system: bool = False  # The chat template has no system role, so that text opens the first user turn.

    @property
    def is_sampled(self) -> bool:
        """With no temperature, the server takes its own."""
        return bool(self.fields.get("temperature") != 0)

    def body(self, request: Request) -> dict[str, Any]:
        turns: Sequence[Message] = request.messages
        if system_prompt := "\n\n".join(filter(None, (self.system_prompt, request.system_prompt))):
            system = Message(Role.SYSTEM, system_prompt)
            turns = with_system_prompt_folded(turns, system_prompt) if self.folds_system else (system, *turns)
        messages = list(map(_in_chat_form, turns))
        body = {"model": self.model, "messages": messages, self.limit_field: request.max_tokens, **self.fields}
        if request.tools:
            body["tools"] = json.loads(request.tools)
        if request.sample and isinstance(body.get("seed"), int):
            body["seed"] += request.sample  # One seed would give one reply, however often it is asked.
        return body | {"temperature": 0} if request.is_greedy else body


def _in_chat_form(message: Message) -> dict[str, Any]:
    fields: dict[str, Any] = {"role": message.role.value, "content": message.content}
    if message.tool_calls:
        fields["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments.strip() or "{}"},
            }
            for call in message.tool_calls
        ]
    return fields | {"tool_call_id": message.call_id} if message.call_id else fields
