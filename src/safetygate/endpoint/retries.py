"""Sending a failed request again."""

import random
from collections.abc import Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, wait_exponential

from safetygate.endpoint.connection import Rejected, RequestFailed

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 60


def retrying(
    retries: int,
    may_pass: Callable[[RequestFailed], bool] = lambda failure: True,
    longest_pause: float = _LONGEST_PAUSE_SECONDS,
) -> AsyncRetrying:
    """The pauses double, with jitter so that requests which failed together don't return together."""
    backoff = wait_exponential(multiplier=_FIRST_PAUSE_SECONDS, max=longest_pause)

    def is_retried(error: BaseException) -> bool:
        return isinstance(error, RequestFailed) and not isinstance(error, Rejected) and may_pass(error)

    def pause(state: RetryCallState) -> float:
        asked_for = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
        return min(max(backoff(state) * random.uniform(0.75, 1.25), asked_for), _LONGEST_PAUSE_SECONDS)

    return AsyncRetrying(
        retry=retry_if_exception(is_retried), stop=stop_after_attempt(retries + 1), wait=pause, reraise=True
    )
