import json
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.utils import timezone

from webapp.accounts.actor import Interface


class Difference(NamedTuple):
    name: str
    before: str | None
    after: str | None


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

    class Meta:
        indexes = [models.Index(fields=["project_id", "action"], name="audit_project_actions")]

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

    @property
    def differences(self) -> list[Difference]:
        before, after = self.before, self.after
        return [
            Difference(name, _shown(before, name), _shown(after, name)) for name in before | after
        ]


def _shown(values: dict[str, Any], name: str) -> str | None:
    if name not in values:
        return None
    value = values[name]
    if value in (None, "", [], {}):
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class Mention(models.Model):
    """An index of `Event.about`, by which the story of a record or an entity is found."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="mentions")
    reference = models.CharField(max_length=200, db_index=True)

    def __str__(self) -> str:
        return self.reference
