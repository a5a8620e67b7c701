from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from webapp.audit.models import Event

PASSWORD = "correct horse battery"


@pytest.fixture(autouse=True)
def with_password(steward):
    steward.set_password(PASSWORD)
    steward.save()


def attempt(username="steward", password=PASSWORD, address="127.0.0.1", **fields):
    data = {"username": username, "password": password, **fields}
    return Client(REMOTE_ADDR=address).post(reverse("accounts:sign_in"), data)


def test_the_case_of_a_username_does_not_matter():
    assert attempt(" Steward ").url == "/"
    assert Event.objects.get(action="user.signed_in").username == "steward"


def test_five_wrong_guesses_lock_that_name_at_that_address_for_a_while():
    for spelling in ("steward", "Steward", "STEWARD", " steward", "stewarD"):
        attempt(spelling, "guess")

    assert attempt().status_code == 429
    assert attempt(address="192.0.2.7").status_code == 302

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert attempt().status_code == 302


def test_a_password_typed_as_the_username_is_not_logged():
    attempt(PASSWORD, "")
    attempt(password="guess")

    failure = Event.objects.get(action="user.sign_in_failed")
    assert failure.after["username"] == "steward"
    assert failure.user is None


def test_signing_in_never_leads_to_another_site():
    assert attempt(next="https://example.com/").url == "/"
    assert attempt(next="/keys/").url == "/keys/"


def test_a_form_without_its_csrf_token_is_refused():
    client = Client(enforce_csrf_checks=True)

    response = client.post(
        reverse("accounts:sign_in"), {"username": "steward", "password": PASSWORD}
    )

    assert response.status_code == 403


def test_a_new_password_ends_the_other_sessions(sign_in, steward):
    here, elsewhere = sign_in(steward), sign_in(steward)
    new = "another long phrase"

    here.post(
        reverse("accounts:password"),
        {"old_password": PASSWORD, "new_password1": new, "new_password2": new},
    )

    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert attempt(password=new).status_code == 302


def test_signing_out(sign_in, steward):
    client = sign_in(steward)

    client.post(reverse("accounts:sign_out"))

    assert client.get("/").url.startswith(reverse("accounts:sign_in"))
    assert client.get("/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
