from typing import Any, TypedDict

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from schemamap.examples import MAX_TEXT_LENGTH, Example
from schemamap.schema import MAX_NAME_LENGTH, ObjectType, Schema
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.tables.models import Source

CONFIDENT = 0.9


class Preferences(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    headers_only = models.BooleanField(default=False)
    key_rules = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Mapping preferences of {self.project}"

    @classmethod
    def of(cls, project: Project) -> "Preferences":
        return cls.objects.filter(project=project).first() or cls(project=project)


class Choice(TypedDict):
    """What stands for one column in `Mapping.columns`."""

    name: str
    target: str | None
    predicted: str | None
    confidence: float
    candidates: list[str]
    remembered: bool
    accepted: bool
    guessed: bool  # the prediction is in doubt, and nobody has chosen it


def open_choice(name: str, **known: Any) -> Choice:
    blank = Choice(
        name=name,
        target=None,
        predicted=None,
        confidence=0,
        candidates=[],
        remembered=False,
        accepted=False,
        guessed=False,
    )
    return blank | known  # type: ignore[return-value]


class Mapping(models.Model):
    """What a table's columns mean. `columns` is the draft; matching reads `confirmed_targets`."""

    source = models.OneToOneField(Source, models.CASCADE, related_name="mapping")
    onto = models.ForeignKey(Source, models.CASCADE, null=True, related_name="mapped_from")
    only_type = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # the steward's choice
    object_type = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # the table's main one
    columns = models.JSONField(default=list)
    combine = models.JSONField(default=dict)  # the rule for each target that columns share
    key = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    confirmed_targets = models.JSONField(default=dict)
    confirmed_at = models.DateTimeField(null=True)  # cleared when the draft changes

    def __str__(self) -> str:
        return f"Columns of {self.source}"

    def get_absolute_url(self) -> str:
        return reverse("mappings:detail", args=[self.source.project_id, self.source_id])

    @property
    def status(self) -> str:
        if self.job and self.job.active:
            return "predicting"
        return "confirmed" if self.confirmed_at else "draft"

    @property
    def targets(self) -> dict[str, str | None]:
        return {choice["name"]: choice["target"] for choice in self.columns}

    @property
    def guessed(self) -> list[str]:
        return [choice["name"] for choice in self.columns if choice["guessed"]]


class CustomType(models.Model):
    """An object type that an admin defined. One with a built-in type's name replaces it."""

    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    definition = models.JSONField()  # an entry of a schema file's "object_types"

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def object_type(self) -> ObjectType:
        return Schema.from_json({"object_types": [self.definition]}).object_types[0]


class Origin(models.TextChoices):
    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    EDITED = "edited"
    IMPORTED = "imported"


class StoredExample(models.Model):
    """A decision about a header. It holds the shape of the column's values, and none of them."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    shared = models.BooleanField(default=False)  # always so when it has no project
    header = models.CharField(max_length=MAX_TEXT_LENGTH)
    target = models.CharField(max_length=MAX_TEXT_LENGTH, blank=True)
    object_type = models.CharField(max_length=MAX_TEXT_LENGTH, blank=True)
    shape = models.CharField(max_length=10, blank=True)
    origin = models.CharField(max_length=10, choices=Origin)
    retired = models.BooleanField(default=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["decided_at", "id"]

    def __str__(self) -> str:
        return self.header

    def example(self) -> Example:
        return Example(self.header, self.target or None, self.object_type, self.shape)
