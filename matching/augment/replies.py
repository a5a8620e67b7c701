"""What came back from an LLM, and what of it can be used."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

LONGEST_VALUE = 120
_FENCE = re.compile(r"^\s*```(?:json)?|```\s*$")
_MEANINGLESS = re.compile(
    r"\W*(n/?a|none|null|nil|unknown|unspecified|unavailable|string|varies|various"
    r"|(not|no) (\w+ )?(available|applicable|provided|specified|known|given|mentioned|information)"
    r".*)?\W*",
    re.IGNORECASE,
)


class Failure(StrEnum):
    """Why a record has no additions. Each completes "because …"."""

    REFUSED = "the LLM refused"
    CUT_OFF = "the reply was cut off"
    MALFORMED = "the reply was not the JSON asked for"
    TIMED_OUT = "the server did not answer in time"
    RATE_LIMITED = "the server's rate limit was reached"
    UNREACHABLE = "the server could not be reached, or failed"
    REJECTED = "the server rejected the request: check the key, its credit and the model's name"
    OVER_BUDGET = "the budget is spent, or the LLM was turned off"


# Asking again would cost as much and get the same.
FINAL_FAILURES = (Failure.REFUSED, Failure.CUT_OFF, Failure.MALFORMED)


@dataclass(frozen=True)
class Reply:
    content: Mapping[str, Any] | None = None
    failure: Failure | None = None
    sent: int = 0  # tokens
    received: int = 0

    @property
    def is_final(self) -> bool:
        return self.failure is None or self.failure in FINAL_FAILURES


def parse(text: str, wanted: Mapping[str, Any]) -> dict[str, Any] | None:
    """The wanted keys of a JSON object, or None. Not every server enforces the schema."""
    try:
        content = json.loads(_FENCE.sub("", text))
    except (ValueError, RecursionError):
        return None
    if not isinstance(content, dict) or not content.keys() & wanted.keys():
        return None
    return {name: _checked(content.get(name), schema["type"]) for name, schema in wanted.items()}


def _checked(value: object, kind: object) -> str | list[str] | None:
    if kind == "array":
        return [text for item in value if (text := _text(item))] if isinstance(value, list) else []
    return _text(value)


def _text(value: object) -> str | None:
    if not isinstance(value, str | int | float):
        return None
    return "".join(filter(str.isprintable, " ".join(str(value).split())))


def meaningful(value: str | None) -> str | None:
    """None, which the matcher reads as padding, for "unknown" and its like."""
    return None if value is None or _MEANINGLESS.fullmatch(value) else value[:LONGEST_VALUE]
