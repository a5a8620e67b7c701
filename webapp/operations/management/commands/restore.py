from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from core.errors import InputError
from webapp.accounts.actor import OPERATOR
from webapp.operations.backup.restoring import restore


class Command(BaseCommand):
    help = "Load a backup into an installation that has no users yet, on SQLite or PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        try:
            head = restore(OPERATOR, file)
        except OSError as error:
            raise InputError(f"{file} cannot be restored: {error.strerror}.") from error
        return f"Restored {file}. All {head.position:,} rows of its audit log are intact."
