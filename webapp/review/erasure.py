from collections.abc import Sequence

from django.db.models import Q

from webapp.accounts.actor import Actor
from webapp.projects.models import Project
from webapp.runs.chunks import chunks


def forget_records(actor: Actor, project: Project, keys: Sequence[int]) -> None:
    """Comments may quote an erased record, and nobody can answer questions about it."""
    for part in chunks(keys):
        concerned = Q(left__in=part) | Q(right__in=part)
        project.comments.filter(concerned).delete()
        project.questions.filter(concerned).delete()
