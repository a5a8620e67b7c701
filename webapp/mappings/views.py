from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts.actor import Actor
from webapp.mappings import page, selectors, services
from webapp.mappings.forms import BasisForm, PreferencesForm
from webapp.mappings.models import Mapping, Preferences
from webapp.middleware import is_htmx
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.tables.models import Source
from webapp.ui.forms import submitted


@project_view()
def first_table(request: HttpRequest, project: Project) -> HttpResponse:
    source = selectors.unconfirmed_sources(project).first() or project.sources.imported().first()
    if source is None:
        return render(request, "mappings/none.html")
    return redirect("mappings:detail", project.pk, source.pk)


@project_view()
def detail(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    mapping = Mapping.objects.filter(source=source).first() or Mapping(source=source)
    context = {
        "source": source,
        "mapping": mapping,
        "sources": project.sources.imported().select_related("mapping"),
        "basis": BasisForm(mapping),
        "headers_only": Preferences.of(project).headers_only,
    }
    if mapping.columns and mapping.status != "predicting":
        context |= page.editor_context(mapping) | {"tree": page.target_tree(mapping)}
    return render(request, "mappings/detail.html", context)


@project_view()
@require_POST
def predict(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    form = BasisForm(Mapping(source=source), request.POST)
    if form.is_valid():
        services.predict(Actor.of(request), source, **form.cleaned_data["basis"])
    else:
        messages.error(request, "That is no longer something that this table can be mapped onto.")
    return redirect("mappings:detail", project.pk, source.pk)


@project_view()
@require_POST
def choose(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    choice = {request.POST.get("column", ""): request.POST.get("target") or None}
    services.choose(Actor.of(request), source, choice)
    return _editor(request, source)


@project_view()
@require_POST
def accept_confident(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    services.accept_confident(Actor.of(request), source)
    return _editor(request, source)


@project_view()
@require_POST
def combine(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    target, rule = request.POST.get("target", ""), request.POST.get("rule", "")
    services.set_combine_rule(Actor.of(request), source, target, rule)
    return _editor(request, source)


@project_view()
@require_POST
def key(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    columns = [name for name in request.POST.getlist("key") if name]
    services.choose_key(Actor.of(request), source, columns)
    return _editor(request, source)


@project_view()
@require_POST
def confirm(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = _source(project, source_id)
    services.confirm(Actor.of(request), source)
    if source.repeated_keys:
        messages.warning(
            request, f"Rows of “{source}” with an earlier row's key: {source.repeated_keys:,}."
        )
    if following := selectors.unconfirmed_sources(project).first():
        messages.success(request, f"The columns of “{source}” are confirmed.")
        return redirect("mappings:detail", project.pk, following.pk)
    return redirect(project)


@project_view(Role.ADMIN)
def preferences(request: HttpRequest, project: Project) -> HttpResponse:
    form = PreferencesForm(Preferences.of(project), *submitted(request))
    if form.is_valid():
        services.change_preferences(Actor.of(request), project, **form.cleaned_data)
        messages.success(request, "Saved. It applies from the next prediction.")
        return redirect("mappings:preferences", project.pk)
    return render(request, "mappings/preferences.html", {"form": form})


def _source(project: Project, source_id: int) -> Source:
    return get_object_or_404(project.sources.imported(), pk=source_id)


def _editor(request: HttpRequest, source: Source) -> HttpResponse:
    mapping = Mapping.objects.get(source=source)
    if is_htmx(request):
        return render(request, "mappings/editor.html", page.editor_context(mapping))
    return redirect(mapping)
