from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.runs import services
from webapp.runs.forms import SettingsForm
from webapp.runs.models import Matching


@project_view()
@require_POST
def start(request: HttpRequest, project: Project) -> HttpResponse:
    services.start_match(Actor.of(request), project, afresh="afresh" in request.POST)
    return redirect(project)


@project_view(Role.STEWARD)
def settings(request: HttpRequest, project: Project) -> HttpResponse:
    matching = Matching.of(project)
    form = SettingsForm(request.POST or None, initial=model_to_dict(matching))
    tables = list(project.sources.imported())
    if len(tables) < 2:
        del form.fields["link"], form.fields["within"]
    if form.is_valid():
        services.change_settings(Actor.of(request), project, **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("runs:settings", project.pk)
    return render(
        request, "runs/settings.html", {"form": form, "fit": matching.fit, "tables": tables}
    )
