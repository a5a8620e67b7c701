"""The requests that a browser or a script sends, over one connection each."""

import json
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.live.stack import Stack
from webapp.accounts.models import User
from webapp.apikeys.services import create_key
from webapp.projects.models import Project

_CSRF = "x" * 32


class RefusedError(Exception):
    pass


class Client:
    """A path is taken from `root`, unless it begins with a slash."""

    def __init__(self, stack: Stack, root: str, headers: dict[str, str]) -> None:
        self.server = HTTPConnection(urlsplit(stack.url).netloc)
        self.root, self.headers = root, headers

    def get(self, path: str) -> bytes:
        return self._send("GET", path, None, {})

    def _send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        address = path if path.startswith("/") else self.root + path
        self.server.request(method, address, body, self.headers | headers)
        reply = self.server.getresponse()
        content = reply.read()
        if reply.status >= 400:
            raise RefusedError(f"{address}: {reply.status} {content[:300]!r}")
        return content


class Browser(Client):
    def __init__(self, stack: Stack, project: Project, user: User | None = None) -> None:
        session = f"{settings.SESSION_COOKIE_NAME}={stack.session_of(user or stack.admin)}"
        headers = {"Cookie": f"{session}; csrftoken={_CSRF}", "X-CSRFToken": _CSRF}
        super().__init__(stack, project.get_absolute_url(), headers)

    def post(self, path: str, file: bytes | None = None, **form: object) -> bytes:
        form |= {"file": ContentFile(file, "people.csv")} if file else {}
        body = encode_multipart(BOUNDARY, form)
        return self._send("POST", path, body, {"Content-Type": MULTIPART_CONTENT})


class Api(Client):
    def __init__(self, stack: Stack, project: Project) -> None:
        headers = {"Authorization": f"Bearer {create_key(stack.actor, 'benchmark')[1]}"}
        super().__init__(stack, f"/api/v1/projects/{project.pk}/", headers)

    def post(self, path: str, file: bytes | None = None, **fields: object) -> Any:
        body, kind = file or json.dumps(fields).encode(), "text/csv" if file else "application/json"
        return json.loads(self._send("POST", path, body, {"Content-Type": kind}))
