"""What is asked about which record (section 4.2), and what that is likely to cost."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from matching.augment.requests import MOST_ATTRIBUTES, Request, compare, describe
from matching.augment.routing import CONFIDENCE_THRESHOLD, both_ways, doubtful_records, keys_of

CANDIDATES_PER_RECORD = 5
PRICED = 200  # an estimate prices this many requests, and scales up

# Each key's source name and cell values.
Fetch = Callable[[Iterable[int]], Mapping[int, tuple[str, Mapping[str, str]]]]


class Forecast(NamedTuple):
    requests: int
    sent: int
    received: int

    @property
    def tokens(self) -> int:
        return self.sent + self.received

    @classmethod
    def scaled(cls, sample: Iterable[Request], factor: float) -> "Forecast":
        sizes = [(1, request.usual_prompt, request.usual_reply) for request in sample]
        return cls(*(round(factor * sum(size[part] for size in sizes)) for part in range(3)))


@dataclass(frozen=True)
class Policy:
    """By source name: the columns that may be sent, and the attributes to ask for. A source
    with no attribute list asks for those that each record's candidates have."""

    columns: Mapping[str, Sequence[str]]
    attributes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    threshold: float = CONFIDENCE_THRESHOLD

    def permitted(self, source: str, cells: Mapping[str, str]) -> dict[str, str]:
        return {name: cells[name] for name in self.columns.get(source, ()) if cells.get(name)}

    def requests(self, fetch: Fetch, keys: Sequence[int], scored: pl.DataFrame) -> list[Request]:
        """In the order of `keys`, less the records that have nothing to send."""
        own = pl.Series(keys, dtype=pl.Int64).implode()
        pairs = both_ways(scored).filter(pl.col("key").is_in(own))
        candidates = dict(pairs.group_by("key").agg("other").iter_rows())
        fetched = fetch([*keys, *pairs["other"]])
        sendable = {key: self.permitted(*found) for key, found in fetched.items()}
        planned = []
        for key in filter(sendable.get, keys):
            theirs = {name for other in candidates.get(key, ()) for name in sendable.get(other, ())}
            wanted = self.attributes.get(fetched[key][0]) or sorted(theirs or sendable[key])
            planned.append(describe(key, sendable[key], wanted[:MOST_ATTRIBUTES]))
        return planned

    def forecast(
        self, fetch: Fetch, answers: pl.DataFrame, scored: pl.DataFrame, records: int
    ) -> Forecast:
        """For a whole run with nothing cached: the answered records, and the doubtful ones."""
        doubtful = doubtful_records(scored, self.threshold, records)
        unique = list(dict.fromkeys(keys_of(answers) + doubtful))
        sample = unique[:: len(unique) // PRICED + 1]
        factor = len(unique) / max(len(sample), 1)
        return Forecast.scaled(self.requests(fetch, sample, scored), factor)

    def forecast_every_pair(self, fetch: Fetch, scored: pl.DataFrame) -> Forecast:
        """The alternative: asking whether each record is each of its five best candidates."""
        pairs = best_candidates(scored)
        sample = pairs.gather_every(pairs.height // PRICED + 1)
        fetched = fetch([*sample["left"], *sample["right"]])
        sendable = {key: self.permitted(*found) for key, found in fetched.items()}
        asked = (compare(sendable.get(a, {}), sendable.get(b, {})) for a, b in sample.iter_rows())
        return Forecast.scaled(asked, pairs.height / max(sample.height, 1))


def best_candidates(scored: pl.DataFrame) -> pl.DataFrame:
    rank = pl.col("probability").rank("ordinal", descending=True)
    best = both_ways(scored).filter(rank.over("key") <= CANDIDATES_PER_RECORD)
    ends = "key", "other"
    pairs = best.select(left=pl.min_horizontal(ends), right=pl.max_horizontal(ends))
    return pairs.unique().sort("left", "right")
