"""The sources' records by key, and how rare each word is among them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import polars as pl

from matching.sources import Source

# Of bounded length, so that text without spaces can be shortened too.
WORD = re.compile(r"\w(?:[-./']?\w){0,23}")
RARITY_SAMPLE = 20_000  # rows a source; words that such a sample lacks are rare in any case

Additions = Mapping[str, str | None]  # an LLM's attributes; None where it had nothing to say


class Records:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.additions: dict[int, Additions] = {}

    def __len__(self) -> int:
        return sum(source.frame.height for source in self.sources)

    def added(self, key: int) -> Additions:
        """A record's additions, under names that leave its own columns alone."""
        return {f"likely {name}": value for name, value in self.additions.get(key, {}).items()}

    def fetch(self, keys: Iterable[int]) -> dict[int, tuple[str, dict[str, str]]]:
        """Each key's source name and cell values."""
        wanted = pl.Series(list(set(keys)), dtype=pl.Int64).implode()
        found = {}
        for source in self.sources:
            all_keys = pl.Series(source.keys, dtype=pl.Int64)
            chosen = all_keys.is_in(wanted)
            rows = source.frame.filter(chosen).iter_rows(named=True)
            for key, row in zip(all_keys.filter(chosen), rows, strict=True):
                found[key] = (source.name, row)
        return found

    def rarity(self, word: str) -> float:
        """Inverse document frequency, from 0 (in every record) to 1 (in one or none)."""
        return self._rarities.get(word.lower(), 1.0)

    @cached_property
    def _rarities(self) -> Mapping[str, float]:
        texts = pl.concat(
            source.frame.gather_every(source.frame.height // RARITY_SAMPLE + 1).select(
                text=pl.concat_str(pl.all(), separator=" ").str.to_lowercase()
            )
            for source in self.sources
        )["text"]
        counts = texts.str.extract_all(WORD.pattern).list.unique().explode().value_counts()
        scale = math.log(len(texts) + 1)
        return {word: 1 - math.log(count) / scale for word, count in counts.iter_rows()}
