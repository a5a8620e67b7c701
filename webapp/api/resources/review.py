import json
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Exists, OuterRef
from rest_framework import serializers

from webapp.api.endpoint import Endpoint, FileEndpoint, IdField, Reply, operation
from webapp.api.paging import LARGEST
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.api.resources.tables import RecordSerializer
from webapp.exports.services import import_decisions
from webapp.review import labels, queue, services
from webapp.review.models import Comment, Decision, Verdict
from webapp.tables.models import Record


class TakeSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=100, default=10)
    check = IdField(required=False, help_text="Take a quality check's pairs instead.")


class ReasonSerializer(serializers.Serializer):
    field = serializers.CharField()
    text = serializers.CharField()
    weight = serializers.FloatField(help_text="Above 0, it speaks for a match.")


class QuestionSerializer(serializers.Serializer):
    left = RecordSerializer()
    right = RecordSerializer()
    probability = serializers.FloatField(allow_null=True)
    reasons = ReasonSerializer(many=True)


class QuestionsSerializer(serializers.Serializer):
    results = QuestionSerializer(many=True)


class RecordPairSerializer(serializers.Serializer):
    left = IdField()
    right = IdField()


class AnswerSerializer(RecordPairSerializer):
    verdict = serializers.ChoiceField(Verdict.values)


class AnswersSerializer(serializers.Serializer):
    answers = serializers.ListField(child=AnswerSerializer(), min_length=1, max_length=10_000)
    overrule_through = serializers.IntegerField(
        min_value=0,
        max_value=LARGEST,
        default=0,
        help_text="Other people's decisions on these pairs give way, up to this decision id.",
    )


class QuestionAnswerSerializer(AnswerSerializer):
    check = IdField(required=False, help_text="The quality check that asked it.")


class BatchSerializer(serializers.Serializer):
    batch = serializers.UUIDField(help_text="Delete it to undo these answers.")


class DecisionQuery(serializers.Serializer):
    disputed = serializers.BooleanField(default=False, help_text="Only where stewards disagree.")


class DecisionSerializer(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Decision
        fields = ["id", "left", "right", "verdict", "user", "origin", "batch", "created_at"]


class DecisionsFileSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)


class NewCommentSerializer(RecordPairSerializer):
    text = serializers.CharField(max_length=services.LONGEST_COMMENT)


class CommentSerializer(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Comment
        fields = ["id", "left", "right", "user", "text", "created_at"]


class CreatedSerializer(serializers.Serializer):
    id = serializers.IntegerField()


class Questions(Endpoint):
    @operation("take_questions", takes=TakeSerializer, gives=QuestionsSerializer, repeatable=True)
    def post(self, count: int, check: int | None = None) -> dict[str, Any]:
        """The most useful pairs to answer. For five minutes no other steward is given them."""
        questions = queue.take(self.key.user, self.project, count, check_id=check)
        rows = Record.objects.of(self.project).select_related("member")
        records = rows.in_bulk([key for question in questions for key in question.pair])
        results = [
            {
                "left": records[question.left_id],
                "right": records[question.right_id],
                "probability": question.probability,
                "reasons": json.loads(question.reasons),
            }
            for question in questions
            if records.keys() >= set(question.pair)
        ]
        return {"results": results}


class Answer(Endpoint):
    @operation("answer_question", takes=QuestionAnswerSerializer, gives=BatchSerializer, status=201)
    def post(
        self, left: int, right: int, verdict: str, check: int | None = None
    ) -> dict[str, UUID]:
        """The model learns from it in the background, and the entities follow."""
        batch = services.answer(self.actor, self.project, (left, right), verdict, check_id=check)
        return {"batch": batch}


class Decisions(Endpoint):
    @operation("list_decisions", query=DecisionQuery, gives=DecisionSerializer, paged=True)
    def get(self, disputed: bool) -> list[Decision]:
        """The decisions in force."""
        decisions = self.project.decisions.filter(standing=True).select_related("user")
        if disputed:
            pairs = labels.disagreements(self.project)
            decisions = decisions.filter(
                Exists(pairs.filter(left=OuterRef("left"), right=OuterRef("right")))
            )
        return self.page(decisions)

    @operation("decide", takes=AnswersSerializer, gives=BatchSerializer, status=201)
    def post(self, answers: list[dict[str, Any]], overrule_through: int) -> dict[str, UUID]:
        """Decide any pairs, whether or not they were asked about."""
        given = [(answer["left"], answer["right"], answer["verdict"]) for answer in answers]
        batch = services.decide(self.actor, self.project, given, overrule_through=overrule_through)
        return {"batch": batch}


class Batch(Endpoint):
    @operation("undo_decisions")
    def delete(self, batch: UUID) -> None:
        """Withdraw your own answers. Whatever they had replaced stands again."""
        services.undo(self.actor, self.project, batch)


class DecisionsFile(FileEndpoint):
    @operation("import_decisions", takes=DecisionsFileSerializer, gives=JobSerializer, status=202)
    def post(self, file: UploadedFile) -> Reply:
        """A table of `left_id`, `right_id` and, unless all are matches, `label` (1 or 0)."""
        return accepted(import_decisions(self.actor, self.project, file, file.name or ""))


class Comments(Endpoint):
    @operation("list_comments", gives=CommentSerializer, paged=True)
    def get(self) -> list[Comment]:
        return self.page(self.project.comments.select_related("user"))

    @operation("add_comment", takes=NewCommentSerializer, gives=CreatedSerializer, status=201)
    def post(self, left: int, right: int, text: str) -> Comment:
        return services.comment(self.actor, self.project, (left, right), text)
