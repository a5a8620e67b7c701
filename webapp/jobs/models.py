from django.conf import settings
from django.db import models
from django.utils import timezone

from webapp.accounts.actor import Interface
from webapp.projects.models import Project


class Queue(models.TextChoices):
    """Slow work has queues of its own, so that it never stands in front of a waiting steward."""

    QUICK = "quick"  # refits, small imports and exports
    LONG = "long"  # full runs and their shards
    GPU = "gpu"  # column mapping and neural scoring
    TRAINING = "training"  # neural training


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=ACTIVE)

    def ahead_of(self, job: "Job") -> "JobQuerySet":
        return self.active().filter(lock__in={job.lock, job.after} - {""}, pk__lt=job.pk)

    def listed(self) -> "JobQuerySet":
        return self.exclude(routine=True, state=State.DONE)


class Job(models.Model):
    kind = models.CharField(max_length=60)
    title = models.CharField(max_length=120)
    arguments = models.JSONField(default=dict)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    interface = models.CharField(max_length=20, choices=Interface)
    queue = models.CharField(max_length=20, choices=Queue)
    lock = models.CharField(max_length=80, blank=True)
    after = models.CharField(max_length=80, blank=True)  # a lock that it waits for, but never holds
    routine = models.BooleanField(default=False)
    cancellable = models.BooleanField(default=True)

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    # Rises with each claim. A worker that holds an earlier number can no longer write.
    attempt = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=200, blank=True)
    share = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["lock"],
                condition=models.Q(state=State.RUNNING) & ~models.Q(lock=""),
                name="one_running_job_per_lock",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    @property
    def percent(self) -> int:
        return int(self.share * 100)

    @property
    def seconds(self) -> float | None:
        if self.started_at is None:
            return None
        return ((self.finished_at or timezone.now()) - self.started_at).total_seconds()


class Worker(models.Model):
    """A worker that has said lately that it is alive."""

    name = models.CharField(max_length=200, unique=True)
    queue = models.CharField(max_length=20, choices=Queue)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class SharedWork(models.Model):
    """Chunks of a job's work that any worker may take. See `sharing`."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    folder = models.CharField(max_length=200)
    chunks = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.taken} of {self.chunks} chunks taken"
