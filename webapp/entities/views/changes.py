from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.entities.forms import ChangeFilters, MoveFilters
from webapp.projects.models import Project
from webapp.runs.access import result_view
from webapp.runs.layout import Layout
from webapp.runs.models import Fit
from webapp.ui.paging import page_of

_KINDS = {
    None: Q(),
    "joined": Q(before=None, begins=False),
    "begun": Q(before=None, begins=True),
    "moved": Q(before__isnull=False, after__isnull=False),
    "removed": Q(after=None),
}


@result_view()
def changes(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    filters, found = ChangeFilters(request.GET), project.changes.select_related("user")
    if cause := filters.chosen("cause"):
        found = found.filter(cause=cause)
    page = page_of(request, found)
    return render(request, "entities/changes.html", {"filters": filters, "page": page})


@result_view()
def change(request: HttpRequest, project: Project, fit: Fit, change_id: int) -> HttpResponse:
    found = get_object_or_404(project.changes, pk=change_id)
    filters = MoveFilters(request.GET)
    page = page_of(request, found.moves.filter(_KINDS[filters.chosen("kind")]).order_by("pk"))
    rows = Layout(fit.run).rows(move.record for move in page)
    lines = [(move, rows.get(move.record)) for move in page]
    context = {"change": found, "filters": filters, "page": page, "lines": lines}
    return render(request, "entities/change.html", context)
