from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from core.errors import InputError
from matching.softtoken.lessons import shortfall
from matching.softtoken.templates import sentence
from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.review.labels import labels
from webapp.runs.inputs import tables
from webapp.tables import records
from webapp.tables.models import Source
from webapp.training import consent, llm_services, selectors, services
from webapp.training.forms import TemplateForm
from webapp.training.models import Training


@project_view()
def versions(request: HttpRequest, project: Project) -> HttpResponse:
    context = {
        "training": Training.of(project),
        "versions": project.matcher_versions.all()[:50],
        "shortfall": shortfall(labels(project)),
        "job": selectors.latest_job(project, "train", "score"),
    }
    return render(request, "training/versions.html", context)


@project_view()
@require_POST
def train(request: HttpRequest, project: Project) -> HttpResponse:
    services.start_training(Actor.of(request), project)
    return redirect("training:versions", project.pk)


@project_view()
@require_POST
def automatic(request: HttpRequest, project: Project) -> HttpResponse:
    services.set_automatic(Actor.of(request), project, "automatic" in request.POST)
    return redirect("training:versions", project.pk)


@project_view()
@require_POST
def use(request: HttpRequest, project: Project, version_id: int | None = None) -> HttpResponse:
    version = get_object_or_404(project.matcher_versions, pk=version_id) if version_id else None
    services.use_version(Actor.of(request), project, version)
    messages.success(request, f"{version or 'The fast model alone'} is now in use.")
    return redirect("training:versions", project.pk)


@project_view()
def templates(request: HttpRequest, project: Project) -> HttpResponse:
    return _templates_page(request, project, {})


@project_view()
@require_POST
def template(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = get_object_or_404(project.sources.imported(), pk=source_id)
    actor, action = Actor.of(request), request.POST.get("action")
    form = TemplateForm(request.POST, prefix=str(source.pk))
    if action == "draft":
        llm_services.ask_llm(actor, source, "training.draft")
    elif form.is_valid():
        text = "" if action == "reset" else form.cleaned_data["template"]
        try:
            services.set_template(actor, source, text)
        except InputError as error:
            form.add_error("template", str(error))
        else:
            if action == "paraphrase":
                services.paraphrase_template(actor, source)
            else:
                messages.success(request, "The template is saved. The next training uses it.")
    if action != "draft" and form.errors:
        return _templates_page(request, project, {source.pk: form})
    return redirect("training:templates", project.pk)


def _templates_page(
    request: HttpRequest, project: Project, refused: dict[int, TemplateForm]
) -> HttpResponse:
    cards = []
    for source in tables(project):
        text = selectors.template_of(source)
        saved = TemplateForm(initial={"template": text}, prefix=str(source.pk))
        cards.append((source, refused.get(source.pk, saved), _example(source, text)))
    context = {
        "cards": cards,
        "job": selectors.latest_job(project, "paraphrase", "draft"),
        "llm_is_on": consent.approved_server(project) is not None,
    }
    return render(request, "training/templates.html", context)


def _example(source: Source, template: str) -> str:
    row = records.sample(source, 1).select(selectors.described_columns(source)).row(0, named=True)
    return "".join(f"{lead}{value}" for lead, _, value in sentence(row, template)).lstrip(", ")
