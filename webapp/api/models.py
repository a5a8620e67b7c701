from django.conf import settings
from django.db import models

from webapp.projects.models import Project


class Receipt(models.Model):
    """The reply to a request that had an idempotency key. Such replies hold no cell values."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=255)
    request_digest = models.CharField(max_length=64)
    reply = models.TextField()  # JSON: the status, the headers and the body
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_receipt_per_key")]

    def __str__(self) -> str:
        return self.key
