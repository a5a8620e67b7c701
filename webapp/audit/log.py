import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import Model

from webapp.accounts.actor import Actor
from webapp.audit import chain
from webapp.audit.models import Event, Mention


@transaction.atomic(savepoint=False)
def record(
    actor: Actor,
    action: str,
    *,
    project: Model | None = None,
    subject: Model | str = "",
    before: Mapping[str, Any] | None = None,
    after: Mapping[str, Any] | None = None,
    about: Iterable[str] = (),
) -> Event:
    """Write an audit row, in the transaction of the change that it describes.

    Rows can never be erased, so they name records ("record:12") and never hold cell values.
    """
    references = list(dict.fromkeys(about))
    details = {"before": dict(before or {}), "after": dict(after or {}), "about": references}
    event = Event.objects.create(
        user=actor.user,
        username=actor.user.username if actor.user else "",
        interface=actor.interface,
        action=action,
        project_id=project.pk if project else None,
        subject=subject if isinstance(subject, str) else f"{subject._meta.model_name}:{subject.pk}",
        details=json.dumps({k: v for k, v in details.items() if v}, cls=DjangoJSONEncoder),
    )
    Mention.objects.bulk_create(Mention(event=event, reference=name) for name in references)
    if connection.vendor == "sqlite":
        chain.seal()  # this transaction is already the only writer
    else:
        # Holding the chain's lock until the caller commits would make all writers queue for it.
        transaction.on_commit(chain.seal, robust=True)
    return event
