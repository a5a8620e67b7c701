from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from core.errors import InputError
from schemamap.applying import COMBINE_RULES
from webapp.api.endpoint import Endpoint, IdField, Reply, operation
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.api.resources.tables import table_of
from webapp.mappings import selectors, services
from webapp.mappings.models import Mapping


class ColumnSerializer(serializers.Serializer):
    name = serializers.CharField()
    target = serializers.CharField(allow_null=True)
    confidence = serializers.FloatField()
    candidates = serializers.ListField(child=serializers.CharField())
    accepted = serializers.BooleanField()


class MappingSerializer(serializers.Serializer):
    status = serializers.ChoiceField(["predicting", "draft", "confirmed"])
    job = JobSerializer(allow_null=True)
    object_type = serializers.CharField()
    onto = serializers.IntegerField(source="onto_id", allow_null=True)
    columns = ColumnSerializer(many=True)
    key = serializers.ListField(child=serializers.CharField())
    combine = serializers.DictField(child=serializers.CharField())


class CorrectionSerializer(serializers.Serializer):
    targets = serializers.DictField(
        child=serializers.CharField(allow_null=True),
        required=False,
        help_text="By column. Null is “no target”.",
    )
    key = serializers.ListField(child=serializers.CharField(), required=False, max_length=20)
    combine = serializers.DictField(
        child=serializers.ChoiceField(list(COMBINE_RULES)),
        required=False,
        help_text="By target, where columns share one.",
    )
    confirm = serializers.BooleanField(
        required=False, help_text="Matching starts once every table's mapping is confirmed."
    )


class PredictionSerializer(serializers.Serializer):
    object_type = serializers.CharField(default="", help_text="Map onto this type alone.")
    onto = IdField(required=False, help_text="Map onto this table's columns instead.")


class TargetsSerializer(serializers.Serializer):
    results = serializers.ListField(child=serializers.CharField())


def _mapping(view: Endpoint, source_id: int) -> Mapping:
    return get_object_or_404(Mapping, source=table_of(view, source_id))


class OneMapping(Endpoint):
    @operation("get_mapping", gives=MappingSerializer)
    def get(self, source_id: int) -> Mapping:
        return _mapping(self, source_id)

    @operation("correct_mapping", takes=CorrectionSerializer, gives=MappingSerializer)
    def patch(self, source_id: int, **changes: Any) -> Mapping:
        source = table_of(self, source_id)
        with transaction.atomic():
            if "targets" in changes:
                services.choose(self.actor, source, changes["targets"])
            if "key" in changes:
                services.choose_key(self.actor, source, changes["key"])
            for target, rule in changes.get("combine", {}).items():
                services.set_combine_rule(self.actor, source, target, rule)
        if changes.get("confirm"):
            services.confirm(self.actor, source)
        return _mapping(self, source_id)


class Predict(Endpoint):
    @operation("predict_mapping", takes=PredictionSerializer, gives=JobSerializer, status=202)
    def post(self, source_id: int, object_type: str, onto: int = 0) -> Reply:
        """Each import does this by itself. Use it to choose what the table is mapped onto."""
        other = self.project.sources.imported().filter(pk=onto).first()
        if onto and other is None:
            raise InputError(f"The project has no table {onto}.")
        source = table_of(self, source_id)
        return accepted(services.predict(self.actor, source, onto=other, only_type=object_type))


class Targets(Endpoint):
    @operation("list_targets", gives=TargetsSerializer)
    def get(self, source_id: int) -> dict[str, list[str]]:
        return {"results": selectors.possible_targets(_mapping(self, source_id))}
