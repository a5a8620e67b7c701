import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.audit import chain
from webapp.audit import log as audit
from webapp.audit.models import Event
from webapp.command import table_names
from webapp.jobs import presence
from webapp.operations.backup import FORMAT, MANIFEST, tables

_NEWER = "The backup was made by a newer Matchdesk. Upgrade this one first."


def restore(actor: Actor, source: Path) -> chain.Head:
    """Load a backup, of this release or an earlier one, into an installation not yet in use."""
    if Event._meta.db_table in table_names() and Event.objects.exists():
        raise InputError(
            "This installation is in use, and a restore would overwrite it. "
            "Restore into a new data folder or database."
        )
    try:
        with ZipFile(source) as archive:
            manifest = _read_manifest(archive)
            _load(archive, manifest)
    except (BadZipFile, zlib.error, KeyError) as error:
        raise InputError(f"{source} is damaged, or is not a Matchdesk backup.") from error
    except (DataError, IntegrityError) as error:
        raise InputError(f"The database refused the backup's rows: {error}") from error
    call_command("migrate", verbosity=0, skip_checks=True)
    presence.retire("")
    audit.record(actor, "backup.restored", after={"file": source.name, "made": manifest["made_at"]})
    return chain.verify(chain.Head.parse(manifest["audit_head"]))


def _read_manifest(archive: ZipFile) -> dict[str, Any]:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(_NEWER)
    return manifest


def _load(archive: ZipFile, manifest: dict[str, Any]) -> None:
    executor = MigrationExecutor(connection)
    applied = [(app, name) for app, name in manifest["migrations"]]
    if not set(applied) <= set(executor.loader.graph.nodes):
        raise InputError(_NEWER)
    executor.migrate(list(dict(applied).items()))  # to each app's last migration at the time
    models = executor.loader.project_state(applied).apps

    if connection.vendor == "sqlite":  # indexes that outgrow its 2 MB are written many times
        connection.cursor().execute("PRAGMA cache_size = -200000")
    # A name always stands for the same content.
    missing = [name for name in manifest["files"] if not default_storage.exists(name)]
    try:
        with ThreadPoolExecutor(1) as background, transaction.atomic():
            files = background.submit(_store_files, archive, missing)
            for label, description in manifest["tables"].items():
                model = models.get_model(label)
                # A server that is already running has noted its workers, and a first admin's link.
                if (leftovers := model._base_manager.all()).exists():
                    leftovers._raw_delete(leftovers.db)
                with archive.open(f"tables/{label}.jsonl") as lines:
                    tables.load(model, lines, **description)
            files.result()  # rows may name only what is stored
    except BaseException:
        for name in missing:
            default_storage.delete(name)
        raise


def _store_files(archive: ZipFile, names: list[str]) -> None:
    for name in names:
        with archive.open(f"files/{name}") as member:
            default_storage.save(name, member)
