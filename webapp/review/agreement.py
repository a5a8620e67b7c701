"""How often a blind second opinion agrees with the first answer."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import OuterRef, Subquery

from webapp.projects.models import Project
from webapp.review.models import Origin, Verdict


@dataclass
class Agreement:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by the two verdicts

    @property
    def pairs(self) -> int:
        return self.counts.total()

    @property
    def share(self) -> float | None:
        agreed = sum(count for (first, second), count in self.counts.items() if first == second)
        return agreed / self.pairs if self.pairs else None

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa: 1 for full agreement, 0 for what chance would give."""
        if self.share is None:
            return None
        first, second = (
            sum(n for verdicts, n in self.counts.items() if verdicts[side] == Verdict.MATCH)
            / self.pairs
            for side in (0, 1)
        )
        chance = first * second + (1 - first) * (1 - second)
        return (self.share - chance) / (1 - chance) if chance < 1 else None


def agreement(project: Project) -> tuple[Agreement, dict[int, Agreement]]:
    """Over everyone, and by user id. Settling a disagreement later does not change the figures."""
    definite = project.decisions.filter(withdrawn_at=None).exclude(verdict=Verdict.UNSURE)
    first = definite.filter(
        left=OuterRef("left"), right=OuterRef("right"), pk__lt=OuterRef("pk")
    ).order_by("-pk")[:1]
    seconds = definite.filter(origin=Origin.SECOND_OPINION).values_list(
        Subquery(first.values("user")), Subquery(first.values("verdict")), "user", "verdict"
    )
    overall, by_user = Agreement(), dict[int, Agreement]()
    for first_user, first_verdict, user, verdict in seconds:
        if first_verdict:
            own = [by_user.setdefault(who, Agreement()) for who in (first_user, user)]
            for tally in (overall, *own):
                tally.counts[first_verdict, verdict] += 1
    return overall, by_user
