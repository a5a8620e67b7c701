"""Site admins invite, change and deactivate users."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.errors import InputError
from webapp.accounts import services
from webapp.accounts.access import admin_view
from webapp.accounts.actor import Actor
from webapp.accounts.forms import InviteForm
from webapp.accounts.models import User


@admin_view
@never_cache
def users(request: HttpRequest) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        return _show_link(request, *services.invite(Actor.of(request), **form.cleaned_data))
    return render(request, "accounts/users.html", {"form": form, "people": User.objects.all()})


@admin_view
@require_POST
def change(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    wanted = {"is_admin": user.is_admin, "is_active": user.is_active}
    wanted |= {flag: request.POST[flag] == "yes" for flag in wanted if flag in request.POST}
    services.change_user(Actor.of(request), user, **wanted)
    return redirect("accounts:users")


@admin_view
@require_POST
@never_cache
def reset_password(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id)
    if user == request.user:
        raise InputError("Change your own password from your menu.")
    return _show_link(request, user, services.reset_password(Actor.of(request), user))


def _show_link(request: HttpRequest, person: User, path: str) -> HttpResponse:
    link = request.build_absolute_uri(path)
    context = {"person": person, "link": link, "days": services.LINK_LIFETIME.days}
    return render(request, "accounts/link.html", context)
