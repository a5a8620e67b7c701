from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from core.errors import InputError
from webapp import storage

PLAIN_TEXT = "text/plain; charset=utf-8"


def is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def redirect_back(request: HttpRequest) -> HttpResponse:
    previous = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(previous, {request.get_host()})
    return redirect(previous if ours else "projects:list")


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in user, unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # htmx would follow a redirect and put the sign-in page inside the current one.
        if is_htmx(request):
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED, headers={"HX-Refresh": "true"})
        return super().handle_no_permission(request, view_func)


class ShowInputErrors(MiddlewareMixin):
    """Shows the sentence of an InputError that a view did not catch, or of a full disk."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if storage.is_disk_full(error):
            return HttpResponse(storage.DISK_FULL, PLAIN_TEXT, HTTPStatus.INSUFFICIENT_STORAGE)
        if not isinstance(error, InputError):
            return None
        if is_htmx(request):
            return HttpResponseBadRequest(str(error), PLAIN_TEXT)
        messages.error(request, str(error))
        # A page that refers to itself and fails again would redirect for ever.
        if (
            request.method == "GET"
            and request.headers.get("Referer") == request.build_absolute_uri()
        ):
            return redirect("projects:list")
        return redirect_back(request)
