from django.shortcuts import get_object_or_404
from rest_framework import serializers

from webapp.api.endpoint import Endpoint, IdField, Reply, operation
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.projects.models import Role
from webapp.tables import erasure, services
from webapp.tables.models import Record, Source
from webapp.tables.searching import search


class TableSerializer(serializers.ModelSerializer):
    columns = serializers.ListField(child=serializers.CharField())
    key = serializers.ListField(child=serializers.CharField(), source="key_columns")
    records = serializers.IntegerField(source="row_count")

    class Meta:
        model = Source
        fields = ["id", "name", "columns", "key", "records", "repeated_keys", "version"]


class TableChangeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=120)


class RecordSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    table = serializers.IntegerField(source="source_id")
    entity = serializers.IntegerField(source="member.entity", allow_null=True)
    values = serializers.DictField(child=serializers.CharField())
    removed = serializers.BooleanField()
    erased = serializers.BooleanField()


class RecordQuery(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="Words that it must hold.")
    added_by = IdField(required=False, help_text="An upload.")


def table_of(view: Endpoint, source_id: int) -> Source:
    return get_object_or_404(view.project.sources.imported(), pk=source_id)


class Tables(Endpoint):
    @operation("list_tables", gives=TableSerializer, paged=True)
    def get(self) -> list[Source]:
        return self.page(self.project.sources.imported())


class OneTable(Endpoint):
    @operation("get_table", gives=TableSerializer)
    def get(self, source_id: int) -> Source:
        return table_of(self, source_id)

    @operation("change_table", takes=TableChangeSerializer, gives=TableSerializer)
    def patch(self, source_id: int, name: str) -> Source:
        """Rename it. Its key is chosen in its mapping."""
        source = table_of(self, source_id)
        services.rename_source(self.actor, source, name)
        return source

    @operation("delete_table", gives=JobSerializer, status=202, role=Role.ADMIN)
    def delete(self, source_id: int) -> Reply:
        """For good, with its records and the decisions about them. Needs the admin role."""
        return accepted(erasure.delete_source(self.actor, table_of(self, source_id)))


class Records(Endpoint):
    @operation("list_records", query=RecordQuery, gives=RecordSerializer, paged=True)
    def get(self, source_id: int, q: str, **filters: int) -> list[Record]:
        rows = table_of(self, source_id).records.current().filter(**filters)
        return self.page(search(rows, q).select_related("member"))


class OneRecord(Endpoint):
    @operation("get_record", gives=RecordSerializer)
    def get(self, record_id: int) -> Record:
        return get_object_or_404(Record.objects.of(self.project), pk=record_id)

    @operation("erase_record", gives=JobSerializer, status=202, role=Role.ADMIN)
    def delete(self, record_id: int) -> Reply:
        """Remove its values from the database, files and caches. Needs the admin role."""
        record = get_object_or_404(Record.objects.of(self.project), pk=record_id)
        return accepted(erasure.erase_records(self.actor, record.source, [record.pk]))
