import pytest
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import User
from webapp.apikeys.models import ApiKey
from webapp.apikeys.services import authenticate, create_key
from webapp.audit.models import Event


def test_a_key_is_shown_once_and_stored_only_as_a_digest(sign_in, project, steward):
    client, url = sign_in(steward), reverse("apikeys:list")

    token = client.post(url, {"name": "sync", "project": project.pk, "days": 30}).context["token"]

    key = authenticate(token)
    assert (key.user, key.project, key.can_write) == (steward, project, False)
    assert token not in client.get(url).text
    assert token not in str([*ApiKey.objects.values(), *Event.objects.values()])
    assert authenticate(token[:-1]) is None


def test_a_key_cannot_be_made_for_another_project(sign_in, project, outsider):
    fields = {"name": "sync", "project": project.pk, "days": 30}

    page = sign_in(outsider).post(reverse("apikeys:list"), fields)

    assert page.context["token"] is None


@pytest.mark.parametrize(
    "end",
    [
        lambda: ApiKey.objects.update(expires_at=timezone.now()),
        lambda: User.objects.update(is_active=False),
    ],
)
def test_a_key_ends_with_its_term_or_its_user(actor, end):
    _, token = create_key(actor, "sync")

    end()

    assert authenticate(token) is None


def test_only_its_owner_or_a_site_admin_revokes_a_key(sign_in, actor, steward, viewer, admin):
    for user, revoked in ((viewer, False), (steward, True), (admin, True)):
        key, token = create_key(actor, "sync")

        sign_in(user).post(reverse("apikeys:revoke", args=[key.pk]))

        assert (authenticate(token) is None) == revoked
