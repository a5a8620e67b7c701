from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from webapp.accounts.models import User

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest) -> User:
    """The signed-in user; the middleware has turned strangers away."""
    return cast(User, request.user)


def admin_view(view: View) -> View:
    """A page for site admins alone."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not user_of(request).is_admin:
            raise PermissionDenied("This page is for site admins.")
        return view(request, **kwargs)

    return guarded
