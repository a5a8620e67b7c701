from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.errors import InputError
from webapp.accounts.actor import OPERATOR
from webapp.command import InstallationCommand
from webapp.operations.backup.saving import back_up


class Command(InstallationCommand):
    help = "Save the database and the stored files to one zip file. The server may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        try:
            back_up(OPERATOR, file)
        except OSError as error:
            raise InputError(f"{file} cannot be written: {error.strerror}.") from error
        return f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB)."
