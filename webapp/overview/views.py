from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.entities import selectors
from webapp.entities.models import HIGH_DOUBT, Cause
from webapp.jobs.models import State
from webapp.overview.steps import Status
from webapp.projects.access import project_view
from webapp.projects.models import Project


@project_view()
def home(request: HttpRequest, project: Project) -> HttpResponse:
    status = Status(project)
    refit = project.jobs.filter(kind="runs.refit").first()
    context = {
        "project_status": status,
        "records": sum(table.row_count for table in status.tables),
        "failed_refit": refit if refit and refit.state == State.FAILED else None,
    }
    if status.fit:
        living = selectors.living(project)
        context |= {
            "entities": living.count(),
            "merged": living.filter(size__gt=1).count(),
            "doubtful": living.filter(doubt__gte=HIGH_DOUBT).count(),
            "answers": project.decisions.filter(standing=True).count(),
            "changes": project.changes.exclude(cause=Cause.REFIT).select_related("user")[:6],
        }
    return render(request, "overview/home.html", context)
