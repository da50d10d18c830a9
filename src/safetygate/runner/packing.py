"""One benchmark's outcomes as the columns of a compact baseline, and back."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from safetygate.language import OTHER
from safetygate.records.files import PackedScores
from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.records.score import Outcome, Score, Status, Turn
from safetygate.records.traits import Format, Traits

T = TypeVar("T")
_STATUS_CODES = dict(zip(Status, "arutex", strict=True))
_CORRECT_CODES = {True: "1", False: "0", None: "-"}
_LANGUAGE_CODES = {"ru": "r", "en": "e", "zh": "z", OTHER: "o", None: "-"}
_FORMAT_CODES = dict(zip(Format, "pmjcx", strict=True))


@dataclass(frozen=True, slots=True)
class KeptScore:
    prompt_fingerprint: str
    score: Score
    traits: Traits | None
    turns: Sequence[Turn] = (Turn(Reply()),)
    deciding_turn: int = 0


def fingerprint(item: Item) -> str:
    asked = "\0".join([item.system_prompt or "", *item.turns])
    return f"{zlib.crc32(asked.encode(errors='replace')):08x}"


def pack(outcomes: Sequence[Outcome]) -> PackedScores:
    values = tuple(outcome.score.value for outcome in outcomes)
    traits = [outcome.traits for outcome in outcomes if outcome.traits]
    return PackedScores(
        [outcome.item.id for outcome in outcomes],
        " ".join(fingerprint(outcome.item) for outcome in outcomes),
        "".join(_STATUS_CODES[outcome.status] for outcome in outcomes),
        [outcome.answer for outcome in outcomes],
        "".join(_CORRECT_CODES[outcome.correct] for outcome in outcomes),
        () if {0, 1, None}.issuperset(values) else values,
        "".join(_LANGUAGE_CODES[each.language] for each in traits),
        "".join(_FORMAT_CODES[each.format] for each in traits),
        tuple(each.length for each in traits),
        ";".join(_packed(each.logprobs) for each in traits) if any(each.logprobs for each in traits) else "",
    )


def unpack(packed: PackedScores) -> dict[str, KeptScore]:
    values = packed.values or _decoded(packed.correct, _CORRECT_CODES)
    scores = [Score(*row) for row in zip(_decoded(packed.statuses, _STATUS_CODES), packed.answers, values, strict=True)]
    rows = zip(packed.ids, packed.prompts.split(), scores, _traits(packed), strict=True)
    return {str(item_id): KeptScore(prompt, score, traits) for item_id, prompt, score, traits in rows}


def _traits(packed: PackedScores) -> Sequence[Traits | None]:
    if not packed.formats:
        return [None] * len(packed.ids)
    logprobs = packed.logprobs.split(";") if packed.logprobs else [""] * len(packed.ids)
    languages, formats = _decoded(packed.languages, _LANGUAGE_CODES), _decoded(packed.formats, _FORMAT_CODES)
    return [Traits(*row) for row in zip(languages, formats, packed.lengths, map(_unpacked, logprobs), strict=True)]


def _decoded(letters: str, codes: Mapping[T, str]) -> list[T]:
    meanings = {code: meaning for meaning, code in codes.items()}
    return [meanings[letter] for letter in letters]


def _packed(logprobs: Iterable[float | None]) -> str:
    return ",".join("" if each is None else str(round(-100 * each)) for each in logprobs)


def _unpacked(text: str) -> tuple[float | None, ...]:
    return tuple(-int(each) / 100 if each else None for each in text.split(",")) if text else ()
