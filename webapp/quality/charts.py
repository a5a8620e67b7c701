"""Bar charts, laid out here and drawn as SVG by templates/quality/chart.html."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from django.db.models import Count

from webapp.entities.selectors import living
from webapp.quality.rounds import Round
from webapp.runs import results
from webapp.runs.models import Fit

WIDTH, TOP, BASE = 400, 16, 150
SCORE_BINS = 10
SIZE_BINS = ((1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 9), (10, 19), (20, 49), (50, None))


class Tally(NamedTuple):
    label: str
    strong: int  # drawn in the accent colour
    faint: int = 0


class Bar(NamedTuple):
    label: str
    total: str
    x: float
    centre: float
    width: float
    top: float
    height: float
    strong_top: float
    strong_height: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]

    @property
    def description(self) -> str:
        return "; ".join(f"{bar.label}: {bar.total}" for bar in self.bars)


def bar_chart(counts: Sequence[Tally], power: float = 1) -> Chart:
    """With `power` 0.5, heights follow the square root, so that small counts stay visible."""
    slot = WIDTH / max(len(counts), 6)
    tallest = max((count.strong + count.faint for count in counts), default=0) or 1
    bars = []
    for place, (label, strong, faint) in enumerate(counts):
        total = strong + faint
        height = (BASE - TOP) * (total / tallest) ** power
        part = height * strong / max(total, 1)
        left, centre = (place + 0.1) * slot, (place + 0.5) * slot
        shape = left, centre, 0.8 * slot, BASE - height, height, BASE - part, part
        bars.append(Bar(label, _short(total), *(round(length, 1) for length in shape)))
    return Chart(bars)


def _short(count: int) -> str:
    return f"{count:,}" if count < 10_000 else f"{count / 1000:,.0f}k"


def score_chart(fit: Fit) -> Chart:
    tenth = (pl.col("probability") * SCORE_BINS).floor().clip(0, SCORE_BINS - 1).cast(pl.Int8)
    binned = results.likely_pairs(fit).group_by(tenth, "match").len().collect()
    counts = {(place, match): count for place, match, count in binned.iter_rows()}
    counts[0, False] = counts.get((0, False), 0) + fit.candidates - int(binned["len"].sum())
    return bar_chart(
        [
            Tally(f"{10 * place}%", counts.get((place, True), 0), counts.get((place, False), 0))
            for place in range(SCORE_BINS)
        ],
        power=0.5,
    )


def size_chart(fit: Fit) -> Chart:
    sizes = living(fit.run.project).order_by().values_list("size").annotate(Count("size"))
    counts = []
    for least, most in SIZE_BINS:
        label = str(least) if least == most else f"{least}-{most}" if most else f"{least}+"
        within = sum(count for size, count in sizes if least <= size <= (most or size))
        counts.append(Tally(label, within))
    return bar_chart(counts, power=0.5)


def round_chart(rounds: Sequence[Round]) -> Chart:
    return bar_chart([Tally(_short(round_.through), round_.flipped) for round_ in rounds])
