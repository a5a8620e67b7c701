"""Whether a column's values have anything to do with what its records are."""

from math import sqrt

import polars as pl
from rapidfuzz import fuzz, process

_MOST_ROWS = 10_000
_ALIKE = 75  # of 100, for two names
_MOST_DRAWS = 30
_SHORTEST_QUOTED = 5  # shorter codes turn up anywhere by chance
_MOST_SOUGHT = 100_000


def goes_with_names(rows: pl.DataFrame, within: bool) -> bool:
    """Whether rows that share a `value` have like `name`s more often than luck would have it.

    Unless `within`, only rows of two `table`s count.
    """
    named = rows.drop_nulls("name")
    sharing = named.drop_nulls().filter(pl.col("value").is_duplicated())
    sharing = sharing.sort("value", maintain_order=True).head(_MOST_ROWS)
    if sharing.is_empty():
        return False
    draws = min(_MOST_DRAWS, 3 * _MOST_ROWS // sharing.height)
    strangers = (named["name"].sample(sharing.height, seed=seed) for seed in range(draws))
    luck = sum(_alike(sharing.with_columns(names), within) for names in strangers) / draws
    return _alike(sharing, within) > luck + 4 * sqrt(luck)


def are_quoted(codes: pl.Series, texts: pl.Series) -> bool:
    """One catalogue's article numbers may stand in another's titles."""
    telling = codes.filter(codes.str.len_bytes() >= _SHORTEST_QUOTED).head(_MOST_SOUGHT)
    found = pl.lit(texts).str.replace_all(" ", "").str.contains_any(pl.lit(telling).implode())
    return pl.select(found.sum()).item() > 0.02 * min(len(texts), codes.count())


def _alike(rows: pl.DataFrame, within: bool) -> int:
    """Each row is set against the next that has its value, in order of name."""
    ordered = rows.sort("value", "name", "table").with_columns(other=pl.col("name").shift())
    pairs = ordered.filter(
        pl.col("value") == pl.col("value").shift(),
        within or pl.col("table") != pl.col("table").shift(),
    )
    names, others = (pairs[side].str.head(200).to_list() for side in ("name", "other"))
    return int((process.cpdist(names, others, scorer=fuzz.token_set_ratio) >= _ALIKE).sum())
