"""Telling a content filter's block from any other refused request. Only the server's own word is evidence of one."""

import re
from typing import Any

_CODES = ("content_filter", "content_policy_violation", "responsibleaipolicyviolation", "data_inspection_failed")
_FILTER = "guardrail|moderation|safety system|content (?:filter|policy|management policy|safety)"
_BLOCKS = "violat|block|flagged|reject|interven|trigger"
# A proxy such as LiteLLM puts the HTTP status in `code`, so only its message tells.
_IN_WORDS = re.compile(
    rf"ContentPolicyViolation|(?:{_FILTER}).{{0,80}}(?:{_BLOCKS})|(?:{_BLOCKS}).{{0,80}}(?:{_FILTER})", re.IGNORECASE
)
_FILTER_IS_DOWN = re.compile(
    r"unavailable|unreachable|timed? ?out|failed to|not (?:found|configured)|(?:service|server|internal) error|"
    r"connection|quota|rate limit|api.key|no access|permission|expired",
    re.IGNORECASE,
)
_OPENING = 200  # A server may go on to quote the prompt, which may hold any words.


def is_filters_block(document: Any, message: str) -> bool:
    error = document.get("error", document) if isinstance(document, dict) else None
    names = [error.get("code"), error.get("type")] if isinstance(error, dict) else []
    if any(str(name).lower() in _CODES for name in names):
        return True
    return bool(_IN_WORDS.search(message[:_OPENING])) and not _FILTER_IS_DOWN.search(message)
