from django.db import models

from webapp.jobs.models import Job
from webapp.projects.models import Project


class Link(models.TextChoices):
    AUTO = "auto", "Work it out from the data"
    ONE_TO_ONE = "one-to-one", "One to one: each record has at most one partner"
    MANY_TO_ONE = "many-to-one", "Many to one: several of the first table to one of the second"
    ONE_TO_MANY = "one-to-many", "One to many: one of the first table to several of the second"
    MANY_TO_MANY = "many-to-many", "Many to many: no limit"


class Run(models.Model):
    """The candidate pairs of one state of the tables, and all that is needed to score them."""

    class Files(models.TextChoices):
        BUILDING = "building"
        READY = "ready"
        DISCARDED = "discarded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    folder = models.CharField(max_length=200)
    files = models.CharField(max_length=10, choices=Files, default=Files.BUILDING)
    inputs = models.JSONField(default=dict)  # see `inputs.describe`
    fields = models.JSONField(default=list)  # see `layout.Field`
    records = models.PositiveIntegerField(default=0)
    incremental = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Run {self.pk}"


class Fit(models.Model):
    """A run scored and clustered in the light of the answers so far."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="fits")
    folder = models.CharField(max_length=200, blank=True)  # blank once its files are deleted
    revision = models.PositiveBigIntegerField()  # of `Matching`, when the answers were read
    edition = models.PositiveBigIntegerField()  # of `Matching`, once this fit was written
    threshold = models.FloatField()
    link = models.CharField(max_length=20)
    answers = models.PositiveIntegerField()
    candidates = models.PositiveBigIntegerField()
    matches = models.PositiveBigIntegerField()
    entities = models.PositiveIntegerField()
    # How far the result is from the previous fit's.
    flipped = models.PositiveBigIntegerField()  # pairs that became, or ceased to be, a match
    moved = models.PositiveIntegerField()  # records that changed entity
    conflicts = models.JSONField(default=list)  # chains of matches whose ends are "not a match"
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Fit {self.pk}"


class Matching(models.Model):
    """A project's settings and its current result. Whoever changes either locks this row."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    threshold = models.FloatField(default=0.5)
    link = models.CharField(max_length=20, choices=Link, default=Link.AUTO)
    within = models.BooleanField(null=True)  # null leaves it to `inputs.describe`
    second_opinions = models.PositiveSmallIntegerField(default=0)  # per cent of answers

    fit = models.ForeignKey(Fit, models.SET_NULL, null=True, related_name="+")
    revision = models.PositiveBigIntegerField(default=0)  # rises when a refit falls due
    edition = models.PositiveBigIntegerField(default=0)  # rises when the entities are written

    def __str__(self) -> str:
        return f"Matching of project {self.pk}"

    @classmethod
    def of(cls, project: Project) -> "Matching":
        stored = cls.objects.select_related("fit__run").filter(project=project).first()
        return stored or cls(project=project)

    @classmethod
    def lock(cls, project: Project) -> "Matching":
        return cls.objects.select_for_update().get_or_create(project=project)[0]

    @property
    def refit_due(self) -> bool:
        return self.fit is not None and self.fit.revision < self.revision
