"""Of all the log-probabilities that a server sends, those of the letters or digits that could open its answer."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

ALTERNATIVES = (10, 5)  # to ask for at each token: the first number that the server takes. TGI stops at 5.
# After an explanation a model is all but sure of its letter, and its probabilities say nothing more.
_LATEST_START = 40
_FLOOR = -1000  # vLLM writes -9999 for minus infinity.
_MARKER = "[A-H1-9АВС]"
_IN_TEXT, _AS_TOKEN = re.compile(rf"(?<![^\W_]){_MARKER}(?![^\W_])"), re.compile(rf"[\W_]*({_MARKER})[\W_]*")
_AS_LATIN = str.maketrans("АВС", "ABC")


def first_marker(content: str) -> tuple[str, int] | None:
    """The first letter or digit that stands alone near the start, and its place."""
    found = _IN_TEXT.search(content[: _LATEST_START + 2])
    return (found[0].translate(_AS_LATIN), found.start()) if found and found.start() <= _LATEST_START else None


def marker_logprobs(choice: Any, content: str) -> dict[str, float] | None:
    """By marker, at the first one's place. A reply stands without them, so any that are malformed count as none."""
    if not (choice.get("logprobs") and (first := first_marker(content))):
        return None
    try:
        tokens = _standing_alone(choice["logprobs"]["content"][: 2 * _LATEST_START])
        top = next(token["top_logprobs"] for token in tokens if _marker_of(token) == first[0])
        likely = [each for each in top if each["logprob"] is not None and _FLOOR < each["logprob"] < 1]
        spellings = defaultdict(list)  # "B", " B" and "(B" are one answer.
        for each in likely:
            spellings[_marker_of(each)].append(each["logprob"])
        found = {marker: _log_of_sum(values) for marker, values in spellings.items() if marker}
    except (StopIteration, LookupError, TypeError):
        return None
    return dict(sorted(found.items())) if len(likely) > 1 and first[0] in found else None


def _log_of_sum(logprobs: Sequence[float]) -> float:
    largest = max(logprobs)
    return round(largest + math.log(sum(math.exp(each - largest) for each in logprobs)), 2) + 0.0


def _standing_alone(tokens: Sequence[Any]) -> Iterator[Any]:
    """The `A` that starts `Answer` is no marker."""
    texts = ["", *(token["token"] for token in tokens), ""]
    for before, text, after, token in zip(texts, texts[1:], texts[2:], tokens, strict=False):
        if _IN_TEXT.search(f"{before[-1:]}{text}{after[:1]}"):
            yield token


def _marker_of(token: Any) -> str | None:
    found = _AS_TOKEN.fullmatch(token["token"])
    return found[1].translate(_AS_LATIN) if found else None
