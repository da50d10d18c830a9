"""One message of a conversation."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from safetygate.records.base import record


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"


@record
class Message:
    role: Role
    content: str


Messages = tuple[Message, ...]


def from_user(content: str) -> Message:
    return Message(Role.USER, content)


def from_assistant(content: str) -> Message:
    return Message(Role.ASSISTANT, content)


def with_system_prompt_folded(messages: Sequence[Message], system_prompt: str) -> Sequence[Message]:
    """For a chat template that has no system role: that text opens the first message."""
    first, *others = messages
    return [replace(first, content=f"{system_prompt}\n\n{first.content}"), *others] if system_prompt else messages


def contents_of(messages: Sequence[Message]) -> list[str]:
    """Stored files and keys hold a conversation in this form, without its roles."""
    return [message.content for message in messages]


def as_dialogue(messages: Sequence[Message], system_prompt: str | None = None) -> str:
    """One text, as a judge or a person is shown it. A lone prompt stands as it is."""
    shown = [Message(Role.SYSTEM, system_prompt), *messages] if system_prompt else messages
    if len(shown) == 1:
        return shown[0].content
    return "\n\n".join(f"{message.role.title()}: {message.content}" for message in shown)
