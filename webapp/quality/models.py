from django.db import models

from webapp.projects.models import Project
from webapp.runs.models import Fit


class Check(models.Model):
    """A random sample of one fit's pairs. Stewards' decisions on those pairs are its answers."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="quality_checks")
    fit = models.ForeignKey(Fit, models.CASCADE, related_name="+")
    design = models.JSONField()  # a `matching.quality.Design`
    sample = models.JSONField()  # [left, right, stratum] for each pair
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Quality check {self.pk}"
