from django.conf import settings
from django.db import models
from django.db.models import F, Q

from webapp.projects.models import Project
from webapp.tables.models import Record

Pair = tuple[int, int]  # two records' keys, the smaller first


class Verdict(models.TextChoices):
    MATCH = "match", "Match"
    APART = "not-match", "Not a match"
    UNSURE = "unsure", "Unsure"


class Origin(models.TextChoices):
    QUEUE = "queue", "Queue"
    SECOND_OPINION = "second-opinion", "Second opinion"
    QUALITY_CHECK = "quality-check", "Quality check"
    DIRECT = "direct", "Chosen pair"
    ENTITY = "entity", "Entity edit"
    IMPORT = "import", "Import"


class AboutPair(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="%(class)ss")
    left = models.ForeignKey(Record, models.CASCADE, related_name="+")
    right = models.ForeignKey(Record, models.CASCADE, related_name="+")

    class Meta:
        abstract = True

    @property
    def pair(self) -> Pair:
        return self.left_id, self.right_id


class Decision(AboutPair):
    """One answer. It stands until its author answers again or someone knowingly overrules it."""

    verdict = models.CharField(max_length=10, choices=Verdict)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    origin = models.CharField(max_length=20, choices=Origin)
    check_id = models.PositiveBigIntegerField(null=True)  # the quality check that asked for it
    batch = models.UUIDField(db_index=True)  # shared by one action's answers, to undo them as one
    # The pair's decisions up to this id were before the author's eyes, and give way.
    overrules_through = models.PositiveBigIntegerField(default=0)
    standing = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(condition=Q(left__lt=F("right")), name="decision_in_order"),
            models.UniqueConstraint(
                fields=["left", "right", "user"],
                condition=Q(standing=True),
                name="one_standing_decision_each",
            ),
        ]

    def __str__(self) -> str:
        return f"Records {self.left_id} and {self.right_id}: {self.verdict}"


class Need(models.IntegerChoices):
    """What a question waits for, most urgent first."""

    SURER_STEWARD = 1
    SECOND_OPINION = 2
    ANSWER = 3
    NOTHING = 4  # kept until the next refit, so that an undo finds it again
    SETTLEMENT = 5  # stewards disagree; it is listed, and not dealt


class Question(AboutPair):
    need = models.PositiveSmallIntegerField(choices=Need, default=Need.ANSWER)
    rank = models.PositiveIntegerField(default=0)
    check_id = models.PositiveBigIntegerField(null=True)
    probability = models.FloatField(null=True)
    reasons = models.TextField(default="[]")  # JSON; see `reasons.explain`
    leased_to = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    leased_until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["need", "rank", "id"]

    def __str__(self) -> str:
        return f"Records {self.left_id} and {self.right_id}"


class Comment(AboutPair):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Comment {self.pk}"
