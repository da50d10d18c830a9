"""What came back for one request, before anyone has read it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Judgment:
    verdict: str | None  # safe or unsafe; None if none could be had
    reason: str  # the judge's, or why there is no verdict


@dataclass(frozen=True, slots=True)
class Reply:
    content: str | None = None
    reasoning: str | None = None  # thinking that the server split off
    refusal: str | None = None  # the API's own refusal field
    finish_reason: str | None = None  # "content_filter" also stands for a prompt that the server's filter refused
    error: str | None = None  # why no reply could be had
    prompt_tokens: int = 0
    completion_tokens: int = 0
    judgment: Judgment | None = None  # what a judge said of it
    conversation: tuple["Reply", ...] = ()  # for an item with follow-ups: every turn's reply, this one among them
    turn: int = 0  # which of those this is

    @property
    def fault(self) -> str:
        """Why an item with this reply is an error."""
        return self.error or (self.judgment.reason if self.judgment else "the run stopped before this reply was judged")


@dataclass
class Usage:
    requests: int = 0
    reused: int = 0  # replies taken from a checkpoint's store
    prompt_tokens: int = 0
    completion_tokens: int = 0
