from django.conf import settings
from django.db import models
from django.utils.text import slugify

from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.tables.models import Source


class Kind(models.TextChoices):
    GOLDEN = "golden", "Golden records"
    ENTITIES = "entities", "Entities"
    CROSSWALK = "crosswalk", "Id crosswalk"
    FORMER_IDS = "former-ids", "Former entity ids"
    DECISIONS = "decisions", "Decisions"
    MAPPINGS = "mappings", "Mappings"
    MAPPED_TABLE = "mapped-table", "Mapped table"


class Format(models.TextChoices):
    CSV = "csv", "CSV"
    XLSX = "xlsx", "Excel"
    JSONL = "jsonl", "JSON Lines"
    PARQUET = "parquet", "Parquet"


class Export(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="+")
    format = models.CharField(max_length=10, choices=Format)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    file = models.CharField(max_length=200, blank=True)  # blank until it is written
    rows = models.PositiveBigIntegerField(null=True)
    size = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        words = (self.project.name, self.source.name if self.source else "", self.kind)
        return f"{slugify(' '.join(words), allow_unicode=True)}.{self.format}"
