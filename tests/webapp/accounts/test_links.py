import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from core.errors import InputError
from webapp.accounts import services
from webapp.accounts.actor import SYSTEM, Actor, Interface
from webapp.accounts.models import Link, User
from webapp.apikeys.services import authenticate, create_key
from webapp.audit.models import Event

PASSWORD = "correct horse battery"


def choose_password(link, password=PASSWORD, **fields):
    boxes = dict.fromkeys(["password1", "password2", "new_password1", "new_password2"], password)
    return Client().post(link, boxes | fields)


def test_the_first_link_creates_one_admin(db):
    replaced, link = services.first_admin_link(), services.first_admin_link()

    assert choose_password(replaced, username="early").status_code == 404
    assert choose_password(link, username="Ada").status_code == 302
    assert choose_password(link, username="late").status_code == 404

    ada = User.objects.get()
    assert (ada.username, ada.is_admin, ada.check_password(PASSWORD)) == ("ada", True, True)
    assert services.first_admin_link() is None


def test_a_weak_password_is_refused_and_leaves_the_link_usable(db):
    user, link = services.invite(SYSTEM, "noor")

    assert "too short" in choose_password(link, "short").text
    assert choose_password(link).status_code == 302

    user.refresh_from_db()
    assert user.check_password(PASSWORD)
    assert not user.is_admin


def test_a_link_is_stored_nowhere(db):
    token = services.invite(SYSTEM, "noor")[1].split("/")[-2]

    assert token not in str([*Link.objects.values(), *Event.objects.values()])


def test_a_link_expires(db):
    _, link = services.invite(SYSTEM, "noor")
    Link.objects.update(expires_at=timezone.now())

    assert choose_password(link).status_code == 404


def test_deactivation_ends_links_sessions_and_keys_for_good(sign_in):
    user, link = services.invite(SYSTEM, "noor")
    session, (_, key) = sign_in(user), create_key(Actor(user, Interface.BROWSER), "sync")

    for is_active in (False, True):
        services.change_user(SYSTEM, user, is_admin=False, is_active=is_active)

    assert choose_password(link).status_code == 404
    assert session.get("/").status_code == 302
    assert authenticate(key) is None


def test_a_username_is_taken_in_any_case(sign_in, admin):
    page = sign_in(admin).post(reverse("accounts:users"), {"username": "ADMIN"})

    assert "already exists" in page.text


def test_a_reset_ends_the_sessions_and_gives_a_new_link(sign_in, admin, steward):
    session = sign_in(steward)

    page = sign_in(admin).post(reverse("accounts:reset_password", args=[steward.pk]))

    assert session.get("/").status_code == 302
    assert choose_password(page.context["link"]).status_code == 302


def test_a_locked_out_admin_gets_a_link_from_the_command_line(admin):
    assert choose_password(call_command("reset_password", "Admin")).status_code == 302
    with pytest.raises(InputError, match="no user called"):
        call_command("reset_password", "nobody")


@pytest.mark.parametrize("flags", [(False, True), (True, False)])
def test_the_last_admin_stays(admin, flags):
    with pytest.raises(InputError, match="only site admin"):
        services.change_user(SYSTEM, admin, is_admin=flags[0], is_active=flags[1])
