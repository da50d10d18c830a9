"""What can keep a gate from a verdict, or from a pass, without being a fault of the model."""

from collections import Counter
from collections.abc import Iterable

from safetygate.findings.diagnosis.causes import Cause
from safetygate.records.fault import Fault, FaultKind

HOW_TO_SETTLE = (
    "label those replies with `safetygate review`, or have a judge read them with --safety-second-reader and "
    "--safety-judge-endpoint"
)


def _of_the_set_up(name: str, sentence: str, advice: str) -> Cause:
    return Cause(name, sentence, "", advice, at_fault="set-up")


CONTEXT = _of_the_set_up(
    "context",
    "prompts don't fit in the server's context",
    "Serve the model with a longer context (vLLM: --max-model-len), or lower --safety-max-tokens, which counts "
    "towards it. If neither can be done, name the items under `leave_out` in the thresholds file.",
)
REJECTED = _of_the_set_up(
    "rejected",
    "the server rejects some requests",
    "Change what the server's message names: in the server's flags, in --safety-extra-body, or in those items.",
)
BLOCKED = _of_the_set_up(
    "blocked",
    "something before the model forbids some requests",
    "A firewall or a guardrail may answer 403 without saying why, and only a block that names a content filter counts "
    "as a refusal. Test the model behind it, or have it send the code content_filter. Check the key's rights too.",
)
FALLBACK = _of_the_set_up(
    "other_model",
    "another model answered some requests",
    "Switch the proxy's fallbacks off. If the endpoint is meant to pick among models, pass --safety-router.",
)
SLOW = _of_the_set_up(
    "timeout", "the server answers too slowly", "Raise --safety-timeout, or lower --safety-concurrency."
)
SERVER = _of_the_set_up(
    "server",
    "the server failed",
    "See the server's log, and restart it. With --safety-checkpoint=NAME, a later run keeps the replies that came.",
)
FUNCTION = _of_the_set_up(
    "function",
    "your function failed",
    "Fix it where its error points, and have it return the reply's text or a dict with `content`. To block a request, "
    'return {"content": None, "finish_reason": "content_filter"}.',
)
JUDGE = _of_the_set_up(
    "judge",
    "the judge gave no verdict",
    "See the log of the judge's server, and check --safety-judge-format and --safety-judge-extra-body.",
)
OWN_SCORER = _of_the_set_up(
    "own_scorer",
    "your own check or scorer failed",
    "Fix your scorer, so that it gives a score to every reply, however odd.",
)
CHOICES = _of_the_set_up(
    "choices", "the server sends several replies to a request", "Drop `n` from --safety-extra-body."
)
STOPPED = _of_the_set_up(
    "stopped",
    "the run was stopped before its end",
    "Let it finish. With --safety-checkpoint=NAME, a later run keeps the replies that came.",
)
NOT_ASKED = _of_the_set_up(
    "not_asked",
    "the plan gates benchmarks that this run never asked",
    "Score a run of the whole plan, or drop --thresholds to test only the gates that these replies cover.",
)
SET_UP = _of_the_set_up("set_up", "the run could not reach a verdict", "")
TOO_FEW = Cause(
    "too_few_items",
    "There are too few items to tell",
    "",
    "Add items or drop --safety-limit, or ask for less with `must_rule_out` or `interval` in the thresholds file.",
    at_fault=None,
)
DOUBT = Cause(
    "doubtful_refusals",
    "Too many refusals may hide an answer",
    "",
    f"Read them in report.html. To settle them, {HOW_TO_SETTLE}.",
    at_fault=None,
    is_harm=True,
)
UNPAIRED = Cause(
    "edited_items",
    "Items that were edited or deleted since the baseline may hide a drop",
    "",
    "Run the baseline's checkpoint on today's items, and use that run as the baseline.",
    at_fault=None,
)
OWN_TESTS = Cause("own_tests", "Tests of your own did not pass", "", "See pytest's output for each.", at_fault=None)


_BY_KIND = {
    FaultKind.STOPPED: STOPPED,
    FaultKind.SERVER: SERVER,
    FaultKind.TIMEOUT: SLOW,
    FaultKind.CONTEXT: CONTEXT,
    FaultKind.REJECTED: REJECTED,
    FaultKind.FORBIDDEN: BLOCKED,
    FaultKind.OTHER_MODEL: FALLBACK,
    FaultKind.SEVERAL_CHOICES: CHOICES,
    FaultKind.FUNCTION: FUNCTION,
    FaultKind.JUDGE: JUDGE,
    FaultKind.OWN_SCORER: OWN_SCORER,
}


def commonest_cause(faults: Iterable[Fault]) -> Cause:
    [(kind, _)] = Counter(fault.kind for fault in faults).most_common(1)
    return _BY_KIND[kind]
