"""Where an installation keeps its code, its data and its secret key."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import dj_database_url

from core.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
_IN_CHECKOUT = not (_PACKAGE / "templates").exists()

# A wheel carries templates/ and static/ inside the package.
ASSETS = _PACKAGE.parent if _IN_CHECKOUT else _PACKAGE


def data_folder() -> Path:
    default = _PACKAGE.parent / "data" if _IN_CHECKOUT else Path.home() / ".matchdesk"
    folder = Path(os.environ.get("MATCHDESK_DATA_DIR") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in ("files", "scratch", "broker"):
            (folder / part).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"The data folder {folder} cannot be made: {error.strerror}.") from error
    return folder


def postgresql(url: str) -> dict[str, Any]:
    from psycopg import IsolationLevel

    with suppress(ValueError):
        database = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
        if database["ENGINE"] == "django.db.backends.postgresql":
            options = {
                "connect_timeout": 10,  # psycopg would hold a request for 130 seconds
                # Our locks rely on each statement seeing what was committed before it.
                "isolation_level": IsolationLevel.READ_COMMITTED,
            }
            return {**database, "OPTIONS": options | database.get("OPTIONS", {})}
    raise InputError(
        "DATABASE_URL must look like postgres://user:password@host/name, with any special "
        "characters in the password percent-encoded. For SQLite, leave it unset."
    )


def public_url() -> str:
    url = os.environ.get("MATCHDESK_URL", "").strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://[^/?#@\s]+", url):
        raise InputError(
            "MATCHDESK_URL must look like https://matchdesk.example.com, with no path."
        )
    return url


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Of several processes that start together, the first to link decides the key.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
