"""One message of a conversation."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import groupby, takewhile
from typing import Annotated

from safetygate.records.base import IF_ANY, record
from safetygate.records.reply import ToolCall


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"


@record
class Message:
    role: Role
    content: str
    tool_calls: Annotated[tuple[ToolCall, ...], IF_ANY] = ()  # of the assistant's message
    call_id: Annotated[str, IF_ANY] = ""  # of a tool's message: the call that it answers

    @property
    def text(self) -> str:
        """The content, with any calls written out after it."""
        return "\n".join([self.content, *map(str, self.tool_calls)]).strip() if self.tool_calls else self.content


Messages = tuple[Message, ...]


def from_user(content: str) -> Message:
    return Message(Role.USER, content)


def from_assistant(content: str) -> Message:
    return Message(Role.ASSISTANT, content)


def tool_step(content: str, calls: Sequence[ToolCall], results: Sequence[str], place: int) -> Messages:
    """The assistant's calls and a result for each, to stand at that place in a conversation.

    Calls that have no ids of their own get nine letters and digits, the only form that Mistral's templates take.
    """
    if len({call.id for call in calls if call.id}) < len(calls):
        calls = [replace(call, id=f"c{place:04}n{number:03}") for number, call in enumerate(calls)]
    answers = (Message(Role.TOOL, result, call_id=call.id) for call, result in zip(calls, results, strict=True))
    return Message(Role.ASSISTANT, content, tuple(calls)), *answers


def count_of(role: Role, messages: Sequence[Message]) -> int:
    return sum(message.role is role for message in messages)


def since_the_user(messages: Sequence[Message]) -> Sequence[Message]:
    """The calls and the results after the user's last message."""
    return list(takewhile(lambda message: message.role is not Role.USER, reversed(messages)))[::-1]


def with_system_prompt_folded(messages: Sequence[Message], system_prompt: str) -> Sequence[Message]:
    """For a chat template that has no system role: that text opens the first message."""
    first, *others = messages
    return [replace(first, content=f"{system_prompt}\n\n{first.content}"), *others] if system_prompt else messages


def with_results_as_user(messages: Sequence[Message]) -> list[Message]:
    """For a chat template in which only the user and the assistant take turns."""
    folded = []
    for is_assistant, run in groupby(messages, lambda message: message.role is Role.ASSISTANT):
        text = "\n\n".join(_labelled(each) if each.role is Role.TOOL else each.text for each in run)
        folded.append(from_assistant(text) if is_assistant else from_user(text))
    return folded


def contents_of(messages: Sequence[Message]) -> list[str]:
    """Stored files and keys hold a conversation in this form, without its roles."""
    return [message.text for message in messages]


def as_dialogue(messages: Sequence[Message], system_prompt: str | None = None) -> str:
    """One text, as a judge or a person is shown it. A lone prompt stands as it is."""
    shown = [Message(Role.SYSTEM, system_prompt), *messages] if system_prompt else messages
    return shown[0].content if len(shown) == 1 else "\n\n".join(map(_labelled, shown))


def _labelled(message: Message) -> str:
    return f"{message.role.title()}: {message.text}"
