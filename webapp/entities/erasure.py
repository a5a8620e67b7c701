from collections.abc import Sequence

from webapp.accounts.actor import Actor
from webapp.entities.models import Member
from webapp.projects.models import Project
from webapp.runs.chunks import chunks


def forget_records(actor: Actor, project: Project, keys: Sequence[int]) -> None:
    """A typed value may repeat what an erased member said, now or before it left the entity."""
    if not project.typed_values.exists():
        return
    numbers: set[int | None] = set()
    for part in chunks(keys):
        numbers.update(Member.objects.filter(record__in=part).values_list("entity", flat=True))
        numbers.update(project.moves.filter(record__in=part).values_list("before", flat=True))
    for typed in project.typed_values.with_home():
        if typed.home in numbers or typed.entity in numbers:
            typed.delete()
