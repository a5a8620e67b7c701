from webapp.projects.models import Project
from webapp.tables.models import Record
from webapp.tables.searching import search

MOST_FOUND = 5000


def keys_matching(project: Project, text: str) -> list[int]:
    """The first records that hold each of the words."""
    ours = Record.objects.filter(source__in=list(project.sources.all()), removed=False)
    return list(search(ours, text).values_list("pk", flat=True)[:MOST_FOUND])
