"""What the standing decisions come to."""

from typing import Any

import polars as pl
from django.db.models import QuerySet

from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.review.models import Need, Verdict
from webapp.tables.bulk import select_frame


def labels(project: Project) -> pl.DataFrame:
    """`left`, `right` and `label`: 1, 0, or null for unsure. Where stewards disagree, 0 holds."""
    standing = project.decisions.filter(standing=True).values_list("left", "right", "verdict")
    frame = select_frame(standing, {"left": pl.Int64, "right": pl.Int64, "verdict": pl.String})
    label = pl.col("verdict").replace_strict(
        {Verdict.MATCH.value: 1, Verdict.APART.value: 0}, default=None, return_dtype=pl.Int8
    )
    return frame.group_by("left", "right").agg(label=label.min()).sort("left", "right")


def disagreements(project: Project) -> QuerySet[Any, Any]:
    """`left` and `right` of the pairs that stand both as a match and as not a match."""
    disputed = project.questions.filter(need=Need.SETTLEMENT, check_id=None)
    return disputed.values("left", "right").order_by("pk")


def stewards(project: Project) -> QuerySet[User]:
    """Everyone who has decided anything here, whether or not they are still a member."""
    return User.objects.filter(pk__in=project.decisions.values("user")).order_by("username")


def in_order(pairs: pl.DataFrame) -> pl.DataFrame:
    """With the smaller key on the left, as decisions have it."""
    return pairs.with_columns(
        left=pl.min_horizontal("left", "right"), right=pl.max_horizontal("left", "right")
    )
