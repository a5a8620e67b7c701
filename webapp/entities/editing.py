"""A split or a merge is recorded as decisions, which bind every later run, and shows at once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from uuid import UUID

import polars as pl
from django.db import transaction
from django.db.models import Max

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.entities import publishing, selectors
from webapp.entities.models import Cause, Entity
from webapp.projects.models import Project
from webapp.review import services as review
from webapp.review.models import Origin, Pair, Verdict
from webapp.runs import results
from webapp.runs.models import Matching

LARGEST_EDIT = 10_000  # records
_EVERY_PAIR_UP_TO = 400
_CHANGED = "The entity has changed since you opened it. Look at it again."


@dataclass(frozen=True)
class Edit:
    entities: list[Entity]  # as they are afterwards
    batch: UUID  # `review.services.undo` takes it back


@transaction.atomic
def split(actor: Actor, project: Project, number: int, keys: Collection[int]) -> Edit:
    """Make these members an entity of their own: the first of the two that result."""
    matching = Matching.lock(project)
    sources = _member_sources(project, [number])
    leaving = sorted(set(keys))
    staying = sorted(sources.keys() - set(keys))
    if not set(leaving) <= sources.keys():
        raise InputError(_CHANGED)
    if not leaving or not staying:
        raise InputError("Choose some of the records, but not all of them.")
    apart = [(*pair, Verdict.APART) for pair in _cut(project, matching, leaving, staying)]
    batch = _overrule(actor, project, [*apart, *_together(project, leaving)])
    groups = [leaving, staying]
    return _rearrange(actor, project, matching, "split", [number], groups, sources, batch)


@transaction.atomic
def merge(actor: Actor, project: Project, numbers: Collection[int]) -> Edit:
    """Make these entities one. It keeps the largest one's id, and the other ids lead to it."""
    matching = Matching.lock(project)
    numbers = sorted(set(numbers))
    if len(numbers) < 2:
        raise InputError("Choose at least two entities to merge.")
    sources = _member_sources(project, numbers)
    keys = sorted(sources)
    batch = _overrule(actor, project, _together(project, keys))
    return _rearrange(actor, project, matching, "merged", numbers, [keys], sources, batch)


@transaction.atomic
def confirm(actor: Actor, project: Project, number: int, size: int | None = None) -> Edit:
    """Say that the members are all one, so that no later run parts them.

    `size` is how many the steward saw, in case a refit has added one since.
    """
    matching = Matching.lock(project)
    sources = _member_sources(project, [number])
    keys = sorted(sources)
    if size not in (None, len(keys)):
        raise InputError(_CHANGED)
    if len(keys) < 2:
        raise InputError("An entity of one record has nothing to confirm.")
    batch = _overrule(actor, project, _together(project, keys))
    return _rearrange(actor, project, matching, "confirmed", [number], [keys], sources, batch)


def _member_sources(project: Project, numbers: list[int]) -> dict[int, int]:
    sizes = dict(selectors.living(project).filter(number__in=numbers).values_list("number", "size"))
    if missing := [number for number in numbers if number not in sizes]:
        raise InputError(f"Entity {missing[0]} does not exist, or has become part of another.")
    if sum(sizes.values()) > LARGEST_EDIT:
        raise InputError(f"At most {LARGEST_EDIT:,} records can be rearranged at a time.")
    return dict(selectors.members(project, numbers).values_list("record", "record__source"))


def _together(project: Project, keys: list[int]) -> list[review.Answer]:
    """Matches that tie the records to each other, and overrule whatever holds any two apart."""
    pairs = {(keys[0], key) for key in keys[1:]} | _decided(project, keys, Verdict.APART)
    return [(left, right, Verdict.MATCH) for left, right in sorted(pairs)]


def _cut(project: Project, matching: Matching, leaving: list[int], staying: list[int]) -> set[Pair]:
    """The pairs to hold apart: all that cross the cut or, if too many, those with any pull."""
    if len(leaving) * len(staying) <= _EVERY_PAIR_UP_TO or matching.fit is None:
        return set(product(leaving, staying))
    keys, side = leaving + staying, set(leaving)
    inside = pl.col("left").is_in(keys) & pl.col("right").is_in(keys)
    scored = results.likely_pairs(matching.fit).filter(inside).select("left", "right").collect()
    pulling = set(scored.iter_rows()) | _decided(project, keys, Verdict.MATCH)
    crossing = {(left, right) for left, right in pulling if (left in side) != (right in side)}
    return crossing or {(leaving[0], staying[0])}


def _decided(project: Project, keys: list[int], verdict: str) -> set[Pair]:
    made = project.decisions.filter(standing=True, verdict=verdict, left__in=keys, right__in=keys)
    return set(made.values_list("left", "right"))


def _overrule(actor: Actor, project: Project, answers: Sequence[review.Answer]) -> UUID:
    newest = project.decisions.aggregate(newest=Max("pk"))["newest"] or 0
    return review.decide(actor, project, answers, origin=Origin.ENTITY, overrule_through=newest)


def _rearrange(
    actor: Actor,
    project: Project,
    matching: Matching,
    verb: str,
    numbers: list[int],
    groups: list[list[int]],
    sources: dict[int, int],
    batch: UUID,
) -> Edit:
    clusters = pl.DataFrame(
        [(key, group[0], 0.0, sources[key]) for group in groups for key in group],
        schema=["key", "cluster", "doubt", "source"],
        orient="row",
    )
    plan = publishing.plan(project, publishing.read_roster(project, only=numbers), clusters)
    publishing.apply(project, plan, Cause.SPLIT if groups[1:] else Cause.MERGE, actor.user)
    Matching.objects.filter(project=project).update(edition=matching.edition + 1)
    after = [project.entity_members.get(record=group[0]).entity for group in groups]
    audit.record(
        actor,
        f"entity.{verb}",
        project=project,
        before={"entities": numbers},
        after={"entities": after, "batch": batch},
        subject=f"entity:{numbers[0]}",
        about=[f"entity:{number}" for number in numbers + after],
    )
    return Edit([project.entities.get(number=number) for number in after], batch)
