"""The pages of imported tables."""

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.tables import erasure, services
from webapp.tables.forms import NameForm
from webapp.tables.models import Change, Mode, Record, RecordVersion, Source, Upload
from webapp.tables.searching import search
from webapp.ui.paging import page_of

PAGE_ROWS = 50
MOST_COLUMNS = 40


@require_safe
@project_view()
def source_detail(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = get_object_or_404(project.sources.imported(), pk=source_id)
    words = request.GET.get("q", "")
    pages = Paginator(search(source.records.current(), words).order_by("pk"), PAGE_ROWS)
    if not words:
        vars(pages)["count"] = source.row_count  # spares a count of every row
    context = _grid(source, pages.get_page(request.GET.get("page"))) | {
        "words": words,
        "modes": Mode.choices,
        "uploads": source.uploads.exclude(imported_at=None).select_related("user").reverse()[:24],
    }
    return render(request, "tables/source.html", context)


@require_safe
@project_view()
def upload_detail(request: HttpRequest, project: Project, upload_id: int) -> HttpResponse:
    """What an upload changed."""
    upload = get_object_or_404(Upload.objects.of(project), pk=upload_id)
    if not upload.imported_at:
        return redirect("tables:list", project.pk)
    source = upload.source
    kinds = [kind for kind in ("changed", "added", "removed", "restored") if upload.summary[kind]]
    shown = request.GET.get("show", "")
    shown = shown if shown in kinds else next(iter(kinds), "added")
    if shown == "changed":
        versions = upload.versions.filter(change=Change.CHANGED).order_by("record_id")
        page = page_of(request, versions)
        changes = [
            (v.record_id, source.label(v.record_id, v.cells), _differences(source, v)) for v in page
        ]
        context = {"source": source, "page": page, "changes": changes}
    else:
        rows = upload.added_records.all()
        if shown != "added":
            rows = Record.objects.filter(versions__upload=upload, versions__change=shown)
        context = _grid(source, page_of(request, rows.filter(erased=False).order_by("pk")))
    context |= {"upload": upload, "kinds": kinds, "shown": shown}
    return render(request, "tables/upload.html", context)


@require_safe
@project_view()
def record_detail(request: HttpRequest, project: Project, record_id: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.of(project), pk=record_id)
    versions = record.versions.exclude(upload__imported_at=None).select_related("upload")
    history = [
        (version, _differences(record.source, version)) for version in versions.order_by("-pk")
    ]
    return render(request, "tables/record.html", {"record": record, "history": history})


@require_POST
@project_view(Role.ADMIN)
def erase_record(request: HttpRequest, project: Project, record_id: int) -> HttpResponse:
    record = get_object_or_404(Record.objects.of(project), pk=record_id)
    erasure.erase_records(Actor.of(request), record.source, [record.pk])
    return redirect(record)


@require_POST
@project_view()
def rename_source(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = get_object_or_404(project.sources, pk=source_id)
    form = NameForm(request.POST)
    if not form.is_valid():
        raise InputError("A table's name must have from 1 to 120 characters.")
    services.rename_source(Actor.of(request), source, form.cleaned_data["name"])
    return redirect(source)


@require_POST
@project_view(Role.ADMIN)
def delete_source(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = get_object_or_404(project.sources.imported(), pk=source_id)
    erasure.delete_source(Actor.of(request), source)
    messages.success(request, f"“{source}” is being deleted.")
    return redirect("tables:list", project.pk)


def _grid(source: Source, page: Page) -> dict:
    rows = [(row.pk, list(source.unpack(row.cells).values())[:MOST_COLUMNS]) for row in page]
    return {"source": source, "page": page, "columns": source.columns[:MOST_COLUMNS], "rows": rows}


def _differences(source: Source, version: RecordVersion) -> list[tuple[str, str, str]]:
    before, after = (source.unpack(c, source.slots) for c in (version.previous, version.cells))
    return [(name, before[name], after[name]) for name in before if before[name] != after[name]]
