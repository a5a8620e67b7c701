from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.accounts.access import user_of
from webapp.accounts.actor import Actor
from webapp.accounts.models import User
from webapp.apikeys import services
from webapp.apikeys.forms import KeyForm
from webapp.apikeys.models import ApiKey


@never_cache
def key_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = KeyForm(user, request.POST or None)
    token = None
    if form.is_valid():
        _, token = services.create_key(Actor.of(request), **form.cleaned_data)
        form = KeyForm(user)
    context = {"keys": _keys_managed_by(user), "form": form, "token": token}
    return render(request, "apikeys/list.html", context)


@require_POST
def revoke(request: HttpRequest, key_id: int) -> HttpResponse:
    key = get_object_or_404(_keys_managed_by(user_of(request)), pk=key_id)
    services.revoke_key(Actor.of(request), key)
    return redirect("apikeys:list")


def _keys_managed_by(user: User) -> QuerySet[ApiKey]:
    keys = ApiKey.objects.select_related("user", "project")
    return keys if user.is_admin else keys.filter(user=user)
