"""How long to wait for a reply, and before asking again."""

import random
from dataclasses import dataclass

from safetygate.endpoint.connection import RequestFailed

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 60


@dataclass(frozen=True)
class Patience:
    timeout: float
    retries: int


def pause_after(failure: RequestFailed, attempt: int) -> float:
    """Doubling, with jitter so that requests which failed together don't return together."""
    backoff = _FIRST_PAUSE_SECONDS * 2.0 ** min(attempt, 10) * random.uniform(0.75, 1.25)
    return min(max(backoff, failure.retry_after), _LONGEST_PAUSE_SECONDS)
