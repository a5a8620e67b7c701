"""A POST sent again with the same Idempotency-Key gets the first reply, and does nothing."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import QueryDict
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from core.errors import InputError
from webapp.accounts.models import User
from webapp.api.errors import Conflict
from webapp.api.models import Receipt
from webapp.projects.models import Project

HEADER = "Idempotency-Key"
LIFETIME = timedelta(hours=24)


def once(
    request: Request, user: User, project: Project | None, act: Callable[[], Response]
) -> Response:
    key = request.headers.get(HEADER)
    if not key:
        return act()
    if len(key) > 255 or not key.isprintable():
        raise InputError(f"An {HEADER} has at most 255 printable characters.")
    digest = _digest(request)
    # The receipt commits with the change. A twin that arrives meanwhile waits on its unique index.
    with transaction.atomic():
        Receipt.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
        receipt, first = Receipt.objects.get_or_create(
            user=user, key=key, defaults={"project": project, "request_digest": digest}
        )
        if first:
            response = act()
            headers = {name: text for name, text in response.items() if name == "Location"}
            reply = {"status": response.status_code, "headers": headers, "data": response.data}
            receipt.reply = json.dumps(reply, cls=JSONEncoder)
            receipt.save(update_fields=["reply"])
            return response
    if receipt.request_digest != digest:
        raise Conflict(f"That {HEADER} has been used for a different request.")
    response = Response(**json.loads(receipt.reply))
    response["Idempotent-Replayed"] = "true"
    return response


def _digest(request: Request) -> str:
    """Of the parsed request, since a multipart body has new boundaries each time it is sent."""
    data: Any = request.data
    content = dict(data.lists()) if isinstance(data, QueryDict) else data
    text = json.dumps([request.get_full_path(), content], sort_keys=True, default=_file_digest)
    return hashlib.sha256(text.encode()).hexdigest()


def _file_digest(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return f"{file.name} {digest.hexdigest()}"
