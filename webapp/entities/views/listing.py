from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.entities import golden, selectors
from webapp.entities.forms import EntityFilters
from webapp.entities.models import Entity, Member
from webapp.projects.models import Project
from webapp.runs.access import result_view
from webapp.runs.layout import Layout, Row
from webapp.runs.models import Fit
from webapp.runs.search import MOST_FOUND, keys_matching
from webapp.ui.paging import page_of

_ORDERS = {None: selectors.DOUBTFUL_FIRST, "size": ("-size", "number"), "id": ("number",)}


@result_view()
def entities(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    layout = Layout(fit.run)
    filters = EntityFilters(request.GET, layout.sources.values())
    found, keys = selectors.living(project), []
    text = filters.chosen("q") or ""
    if text:
        keys = keys_matching(project, text)
        homes = Member.objects.filter(record__in=keys).values_list("entity", flat=True)
        # Not from `living`, as SQLite would then go through every entity to count these.
        found = project.entities.filter(number__in=set(homes))
    found = _filtered(found, filters)
    page = page_of(request, found.order_by(*_ORDERS[filters.chosen("order")]))
    members = selectors.member_rows(project, layout, [entity.number for entity in page])
    leads = {field.lead for field in layout.prominent}
    needed = [field for field in layout.fields if field.prominent or field.name in leads]
    values = golden.with_origins(project, needed, members)
    lines = [
        (
            entity,
            [values[entity.number][field.name] for field in layout.prominent],
            _sources(members[entity.number]),
        )
        for entity in page
    ]
    context = {
        "filters": filters,
        "page": page,
        "layout": layout,
        "lines": lines,
        "named": text.isdecimal() and selectors.resolve(project, int(text)),
        "cut_at": MOST_FOUND if len(keys) == MOST_FOUND else None,
    }
    return render(request, "entities/list.html", context)


def _sources(rows: list[Row]) -> list[str]:
    return sorted({row.source.name for row in rows})


def _filtered(found: QuerySet[Entity], filters: EntityFilters) -> QuerySet[Entity]:
    if size := filters.chosen("size"):
        found = found.filter(Q(size=1) if size == "1" else Q(size__gte=int(size)))
    if source := filters.chosen("source"):
        found = found.filter(only_source=None if source == "several" else int(source))
    return found
