from datetime import timedelta

from axes.utils import reset as unlock
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from core.errors import InputError
from webapp.accounts.actor import Actor, Interface
from webapp.accounts.models import Link, User
from webapp.accounts.tokens import digest_of, new_token
from webapp.audit import log as audit

LINK_LIFETIME = timedelta(days=3)


def find_link(token: str) -> Link | None:
    return Link.objects.filter(digest=digest_of(token), expires_at__gt=timezone.now()).first()


@transaction.atomic
def first_admin_link() -> str | None:
    """The path that creates the first admin, while there is none."""
    return None if User.objects.filter(is_admin=True).exists() else _issue_link(None)


@transaction.atomic
def invite(actor: Actor, username: str, name: str = "", is_admin: bool = False) -> tuple[User, str]:
    """Create a user, and the path at which they choose a password."""
    user = User(username=User.normalize_username(username), name=name, is_admin=is_admin)
    user.set_unusable_password()
    user.save()
    after = {"username": user.username, "site admin": is_admin}
    audit.record(actor, "user.invited", subject=user, after=after)
    return user, _issue_link(user)


@transaction.atomic
def reset_password(actor: Actor, user: User) -> str:
    """End the user's password and sessions, and give the path at which they choose a new one."""
    if not user.is_active:
        raise InputError(f"{user} is deactivated.")
    _end_password(user)
    audit.record(actor, "user.password_reset", subject=user, after={"username": user.username})
    return _issue_link(user)


@transaction.atomic
def redeem_link(link: Link, user: User) -> None:
    """Use the link up. `user` is its user, or the first admin, with a new password set."""
    used, _ = Link.objects.filter(pk=link.pk).delete()
    if not used:
        raise InputError("This link has just been used.")
    actor = Actor(user, Interface.BROWSER)
    if link.user is None:
        user.is_admin = True
        user.save()
        after = {"username": user.username, "site admin": True}
        audit.record(actor, "user.created", subject=user, after=after)
    save_password(actor, user)
    unlock(username=user.username)


@transaction.atomic
def save_password(actor: Actor, user: User) -> None:
    user.save(update_fields=["password"])
    user.links.all().delete()
    audit.record(actor, "user.password_set", subject=user)


@transaction.atomic
def change_user(actor: Actor, user: User, *, is_admin: bool, is_active: bool) -> None:
    admins = User.objects.select_for_update().filter(is_admin=True, is_active=True)
    if list(admins) == [user] and not (is_admin and is_active):
        raise InputError(f"{user} is the only site admin. Appoint another first.")
    before = {"username": user.username, "site admin": user.is_admin, "active": user.is_active}
    after = {"username": user.username, "site admin": is_admin, "active": is_active}
    user.is_admin, user.is_active = is_admin, is_active
    user.save(update_fields=["is_admin", "is_active"])
    if not is_active:
        # For good: reactivating someone must not revive what was on their old laptop.
        _end_password(user)
        user.api_keys.filter(revoked_at=None).update(revoked_at=timezone.now())
    audit.record(actor, "user.changed", subject=user, before=before, after=after)


def _end_password(user: User) -> None:
    """Sessions are tied to the password, and end with it."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    user.links.all().delete()


def _issue_link(user: User | None) -> str:
    token = new_token()
    Link.objects.filter(user=user).delete()
    Link.objects.create(
        digest=digest_of(token), user=user, expires_at=timezone.now() + LINK_LIFETIME
    )
    return reverse("accounts:welcome", args=[token])
