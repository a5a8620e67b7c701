from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers

from webapp.api.endpoint import Endpoint, Reply, operation
from webapp.jobs import services
from webapp.jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    progress = serializers.FloatField(source="share", help_text="From 0 to 1.")
    result = serializers.DictField()

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "step", "error", "result", "created_at"]


def accepted(job: Job, body: object = None) -> Reply:
    """For a 202: the job to poll, which is also the body unless another is given."""
    return Reply(body or job, reverse("api:job", args=[job.project_id, job.pk]))


class Jobs(Endpoint):
    @operation("list_jobs", gives=JobSerializer, paged=True)
    def get(self) -> list[Job]:
        return self.page(self.project.jobs.listed())


class OneJob(Endpoint):
    @operation("get_job", gives=JobSerializer)
    def get(self, job_id: int) -> Job:
        """Poll until `state` is done, failed or cancelled. `error` says why it failed."""
        return get_object_or_404(self.project.jobs, pk=job_id)


class Cancel(Endpoint):
    @operation("cancel_job", gives=JobSerializer)
    def post(self, job_id: int) -> Job:
        job = get_object_or_404(self.project.jobs, pk=job_id)
        services.cancel(self.actor, job)
        return job


class Retry(Endpoint):
    @operation("retry_job", gives=JobSerializer, status=202)
    def post(self, job_id: int) -> Reply:
        job = get_object_or_404(self.project.jobs, pk=job_id)
        services.retry(self.actor, job)
        return accepted(job)
