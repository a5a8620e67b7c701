from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.http import Http404
from rest_framework import serializers

from matching.golden import Strategy
from webapp.api.endpoint import Endpoint, IdField, operation
from webapp.api.resources.matching import required_fit
from webapp.api.resources.review import BatchSerializer
from webapp.entities import golden, selectors, services
from webapp.entities.editing import Edit
from webapp.entities.models import Entity
from webapp.projects.models import Project
from webapp.runs.layout import Layout
from webapp.runs.models import Fit


class MemberSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="key")
    table = serializers.IntegerField(source="source.pk")
    key = serializers.CharField(source="name", help_text="Its own id, where the table has a key.")


class EntitySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    doubt = serializers.FloatField(help_text="From 0 to 1.")
    golden = serializers.DictField(child=serializers.CharField())
    members = MemberSerializer(many=True)


class EntityQuery(serializers.Serializer):
    min_size = IdField(default=1, help_text="Only entities with this many records or more.")
    min_doubt = serializers.FloatField(min_value=0, max_value=1, default=0)


class MergeSerializer(serializers.Serializer):
    entities = serializers.ListField(child=IdField(), min_length=2, max_length=1000)


class SplitSerializer(serializers.Serializer):
    records = serializers.ListField(child=IdField(), min_length=1, max_length=10_000)


class EditSerializer(BatchSerializer):
    entities = serializers.SerializerMethodField(help_text="Their ids afterwards.")

    def get_entities(self, edit: Edit) -> list[int]:
        return [entity.number for entity in edit.entities]


class TypedValueSerializer(serializers.Serializer):
    field = serializers.CharField()
    value = serializers.CharField(
        allow_blank=True, allow_null=True, help_text="Null goes back to the field's rule."
    )


class RuleSerializer(serializers.Serializer):
    field = serializers.CharField()
    strategy = serializers.ChoiceField([strategy.value for strategy in Strategy])
    table = IdField(default=None, allow_null=True, help_text="For preferred-source.")


class RulesSerializer(serializers.Serializer):
    results = RuleSerializer(many=True)


def described(project: Project, fit: Fit, entities: Sequence[Entity]) -> list[dict[str, Any]]:
    """Entities as `EntitySerializer` writes them, in a fixed number of queries."""
    layout = Layout(fit.run)
    numbers = [entity.number for entity in entities]
    homes = dict(selectors.members(project, numbers).values_list("record", "entity"))
    members = defaultdict(list)
    for key, row in sorted(layout.rows(homes).items()):
        members[homes[key]].append(row)
    values = golden.with_origins(project, layout.fields, members) if members else {}
    return [
        {
            "id": entity.number,
            "doubt": entity.doubt / 100,
            "golden": {name: value.text for name, value in values.get(entity.number, {}).items()},
            "members": members.get(entity.number, []),
        }
        for entity in entities
    ]


class Entities(Endpoint):
    @operation("list_entities", query=EntityQuery, gives=EntitySerializer, paged=True)
    def get(self, min_size: int, min_doubt: float) -> list[dict[str, Any]]:
        fit = required_fit(self.project)
        rows = self.project.entities.filter(size__gte=min_size, doubt__gte=round(min_doubt * 100))
        return described(self.project, fit, self.page(rows, "number"))


class OneEntity(Endpoint):
    @operation("get_entity", gives=EntitySerializer)
    def get(self, number: int) -> dict[str, Any]:
        """An id that ended in a merge or a split gives the entity that it became."""
        entity = selectors.resolve(self.project, number)
        if entity is None:
            raise Http404
        return described(self.project, required_fit(self.project), [entity])[0]


class Merge(Endpoint):
    @operation("merge_entities", takes=MergeSerializer, gives=EditSerializer)
    def post(self, entities: list[int]) -> Edit:
        return services.merge(self.actor, self.project, entities)


class Split(Endpoint):
    @operation("split_entity", takes=SplitSerializer, gives=EditSerializer)
    def post(self, number: int, records: list[int]) -> Edit:
        """Make these members an entity of their own."""
        return services.split(self.actor, self.project, number, records)


class Confirm(Endpoint):
    @operation("confirm_entity", gives=EditSerializer)
    def post(self, number: int) -> Edit:
        """Say that its members are all one, so that no later run parts them."""
        return services.confirm(self.actor, self.project, number)


class GoldenValue(Endpoint):
    @operation("type_golden_value", takes=TypedValueSerializer)
    def patch(self, number: int, field: str, value: str | None) -> None:
        services.type_value(self.actor, self.project, number, field, value)


class Rules(Endpoint):
    @operation("list_golden_rules", gives=RulesSerializer)
    def get(self) -> dict[str, Any]:
        """Each field of the golden records, and how its value is chosen."""
        usual = {"strategy": Strategy.MOST_FREQUENT, "table": None}
        chosen = {
            rule.field: {"strategy": rule.strategy, "table": rule.source_id}
            for rule in self.project.field_rules.all()
        }
        names = [field["name"] for field in required_fit(self.project).run.fields]
        return {"results": [{"field": name, **chosen.get(name, usual)} for name in names]}

    @operation("set_golden_rule", takes=RuleSerializer)
    def patch(self, field: str, strategy: str, table: int | None) -> None:
        services.set_rule(self.actor, self.project, field, strategy, table)
