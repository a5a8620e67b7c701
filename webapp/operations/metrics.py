import logging
import time
from collections.abc import Callable, Iterator

from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from webapp.jobs.models import Job
from webapp.operations import status

logger = logging.getLogger(__name__)

Respond = Callable[[HttpRequest], HttpResponseBase]


class Jobs(Collector):
    """Read from the database, so one web process reports for every worker."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        jobs = GaugeMetricFamily("matchdesk_jobs", "Jobs on record", labels=["queue", "state"])
        for *labels, count in Job.objects.values_list("queue", "state").annotate(Count("id")):
            jobs.add_metric(labels, count)
        yield jobs

        workers = GaugeMetricFamily("matchdesk_workers", "Live worker processes", labels=["queue"])
        waits = GaugeMetricFamily(
            "matchdesk_queue_wait_seconds", "Age of the oldest queued job", labels=["queue"]
        )
        now = timezone.now()
        for queue in status.queues():
            workers.add_metric([queue.name], len(queue.workers))
            waits.add_metric([queue.name], (now - (queue.waiting_since or now)).total_seconds())
        yield from (workers, waits)
        yield GaugeMetricFamily("matchdesk_sweeper_up", "Is it alive", status.sweeper_alive())
        yield GaugeMetricFamily("matchdesk_free_bytes", "In the data folder", status.free_bytes())


REGISTRY = CollectorRegistry()
REGISTRY.register(Jobs())
ProcessCollector(registry=REGISTRY)
REQUESTS = Histogram(
    "matchdesk_request_seconds", "Time to answer a request", ["view", "status"], registry=REGISTRY
)


def measure_requests(respond: Respond) -> Respond:
    def measured(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = respond(request)
        seconds = time.perf_counter() - started
        # The view's name stands for the URL, which may hold a search for a cell value, or a token.
        view = request.resolver_match.view_name if request.resolver_match else "none"
        REQUESTS.labels(view, response.status_code).observe(seconds)
        fields = {"method": request.method, "view": view, "status": response.status_code}
        logger.info("Request", extra={"fields": fields | {"ms": round(seconds * 1000)}})
        return response

    return measured
