"""How much the result still moves as answers come in, and whether more are worth the time."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from webapp.runs.models import Fit

ROUND = 20  # answers
RECENT = 2  # rounds
ROUNDS_SHOWN = 15
WORTH_IT = 0.005  # of the matches, changed by a round
SETTLED = 0.001


class Step(NamedTuple):
    """What the plot needs of a fit."""

    run: int
    threshold: float
    answers: int
    flipped: int
    checked: int  # how many of the answers were to quality checks


class Round(NamedTuple):
    through: int  # the number of answers at its end
    answers: int
    flipped: int


@dataclass(frozen=True)
class Advice:
    verdict: str
    reason: str
    go_on: bool


def recent_rounds(fit: Fit) -> list[Round]:
    project = fit.run.project
    checked = sorted(project.decisions.exclude(check_id=None).values_list("created_at", flat=True))
    fits = Fit.objects.filter(run__project=project).order_by("-id")[: 3 * ROUND * ROUNDS_SHOWN]
    rows = fits.values_list("created_at", "run", "threshold", "answers", "flipped")
    steps = [Step(*row[1:], bisect(checked, row[0])) for row in rows]
    return in_rounds(steps[::-1])[-ROUNDS_SHOWN:]


def in_rounds(steps: Sequence[Step]) -> list[Round]:
    """Whole rounds only. What new rows or new settings changed is not the answers' doing, and
    a check's random pairs teach too little to tell what the model's questions are worth."""
    rounds, answers, flipped = [], 0, 0
    for before, after in pairwise(steps):
        same_footing = all(
            getattr(before, name) == getattr(after, name)
            for name in ("run", "threshold", "checked")
        )
        if same_footing and after.answers > before.answers:
            answers, flipped = answers + after.answers - before.answers, flipped + after.flipped
        if answers >= ROUND:
            rounds.append(Round(after.answers, answers, flipped))
            answers = flipped = 0
    return rounds


def advise(rounds: Sequence[Round], matches: int, questions_left: bool) -> Advice:
    if not questions_left:
        return Advice("No", "The model has no question left to ask.", False)
    answers = sum(round_.answers for round_ in rounds[-RECENT:])
    if answers < RECENT * ROUND:
        reason = f"The first {RECENT * ROUND} answers teach the most, and show how firm it is."
        return Advice("Yes", reason, True)
    flipped = sum(round_.flipped for round_ in rounds[-RECENT:])
    pace = flipped / answers * ROUND
    reason = (
        f"The last {answers:,} answers changed a pair's verdict {flipped:,} "
        f"time{pluralize(flipped)}. At that pace, {ROUND} more would make about {pace:,.0f} "
        f"changes, or {pace / max(matches, 1):.1%} of the matches."
    )
    if pace < max(1, SETTLED * matches):
        return Advice("No", reason, False)
    if pace < WORTH_IT * matches:
        return Advice("Only if every pair counts", reason, False)
    return Advice("Yes", reason, True)
