"""Entities are known by their number in the project, so a million can be written without joins."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Case, F, OuterRef, Subquery, When
from django.urls import reverse

from webapp.projects.models import Project
from webapp.tables.models import Record, Source

SOME_DOUBT, HIGH_DOUBT = 20, 50

# Rows that are written in bulk do without foreign key checks and spare indexes.
_BULK: dict[str, Any] = {"db_constraint": False, "db_index": False}


class EntityQuerySet(models.QuerySet["Entity"]):
    def with_home(self) -> models.QuerySet[Any]:
        """Adds `home`: the entity's own number or, if it has ended, the one that it leads to."""
        heir = Subquery(Member.objects.filter(record=OuterRef("anchor")).values("entity"))
        return self.annotate(home=Case(When(size=0, then=heir), default=F("number")))


class Entity(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="entities", **_BULK)
    number = models.PositiveBigIntegerField()  # the lasting id
    size = models.PositiveIntegerField()  # 0 once it has ended
    anchor = models.PositiveBigIntegerField()  # a record; an ended entity leads to wherever it is
    doubt = models.PositiveSmallIntegerField()  # per cent
    only_source = models.PositiveBigIntegerField(null=True)  # null if it spans several tables

    objects = EntityQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="entity_number")]
        indexes = [
            models.Index(fields=["project", "-doubt", "-size", "number"], name="entity_by_doubt"),
            models.Index(
                fields=["project", "-size", "number", "only_source"], name="entity_by_size"
            ),
        ]

    def __str__(self) -> str:
        return f"Entity {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("entities:detail", args=[self.project_id, self.number])

    @property
    def doubt_level(self) -> str:
        return "High" if self.doubt >= HIGH_DOUBT else "Some" if self.doubt >= SOME_DOUBT else "Low"


class Member(models.Model):
    record = models.OneToOneField(
        Record, models.DO_NOTHING, primary_key=True, related_name="member", db_constraint=False
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="entity_members", **_BULK)
    entity = models.PositiveBigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["project", "entity", "record"], name="member_by_entity")]

    def __str__(self) -> str:
        return f"Record {self.record_id} in entity {self.entity}"


class Cause(models.TextChoices):
    RUN = "run", "Matching"
    REFIT = "refit", "Learning from answers"
    SPLIT = "split", "Split"
    MERGE = "merge", "Merge"


class Change(models.Model):
    """One occasion on which records joined or left entities."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    cause = models.CharField(max_length=10, choices=Cause)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    first = models.BooleanField(default=False)  # every record was new, so no moves are kept
    added = models.PositiveIntegerField()
    removed = models.PositiveIntegerField()
    moved = models.PositiveIntegerField()
    begun = models.PositiveIntegerField()
    ended = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.get_cause_display()

    def get_absolute_url(self) -> str:
        return reverse("entities:change", args=[self.project_id, self.pk])


class Move(models.Model):
    change = models.ForeignKey(Change, models.DO_NOTHING, related_name="moves", db_constraint=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="moves", **_BULK)
    record = models.PositiveBigIntegerField()
    before = models.PositiveBigIntegerField(null=True)  # null for a new record
    after = models.PositiveBigIntegerField(null=True)  # null for a removed one
    begins = models.BooleanField()  # the entity that it went to did not exist before

    class Meta:
        indexes = [
            models.Index(fields=["project", "before"], name="move_from"),
            models.Index(fields=["project", "after"], name="move_to"),
        ]

    def __str__(self) -> str:
        return f"Record {self.record} from {self.before} to {self.after}"


class FieldRule(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="field_rules")
    field = models.TextField()
    strategy = models.CharField(max_length=20)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "field"], name="one_rule_each")]

    def __str__(self) -> str:
        return f"{self.field}: {self.strategy}"


class TypedValueQuerySet(models.QuerySet["TypedValue"]):
    def with_home(self) -> models.QuerySet[Any]:
        """Adds `home`: the number of the entity that the value belongs to now."""
        entity = Entity.objects.filter(project=OuterRef("project"), number=OuterRef("entity"))
        return self.annotate(home=Subquery(entity.with_home().values("home")))


class TypedValue(models.Model):
    """A golden value that a steward typed in. It follows its entity into a merge."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="typed_values")
    entity = models.PositiveBigIntegerField()
    field = models.TextField()
    value = models.TextField(blank=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = TypedValueQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.field} of entity {self.entity}"
