from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from webapp.accounts.actor import Actor
from webapp.jobs import services
from webapp.middleware import redirect_back
from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.ui.paging import page_of


@project_view()
def job_list(request: HttpRequest, project: Project) -> HttpResponse:
    page = page_of(request, project.jobs.listed().select_related("user"))
    return render(request, "jobs/list.html", {"page": page})


@project_view()
def progress(request: HttpRequest, project: Project, job_id: int) -> HttpResponse:
    job = get_object_or_404(project.jobs, pk=job_id)
    if not job.active:
        return trigger_client_event(render(request, "jobs/ended.html", {"job": job}), "job-ended")
    return render(request, "jobs/progress.html", {"job": job})


@project_view()
@require_POST
def cancel(request: HttpRequest, project: Project, job_id: int) -> HttpResponse:
    services.cancel(Actor.of(request), get_object_or_404(project.jobs, pk=job_id))
    return redirect_back(request)


@project_view()
@require_POST
def retry(request: HttpRequest, project: Project, job_id: int) -> HttpResponse:
    services.retry(Actor.of(request), get_object_or_404(project.jobs, pk=job_id))
    return redirect_back(request)
