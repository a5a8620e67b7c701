import json
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from core.errors import InputError
from webapp.jobs.models import Job, State
from webapp.projects.models import Project


class SourceQuerySet(models.QuerySet["Source"]):
    def imported(self) -> "SourceQuerySet":
        return self.filter(version__gt=0)


class Source(models.Model):
    """One of a project's tables, through all its uploads."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.CharField(max_length=120)
    columns = models.JSONField(default=list)
    # Every column that it has ever had, in the order of a record's cells. This list only grows,
    # so a new column does not mean rewriting old records.
    slots = models.JSONField(default=list)
    key_columns = models.JSONField(default=list)
    version = models.PositiveIntegerField(default=0)  # rises whenever its records change
    row_count = models.PositiveIntegerField(default=0)
    repeated_keys = models.PositiveIntegerField(default=0)  # rows with an earlier row's key
    created_at = models.DateTimeField(auto_now_add=True)

    objects = SourceQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tables:source", args=[self.project_id, self.pk])

    def lock(self) -> "Source":
        """Its row as it is now. Whoever changes a source or its uploads takes this lock first."""
        if locked := Source.objects.select_for_update(no_key=True).filter(pk=self.pk).first():
            return locked
        raise InputError(f"“{self}” has been deleted.")

    def label(self, key: int, cells: str) -> str:
        """The user's own id for a record, where it has one."""
        values = self.unpack(cells)
        return " ".join(filter(None, map(values.get, self.key_columns))) or f"#{key}"

    def unpack(self, cells: str, columns: list[str] | None = None) -> dict[str, str]:
        """Stored cells by column: by default, for the columns that the table has now."""
        stored = dict(zip(self.slots, json.loads(cells), strict=False))
        return {column: stored.get(column, "") for column in columns or self.columns}


class Mode(models.TextChoices):
    REPLACE = "replace", "A new version: records that it lacks are removed"
    APPEND = "append", "More rows: records that it lacks are kept"


class UploadQuerySet(models.QuerySet["Upload"]):
    def of(self, project: Project) -> "UploadQuerySet":
        return self.filter(source__project=project).select_related("source", "job")

    def pending(self) -> "UploadQuerySet":
        return self.filter(imported_at=None)


class Upload(models.Model):
    """A file on its way into a source. Once it is imported, only this account of it remains."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=255)
    file = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField()
    options = models.JSONField(default=dict)  # the user's overrides for the reader
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.REPLACE)
    match_at_once = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    imported_at = models.DateTimeField(null=True)

    layout = models.JSONField(default=dict)
    columns = models.JSONField(default=list)
    first_rows = models.TextField(default="[]")  # JSON as text, since jsonb refuses NUL
    summary = models.JSONField(default=dict)  # what importing it changes

    objects = UploadQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tables:upload", args=[self.source.project_id, self.pk])

    @property
    def status(self) -> str:
        if self.imported_at:
            return "imported"
        if self.job and self.job.active:
            return "importing" if self.job.kind == "tables.import" else "reading"
        return "failed" if self.job and self.job.state != State.DONE else "ready"

    @property
    def preview(self) -> list[list[str]]:
        return json.loads(self.first_rows)


class RecordQuerySet(models.QuerySet["Record"]):
    def imported(self) -> "RecordQuerySet":
        """An import writes its rows in batches, and they count once its upload is imported."""
        return self.filter(upload__imported_at__isnull=False)

    def of(self, project: Project) -> "RecordQuerySet":
        sources = project.sources.imported()
        return self.imported().filter(source__in=sources).select_related("source")

    def current(self) -> "RecordQuerySet":
        return self.imported().filter(removed=False)


# Checking one more foreign key for each row would double the time of an import on PostgreSQL.
_UNCHECKED: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}


class Record(models.Model):
    """A row. It keeps its id through new versions, removal and erasure, so decisions last."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="records")
    cells = models.TextField()  # a JSON array, in the order of the source's slots
    added_by = models.ForeignKey(Upload, related_name="added_records", **_UNCHECKED)
    upload = models.ForeignKey(Upload, related_name="+", db_index=False, **_UNCHECKED)  # the latest
    removed = models.BooleanField(default=False, db_default=False)
    erased = models.BooleanField(default=False, db_default=False)

    objects = RecordQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Record {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("tables:record", args=[self.source.project_id, self.pk])

    def values(self) -> dict[str, str]:
        return self.source.unpack(self.cells)

    @property
    def label(self) -> str:
        return self.source.label(self.pk, self.cells)


class Change(models.TextChoices):
    CHANGED = "changed"
    REMOVED = "removed"
    RESTORED = "restored"


class RecordVersion(models.Model):
    """What a later upload did to a record."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="versions")
    upload = models.ForeignKey(Upload, related_name="versions", db_index=False, **_UNCHECKED)
    change = models.CharField(max_length=10, choices=Change)
    previous = models.TextField()
    cells = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["upload", "record"], name="one_version_per_upload")
        ]

    def __str__(self) -> str:
        return f"Record {self.record_id}, {self.change}"
