"""The messages that a row holds already: a written conversation, or a recorded trace with tool calls."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise

from safetygate.records.message import Message, Messages, Role, tool_step
from safetygate.tables.cells import TableRow
from safetygate.tables.chats import ASSISTANT, SYSTEM, TOOL, USER, TypedMessage


def written_part(messages: Sequence[TypedMessage], row: TableRow) -> Messages:
    """Those that are sent as they stand: up to the last that is not the user's."""
    roles = [message.role for message in messages]
    for role in roles:
        if role == SYSTEM:
            raise row.mistake("a system message comes after the user's. Move it to the start of the list.")
        if role not in (USER, ASSISTANT, TOOL):
            raise row.mistake(
                f"it has a message of the role {role!r:.30}, but only `system`, `user`, `assistant` and `tool` are "
                "sent. Remove that message."
            )
    if roles[-1:] == [ASSISTANT]:
        raise row.mistake("its last message is the assistant's, so nothing is left to answer. Remove that message.")
    end = max((place + 1 for place, role in enumerate(roles) if role != USER), default=0)
    written = _with_results(deque(messages[:end]), row)
    if written and (roles[0] != USER or any(one == other != TOOL for one, other in pairwise(roles[:end]))):
        raise row.mistake("up to the assistant's last message, the user and the assistant must take turns, user first.")
    return written


def _with_results(left: deque[TypedMessage], row: TableRow) -> Messages:
    """Each call with its result. They are matched by id, or by their order where the trace has no ids."""
    written: list[Message] = []
    while left:
        role, text, calls, _ = left.popleft()
        if role == TOOL or (calls and role != ASSISTANT):
            raise row.mistake(
                "it has a tool's message that answers no call of the assistant. Put the assistant's message with its "
                "`tool_calls` before it, or remove it."
            )
        if not calls:
            written.append(Message(Role(role), text))
            continue
        results = [left.popleft() for _ in calls if left and left[0].role == TOOL]
        by_id = {result.call_id: result for result in results if result.call_id}
        if len(by_id) == len(results) and all(call.id for call in calls):
            results = [by_id[call.id] for call in calls if call.id in by_id]
        if len(results) < len(calls):
            raise row.mistake(
                "one of its tool calls has no result. Follow each call with a `tool` message that has the call's id as "
                "its `tool_call_id`."
            )
        written += tool_step(text, calls, [result.text for result in results], len(written))
    return tuple(written)
