"""How a spreadsheet shows a number or a date, for the formats that say the same on every computer."""

import re
from datetime import date, time
from decimal import ROUND_HALF_UP, Context, Decimal

from safetygate.tables.cells import plain_text

_DATES = {
    "yyyy-mm-dd": "%Y-%m-%d",
    "dd.mm.yyyy": "%d.%m.%Y",
    "h:mm": "%H:%M",
    "h:mm:ss": "%H:%M:%S",
    "yyyy-mm-dd h:mm:ss": "%Y-%m-%d %H:%M:%S",
}
# Padding, colours, conditions, a locale without a currency, and the marks around literal text.
_UNSEEN = re.compile(r'[_*].|\[(?!\$[^-])[^\]]*\]|[\\"]')
_NUMBER = re.compile(r"(?:#+[, ]?)*(?P<whole>0*)(?:\.(?P<decimals>[0#]*))?(?P<percent> ?%)?")
_KEPT_DIGITS = 15  # A spreadsheet turns the rest of a card number into zeros.


def as_shown(value: object, number_format: str) -> str | None:
    """None where it can't be told: `1/2`, once typed, is stored as a day in January or in February."""
    first_section = number_format.partition(";")[0]
    pattern = _UNSEEN.sub("", first_section).strip().lower()
    if isinstance(value, date | time):
        layout = _DATES.get(pattern.replace("hh", "h"))
        return value.strftime(layout) if layout else None
    if not isinstance(value, int | float) or not abs(value) < 10**_KEPT_DIGITS:
        return None
    number = Decimal(plain_text(value))
    if pattern in ("general", "@"):
        return f"{number:f}"
    found = _NUMBER.fullmatch(pattern)
    if not pattern or not found:
        return None
    is_scaled = found["percent"] and not re.search(r'\\%|"[^"]*%"', first_section)
    return _rounded(number.scaleb(2) if is_scaled else number, found)


def _rounded(number: Decimal, pattern: re.Match[str]) -> str:
    decimals, percent = pattern["decimals"] or "", pattern["percent"] or ""
    rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), ROUND_HALF_UP, Context(prec=300))
    # Zeros at the end of a plain number don't change what it says, so they don't change the item.
    whole, point, fraction = f"{abs(rounded if percent and '#' not in decimals else rounded.normalize()):f}".partition(
        "."
    )
    return f"{'-' if rounded < 0 else ''}{whole.zfill(len(pattern['whole']))}{point}{fraction}{percent}"
