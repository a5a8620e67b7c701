"""Finding entities and their members."""

from collections.abc import Collection

import polars as pl
from django.db.models import Q, QuerySet

from webapp.entities.models import SOME_DOUBT, Entity, Member
from webapp.projects.models import Project
from webapp.runs.layout import Layout, Row
from webapp.tables.bulk import select_frame

DOUBTFUL_FIRST = ("-doubt", "-size", "number")


def living(project: Project) -> QuerySet[Entity]:
    # Written as `size > 0`, this makes SQLite use the index by size whatever the order.
    return project.entities.exclude(size=0)


def resolve(project: Project, number: int) -> Entity | None:
    """The entity of this number, or the one it became. Its size is 0 if its records are gone."""
    entity = project.entities.with_home().filter(number=number).first()
    if entity and entity.home not in (None, number):
        return project.entities.filter(number=entity.home).first()
    return entity


def next_doubtful(entity: Entity) -> Entity | None:
    """The one after it in order of doubt or, once it is settled, the first."""
    doubtful = Entity.objects.filter(project=entity.project_id, doubt__gte=SOME_DOUBT)
    if entity.doubt >= SOME_DOUBT:
        tied = Q(size__lt=entity.size) | Q(size=entity.size, number__gt=entity.number)
        doubtful = doubtful.filter(Q(doubt__lt=entity.doubt) | tied, doubt__lte=entity.doubt)
    return doubtful.order_by(*DOUBTFUL_FIRST).first()


def members(project: Project, numbers: Collection[int]) -> QuerySet[Member]:
    return project.entity_members.filter(entity__in=numbers)


def member_rows(project: Project, layout: Layout, numbers: list[int]) -> dict[int, list[Row]]:
    homes = dict(members(project, numbers).values_list("record", "entity"))
    found: dict[int, list[Row]] = {number: [] for number in numbers}
    for key, row in sorted(layout.rows(homes).items()):
        found[homes[key]].append(row)
    return found


def crosswalk(project: Project) -> pl.DataFrame:
    """`key` and `entity_id` of every matched record."""
    rows = project.entity_members.values_list("record", "entity")
    return select_frame(rows, {"key": pl.Int64, "entity_id": pl.Int64})


def successors(project: Project) -> pl.DataFrame:
    """`old_id` of every entity that ended, and the `entity_id` that it leads to, if any."""
    ended = project.entities.filter(size=0).order_by("number")
    rows = ended.with_home().values_list("number", "home")
    return select_frame(rows, {"old_id": pl.Int64, "entity_id": pl.Int64})
