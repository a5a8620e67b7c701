"""What all the API's views share: access checks, parsing, paging and replies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.actor import Actor, Interface
from webapp.api import idempotency
from webapp.api.errors import ErrorSerializer
from webapp.api.paging import LARGEST, CursorPaging, PageQuery
from webapp.api.parsers import RawFileParser
from webapp.apikeys.models import ApiKey
from webapp.projects.access import require_role
from webapp.projects.models import Project, Role

Handler = Callable[..., Any]
Shape = type[serializers.Serializer]


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST, **options)


@dataclass(frozen=True)
class Reply:
    """A handler's result, with the address to look at next."""

    body: Any
    location: str


class Endpoint(APIView):
    pagination_class = CursorPaging
    project: Project
    actor: Actor
    key: ApiKey

    def admit(self, request: Any, project_id: int | None, role: Role) -> None:
        self.key, self.actor = request.auth, Actor(request.user, Interface.API)
        if project_id is not None:
            if self.key.project_id not in (None, project_id):
                raise Http404
            self.project = get_object_or_404(Project, pk=project_id)
            require_role(request.user, self.project, role)
        if role > Role.VIEWER and not self.key.can_write:
            raise PermissionDenied("This key can only read.")

    def page(self, rows: QuerySet[Any], order: str = "pk") -> list[Any]:
        """The requested page of rows, in the order of a unique number."""

        def fetch(cursor: int, count: int) -> list[Any]:
            return list(rows.filter(**{f"{order}__gt": cursor}).order_by(order)[:count])

        return list(self.paging.paginate(self.request, fetch, attrgetter(order)))

    def body(self, request: Request) -> Any:
        return request.data

    @cached_property
    def paging(self) -> CursorPaging:
        return CursorPaging()


class FileEndpoint(Endpoint):
    """Takes a file as a form's field, or as the whole body with the other fields in the query."""

    parser_classes = [MultiPartParser, RawFileParser]

    def body(self, request: Request) -> Any:
        query = {name: text for name, text in request.query_params.items() if name != "name"}
        form: Any = request.data
        return query | dict(form.items())


def operation(
    name: str,
    *,
    takes: Shape | None = None,
    query: Shape | None = None,
    gives: Any = None,
    paged: bool = False,
    status: int = 200,
    role: Role | None = None,
    repeatable: bool = False,
) -> Callable[[Handler], Handler]:
    """Declare a handler once, for the schema and for each request.

    It is called with the validated fields of `takes` and `query` and the URL's ids, and its result
    is written by `gives`. Reading needs the viewer role and anything else the steward role, unless
    `role` is given. A POST honours an idempotency key, unless it is `repeatable` by nature.
    """

    def decorate(handler: Handler) -> Handler:
        method = handler.__name__
        needed = role or (Role.VIEWER if method == "get" else Role.STEWARD)
        keyed = method == "post" and not repeatable

        def act(view: Endpoint, request: Request, ids: dict[str, Any]) -> Any:
            arguments = _valid(query, request.query_params)
            if takes:
                arguments |= _valid(takes, view.body(request))
            result, headers = handler(view, **ids, **arguments), {}
            if isinstance(result, Reply):
                result, headers = result.body, {"Location": result.location}
            if gives is bytes:
                return result
            data = gives(result, many=paged).data if gives else None
            if paged:
                return view.paging.get_paginated_response(data)
            return Response(data, status=status if gives else 204, headers=headers)

        @wraps(handler)
        def view_method(view: Endpoint, request: Request, **ids: Any) -> Any:
            view.admit(request, ids.pop("project_id", None), needed)
            if not keyed:
                return act(view, request, ids)
            project = getattr(view, "project", None)
            return idempotency.once(
                request, view.key.user, project, lambda: act(view, request, ids)
            )

        parameters: list[Any] = [shape for shape in (query, paged and PageQuery) if shape]
        if keyed:
            parameters.append(OpenApiParameter(idempotency.HEADER, str, OpenApiParameter.HEADER))
        if gives is bytes:
            success: dict[Any, Any] = {(status, "*/*"): bytes}
        else:
            success = {status if gives else 204: gives(many=True) if paged else gives}
        return extend_schema(
            operation_id=name,
            summary=name.replace("_", " ").capitalize(),
            request=takes,
            parameters=parameters,
            responses=success | {"4XX": ErrorSerializer},
        )(view_method)

    return decorate


def _valid(shape: Shape | None, data: Any) -> dict[str, Any]:
    if shape is None:
        return {}
    parsed = shape(data=data)
    parsed.is_valid(raise_exception=True)
    # A misspelt option must not pass for one that was left out.
    if unknown := sorted(set(data) - set(parsed.fields) - {"cursor", "limit"}):
        raise serializers.ValidationError({unknown[0]: "There is no such field."})
    return dict(parsed.validated_data)
