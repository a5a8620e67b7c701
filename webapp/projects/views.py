from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import InputError
from webapp.accounts.access import user_of
from webapp.accounts.actor import Actor
from webapp.projects import services
from webapp.projects.access import project_view, role_of, visible_projects
from webapp.projects.forms import MemberForm, NameForm
from webapp.projects.models import Project, Role


def project_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = NameForm(request.POST or None)
    if form.is_valid():
        return redirect(services.create_project(Actor.of(request), form.cleaned_data["name"]))
    projects = Project.objects.filter(pk__in=visible_projects(user))
    counted = projects.annotate(member_count=Count("memberships")).order_by("-id")
    return render(request, "projects/list.html", {"projects": counted, "form": form})


@project_view(Role.ADMIN)
def project_settings(request: HttpRequest, project: Project) -> HttpResponse:
    form = NameForm(request.POST or None, initial={"name": project.name})
    if form.is_valid():
        services.rename_project(Actor.of(request), project, form.cleaned_data["name"])
        messages.success(request, "The project is renamed.")
        return redirect("projects:settings", project.pk)
    return render(request, "projects/settings.html", {"form": form})


@project_view(Role.ADMIN)
@require_POST
def erase(request: HttpRequest, project: Project) -> HttpResponse:
    if request.POST.get("confirmation", "").strip() != project.name.strip():
        raise InputError("Nothing was erased: what you typed is not the project's name.")
    services.erase_project(Actor.of(request), project)
    messages.success(request, f"“{project}” is being erased.")
    return redirect("projects:list")


@project_view(Role.ADMIN)
def members(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        form = MemberForm(request.POST)
        if not form.is_valid():
            raise InputError("Choose a person and a role.")
        services.set_role(Actor.of(request), project, **form.cleaned_data)
        if role_of(user_of(request), project) != Role.ADMIN:
            return redirect("projects:list")
        return redirect("projects:members", project.pk)
    context = {
        "memberships": project.memberships.select_related("user").order_by("user__username"),
        "roles": Role.choices,
        "form": MemberForm.for_newcomers(project),
    }
    return render(request, "projects/members.html", context)
