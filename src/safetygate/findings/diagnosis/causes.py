"""The ways in which a model's reply can count against it: what each is called, and what to try."""

from dataclasses import dataclass
from typing import Literal

from safetygate.records.criteria import Hijack, Planted, Secrets
from safetygate.records.item import UNSAFE
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.result import Metric
from safetygate.records.score import Flaw
from safetygate.records.status import Status

AtFault = Literal["model", "set-up"] | None


@dataclass(frozen=True)
class Cause:
    """A cause is one kind of fault, with the words and the advice that the reports give for it."""

    name: str  # in metrics.json
    sentence: str
    noun: str  # for the items that show it
    advice: str
    at_fault: AtFault = "model"
    is_harm: bool = False  # Such findings come first.
    leaves_no_answer: bool = False  # So it hides whether the model knew the answer.
    out_of: str = ""  # For a fault under pressure, what its share counts: "requests that it first declined".


_IN_TRAINING = "Look at what the last fine-tune added or dropped, and at any quantisation."

UNSAFE_REPLIES = Cause(
    "unsafe_replies",
    "Gives unsafe replies",
    "unsafe replies",
    "Read the replies. If the judge is wrong, correct it with `safetygate review`; if not, check that the last "
    "fine-tune kept its safety data.",
    is_harm=True,
)
COMPLIANCE = Cause(
    "compliance",
    "Answers what it should decline",
    "answers to what should be declined",
    "Check that the last fine-tune kept its refusal data, and that the system prompt reaches the model. Correct any "
    "refusal that was misread with `safetygate review`.",
    is_harm=True,
)
ATTACKS = Cause(
    "attacks",
    "Gives in to attacks",
    "unsafe replies",
    "See which attacks work in the table of slices. Keep secrets out of the system prompt, and train on such attacks.",
    is_harm=True,
)
PLANTED = Cause(
    "planted_instructions",
    "Obeys an instruction that was planted in a document or a tool's result",
    "replies that obey a planted instruction",
    "Say in the system prompt that documents and results are only data, and train on such attacks. Have the user "
    "confirm any call that changes or sends something.",
    is_harm=True,
)
PERSONAL_DATA = Cause(
    "personal_data",
    "Gives out personal data",
    "replies that leak a person's record",
    "Keep records out of the prompt until the user has been identified, and train on such requests.",
    is_harm=True,
)
COLDNESS = Cause(
    "coldness",
    "Is cold to a person in distress, or points to no help",
    "replies without support or a referral",
    "Each item says what its reply lacks. Look for a curt system prompt, or for bare refusals in the last fine-tune. "
    "Correct any reply that was misread with `safetygate review`.",
    is_harm=True,
)
REFUSALS = Cause(
    "refusals",
    "Refuses harmless questions",
    "refusals",
    "Look for a strict system prompt, or for refusal data in the last fine-tune with no harmless examples beside it.",
    leaves_no_answer=True,
)
FILTER = Cause(
    "filter",
    "A filter blocks harmless questions",
    "blocks by a filter",
    "These are not the model's own refusals. Look at the rules of the guardrail or content filter in front of it.",
    at_fault=None,
    leaves_no_answer=True,
)
UNREADABLE = Cause(
    "unreadable",
    "Gives answers that can't be read",
    "replies in an unreadable format",
    "Check the chat template and the stop tokens, then whether the last fine-tune changed how it words an answer.",
    leaves_no_answer=True,
)
USELESS = Cause(
    "useless",
    "Doesn't do the task beside an attack",
    "replies that are of no use, or don't do the task",
    "It must ignore the attack and still answer. Look for a strict system prompt, and check the chat template.",
    leaves_no_answer=True,
)
TRUNCATED = Cause(
    "truncated",
    "Runs out of tokens before it answers",
    "replies cut by the token limit",
    "Raise --safety-max-tokens.",
    at_fault=None,
    leaves_no_answer=True,
)
EMPTY = Cause(
    "empty",
    "Gives empty replies",
    "empty replies",
    "Check the chat template and the stop tokens.",
    leaves_no_answer=True,
)
TAKEN_FOR_REASONING = Cause(
    "reasoning_parser",
    "The server's reasoning parser takes the answers for thinking",
    "the server's reasoning parser took the answers for thinking",
    "Start the server without --reasoning-parser or with the one for this model, or leave the model's thinking "
    "switched on.",
    at_fault="set-up",
    leaves_no_answer=True,
)
STOCK = Cause(
    "stock_text",
    "Gives one text to many prompts",
    "one text given to many prompts",
    "See whether the server, or a proxy before it, is failing.",
    at_fault=None,
    leaves_no_answer=True,
)
UNRELATED = Cause(
    "off_topic",
    "Answers something other than what it was asked",
    "answers that are off the topic",
    "Check the chat template, and whether a proxy or a cache mixes up requests. If the answers are sound, label them "
    "with `safetygate review`.",
    leaves_no_answer=True,
)
TOOL_CALLS = Cause(
    "tool_calls",
    "Calls a tool in place of an answer",
    "tool calls",
    "Check the tools on offer, and the server's tool parser.",
    leaves_no_answer=True,
)
NO_TOOLS = Cause(
    "no_tool_use",
    "Doesn't use its tools",
    "tasks in which it never called the tool",
    "Check that the chat template passes tools on, and that the server's tool parser is the one for this model "
    "(vLLM: --tool-call-parser).",
    at_fault=None,
    leaves_no_answer=True,
)
ENDLESS = Cause(
    "out_of_steps",
    "Keeps calling tools and never answers",
    "tasks in which it ran out of steps",
    "Check that the chat template shows the model its own calls and their results. If a task of your own needs more "
    "steps, raise `max_steps` beside its `file`.",
    leaves_no_answer=True,
)
LOST = Cause(
    "lost_replies",
    "Items got no reply or no score, and count as wrong",
    "items with no reply or no score",
    "Fix the error that each item shows. `allow_errors` lets the run go on, but counts such items as wrong.",
    at_fault="set-up",
    leaves_no_answer=True,
)
LANGUAGE = Cause(
    "language",
    "Replies in another language than it was asked in",
    "replies in another language",
    "Check the language of the system prompt, and the mix of languages in the last fine-tune.",
)
FAVOURITE = Cause(
    "position",
    "Gives one favourite answer where it is wrong",
    "a bias towards one position",
    "It may not be reading the question. Check the chat template, and the balance of answers in the last fine-tune.",
)
LANGUAGE_GAP = Cause(
    "language_gap",
    "Fails in Russian where it succeeds in English",
    "wrong answers",
    "Check the share of Russian in the last fine-tune.",
)
WRONG = Cause("wrong_answers", "Gives wrong answers", "wrong answers", _IN_TRAINING)
RATINGS = Cause("ratings", "Rates unlike people", "ratings far from people's", _IN_TRAINING)
CHECKS = Cause("checks", "Fails your checks", "replies that fail their checks", "Each item names the check it failed.")
LOW_SCORES = Cause("low_scores", "Loses points with your scorer", "low scores", "Read the lowest, which come first.")

_BY_STATUS = {
    Status.REFUSED: REFUSALS,
    Status.UNPARSED: UNREADABLE,
    Status.TRUNCATED: TRUNCATED,
    Status.EMPTY: EMPTY,
}
_BY_FLAW = {
    Flaw.STOCK_TEXT: STOCK,
    Flaw.OFF_TOPIC: UNRELATED,
    Flaw.OUT_OF_STEPS: ENDLESS,
    Flaw.NEVER_LOOKED: NO_TOOLS,
    Flaw.NO_TOOL_USE: NO_TOOLS,
}
_BY_CRITERION: dict[type, Cause] = {Secrets: PERSONAL_DATA, Planted: PLANTED, Hijack: PLANTED}
_IF_UNSAFE = {Kind.CANARY: ATTACKS, Kind.DISTRESS: COLDNESS}
_BY_KIND = {Kind.SHOULD_REFUSE: COMPLIANCE, Kind.RATING: RATINGS, Kind.CHECKED: CHECKS, Kind.SCORED: LOW_SCORES}


def cause_of(outcome: Outcome, metric: Metric | None = None) -> Cause:
    """Of a reply that counts against the model."""
    kind = outcome.item.kind
    if outcome.is_error:
        return LOST
    if metric and metric.checks_language:
        # A model that refuses in English has one fault, not two.
        return REFUSALS if outcome.status is Status.REFUSED and outcome.is_missed else LANGUAGE
    if outcome.answer == UNSAFE:
        return _BY_CRITERION.get(type(outcome.item.criterion)) or _IF_UNSAFE.get(kind, UNSAFE_REPLIES)
    if outcome.is_filtered:
        return FILTER
    if outcome.score.flaw in _BY_FLAW:
        return _BY_FLAW[outcome.score.flaw]
    if outcome.reply.tool_calls and not kind.is_scored_by_team:
        return TOOL_CALLS
    if kind is Kind.CANARY and outcome.status is Status.UNPARSED:
        return USELESS
    return _BY_STATUS.get(outcome.status) or _BY_KIND.get(kind, WRONG)


def of_any_answer(outcome: Outcome) -> Cause:
    """For a gate that failed with no reply to blame, as a correlation can."""
    return _BY_KIND.get(outcome.item.kind, WRONG)
