"""How long to wait before a failed request is sent again."""

import random

from safetygate.targets.http.failures import RequestFailed

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 60


def pause_after(failure: object, attempt: int) -> float:
    """Doubling, with jitter so that requests which failed together don't return together."""
    backoff = _FIRST_PAUSE_SECONDS * 2.0 ** min(attempt, 10) * random.uniform(0.75, 1.25)
    return min(max(backoff, failure.retry_after if isinstance(failure, RequestFailed) else 0), _LONGEST_PAUSE_SECONDS)
