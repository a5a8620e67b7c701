import logging
from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from webapp import storage
from webapp.accounts.access import admin_view
from webapp.accounts.actor import Actor
from webapp.jobs import broker, services
from webapp.jobs.models import Job, Queue, State
from webapp.operations import status
from webapp.operations.metrics import REGISTRY

logger = logging.getLogger(__name__)

JOBS_SHOWN = 50


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"alive": True})


@login_not_required
def readiness(request: HttpRequest) -> HttpResponse:
    probes = {
        "database": Job.objects.exists,
        "broker": lambda: broker.backlog(Queue.QUICK),
        "storage": storage.probe,
    }
    ready = dict.fromkeys(probes, True)
    for name, probe in probes.items():
        try:
            probe()
        except Exception:
            logger.exception("Not ready", extra={"fields": {"part": name}})
            ready[name] = False
    code = HTTPStatus.OK if all(ready.values()) else HTTPStatus.SERVICE_UNAVAILABLE
    return JsonResponse(ready, status=code)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    offered, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    is_scraper = token and constant_time_compare(offered, f"Bearer {token}")
    if not (is_scraper or getattr(request.user, "is_admin", False)):
        raise PermissionDenied("Metrics are for site admins, and for MATCHDESK_METRICS_TOKEN.")
    return HttpResponse(generate_latest(REGISTRY), CONTENT_TYPE_LATEST)


@admin_view
def system(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.select_related("project")
    context = {
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "Data folder",
        "free_bytes": status.free_bytes(),
        "sweeper_alive": status.sweeper_alive(),
        "queues": status.queues(),
        "active": jobs.active().order_by("id")[:JOBS_SHOWN],
        "failed": jobs.filter(state=State.FAILED)[:JOBS_SHOWN],
    }
    return render(request, "operations/status.html", context)


@admin_view
@require_POST
def retry(request: HttpRequest, job_id: int) -> HttpResponse:
    services.retry(Actor.of(request), get_object_or_404(Job, pk=job_id))
    return redirect("operations:status")
