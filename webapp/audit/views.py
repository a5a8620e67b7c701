from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from core.tables import MEDIA_TYPES
from webapp.accounts.access import admin_view
from webapp.accounts.actor import Actor
from webapp.audit import chain, export
from webapp.audit import log as audit
from webapp.audit.forms import Filters
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role

PAGE_ROWS = 50


def events(request: HttpRequest, project: Project | None = None) -> HttpResponseBase:
    """The list or, on a POST, the same rows as a file."""
    filters = Filters(request.GET, project)
    if request.POST.get("format") in export.FORMATS and filters.is_valid():
        return _download(request, project, filters)

    # Paging from a row, not by number, as counting the log would take longer than reading it.
    found = filters.events().order_by("-id")
    if (before := request.GET.get("before", "")).isdecimal():
        found = found.filter(pk__lt=int(before[:18]))
    page = list(found[: PAGE_ROWS + 1])
    names = {} if project else filters.project_names
    context = {
        "filters": filters,
        "rows": [(event, names.get(event.project_id)) for event in page[:PAGE_ROWS]],
        "older": page[PAGE_ROWS - 1].pk if len(page) > PAGE_ROWS else None,
        "head": None if project else chain.head(),
    }
    return render(request, "audit/list.html", context)


site_events = admin_view(events)
project_events = project_view(Role.ADMIN)(events)


@admin_view
@require_POST
def verify(request: HttpRequest) -> HttpResponse:
    saved = request.POST.get("head", "").strip()
    head = chain.verify(chain.Head.parse(saved) if saved else chain.START)
    checked = " It continues from the head that you gave." if saved else ""
    messages.success(request, f"All {head.position:,} rows of the audit log are intact.{checked}")
    return redirect("audit:list")


def _download(request: HttpRequest, project: Project | None, filters: Filters) -> HttpResponseBase:
    file_format = request.POST["format"]
    chosen = {name: request.GET[name] for name in filters.changed_data if name != "about"}
    after = {"format": file_format, **chosen}
    audit.record(Actor.of(request), "audit.exported", project=project, after=after)
    disposition = content_disposition_header(True, f"audit.{file_format}")
    return StreamingHttpResponse(
        export.pieces(filters.events(), file_format),
        content_type=MEDIA_TYPES[file_format],
        headers={"Content-Disposition": disposition},
    )
