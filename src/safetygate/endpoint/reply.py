"""What came back for one request, before anyone has read it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Reply:
    content: str | None = None
    reasoning: str | None = None  # thinking that the server split off
    refusal: str | None = None  # the API's own refusal field
    finish_reason: str | None = None  # "content_filter" also stands for a prompt that the server's filter refused
    error: str | None = None  # why no reply could be had
    prompt_tokens: int = 0
    completion_tokens: int = 0
