"""A table under its targets' names."""

from collections.abc import Mapping

import polars as pl

COMBINE_RULES = {
    "space": "Join with a space",
    "comma": "Join with a comma",
    "first": "Take the first that is filled",
}
DEFAULT_RULE = "space"


def by_target(targets: Mapping[str, str | None]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for column, target in targets.items():
        if target:
            grouped.setdefault(target, []).append(column)
    return grouped


def apply_mapping(
    frame: pl.DataFrame, targets: Mapping[str, str | None], rules: Mapping[str, str] | None = None
) -> pl.DataFrame:
    """Unmapped columns follow the targets, and so do columns that a rule may have passed over."""
    kept = [column for column in frame.columns if not targets.get(column)]
    mapped = {}
    for target, columns in by_target({c: targets.get(c) for c in frame.columns}).items():
        rule = (rules or {}).get(target, DEFAULT_RULE)
        mapped[target] = _combine(columns, rule) if len(columns) > 1 else pl.col(columns[0])
        if len(columns) > 1 and rule == "first":
            kept += columns
    for column in kept:
        name = column
        while name in mapped:
            name += " (source)"
        mapped[name] = pl.col(column)
    return frame.select(cells.alias(name) for name, cells in mapped.items())


def _combine(columns: list[str], rule: str) -> pl.Expr:
    texts = [pl.col(column).cast(pl.String) for column in columns]
    filled = [pl.when(text.str.contains(r"\S")).then(text) for text in texts]
    if rule == "first":
        return pl.coalesce(filled).fill_null("")
    return pl.concat_str(filled, separator=", " if rule == "comma" else " ", ignore_nulls=True)
