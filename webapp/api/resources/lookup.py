import json
from typing import Any

from rest_framework import serializers

from core.errors import InputError
from core.tables import find_column
from core.tables.nested import flat_record
from webapp.api.endpoint import Endpoint, IdField, operation
from webapp.api.errors import Conflict
from webapp.api.resources.entities import EntitySerializer, described
from webapp.api.resources.matching import required_fit
from webapp.projects.models import Project, Role
from webapp.runs import results
from webapp.runs.models import Fit, Run
from webapp.tables.models import Source

LONGEST_RECORD = 100_000  # characters
RECORDS_SCORED = 100


class LookupSerializer(serializers.Serializer):
    record = serializers.DictField(
        allow_empty=False, help_text="Cells by column. Nested objects are read as in a JSON file."
    )
    table = IdField(
        required=False, help_text="Whose columns it has. By default, the table that has the most."
    )
    limit = serializers.IntegerField(min_value=1, max_value=50, default=5)


class FoundSerializer(serializers.Serializer):
    probability = serializers.FloatField()
    match = serializers.BooleanField(help_text="Whether that reaches the project's threshold.")
    record = serializers.IntegerField(help_text="The member that is most like the record sent.")
    entity = EntitySerializer()


class LookupResultSerializer(serializers.Serializer):
    results = FoundSerializer(many=True)
    ignored = serializers.ListField(
        child=serializers.CharField(), help_text="Names that are no columns of the table."
    )


class Lookup(Endpoint):
    @operation(
        "look_up_record",
        takes=LookupSerializer,
        gives=LookupResultSerializer,
        role=Role.VIEWER,
        repeatable=True,
    )
    def post(self, record: dict[str, Any], limit: int, table: int | None = None) -> dict[str, Any]:
        """The entities that one record is most like, best first. Nothing is stored."""
        fit = required_fit(self.project)
        text = json.dumps(record, ensure_ascii=False).encode(errors="replace").decode()
        if len(text) > LONGEST_RECORD:
            raise InputError(f"A record may have at most {LONGEST_RECORD:,} characters.")
        cells = flat_record(text)
        source = _table(self.project, fit, list(cells), table)
        columns = {name: find_column(source.columns, name) for name in cells}
        known = {column: cells[name] for name, column in columns.items() if column}
        return {
            "results": _best_entities(self.project, fit, _scores(fit, source, known), limit),
            "ignored": [name for name, column in columns.items() if not column],
        }


def _table(project: Project, fit: Fit, names: list[str], wanted: int | None) -> Source:
    matched = project.sources.filter(pk__in=fit.run.inputs["shape"]["columns"])
    shared = {
        source: sum(find_column(source.columns, name) is not None for name in names)
        for source in matched
        if wanted in (None, source.pk)
    }
    if not shared:
        raise InputError("That table is not one of those that were matched.")
    source = max(shared, key=shared.__getitem__)
    if not shared[source]:
        raise InputError(f"The record has none of the columns of “{source}”.")
    return source


def _scores(fit: Fit, source: Source, cells: dict[str, str]) -> dict[int, float]:
    if fit.run.files != Run.Files.READY:
        raise Conflict("The project is being matched again after an erasure. Try again shortly.")
    run, model = results.load_run(fit.run), results.load_model(fit)
    found = run.lookup(cells, str(source.pk), model, limit=RECORDS_SCORED)
    return dict(found.select("key", "probability").iter_rows())


def _best_entities(
    project: Project, fit: Fit, scores: dict[int, float], limit: int
) -> list[dict[str, Any]]:
    members = project.entity_members.filter(record__in=scores)
    homes = dict(members.values_list("record", "entity"))
    best: dict[int, int] = {}
    for key in scores:  # best first
        if key in homes and len(best) < limit:
            best.setdefault(homes[key], key)
    entities = list(project.entities.filter(number__in=best))
    by_number = {entity["id"]: entity for entity in described(project, fit, entities)}
    return [
        {
            "probability": scores[key],
            "match": scores[key] >= fit.threshold,
            "record": key,
            "entity": by_number[number],
        }
        for number, key in best.items()
    ]
