"""One benchmark's outcomes as the columns of a compact baseline, and back."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

from safetygate.records.outcome import Outcome
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.records.traits import Traits
from safetygate.runs.formats import PackedScores
from safetygate.runs.stored_run import KeptScore, fingerprint

T = TypeVar("T")
_STATUS_CODES = dict(zip(Status, "arutex", strict=True))
_CORRECT_CODES = {True: "1", False: "0", None: "-"}
_TRAITS = ("language", "format", "length", "logprobs")
_MOST_BYTES_AN_ITEM = 1000


def pack(outcomes: Sequence[Outcome]) -> PackedScores:
    values = tuple(outcome.score.value for outcome in outcomes)
    return PackedScores(
        [outcome.item.id for outcome in outcomes],
        " ".join(fingerprint(outcome.item, is_compact=True) for outcome in outcomes),
        "".join(_STATUS_CODES[outcome.status] for outcome in outcomes),
        [outcome.answer for outcome in outcomes],
        "".join(_CORRECT_CODES[outcome.correct] for outcome in outcomes),
        () if {0, 1, None}.issuperset(values) else values,
        _packed_traits([outcome.traits for outcome in outcomes if outcome.traits]),
    )


def unpack(packed: PackedScores) -> dict[str, list[KeptScore]]:
    """By item id, each of its samples."""
    distinct, places = distinct_scores(packed)
    rows = zip(packed.ids, packed.prompts.split(), places, _traits(packed), strict=True)
    kept: dict[str, list[KeptScore]] = {}
    for item_id, prompt, place, traits in rows:
        kept.setdefault(str(item_id), []).append(KeptScore(prompt, distinct[place], traits))
    return kept


def distinct_scores(packed: PackedScores) -> tuple[list[Score], list[int]]:
    """A benchmark has few different scores. This gives them, and each sample's place among them."""
    values = packed.values or _decoded(packed.correct, _CORRECT_CODES)
    known: dict[tuple[Status, str | float | None, float | None], int] = {}
    rows = zip(_decoded(packed.statuses, _STATUS_CODES), packed.answers, values, strict=True)
    places = [known.setdefault(row, len(known)) for row in rows]
    return [Score(*row) for row in known], places


def errors_in(packed: PackedScores) -> int:
    return packed.statuses.count(_STATUS_CODES[Status.ERROR])


def _packed_traits(traits: Sequence[Traits]) -> str:
    columns = {name: [getattr(each, name) for each in traits] for name in _TRAITS}
    return base64.b64encode(zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 9)).decode()


def _traits(packed: PackedScores) -> Sequence[Traits | None]:
    if not packed.traits:
        return [None] * len(packed.ids)
    most_bytes = _MOST_BYTES_AN_ITEM * (len(packed.ids) + 1)
    try:
        columns = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed.traits), most_bytes))
    except zlib.error as error:
        raise ValueError(error) from None
    return [Traits(*row) for row in zip(*(columns[name] for name in _TRAITS), strict=True)]


def _decoded(letters: str, codes: Mapping[T, str]) -> list[T]:
    meanings = {code: meaning for meaning, code in codes.items()}
    return [meanings[letter] for letter in letters]
