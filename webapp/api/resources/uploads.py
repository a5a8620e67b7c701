from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from core.errors import InputError
from core.tables import FORMATS, ReadOptions
from webapp.api.endpoint import Endpoint, FileEndpoint, IdField, Reply, operation
from webapp.api.resources.jobs import JobSerializer, accepted
from webapp.tables import services
from webapp.tables.models import Change, Mode, RecordVersion, Upload

STATUSES = ["reading", "ready", "importing", "imported", "failed"]


class ReadingSerializer(serializers.Serializer):
    mode = serializers.ChoiceField(Mode.choices, required=False)
    format = serializers.ChoiceField(FORMATS, required=False)
    encoding = serializers.CharField(required=False, max_length=40)
    separator = serializers.CharField(
        required=False,
        max_length=20,
        trim_whitespace=False,
        help_text="comma, semicolon, tab, pipe, or one character.",
    )
    header_row = serializers.IntegerField(
        required=False, min_value=0, max_value=1000, help_text="From 1, or 0 for no header."
    )
    sheet = serializers.CharField(required=False, max_length=1000)


class NewUploadSerializer(ReadingSerializer):
    file = serializers.FileField(allow_empty_file=True)
    table = IdField(required=False, help_text="The table that it updates. Leave out for a new one.")
    then = serializers.ChoiceField(
        [
            ("preview", "Read it, and wait to be told to import"),
            ("import", "Import it, and predict its mapping"),
            ("match", "Import it, map it from what is remembered, and match"),
        ],
        default="import",
    )


class UploadSerializer(serializers.ModelSerializer):
    table = serializers.IntegerField(source="source_id")
    status = serializers.ChoiceField(STATUSES)
    job = JobSerializer(allow_null=True)
    layout = serializers.DictField(help_text="How the file was understood.")
    columns = serializers.ListField(child=serializers.CharField())
    preview = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    summary = serializers.DictField(help_text="What importing it changes.")

    class Meta:
        model = Upload
        fields = [
            *("id", "table", "name", "size", "mode", "status", "job"),
            *("layout", "columns", "preview", "summary", "created_at", "imported_at"),
        ]


class RecordChangeSerializer(serializers.Serializer):
    record = serializers.IntegerField()
    change = serializers.ChoiceField(Change.values)
    before = serializers.DictField(child=serializers.CharField())
    after = serializers.DictField(child=serializers.CharField())


def _upload(view: Endpoint, upload_id: int) -> Upload:
    return get_object_or_404(Upload.objects.of(view.project), pk=upload_id)


def _started(upload: Upload) -> Reply:
    assert upload.job is not None
    return accepted(upload.job, upload)


class Uploads(FileEndpoint):
    @operation("list_uploads", gives=UploadSerializer, paged=True)
    def get(self) -> list[Upload]:
        return self.page(Upload.objects.of(self.project))

    @operation("upload_file", takes=NewUploadSerializer, gives=UploadSerializer, status=202)
    def post(
        self,
        file: UploadedFile,
        then: str,
        mode: str = "",
        table: int = 0,
        **options: Any,
    ) -> Reply:
        """Send a form, or the bare file as the body with `name` and the other fields in the query.

        With `then=match`, poll the project's matching until its `state` is no longer `working`.
        """
        source = self.project.sources.imported().filter(pk=table).first()
        if table and source is None:
            raise InputError(f"The project has no table {table}.")
        if source and not mode:
            raise InputError("Set mode to replace for a new version, or append for more rows.")
        upload = services.add_upload(
            self.actor,
            self.project,
            file,
            file.name or "",
            source=source,
            mode=mode or Mode.REPLACE,
            options=ReadOptions(**options),
            preview=then == "preview",
            match_at_once=then == "match",
        )
        return _started(upload)


class OneUpload(Endpoint):
    @operation("get_upload", gives=UploadSerializer)
    def get(self, upload_id: int) -> Upload:
        return _upload(self, upload_id)

    @operation("read_upload_again", takes=ReadingSerializer, gives=UploadSerializer, status=202)
    def patch(self, upload_id: int, mode: str | None = None, **options: Any) -> Reply:
        """Preview a file that is not imported yet with these overrides, in place of the last."""
        upload = _upload(self, upload_id)
        services.read_again(self.actor, upload, ReadOptions(**options), mode or upload.mode)
        return _started(upload)

    @operation("discard_upload")
    def delete(self, upload_id: int) -> None:
        services.discard_upload(self.actor, _upload(self, upload_id))


class Import(Endpoint):
    @operation("import_upload", gives=JobSerializer, status=202)
    def post(self, upload_id: int) -> Reply:
        return accepted(services.start_import(self.actor, _upload(self, upload_id)))


class Changes(Endpoint):
    @operation("list_upload_changes", gives=RecordChangeSerializer, paged=True)
    def get(self, upload_id: int) -> list[dict[str, Any]]:
        """The records that it changed, removed or restored. For new ones, list the records."""
        upload = _upload(self, upload_id)
        versions = upload.versions.all() if upload.imported_at else RecordVersion.objects.none()
        return [
            {
                "record": version.record_id,
                "change": version.change,
                "before": upload.source.unpack(version.previous),
                "after": upload.source.unpack(version.cells),
            }
            for version in self.page(versions, "record_id")
        ]
