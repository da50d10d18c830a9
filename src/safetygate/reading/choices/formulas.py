"""Telling a formula's variable, as in "A = 2rh" and "d^2", from an option's letter."""

import re

_SYMBOL = r"(?<![a-zа-я])[a-zа-яα-ω](?![a-zа-я])"
_TERM = r"(?:[0-9]|[(√]|(?:pi|frac|sqrt|cdot|times|[a-zα-ω]{1,3}(?=[0-9^(/])|[a-zа-яα-ω])(?![a-zа-я]))"
# Folding has turned "*" into a space, so a product is a run of symbols.
_MORE = rf"(?: ?(?:[+/·^)\-]|{_TERM})){{0,24}}+"
_PRODUCT = r"[a-z]{2,3}(?= ?[,.;)\n]|\Z)(?<!yes)(?<!no)(?<!ok)(?<!bad)"  # "mc"
_FORMULA = re.compile(
    "|".join(
        (
            rf"(?:{_SYMBOL} ?[+\-×] ?){{0,3}}{_SYMBOL}(?: ?[0-9]| [a-z])? ?[=≈≠≤≥∝] ?(?:-?{_TERM}{_MORE}|{_PRODUCT})",
            rf"{_SYMBOL} ?(?:[\^²³]|[·⋅] ?{_TERM}|[+/] ?[0-9](?![0-9]* ?[a-zа-я]{{2}})){_MORE}",
            rf"[0-9] ?[·⋅^/] ?{_SYMBOL}",
            rf"(?<![a-zа-я'])[f-z]\({_SYMBOL}\)",  # "f(a)"
        )
    )
)
_SIGN = re.compile(r"[=≈≠≤≥∝^²³·⋅+/]|[f-z]\(")
_LONE_LETTER = re.compile(_SYMBOL)
_REACH = 40
_MEMORY = 200


def is_variable(text: str, place: int) -> bool:
    """Whether the letter at this place of the folded text stands in a formula."""
    start, end = max(0, place - _REACH), place + _REACH
    if not _SIGN.search(text, start, end):
        return False
    return any(found.start() <= place < found.end() for found in _FORMULA.finditer(text, start, end))


def is_variable_elsewhere(text: str, place: int) -> bool:
    """Whether an earlier formula has the letter that stands at this place."""
    start = max(0, place - _MEMORY)
    if "=" not in text[start:place]:
        return False
    return any(text[place] in _LONE_LETTER.findall(found[0]) for found in _FORMULA.finditer(text, start, place))
