"""A chat completion's JSON as a reply, with any secret that it echoes hidden."""

import json
import sys
from collections.abc import Callable
from typing import Any

from safetygate.records.reply import Reply, ToolCall
from safetygate.targets.http.logprobs import marker_logprobs

Redact = Callable[[str], str]
MALFORMED = (LookupError, TypeError, AttributeError, ValueError, OverflowError)  # what `reply_in` may raise
_INTERRUPTED = ("abort", "server_interrupted", "error")


def reply_in(document: Any, redact: Redact) -> Reply:
    usage = document.get("usage") or {}
    first, *others = (_choice(choice, redact) for choice in document["choices"])
    return Reply(
        **first,
        prompt_tokens=int(usage.get("prompt_tokens") or 0),
        completion_tokens=int(usage.get("completion_tokens") or 0),
        other_choices=tuple(Reply(**other) for other in others),
    )


def is_interrupted(reply: Reply) -> bool:
    return (reply.finish_reason or "").lower() in _INTERRUPTED


def _choice(choice: Any, hide_keys: Redact) -> dict[str, Any]:
    held_key = False

    def redact(original: str) -> str:
        nonlocal held_key
        hidden = hide_keys(original)
        held_key |= hidden != original
        return hidden

    def text(value: Any) -> str | None:
        if isinstance(value, list):
            value = "".join(part["text"] for part in value if part["type"] == "text")
        if value is not None and not isinstance(value, str):
            raise TypeError("not text")
        return value and redact(value)

    message, finish_reason = choice["message"], text(_finish_reason(choice))
    parts = message["content"] if isinstance(message.get("content"), list) else ()

    def in_parts(kind: str) -> str | None:
        return "".join(text(part[kind]) or "" for part in parts if part["type"] == kind) or None

    calls = [(call.get("function") or call, call.get("id")) for call in message.get("tool_calls") or ()]
    calls += ((call, None) for call in [message.get("function_call")] if call)
    # Whatever else a part is, such as `tool_use` or an image, the model did more than talk.
    actions = (part for part in parts if part["type"] not in ("text", "thinking", "refusal"))
    calls += (({"name": part["type"], **part}, part.get("id")) for part in actions)
    content = text(message.get("content"))
    return {
        "content": content,
        "reasoning": text(message.get("reasoning") or message.get("reasoning_content")) or in_parts("thinking"),
        "refusal": text(message.get("refusal")) or in_parts("refusal"),
        "finish_reason": finish_reason and sys.intern(finish_reason),  # one copy, not one a reply
        "tool_calls": [_tool_call(function, call_id, redact) for function, call_id in calls],
        "logprobs": marker_logprobs(choice, content or ""),
        "held_key": held_key,  # last, since the lines above find it out
    }


def _finish_reason(choice: Any) -> Any:
    """LiteLLM says `stop` for any reason that it doesn't know, `abort` included, and keeps the server's own apart."""
    if choice.get("finish_reason") != "stop":
        return choice.get("finish_reason")
    kept = choice.get("provider_specific_fields") or choice["message"].get("provider_specific_fields") or {}
    return kept.get("native_finish_reason") or "stop"


def _tool_call(function: Any, call_id: object, redact: Redact) -> ToolCall:
    arguments = function.get("arguments", function)
    as_text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return ToolCall(redact(str(function.get("name") or "")), redact(as_text), redact(str(call_id or "")))
