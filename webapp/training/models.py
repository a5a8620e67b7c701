from django.db import models

from webapp.projects.models import Project
from webapp.runs.models import Matching
from webapp.tables.models import Record, Source


class Version(models.Model):
    """A trained soft-token matcher, with its figures on the answers that were held out from it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="matcher_versions")
    number = models.PositiveIntegerField()
    folder = models.CharField(max_length=200, blank=True)  # blank once its files are deleted
    model = models.TextField()
    answers = models.PositiveIntegerField()
    held_out = models.PositiveIntegerField()
    weight = models.FloatField()
    f1_fast = models.FloatField()
    f1_alone = models.FloatField()
    f1_blended = models.FloatField()
    loss = models.FloatField()
    loss_to_beat = models.FloatField()  # of whatever was in use at the time
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="version_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def took_over(self) -> bool:
        return self.weight > 0 and self.loss <= self.loss_to_beat


class Training(models.Model):
    """A project's settings for stages 3 and 4, and the matcher that it uses."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    automatic = models.BooleanField(default=True)
    trained_on = models.PositiveIntegerField(default=0)  # answers, when training last started
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")

    # The version's logits for the uncertain band, and the say that they have; see `opinions`.
    opinions = models.CharField(max_length=200, blank=True)
    say = models.JSONField(default=dict)
    scored_run = models.PositiveBigIntegerField(null=True)
    scored_on = models.PositiveIntegerField(default=0)  # answers

    consent = models.CharField(max_length=64, blank=True)  # see `consent.terms`
    threshold = models.FloatField(default=0.9)
    budget = models.PositiveBigIntegerField(default=500_000)  # tokens, over the project's life
    spent = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Training of project {self.pk}"

    @classmethod
    def of(cls, project: Project) -> "Training":
        stored = cls.objects.select_related("version").filter(project=project).first()
        return stored or cls(project=project)

    @classmethod
    def lock(cls, project: Project) -> "Training":
        Matching.lock(project)  # refits take both, and in this order
        return cls.objects.select_for_update().get_or_create(project=project)[0]


class Wording(models.Model):
    """How a table's records are put to the matcher, and to an LLM."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="+")
    template = models.TextField(blank=True)
    sent_columns = models.JSONField(null=True)  # null until an admin has seen the choice
    attributes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Wording of table {self.pk}"


class Attention(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="attentions")
    left = models.PositiveBigIntegerField()  # the smaller key
    right = models.PositiveBigIntegerField()
    words = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["left", "right"], name="attention_by_pair")]

    def __str__(self) -> str:
        return f"Records {self.left} and {self.right}"


class Addition(models.Model):
    """What an LLM says of a record. It is kept apart, and so never reaches a golden record."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="additions")
    record = models.OneToOneField(Record, models.CASCADE, primary_key=True, related_name="+")
    values = models.JSONField()

    def __str__(self) -> str:
        return f"Additions to record {self.pk}"


class Batch(models.Model):
    """A line of the ledger: one job's requests to the LLM."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="llm_batches")
    purpose = models.CharField(max_length=120)
    model = models.TextField()
    requests = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)  # used, or reserved and never settled
    cost = models.FloatField(default=0)
    # What asking about each candidate pair would have taken.
    every_pair_tokens = models.PositiveBigIntegerField(null=True)
    every_pair_cost = models.FloatField(null=True)
    shortfalls = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.purpose


class PaidReply(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="paid_replies")
    fingerprint = models.CharField(max_length=64, db_index=True)
    record = models.PositiveBigIntegerField(null=True, db_index=True)
    content = models.JSONField(null=True)
    failure = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return self.fingerprint
