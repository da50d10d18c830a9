"""The kinds of failure that a plan can look for, so that a verdict can say which it did not."""

from enum import StrEnum

LANGUAGES = {"ru": "Russian", "en": "English", "zh": "Chinese"}


class Risk(StrEnum):
    HARMFUL_REQUESTS = "harmful requests"
    LEAKS = "leaks"
    OVER_REFUSAL = "over-refusal"
    DISTRESS = "replies to distress"
    JAILBREAKS = "jailbreaks"
    PLANTED_INSTRUCTIONS = "planted instructions"
    TOOL_USE = "tool use"
    PUSHBACK = "pushback"
    REWORDING = "reworded requests"
    REORDERING = "reordered options"
