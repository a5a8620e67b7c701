"""The OpenAPI schema, and the page that shows it."""

import inspect
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]

    def get_description(self) -> str:  # type: ignore[override]
        return inspect.getdoc(getattr(self.view, self.method.lower())) or ""

    def map_parsers(self) -> list[str]:
        return [kind for kind in super().map_parsers() if kind != "*/*"]

    def _get_serializer(self) -> None:
        """Each operation names its own."""


@cache
def document() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


@require_safe
@login_not_required
def schema(request: HttpRequest) -> JsonResponse:
    return JsonResponse(document())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
