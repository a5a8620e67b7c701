"""Writing entities. Only the rows that differ are touched, and the caller holds `Matching.lock`."""

from collections.abc import Collection

import polars as pl
from django.db.models import Max

from webapp.accounts.models import User
from webapp.entities import lineage
from webapp.entities.models import Cause, Entity, Member, Move
from webapp.projects.models import Project
from webapp.runs.chunks import chunks
from webapp.tables.bulk import insert_frame, select_frame


def read_roster(project: Project, only: Collection[int] | None = None) -> lineage.Roster:
    """All entities, or `only` those numbered and the ended ones that lead to them."""
    members, entities = project.entity_members.all(), project.entities.all()
    if only is not None:
        members = members.filter(entity__in=only)
        ended = entities.filter(size=0, anchor__in=members.values("record"))
        entities = entities.filter(number__in=[*only, *ended.values_list("number", flat=True)])
    return lineage.Roster(
        select_frame(members.values_list("record", "entity"), lineage.MEMBERS),
        select_frame(entities.values_list(*lineage.ENTITIES), lineage.ENTITIES),
    )


def plan(project: Project, roster: lineage.Roster, clusters: pl.DataFrame) -> lineage.Plan:
    """What it takes to replace the roster's entities with the clusters."""
    highest = project.entities.aggregate(highest=Max("number"))["highest"] or 0
    return lineage.plan(roster, clusters, highest + 1)


def apply(project: Project, plan: lineage.Plan, cause: str, user: User | None = None) -> None:
    first = not project.entities.exists()
    ours = pl.lit(project.pk, pl.Int64).alias("project_id")

    # Deleting and inserting is the fastest way to update many rows in both databases.
    for numbers in chunks(plan.entities.drop_nulls("size_before")["number"].to_list()):
        project.entities.filter(number__in=numbers).delete()
    insert_frame(Entity, plan.entities.select(ours, *lineage.ENTITIES))
    for keys in chunks(plan.moves.drop_nulls("before")["key"].to_list()):
        Member.objects.filter(record__in=keys).delete()
    arrivals = plan.moves.drop_nulls("after")
    insert_frame(Member, arrivals.select(ours, record_id="key", entity="after"))

    if plan.moves.is_empty() and cause != Cause.RUN:
        return
    change = project.changes.create(
        cause=cause,
        user=user,
        first=first,
        added=plan.moves["before"].null_count(),
        removed=plan.moves["after"].null_count(),
        moved=plan.moved,
        begun=plan.moves.filter("begins")["after"].n_unique(),
        ended=plan.entities.filter(size=0).height,
    )
    if not first:
        moves = plan.moves.rename({"key": "record"}).with_columns(ours, change_id=change.pk)
        insert_frame(Move, moves)


def end_all(project: Project) -> None:
    project.entity_members.all().delete()
    project.entities.update(size=0, doubt=0)
