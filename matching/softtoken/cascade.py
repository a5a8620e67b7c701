"""Stages 3 and 4 of the cascade. The command line calls `refine`, and the workers its parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import polars as pl

from core.progress import Progress, portion, silent
from matching.augment.augmenter import Augmenter
from matching.augment.routing import doubtful_records, keys_of
from matching.pairs import PAIR
from matching.run import Run, Scores
from matching.softtoken.blend import Say, uncertain_band
from matching.softtoken.lessons import Lessons, shortfall, split, taught_pairs
from matching.softtoken.options import Options
from matching.softtoken.records import Records
from matching.sources import Source

if TYPE_CHECKING:
    from matching.softtoken.checkpoints import Checkpoints
    from matching.softtoken.matcher import Matcher


@dataclass
class Cascade:
    """The fast model's result, and what the later stages need in order to improve on it."""

    run: Run
    records: Records
    scored: pl.DataFrame
    decisions: pl.DataFrame
    augmenter: Augmenter | None = None

    def __post_init__(self) -> None:
        # Each answer, with the fast model's probability as it would be without that answer.
        self.answers = self.run.held_out(self.decisions)

    def train(
        self,
        options: Options,
        templates: Mapping[str, str] | None = None,
        checkpoints: "Checkpoints | None" = None,
        progress: Progress = silent,
    ) -> tuple["Matcher", pl.DataFrame]:
        """The matcher, and the held-out answers with both models' predictions."""
        from matching.softtoken.matcher import Matcher
        from matching.softtoken.training import train

        answered, held_out = split(self.answers)
        self._augment(keys_of(held_out) + keys_of(answered), portion(progress, 0, 0.1))
        taught = answered.clear()
        if options.taught_pairs:
            # The teacher must not know the held-out labels, or they would leak through its pairs.
            taught = taught_pairs(self.run.score(answered).pairs, self.answers)
        matcher = Matcher(options, templates, portion(progress, 0.1, 0.1))
        lessons = Lessons(answered, taught, held_out)
        judged = train(matcher, self.records, lessons, checkpoints, portion(progress, 0.1, 1))
        return matcher, self._beside_fast_model(judged)

    def examine(self, matcher: "Matcher") -> pl.DataFrame:
        """What `train` returns of the held-out answers, for a matcher that was trained earlier."""
        _, held_out = split(self.answers)
        self._augment(keys_of(held_out), silent)
        return self._beside_fast_model(matcher.score(self.records, held_out))

    def band(self, matcher: "Matcher", asked: pl.DataFrame | None = None) -> pl.DataFrame:
        """The undecided pairs that the matcher should look at."""
        pairs = self.scored.join(self.answers, on=PAIR, how="anti")
        if asked is not None:
            turned = asked.select(left="right", right="left")
            pairs = pairs.join(pl.concat([asked.select(PAIR), turned]), on=PAIR, how="semi")
        return uncertain_band(pairs, matcher.options.scored_pairs).select(*PAIR, "probability")

    def reconsider(
        self, matcher: "Matcher", say: Say, opinions: pl.DataFrame, progress: Progress = silent
    ) -> pl.DataFrame:
        """Stage 4: pairs that stay doubtful are scored again, with an LLM's additions."""
        if not (self.augmenter and say.weight):
            return opinions
        blended = say.revise(opinions.select(*PAIR, "probability"), opinions)
        doubtful = doubtful_records(blended, self.augmenter.policy.threshold, len(self.records))
        self._augment(doubtful, portion(progress, 0, 0.8))
        added = [key for key in doubtful if key in self.records.additions]
        touched = opinions.filter(pl.col("left").is_in(added) | pl.col("right").is_in(added))
        again = matcher.score(self.records, touched.select(PAIR), portion(progress, 0.8, 1))
        return opinions.update(again, on=PAIR)

    def _augment(self, keys: Sequence[int], progress: Progress) -> None:
        if self.augmenter:
            self.augmenter.augment(self.records, keys, self.scored, progress)

    def _beside_fast_model(self, judged: pl.DataFrame) -> pl.DataFrame:
        fast = self.answers.select(*PAIR, "probability")
        return judged.join(fast, on=PAIR, maintain_order="left")


def refine(
    run: Run,
    sources: Sequence[Source],
    scores: Scores,
    decisions: pl.DataFrame,
    asked: pl.DataFrame | None = None,
    options: Options | None = None,
    progress: Progress = silent,
    notify: Callable[[str], None] = lambda sentence: None,
) -> Scores:
    """`scores` with the uncertain band revised. With `asked`, only those pairs are looked at."""
    augmenter = Augmenter.from_environment(sources)
    cascade = Cascade(run, Records(sources), scores.pairs, decisions, augmenter)
    if reason := shortfall(cascade.answers):
        notify(f"{reason} The fast model's result stands.")
        return scores
    if augmenter:
        notify(augmenter.estimate(cascade.records, cascade.answers, scores.pairs))
    options = options or Options.for_this_machine()
    matcher, held_out = cascade.train(options, progress=portion(progress, 0, 0.8))
    band = cascade.band(matcher, asked)
    opinions = matcher.score(cascade.records, band, portion(progress, 0.8, 0.9))
    say = Say.learn(held_out, opinions)
    opinions = cascade.reconsider(matcher, say, opinions, portion(progress, 0.9, 1))
    if say.weight:
        notify(f"The soft-token matcher had a say of {say.weight} on {band.height:,} pairs.")
    else:
        notify("The soft-token matcher did not help on held-out labels, so it was given no say.")
    for sentence in augmenter.shortfalls() if augmenter else ():
        notify(sentence)
    return replace(scores, pairs=say.revise(scores.pairs, opinions))
