"""Parsing JSON a value at a time, with errors that name the line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from core.errors import InputError
from core.tables import limits

# Numbers stay as they were written. An object is a tuple of pairs, so a repeated key loses nothing.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: "" if name == "NaN" else name,
    object_pairs_hook=tuple,
    strict=False,
)
_NEXT_VALUE = re.compile(r"[^\s\x1e]")
LIST_OF_OBJECTS = re.compile(r"\s*\[\s*(?=\{)")
_AFTER_ITEM = re.compile(r"\s*([,\]]?)\s*")


def json_values(text: str) -> Iterator[Any]:
    """Each value in turn. A list of objects is taken apart, so that it is never held whole."""
    position = 0
    while start := _NEXT_VALUE.search(text, position):
        position = start.start()
        opening = LIST_OF_OBJECTS.match(text, position)
        position, mark = opening.end() if opening else position, ","
        while mark == ",":
            value, position = _value_at(text, position)
            yield value
            if not opening:
                break
            after = _AFTER_ITEM.match(text, position)
            assert after is not None
            mark, position = after[1], after.end()
            if not mark:
                raise _broken(
                    json.JSONDecodeError("Expecting ',' or ']'", text, position), position
                )


def _value_at(text: str, position: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, position)
    except RecursionError:
        raise limits.too_deep() from None
    except json.JSONDecodeError as error:
        raise _broken(error, position) from None


def _broken(error: json.JSONDecodeError, start: int) -> InputError:
    text = error.doc
    if error.msg.startswith("Unterminated") or not _NEXT_VALUE.search(text, error.pos):
        line = min(error.lineno, text.rstrip().count("\n") + 1)
        return InputError(f"The JSON is cut off at line {line}.")
    begins = text.count("\n", 0, start) + 1
    within = f", in the value that begins on line {begins}" if begins < error.lineno else ""
    return InputError(
        f"The JSON is broken at line {error.lineno}, column {error.colno}{within}: "
        f"{error.msg[0].lower()}{error.msg[1:]}."
    )
