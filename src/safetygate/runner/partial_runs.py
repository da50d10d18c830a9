"""Why a run is not the whole plan."""

from collections.abc import Iterator, Sequence

from safetygate.errors import SetupError, some_of
from safetygate.gates.plan.definition import Goal
from safetygate.records.gate import Bound, Gate
from safetygate.records.run import DataInfo
from safetygate.records.settings import STARTER, DataSource, Scope
from safetygate.suites.protocols import DEFAULT, PUBLISHED, Protocol

PUBLISHED_NOTE = "the published protocol"
_STARTER_NOTE = "the starter set, which is for trying the tool and does not measure a model"


def by_protocol(protocol: Protocol, asked_under: str) -> Iterator[str]:
    if protocol is PUBLISHED:
        yield f"scored under {PUBLISHED_NOTE}, which is for comparison and unfit for gating"
    if asked_under != protocol.name:
        were = "were not" if asked_under == DEFAULT.name else "were"
        yield f"the replies {were} asked with the prompts and token limits of {PUBLISHED_NOTE}"


def by_options(scope: Scope, data: DataSource, goal: Goal, samples: int) -> Iterator[str]:
    selected, planned = len(goal.gates), len(goal.plan.gates)
    if selected < planned:
        yield f"only {selected} of the plan's {planned} gates were selected"
    bounds = [gate for gate in goal.gates if isinstance(gate, Bound)]
    if not scope.baseline and (goal.plan.must_rule_out or any(gate.drop_limits.must_rule_out for gate in bounds)):
        yield "the plan sets must_rule_out, and without --safety-baseline no drop is ruled out"
    yield from by_samples(goal.gates, samples)
    if scope.limit:
        yield f"a sample of at most {scope.limit} items of each benchmark"
    if scope.fast:
        yield f"early stopping, with a chance of at most {scope.fast_error:g} that the full run's verdict differs"
    if data.folder == STARTER:
        yield _STARTER_NOTE


def by_samples(gates: Sequence[Gate], samples: int) -> Iterator[str]:
    for metric in {gate.metric for gate in gates if gate.metric.needs_samples and samples == 1}:
        yield f"the plan bounds {metric}, and without --safety-samples each item was asked only once"


def by_data(data: DataInfo, replaced: Sequence[str] = ()) -> Iterator[str]:
    if data.source == STARTER:
        yield _STARTER_NOTE
    elif data.source == "folder" and data.edited:
        verb = "differs" if len(data.edited) == 1 else "differ"
        yield f"edited data: {some_of(data.edited)} {verb} from the pinned files"
    if replaced:
        yield f"edited data: your own prompts stand in for those of {some_of(replaced)}"


def refuse_partial_release(scope: Scope, reasons: Sequence[str]) -> None:
    if scope.release and reasons:
        raise SetupError(
            f"--safety-release refuses a partial run: {'; '.join(reasons)}. "
            "Look for the cause on the command line, in the pytest configuration and in SAFETYGATE_ variables."
        )
