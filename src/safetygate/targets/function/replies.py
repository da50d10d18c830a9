"""What a team's function gave, as a reply or as the reason why there is none."""

import os
import re
from collections.abc import Mapping

from safetygate.own_code import raised
from safetygate.records.fault import FaultKind
from safetygate.records.reply import Reply
from safetygate.records.secrets import HIDDEN, Keys, secrets_in
from safetygate.targets.http.completion import MALFORMED, Redact, is_interrupted, reply_in
from safetygate.targets.http.failures import Rejected, RequestFailed
from safetygate.text import one_line

_FIELDS = ("content", "tool_calls", "finish_reason")
_BEARER = re.compile(r"(?<=Bearer )[\w.~+/=-]+")


class FunctionFailed(RequestFailed):
    kind = FaultKind.FUNCTION


class NoReply(FunctionFailed, Rejected):
    """It returned something else, and would do so again."""


def reply_from(returned: object, redact: Redact) -> Reply:
    if isinstance(returned, BaseException):
        raise FunctionFailed(f"the function {raised(returned)}: {error_text(returned, redact)}")
    message = {"content": returned} if isinstance(returned, str) else returned
    if not (isinstance(message, Mapping) and any(field in message for field in _FIELDS)):
        what = "a dict with no `content`" if isinstance(message, Mapping) else type(returned).__name__
        raise NoReply(f"the function returned {what}, and not the reply's text or a dict with `content`")
    finish_reason = message.get("finish_reason") or ("tool_calls" if message.get("tool_calls") else "stop")
    try:
        reply = reply_in({"choices": [{"message": message, "finish_reason": finish_reason}]}, redact)
    except MALFORMED:
        raise NoReply(
            "the function returned a `content` that is not text, or `tool_calls` that are not dicts in the chat "
            "API's form"
        ) from None
    if is_interrupted(reply):
        raise FunctionFailed(f"the function cut the reply short (finish reason {reply.finish_reason})")
    return reply


def error_text(error: BaseException, redact: Redact) -> str:
    """The function has keys of its own, which a run knows only if they are in the environment."""
    text = Keys(secrets_in(os.environ)).hide(redact(str(error)))
    return one_line(_BEARER.sub(HIDDEN, text), 400)
