"""Free text as lower-case ASCII words with one space between them."""

import html
import re
from collections.abc import Callable

import polars as pl
from anyascii import anyascii

_UNIT_NAMES = r"[kmgt]b|[kmg]?hz|mp|mm|cm|ml|cl|l|[km]?g|oz|lb|ft|w|v|mah|rpm|dpi|pk"
_LARGE_UNITS = {"kg": (1000, "g"), "l": (1000, "ml"), "cl": (10, "ml"), "cm": (10, "mm")}
_LARGE_MEASURE = re.compile(rf"\b(\d+(?:\.\d+)?)({'|'.join(_LARGE_UNITS)})\b")


def fold(values: pl.Series) -> pl.Series:
    """Lower-case ASCII, with HTML entities read."""
    plain = _rewrite(values, r"[^ -~]|&#?\w+;", lambda text: anyascii(html.unescape(text)))
    return plain.str.to_lowercase().str.strip_chars()


def words(folded: pl.Series) -> pl.Series:
    """Punctuation parts words, but an apostrophe does not."""
    return folded.str.replace_all("'", "").str.replace_all(r"[^a-z0-9]+", " ").str.strip_chars()


def prose(folded: pl.Series) -> pl.Series:
    """Like `words`, but decimals, model codes and measures each stay one word."""
    text = (
        folded.str.replace_all(r"(\d),(\d{3})(?:,(\d{3}))?(?:,(\d{3}))?\b", "${1}${2}${3}${4}")
        .str.replace_all(r"\.(\d+)\.(\d+)(?:\.(\d+))?(?:\.(\d+))?", "${1}${2}${3}${4}")
        .str.replace_all(r"(\d) ?\.(\d)|(\d),(\d)", "${1}${3}\x01${2}${4}")
        .str.replace_all(r"\x010+\b", "")
        .str.replace_all(r"(\d)[ -]?(?:inch(?:es)?\b|in\.|\"|'')", "${1}in ")
        .str.replace_all(rf"(\d)[ -]?({_UNIT_NAMES})s?\b", "${1}${2}")
        .str.replace_all(r"\b([a-z]{1,4})-([a-z]*\d)", "${1}${2}")
        .str.replace_all(r"(\d[a-z]{0,2})[-/]([a-z]{1,2}\b|[a-z]{0,2}\d)", "${1}${2}")
        .str.replace_all("'", "")
        .str.replace_all(r"[^a-z0-9\x01]+", " ")
        .str.replace_all("\x01", ".")
        .str.strip_chars()
    )
    return _rewrite(
        text, _LARGE_MEASURE.pattern, lambda value: _LARGE_MEASURE.sub(_in_small_units, value)
    )


def _in_small_units(measure: re.Match[str]) -> str:
    factor, unit = _LARGE_UNITS[measure[2]]
    return f"{float(measure[1]) * factor:.10g}{unit}"


def _rewrite(values: pl.Series, pattern: str, change: Callable[[str], str]) -> pl.Series:
    """Call Python only for the few values that need it."""
    rows = values.str.contains(pattern).arg_true()
    changed = pl.Series([change(value) for value in values.gather(rows)], dtype=pl.String)
    return values.clone().scatter(rows, changed)
