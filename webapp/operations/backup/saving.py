import json
import os
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from core.errors import InputError
from webapp import storage
from webapp.accounts.actor import Actor
from webapp.audit import chain
from webapp.audit import log as audit
from webapp.operations.backup import FORMAT, MANIFEST, tables
from webapp.snapshot import snapshot

ATTEMPTS = 20


def back_up(actor: Actor, destination: Path) -> None:
    """Save the installation as it was at one moment, without holding anyone up."""
    if destination.exists():
        raise InputError(f"{destination} exists already. Choose another name.")
    # Only its owner can read a temporary file, and it takes the real name only when it is whole.
    with tempfile.NamedTemporaryFile(dir=destination.parent, delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(MANIFEST, json.dumps(_save_all(archive)))
            draft.flush()
            os.fsync(draft)
            Path(draft.name).rename(destination)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    audit.record(actor, "backup.made", after={"file": destination.name})


def _save_all(archive: ZipFile) -> dict[str, Any]:
    """Files are stored before a row names them, and deleted only after no row does.

    So a snapshot's files are among those listed just before and just after it is taken. If one of
    them goes before it is copied, a new snapshot is taken; what has been copied is kept.
    """
    for _ in range(ATTEMPTS):
        files = set(storage.names_under(""))
        with snapshot():
            head = chain.head()  # the first read fixes the snapshot
            files |= set(storage.names_under(""))
            if _save_files(archive, files):
                return {
                    "format": FORMAT,
                    "made_at": timezone.now().isoformat(),
                    "audit_head": str(head),
                    "files": sorted(files),
                    **_save_tables(archive),
                }
    raise InputError("Stored files changed faster than they could be copied. Try again.")


def _save_files(archive: ZipFile, names: set[str]) -> bool:
    saved, complete = set(archive.namelist()), True
    for name in sorted(name for name in names if f"files/{name}" not in saved):
        try:
            with default_storage.open(name) as source:
                _save_file(archive, f"files/{name}", source)
        except FileNotFoundError:
            complete = False
    return complete


def _save_file(archive: ZipFile, name: str, source: IO[bytes]) -> None:
    """Deflate is slowest where it gains least, so only what shrinks to a third gets it."""
    start = source.read(2**17)
    shrinks = 3 * len(zlib.compress(start, 1)) < len(start)
    with archive.open(name if shrinks else ZipInfo(name), "w", force_zip64=True) as member:
        member.write(start)
        shutil.copyfileobj(source, member)


def _save_tables(archive: ZipFile) -> dict[str, Any]:
    """The schema is the database's, not the code's, so a backup can precede a `migrate`."""
    loader = MigrationLoader(connection)
    ours = {app.split(".")[1] for app in settings.INSTALLED_APPS if app.startswith("webapp.")}
    applied = sorted(node for node in loader.applied_migrations if node[0] in ours)
    described = {}
    for model in loader.project_state(applied).apps.get_models(include_auto_created=True):
        if model._meta.app_label in ours:
            label = model._meta.label_lower
            with archive.open(f"tables/{label}.jsonl", "w", force_zip64=True) as member:
                described[label] = tables.dump(model, member)
    return {"migrations": applied, "tables": described}
