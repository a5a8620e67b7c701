from collections.abc import Iterator

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.exports import services
from webapp.exports.models import Format, Kind
from webapp.mappings.selectors import unconfirmed_sources
from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.runs import inputs
from webapp.runs.models import Matching
from webapp.tables.models import Source
from webapp.tables.receiving import uploaded_files

DESCRIPTIONS = {
    Kind.GOLDEN: "One clean row for each entity, merged from its records.",
    Kind.ENTITIES: "Every record as it was uploaded, with its entity's id.",
    Kind.CROSSWALK: "Each record's own id beside its entity's id, for joining in other systems.",
    Kind.FORMER_IDS: "Entity ids that ended in a merge or a split, and the id that each became.",
    Kind.DECISIONS: "The answers in force, and who gave them. They can be imported again.",
    Kind.MAPPINGS: "Each column's target.",
    Kind.MAPPED_TABLE: "The table with its columns renamed to their targets.",
}


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind)
    format = forms.ChoiceField(choices=Format)
    source = forms.IntegerField(required=False)


@require_safe
@project_view()
def export_list(request: HttpRequest, project: Project) -> HttpResponse:
    matching, sources = Matching.of(project), list(project.sources.imported())
    fit = matching.fit
    context = {
        "sources": sources,
        "choices": _choices(project, sources, matched=fit is not None),
        "formats": Format.choices,
        "outdated": fit and inputs.is_outdated(fit.run, inputs.tables(project), matching),
        "exports": project.exports.select_related("job", "source", "user"),
        "awaited": request.GET.get("awaited"),
        "decisions_job": project.jobs.filter(kind="exports.import_decisions").first(),
    }
    return render(request, "exports/list.html", context)


@require_POST
@project_view()
def start(request: HttpRequest, project: Project) -> HttpResponse:
    form = ExportForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose what to export, and a format.")
    source = project.sources.filter(pk=form.cleaned_data.pop("source")).first()
    export = services.start_export(Actor.of(request), project, source=source, **form.cleaned_data)
    query = {"awaited": export.pk}
    return redirect(reverse("exports:list", args=[project.pk], query=query, fragment="recent"))


@require_safe
@project_view()
def download(request: HttpRequest, project: Project, export_id: int) -> FileResponse:
    return services.download(Actor.of(request), get_object_or_404(project.exports, pk=export_id))


@require_POST
@project_view()
def import_decisions(request: HttpRequest, project: Project) -> HttpResponse:
    file = uploaded_files(request)[0]
    services.import_decisions(Actor.of(request), project, file, file.name or "")
    return redirect("exports:list", project.pk)


def _choices(
    project: Project, sources: list[Source], matched: bool
) -> Iterator[tuple[Kind, Source | None, str, str]]:
    """Each export on offer, what it holds, and what has to be done first."""
    unconfirmed = list(unconfirmed_sources(project))
    for kind, text in DESCRIPTIONS.items():
        if kind == Kind.MAPPED_TABLE:
            for source in sources:
                yield (
                    kind,
                    source,
                    text,
                    "Confirm its columns first." if source in unconfirmed else "",
                )
        else:
            waits = kind in services.NEED_A_RUN and not matched
            yield kind, None, text, "Match the tables first." if waits else ""
