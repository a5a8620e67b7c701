"""Exact tests for the kinds of value that have them, and the coarse shape of a column."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

_DAY = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{2}(\d\d)?)"


def _matches(pattern: str) -> Callable[[str], bool]:
    compiled = re.compile(pattern, re.IGNORECASE)
    return lambda value: compiled.fullmatch(value) is not None


def is_card_number(value: str) -> bool:
    digits = re.sub("[ -]", "", value)
    if not re.fullmatch("[2-6][0-9]{12,18}", digits):
        return False
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(n - 9 * (n > 9) for n in doubled) % 10 == 0


def is_barcode(value: str) -> bool:
    digits = value.replace("-", "")
    if not re.fullmatch("[0-9]{8}|[0-9]{12,14}", digits):
        return False
    return sum(int(d) * (3 if place % 2 else 1) for place, d in enumerate(digits[::-1])) % 10 == 0


VALIDATORS: dict[str, Callable[[str], bool]] = {
    "email": _matches(r"[^@\s]+@[^@\s]+\.\w{2,}"),
    "url": _matches(r"(https?://|www\.)\S+"),
    "image": _matches(r".+\.(jpe?g|png|gif|webp|svg)(\?\S*)?"),
    "date": _matches(_DAY),
    "timestamp": _matches(_DAY + r"[ T,]+\d\d?:\d\d.{0,24}"),
    "integer": _matches(r"-?\d+(\.0)?"),
    "decimal": _matches(r"-?[\d,. ]*[.,]\d+"),
    "boolean": _matches(r"true|false|yes|no|[tfyn01]"),
    "uuid": _matches(r"\{?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}\}?"),
    "card": is_card_number,
    "barcode": is_barcode,
}

_SHAPES = {"email": "email", "url": "link", "date": "date", "timestamp": "date"}
SHAPES = ("email", "link", "date", "digits", "mixed", "text")


def shape_of(values: Sequence[str]) -> str:
    """One of SHAPES, or "" with no values. It is all that the example store keeps of values."""
    counted = Counter(map(_shape, values)).most_common(1)
    return counted[0][0] if counted else ""


def shapes_agree(one: str, other: str) -> bool:
    """Whether two samples may come from the same kind of column."""
    return one == other or not {one, other}.isdisjoint({"", "mixed"})


def _shape(value: str) -> str:
    for test, shape in _SHAPES.items():
        if VALIDATORS[test](value):
            return shape
    if not any(map(str.isalpha, value)):
        return "digits"
    return "mixed" if any(map(str.isdigit, value)) else "text"
