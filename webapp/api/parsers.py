from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import FileUploadParser, JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class BoundedJSONParser(JSONParser):
    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(parser_context["request"].META["CONTENT_LENGTH"]) > limit:
            raise ParseError(f"A JSON request may have at most {limit:,} bytes.")
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None


class RawFileParser(FileUploadParser):
    """The request's body is the file, and `?name=` is its name."""

    def get_filename(self, stream: Any, media_type: Any, parser_context: Mapping[str, Any]) -> str:
        given = parser_context["request"].query_params.get("name")
        return given or super().get_filename(stream, media_type, parser_context) or "upload"


class AlwaysJSON(DefaultContentNegotiation):
    """A client that accepts only text/csv still gets its download, or an error that it can read."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: Any = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
