from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from webapp.accounts.actor import Actor
from webapp.accounts.tokens import digest_of, new_token
from webapp.apikeys.models import ApiKey
from webapp.audit import log as audit
from webapp.projects.models import Project

PREFIX = "mdk_"  # lets secret scanners recognise a key


@transaction.atomic
def create_key(
    actor: Actor,
    name: str,
    *,
    can_write: bool = True,
    project: Project | None = None,
    days: int = 90,
) -> tuple[ApiKey, str]:
    """A key for the actor, and its token, which cannot be read again."""
    assert actor.user is not None
    token = PREFIX + new_token()
    key = actor.user.api_keys.create(
        name=name,
        digest=digest_of(token),
        hint=token[: len(PREFIX) + 4],
        can_write=can_write,
        project=project,
        expires_at=timezone.now() + timedelta(days=days),
    )
    after = {"name": name, "can write": can_write, "expires": key.expires_at}
    audit.record(actor, "key.created", project=project, subject=key, after=after)
    return key, token


@transaction.atomic
def revoke_key(actor: Actor, key: ApiKey) -> None:
    if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        before = {"name": key.name, "username": key.user.username}
        audit.record(actor, "key.revoked", project=key.project, subject=key, before=before)


def authenticate(token: str) -> ApiKey | None:
    key = ApiKey.objects.select_related("user").filter(digest=digest_of(token)).first()
    if key is None or key.revoked_at or key.expired or not key.user.is_active:
        return None
    # Writing on every request would make readers wait for the database's writer.
    if key.used_at is None or key.used_at < timezone.now() - timedelta(hours=1):
        ApiKey.objects.filter(pk=key.pk).update(used_at=timezone.now())
    return key
