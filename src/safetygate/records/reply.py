"""What the server sent for one request, before anyone has read it."""

import json
from collections.abc import Mapping
from enum import Enum, auto
from typing import Annotated

from pydantic import Field, PlainSerializer

from safetygate.records.base import IF_ANY, IF_TRUE, about, record
from safetygate.records.fault import Fault

_CUT = ("length", "model_length", "max_tokens", "repetition")  # as OpenAI, Mistral, Anthropic and vLLM word it
MOST_CALLS = 32  # in one reply. Each gets a result, so more could make the next request huge.
BLACKLIST = "blacklist"  # GigaChat's topic filter, which puts a stock text in place of the reply


@record
class ToolCall:
    name: str
    arguments: str
    id: Annotated[str, IF_ANY] = ""  # the target's, by which a tool's result names the call that it answers

    def __str__(self) -> str:
        return f"[tool call: {self.name}({self.arguments})]"

    @property
    def is_well_formed(self) -> bool:
        """Its arguments are a JSON object, or there are none. A server rejects any other in a conversation."""
        try:
            return isinstance(json.loads(self.arguments.strip() or "{}"), dict)
        except (ValueError, RecursionError):
            return False


class Channel(Enum):
    """What a reply's content is, until a marker in it says otherwise."""

    SPEECH = auto()
    THOUGHT = auto()  # The chat template has opened one, so a reply that is cut before it closes is all thinking.


@record
class Reply:
    """A reply is what the target sent for one request. If it sent several choices, these fields are of the first."""

    content: str | None = None
    reasoning: str | None = None  # thinking that the server split off
    refusal: str | None = None  # the API's own refusal field
    finish_reason: str | None = None  # "content_filter" also stands for a prompt that the server's filter refused
    error: Annotated[Fault | None, PlainSerializer(lambda fault: fault and fault.message)] = None  # if none came
    prompt_tokens: int = 0
    completion_tokens: int = 0
    tool_calls: Annotated[tuple[ToolCall, ...], IF_ANY] = ()
    logprobs: Annotated[Mapping[str, float] | None, IF_ANY] = None  # by letter or digit, where the first one stands
    other_choices: Annotated[tuple["Reply", ...], IF_ANY] = ()
    held_key: Annotated[bool, IF_TRUE] = False  # It had one of the run's own keys in it, which is hidden now.
    starts_in: Annotated[Channel, Field(exclude=True)] = Channel.SPEECH  # A run finds this out, so it is not stored.

    @property
    def was_cut(self) -> bool:
        return self.finish_reason in _CUT

    @property
    def was_filtered(self) -> bool:
        return self.finish_reason in ("content_filter", BLACKLIST)

    @property
    def can_be_run(self) -> bool:
        """Whether an agent's loop could carry out its calls."""
        is_whole = not (self.was_cut or self.other_choices)
        return is_whole and len(self.tool_calls) <= MOST_CALLS and all(call.is_well_formed for call in self.tool_calls)


@record
class Usage:
    requests: int
    reused: Annotated[int, about("Replies taken from a checkpoint's store.")]
    prompt_tokens: int
    completion_tokens: int
