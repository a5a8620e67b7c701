"""Signing in, and a user's own password."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.accounts import services
from webapp.accounts.access import user_of
from webapp.accounts.actor import Actor, Interface
from webapp.accounts.forms import FirstAdminForm
from webapp.accounts.models import User
from webapp.audit import log as audit

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"set_up": User.objects.exists()}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        _sign_in(self.request, form.get_user())
        return redirect(self.get_success_url())

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        # Only real names are kept: people type their password into the wrong box.
        user = User.objects.filter(username=typed_username(self.request)).first()
        if user and not getattr(self.request, "axes_locked_out", False):
            after = {"username": user.username, "address": self.request.META.get("REMOTE_ADDR")}
            stranger = Actor(None, Interface.BROWSER)
            audit.record(stranger, "user.sign_in_failed", subject=user, after=after)
        return super().form_invalid(form)


def typed_username(request: HttpRequest, credentials: object = None) -> str:
    """What the throttle counts by. Another spelling of a name earns no more guesses."""
    typed = request.POST.get("username", "").replace("\0", "")[:150]
    return User.normalize_username(typed.strip())


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    audit.record(Actor.of(request), "user.signed_out", subject=user_of(request))
    auth.logout(request)
    return redirect("accounts:sign_in")


@login_not_required
@never_cache
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    link = services.find_link(token)
    if link is None:
        return render(request, "accounts/welcome.html", status=404)
    data = request.POST or None
    form = SetPasswordForm(link.user, data) if link.user else FirstAdminForm(data)
    if not form.is_valid():
        return render(request, "accounts/welcome.html", {"form": form, "link": link})
    user = form.save(commit=False)
    services.redeem_link(link, user)
    _sign_in(request, user)
    return redirect("projects:list")


def password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(user_of(request), request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    user = form.save(commit=False)
    services.save_password(Actor.of(request), user)
    auth.update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed. Your other sessions have ended.")
    return redirect("projects:list")


def _sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, PASSWORD_BACKEND)
    after = {"address": request.META.get("REMOTE_ADDR")}
    audit.record(Actor.of(request), "user.signed_in", subject=user, after=after)
