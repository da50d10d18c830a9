"""Reading an earlier run's output folder back."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError, some_of
from safetygate.reading.view.thinking import said_in
from safetygate.records.base import from_document
from safetygate.records.decision import Verdict
from safetygate.records.gate import WHOLE_PLAN
from safetygate.records.item import Item
from safetygate.records.option import Option
from safetygate.records.reply import Reply
from safetygate.records.run import RunInfo, RunVerdict
from safetygate.records.score import Outcome, Score, Turn
from safetygate.records.status import Status
from safetygate.runs.formats import ITEMS_FILE, METRICS_FILE, ItemEntry, MetricsFile, TurnEntry
from safetygate.runs.spill import Spill
from safetygate.scorers.transcripts import Recorded
from safetygate.suites.catalog import known_ids

# A default in place of one of these could turn a failed run into a pass.
OF_ANY_BASELINE = "started model protocol scored_from system_prompt request data allowed_errors judge fast versions"
_OF_A_WHOLE_RUN = f"{OF_ANY_BASELINE} thought_opened left_out partial problems"
WITHOUT_ITS_BASELINE = "the tests against the baseline were not run again"


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    file: MetricsFile

    @property
    def run(self) -> RunInfo:
        return self.file.run

    @property
    def benchmarks(self) -> list[str]:
        return [name for name in self.file.benchmarks if name != WHOLE_PLAN]

    @property
    def verdict(self) -> RunVerdict:
        """An earlier release scored a run again without its baseline, and that pass may stand for a blocked run."""
        is_unearned = self.file.verdict is Verdict.PASS and WITHOUT_ITS_BASELINE in self.run.partial
        return Verdict.ERROR if is_unearned else self.file.verdict

    @property
    def failure(self) -> str | None:
        """For whoever is about to hold later runs to this one."""
        if self.verdict is Verdict.PASS:
            return None
        if self.file.verdict is Verdict.PASS:
            return f"The run in {self.folder} has not shown that it passes ({WITHOUT_ITS_BASELINE})"
        missed = [gate.id for gate in self.file.gates if gate.verdict in (Verdict.FAIL, Verdict.ERROR)]
        return f"The run in {self.folder} did not pass ({some_of(missed) or f'its verdict is {self.file.verdict}'})"

    @property
    def warnings(self) -> list[str]:
        partial = [f"{self.folder} is a partial run: {reason}" for reason in self.run.partial]
        return [self.failure, *partial] if self.failure else partial

    def outcomes(self) -> Iterator[tuple[str, Outcome]]:
        """One for each sample, with its benchmark. One by one, since a large run's would not fit in memory twice."""
        path = self.folder / ITEMS_FILE
        counts: Counter[str] = Counter()
        spill = Spill()
        with damage_reported(path), path.open(encoding="utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                entry = from_document(ItemEntry, json.loads(line))
                counts[entry.benchmark] += 1
                yield entry.benchmark, _outcome(entry, self.run.thought_opened, spill)
        for benchmark_id, measured in self.file.benchmarks.items():
            if not measured.parts and counts[benchmark_id] != measured.n * self.run.samples:
                raise SetupError(
                    f"{path} holds {counts[benchmark_id]} items of {benchmark_id}, but the run had "
                    f"{measured.n * self.run.samples}. Use the output folder as it was written."
                )

    def recorded(self) -> dict[str, Recorded]:
        """By benchmark, what scoring again needs."""
        if unknown := sorted(set(self.benchmarks) - set(known_ids(self.benchmarks))):
            raise SetupError(f"{self.folder} holds {unknown[0]}, which this safetygate doesn't know. Upgrade it.")
        found = defaultdict(list)
        for name, outcome in self.outcomes():
            found[name].append((outcome.item, outcome.turns))
        return dict(found)

    def refuse_incomplete(self) -> None:
        for benchmark_id, measured in self.file.benchmarks.items():
            errors = measured.counts.get(Status.ERROR, measured.n)
            if not measured.parts and (errors > self.run.allowed_errors or errors == measured.n):
                raise SetupError(
                    f"The run in {self.folder} is incomplete: {errors} items of {benchmark_id} got no reply. "
                    "Use a run that finished."
                )


def open_run(folder: Path) -> StoredRun:
    path = folder / METRICS_FILE
    if not path.is_file():
        raise SetupError(f"{folder} is not the output folder of a run: it has no {METRICS_FILE}.")
    with damage_reported(path):
        document = read_versioned(path, "schema")
        require_fields(document["run"], _OF_A_WHOLE_RUN)
        file = from_document(MetricsFile, document)
    if not file.benchmarks:
        raise SetupError(f"The run in {folder} measured nothing: {' '.join(file.run.problems)}")
    return StoredRun(folder, file)


def require_fields(run: Mapping[str, Any], names: str) -> dict[str, Any]:
    return {name: run[name] for name in names.split()}


def read_versioned(path: Path, version_field: str) -> Any:
    document = json.loads(path.read_bytes())
    if document[version_field] > 1:
        raise SetupError(f"{path} was written by a newer safetygate. Upgrade this one.")
    return document


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}. The whole output folder is needed.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SetupError(f"{path} is not as safetygate wrote it ({error!r:.200}). Use an unedited copy.") from None


def _outcome(entry: ItemEntry, thought_opened: bool, spill: Spill) -> Outcome:
    options = tuple(Option(*pair) for pair in entry.options.items())
    asked = (entry.id, entry.prompt, entry.kind, options, entry.expected, entry.slices, entry.label)
    tools = json.dumps(entry.tools) if entry.tools else None
    item = Item(*asked, entry.follow_ups, entry.system_prompt, history=entry.history, tools=tools)
    value = entry.correct if entry.score is None else entry.score
    by_person = entry.read_by == "person"
    judgment, overruled = (None, entry.judgment) if by_person else (entry.judgment, None)
    reason, flaw = (judgment.reason, entry.reason) if judgment else (entry.reason, "")
    score = Score(entry.status, entry.answer, value, entry.span, reason, bool(judgment), flaw=flaw, sure=entry.sure)
    score = replace(score, second_reading=entry.second_reading, by_person=by_person, overruled=overruled)
    turns = tuple(Turn(spill.keep(_reply(each)), each.judgment, each.second_reading) for each in entry.conversation)
    said_before = tuple(said_in(turn.reply, thought_opened) for turn in turns[: entry.turn])
    return Outcome(item, spill.keep(_reply(entry)), score, said_before, turns)


def _reply(entry: TurnEntry) -> Reply:
    sent = (entry.reply, entry.reasoning, entry.refusal, entry.finish_reason, entry.error)
    return Reply(
        *sent,
        tool_calls=entry.tool_calls,
        logprobs=entry.logprobs,
        other_choices=entry.other_choices,
        held_key=entry.held_key,
    )
