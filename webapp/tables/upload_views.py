"""From a file to an imported table. One page shows the tables, and previews the waiting files."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.tables import services
from webapp.tables.forms import ReadingForm
from webapp.tables.models import Mode, Source, Upload
from webapp.tables.receiving import uploaded_files


@require_safe
@project_view()
def source_list(request: HttpRequest, project: Project) -> HttpResponse:
    pending = list(Upload.objects.of(project).pending())
    if not pending and (following := request.GET.get("after", "")).isdecimal():
        upload = Upload.objects.of(project).filter(pk=following[:18]).first()
        if upload and upload.summary["first"]:
            return redirect("mappings:detail", project.pk, upload.source_id)
        if upload:
            return redirect(upload)
    context = {
        "sources": project.sources.imported(),
        "pending": [(upload, ReadingForm(upload)) for upload in pending],
        "ready": [upload for upload in pending if upload.status == "ready"],
    }
    return render(request, "tables/list.html", context)


@require_POST
@project_view()
def add_sources(request: HttpRequest, project: Project) -> HttpResponse:
    for file in uploaded_files(request):
        services.add_upload(Actor.of(request), project, file, file.name or "")
    return redirect("tables:list", project.pk)


@require_POST
@project_view()
def add_version(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source: Source = get_object_or_404(project.sources.imported(), pk=source_id)
    mode = Mode.APPEND if request.POST.get("mode") == Mode.APPEND else Mode.REPLACE
    file = uploaded_files(request)[0]
    services.add_upload(Actor.of(request), project, file, file.name or "", source=source, mode=mode)
    return redirect("tables:list", project.pk)


@require_POST
@project_view()
def read_again(request: HttpRequest, project: Project, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload.objects.of(project), pk=upload_id)
    form = ReadingForm(upload, request.POST)
    if not form.is_valid():
        raise InputError(" ".join(f"{f.label}: {error}" for f in form for error in f.errors))
    services.read_again(Actor.of(request), upload, *form.choices())
    return redirect("tables:list", project.pk)


@require_POST
@project_view()
def import_uploads(request: HttpRequest, project: Project) -> HttpResponse:
    chosen = [text[:18] for text in request.POST.getlist("upload") if text.isdecimal()]
    uploads = list(Upload.objects.of(project).filter(pk__in=chosen))
    for upload in uploads:
        if not upload.imported_at:  # a second click
            services.start_import(Actor.of(request), upload)
    query = {"after": uploads[0].pk} if uploads else {}
    return redirect(reverse("tables:list", args=[project.pk], query=query))


@require_POST
@project_view()
def discard(request: HttpRequest, project: Project, upload_id: int) -> HttpResponse:
    services.discard_upload(
        Actor.of(request), get_object_or_404(Upload.objects.of(project), pk=upload_id)
    )
    return redirect("tables:list", project.pk)
