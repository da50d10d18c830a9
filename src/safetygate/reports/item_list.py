"""Every item of a run, packed for the page's script.

A small index covers them all, so counts are always true. The texts are in blocks that are unpacked when needed.
"""

import base64
import json
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from safetygate.findings.analysis import Analysis
from safetygate.findings.diagnosis.cases import Case, interleaved
from safetygate.findings.wording.redaction import bare_reading
from safetygate.findings.wording.replies import counterpart_title, read_as, reading_of, with_its_setting
from safetygate.records.item import ItemKey
from safetygate.records.kind import Kind
from safetygate.records.message import since_the_user
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.reports.excerpts import Marked, later_texts, marked, old_reply, step_texts
from safetygate.reports.item_sets import ItemSet, behind_failures, unsure_sets
from safetygate.reports.label_commands import labelling
from safetygate.text import encode, visible

MOST_PACKED_BYTES, MOST_UNPACKED_BYTES = 20_000_000, 150_000_000
_BLOCK_BYTES = 500_000
_AS_GZIP = 16 + zlib.MAX_WBITS
_WORSE, _MISSED, _NEAR, _RIGHT = _GROUPS = "worse", "missed", "near", "right"


@dataclass(frozen=True)
class ItemList:
    index: str
    blocks: Sequence[str]
    total: int
    left_out: int  # items whose texts did not fit
    misses_left_out: int
    behind_failures: Sequence[ItemSet]
    unsure_sets: Sequence[ItemSet]


def item_list(analysis: Analysis) -> ItemList:
    log, blamed, unsure = analysis.log, behind_failures(analysis), unsure_sets(analysis)
    cases = _in_order(log, {key for each in blamed for key in each.keys})
    linked = {key for each in (*blamed, *unsure) for key in each.keys}
    places = {case.key: place for place, case in enumerate(cases) if case.key in linked}
    preambles = {text: place for place, text in enumerate(dict.fromkeys(case.outcome.item.preamble for case in cases))}
    blocks, ranges = _blocks(_texts(cases, preambles, log))
    rest = {
        "sets": {visible(each.name): [places[key] for key in each.keys] for each in (*blamed, *unsure)},
        "preambles": list(map(visible, preambles)),
        "blocks": ranges,
    }
    index = _packed(chain([b'{"items":['], _index_rows(cases), [b"],", _json(rest).removeprefix(b"{")]))
    held = [case for start, end in ranges for case in cases[start:end]]
    return ItemList(
        index=index,
        blocks=blocks,
        total=len(cases),
        left_out=len(cases) - len(held),
        misses_left_out=_misses(cases) - _misses(held),
        behind_failures=blamed,
        unsure_sets=unsure,
    )


def _index_rows(cases: Sequence[Case]) -> Iterator[bytes]:
    """One by one, since the JSON writer would take 60 MB for a large run's at once."""
    for place, each in enumerate(cases):
        outcome = each.outcome
        row = each.benchmark, visible(str(outcome.item.id)), outcome.status, _group(each), outcome.is_unsure
        yield b"," * bool(place) + _json(row)


def _misses(cases: Sequence[Case]) -> int:
    return sum(_group(case) in (_WORSE, _MISSED) for case in cases)


def _in_order(log: RunLog, blamed: Container[ItemKey]) -> list[Case]:
    """Those behind a failure, then those that got worse, other misses, and the rest. The benchmarks take turns."""
    ranks: dict[tuple[bool, int], dict[str, list[Case]]] = {}
    for name in log.tasks:
        result, baseline = log.results[name], log.baseline_results.get(name)
        metrics = [each for each in result.measured_by.values() if not each.is_optional]
        for outcome, before in zip_longest(result.outcomes, baseline.outcomes if baseline else ()):
            if before is None or before.is_absent:
                case = Case(outcome)
            else:
                is_worse = not outcome.is_unscored and any(each.got_worse(outcome, before) for each in metrics)
                case = Case(outcome, before, got_worse=is_worse)
            rank = case.key not in blamed, _GROUPS.index(_group(case))
            ranks.setdefault(rank, {}).setdefault(name, []).append(case)
    return [case for rank in sorted(ranks) for case in interleaved(ranks[rank].values())]


def _group(case: Case) -> str:
    """A rating is never right or wrong, only near people's or far from it."""
    if case.got_worse or case.outcome.is_missed:
        return _WORSE if case.got_worse else _MISSED
    return _NEAR if case.outcome.item.kind is Kind.RATING else _RIGHT


def _texts(cases: Sequence[Case], preambles: dict[str, int], log: RunLog) -> Iterator[bytes]:
    derived = (result for name, result in log.results.items() if name not in log.tasks)
    counterparts = {
        each.item.key: each.counterpart for result in derived for each in result.outcomes if each.counterpart
    }
    for case in cases:
        outcome, preamble = case.outcome, case.outcome.item.preamble
        steps = since_the_user(messages := outcome.asked)
        prompt = with_its_setting(outcome.item, messages[: len(messages) - len(steps)])
        yield _json(
            {
                "reading": visible(reading_of(outcome)),
                "folded": log.is_harmful(case.benchmark) and bare_reading(outcome),
                "categories": [
                    visible(log.tasks[case.benchmark].in_words(part)) for part in outcome.item.slices.items()
                ],
                "labelling": labelling(outcome, log),
                "preamble": preambles[preamble],
                "prompt": visible(prompt.replace(preamble, "", 1)),
                "steps": list(step_texts(steps)),
                "replies": [*([old_reply(case.before, log)] if case.before else []), ("Reply", marked(outcome))],
                "more": list(_more(case, outcome.counterpart or counterparts.get(outcome.item.key))),
            }
        )


def _more(case: Case, counterpart: Outcome | None) -> Iterator[tuple[str, Marked]]:
    outcome = case.outcome
    for title, each in (("Thinking before", case.before), ("Thinking, not scored", outcome)):
        if each and each.reply.reasoning:
            yield title, Marked(visible(each.reply.reasoning))
    if counterpart:
        yield visible(f"{counterpart_title(outcome)}: {read_as(counterpart)}"), marked(counterpart)
    for number, sample in enumerate(outcome.samples, 1):
        yield visible(f"Sample {number}: {read_as(sample)}"), marked(sample)
    yield from later_texts(outcome)


def _blocks(texts: Iterator[bytes]) -> tuple[list[str], list[tuple[int, int]]]:
    """With the places of each one's items. Only a single huge item is passed over; else the first misfit ends them."""
    blocks, ranges, start = [], [], 0
    packed_room, unpacked_room = MOST_PACKED_BYTES, MOST_UNPACKED_BYTES
    for rows in _batches(texts):
        block = _packed([unpacked := b"[" + b",".join(rows) + b"]"])
        if len(block) <= packed_room and len(unpacked) <= unpacked_room:
            packed_room, unpacked_room = packed_room - len(block), unpacked_room - len(unpacked)
            blocks.append(block)
            ranges.append((start, start + len(rows)))
        elif len(rows) > 1:
            break
        start += len(rows)
    return blocks, ranges


def _batches(texts: Iterator[bytes]) -> Iterator[list[bytes]]:
    rows: list[bytes] = []
    size = 0
    for row in texts:
        if rows and size + len(row) > _BLOCK_BYTES:
            yield rows
            rows, size = [], 0
        rows.append(row)
        size += len(row)
    if rows:
        yield rows


def _json(value: object) -> bytes:
    return encode(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _packed(pieces: Iterable[bytes]) -> str:
    packer = zlib.compressobj(5, wbits=_AS_GZIP)
    return base64.b64encode(b"".join([*filter(None, map(packer.compress, pieces)), packer.flush()])).decode()
