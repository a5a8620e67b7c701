from django.db.models import Count, Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.review.agreement import agreement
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
