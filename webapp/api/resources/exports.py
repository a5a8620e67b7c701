from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers

from webapp.api.endpoint import Endpoint, IdField, Reply, operation
from webapp.api.errors import Conflict
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.exports import services
from webapp.exports.models import Export, Format, Kind


class NewExportSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices)
    format = serializers.ChoiceField(Format.values, default=Format.CSV.value)
    table = IdField(required=False, help_text="For mapped-table.")


class ExportSerializer(serializers.ModelSerializer):
    table = serializers.IntegerField(source="source_id", allow_null=True)
    job = JobSerializer(allow_null=True)
    download = serializers.SerializerMethodField(help_text="Get this once the job is done.")

    class Meta:
        model = Export
        fields = ["id", "kind", "table", "format", "job", "rows", "size", "download", "created_at"]

    def get_download(self, export: Export) -> str:
        return reverse("api:export_file", args=[export.project_id, export.pk])


class Exports(Endpoint):
    @operation("list_exports", gives=ExportSerializer, paged=True)
    def get(self) -> list[Export]:
        return self.page(self.project.exports.select_related("job"))

    @operation("start_export", takes=NewExportSerializer, gives=ExportSerializer, status=202)
    def post(self, kind: str, format: str, table: int = 0) -> Reply:
        source = self.project.sources.filter(pk=table).first()
        export = services.start_export(self.actor, self.project, kind, format, source)
        assert export.job is not None
        return accepted(export.job, export)


class OneExport(Endpoint):
    @operation("get_export", gives=ExportSerializer)
    def get(self, export_id: int) -> Export:
        return get_object_or_404(self.project.exports, pk=export_id)


class File(Endpoint):
    @operation("download_export", gives=bytes)
    def get(self, export_id: int) -> FileResponse:
        export = get_object_or_404(self.project.exports, pk=export_id)
        if not export.file:
            raise Conflict("The export is not ready. Poll its job.")
        return services.download(self.actor, export)
