"""What can keep a gate from a verdict, or from a pass, without being a fault of the model."""

import re
from collections import Counter

from safetygate.findings.causes import Cause
from safetygate.records.reply import OTHER_MODEL
from safetygate.records.run import RunLog
from safetygate.records.score import RUN_STOPPED, Outcome

_TOO_LONG = re.compile(
    r"^HTTP 413|context.{0,12}(length|size|window)|model.{0,12}len|too (long|many tokens)|input.tokens", re.IGNORECASE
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
    "Change what its message names: in the server's flags, in --safety-extra-body, or in those items.",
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
JUDGE = _of_the_set_up(
    "judge",
    "the judge gave no verdict",
    "See the log of the judge's server, and check --safety-judge-format and --safety-judge-extra-body.",
)
OWN_SCORER = _of_the_set_up(
    "own_scorer", "your own check or scorer failed", "Mend it, so that it gives every reply a score, however odd."
)
CHOICES = _of_the_set_up(
    "choices", "the server sends several replies to a request", "Drop `n` from --safety-extra-body."
)
STOPPED = _of_the_set_up(
    "stopped",
    "the run was stopped before its end",
    "Let it finish. With --safety-checkpoint=NAME, a later run keeps the replies that came.",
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
    "Read them in report.html. To settle them, pass --safety-second-reader, or label them with `safetygate review`.",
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


def obstacle_of(outcomes: list[Outcome], log: RunLog) -> Cause:
    """The commonest among items that are errors."""
    distinct = Counter((each.fault, each.is_unscored, bool(each.reply.error)) for each in outcomes)
    found = Counter[Cause]()
    for (fault, is_unscored, has_no_reply), count in distinct.items():
        found[_obstacle(fault, is_unscored, has_no_reply, log)] += count
    return found.most_common(1)[0][0]


def _obstacle(fault: str, is_unscored: bool, has_no_reply: bool, log: RunLog) -> Cause:
    judges = [each.endpoint for each in (log.run.judge, log.run.second_reader) if each]
    if fault.startswith(RUN_STOPPED):
        return STOPPED
    if any(fault.startswith(f"{replica.endpoint} ") for replica in log.run.replicas):
        return SERVER
    if any(fault.startswith(f"{judge} ") for judge in judges):
        return JUDGE
    if not has_no_reply:
        return CHOICES if fault.startswith("the server sent") else JUDGE if is_unscored else OWN_SCORER
    if fault.startswith(OTHER_MODEL):
        return FALLBACK
    if fault.startswith(("HTTP 403", "HTTP 451")):
        return BLOCKED
    if _TOO_LONG.search(fault):
        return CONTEXT
    if fault.startswith("no answer within"):
        return SLOW
    return REJECTED if fault.startswith(("HTTP 400", "HTTP 422")) else SERVER
