"""Paging by position, so that a page costs the same anywhere in a million rows."""

from collections.abc import Callable, Sequence
from typing import Any

from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

DEFAULT_ROWS = 100
MOST_ROWS = 1000
LARGEST = 2**63 - 1


class PageQuery(serializers.Serializer):
    cursor = serializers.IntegerField(
        min_value=0, max_value=LARGEST, default=0, help_text="Follow `next` instead of setting it."
    )
    limit = serializers.IntegerField(min_value=1, max_value=MOST_ROWS, default=DEFAULT_ROWS)


class CursorPaging(BasePagination):
    def paginate(
        self,
        request: Request,
        fetch: Callable[[int, int], Sequence[Any]],
        position: Callable[[Any], int],
    ) -> Sequence[Any]:
        """`fetch(cursor, count)` gives the first rows whose `position` is past the cursor."""
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        limit = query.validated_data["limit"]
        rows = fetch(query.validated_data["cursor"], limit + 1)
        self.next = None
        if len(rows) > limit:
            here = request.build_absolute_uri()
            self.next = replace_query_param(here, "cursor", position(rows[limit - 1]))
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        following = {"type": "string", "nullable": True, "description": "The next page's address."}
        properties = {"results": schema, "next": following}
        return {"type": "object", "required": list(properties), "properties": properties}
