import json
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from webapp.accounts.actor import Interface


class Event(models.Model):
    """One thing that happened. Once it is in the chain, triggers refuse any change to it."""

    at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    username = models.CharField(max_length=150, blank=True)
    interface = models.CharField(max_length=20, choices=Interface)
    action = models.CharField(max_length=60, db_index=True)
    # Not a foreign key: the trail outlives an erased project.
    project_id = models.BigIntegerField(null=True, db_index=True)
    subject = models.CharField(max_length=200, blank=True)
    # JSON kept as text, because jsonb rewrites keys and numbers and the hash would not hold.
    details = models.TextField()

    position = models.BigIntegerField(null=True, unique=True)
    hash = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"

    @property
    def before(self) -> dict[str, Any]:
        return json.loads(self.details).get("before", {})

    @property
    def after(self) -> dict[str, Any]:
        return json.loads(self.details).get("after", {})

    @property
    def about(self) -> list[str]:
        return json.loads(self.details).get("about", [])


class Mention(models.Model):
    """An index of `Event.about`, by which the story of a record or an entity is found."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="mentions")
    reference = models.CharField(max_length=200, db_index=True)

    def __str__(self) -> str:
        return self.reference
