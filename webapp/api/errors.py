"""Every failure is {"error": {"code": ..., "message": ..., "fields": {...}}}."""

import logging
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from core.errors import InputError

logger = logging.getLogger(__name__)

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    415: "unsupported_media_type",
    429: "rate_limited",
    500: "server_error",
}


class Conflict(exceptions.APIException):
    status_code = 409


class ErrorDetailSerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:  # "fields" is taken as an attribute
        return {
            "code": serializers.ChoiceField(list(CODES.values())),
            "message": serializers.CharField(),
            "fields": serializers.DictField(child=serializers.CharField()),
        }


class ErrorSerializer(serializers.Serializer):
    error = ErrorDetailSerializer()


def respond(error: Exception, context: dict[str, Any]) -> Response:
    fields = {}
    if isinstance(error, exceptions.ValidationError):
        fields = dict(_complaints(error.detail, ""))
        error = InputError(" ".join(f"{name}: {text}" for name, text in list(fields.items())[:5]))
    if isinstance(error, InputError | SuspiciousOperation):
        error = exceptions.ParseError(str(error))
    elif isinstance(error, Http404):
        error = exceptions.NotFound()
    response = exception_handler(error, context)
    if response is None:
        logger.error("An API request failed", exc_info=error)
        response = Response({"detail": "The server failed. Its log has the details."}, status=500)
    response.data = _body(response.status_code, str(response.data["detail"]), fields)
    return response


@csrf_exempt
@login_not_required
def unknown_address(request: HttpRequest, rest: str) -> JsonResponse:
    message = "There is no such address. Each ends with a slash, and /api/v1/docs/ lists them."
    return JsonResponse(_body(404, message, {}), status=404)


def _body(status: int, message: str, fields: dict[str, str]) -> dict[str, Any]:
    return {"error": {"code": CODES[status], "message": message, "fields": fields}}


def _complaints(detail: Any, path: str) -> Iterator[tuple[str, str]]:
    """Nested validation errors, by dotted path."""
    if isinstance(detail, list) and detail and all(isinstance(text, str) for text in detail):
        yield path or "request", " ".join(detail)
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        step = "" if name == "non_field_errors" else str(name)
        inner = [inner] if isinstance(inner, str) else inner
        yield from _complaints(inner, ".".join(filter(None, (path, step))))
