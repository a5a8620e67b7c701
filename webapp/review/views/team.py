from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone

from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.review import services
from webapp.review.agreement import agreement
from webapp.review.forms import RevertForm
from webapp.review.labels import stewards
from webapp.review.models import Verdict
from webapp.runs.models import Matching


@project_view()
def team(request: HttpRequest, project: Project) -> HttpResponse:
    overall, by_user = agreement(project)
    tallies = (
        project.decisions.filter(standing=True)
        .values("user", "user__username")
        .annotate(
            matches=Count("pk", filter=Q(verdict=Verdict.MATCH)),
            apart=Count("pk", filter=Q(verdict=Verdict.APART)),
            unsure=Count("pk", filter=Q(verdict=Verdict.UNSURE)),
            latest=Max("created_at"),
        )
        .order_by("user__username")
    )
    context = {
        "overall": overall,
        "stewards": [{**tally, "agreement": by_user.get(tally["user"])} for tally in tallies],
        "share": Matching.of(project).second_opinions,
    }
    return render(request, "review/team.html", context)


@project_view(Role.ADMIN)
def revert(request: HttpRequest, project: Project) -> HttpResponse:
    form = RevertForm(request.POST or None, stewards(project))
    if form.is_valid():
        user, since, until = (form.cleaned_data[name] for name in ("user", "since", "until"))
        count = services.revert(Actor.of(request), project, user, since, until or timezone.now())
        messages.success(request, f"{count} answer{pluralize(count)} by {user} reverted.")
        return redirect("review:team", project.pk)
    return render(request, "review/revert.html", {"form": form})
