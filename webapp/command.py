from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import OperationalError, connection

from core.errors import InputError


def table_names() -> list[str]:
    try:
        return connection.introspection.table_names()
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The database cannot be opened: {cause}") from error


class InstallationCommand(BaseCommand):
    """A command for an installation that exists. Pointed at the wrong place, it says so."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        if not table_names():
            raise InputError(
                f"Matchdesk has not been started on this database yet. The data folder is "
                f"{settings.DATA_DIR}; are MATCHDESK_DATA_DIR and DATABASE_URL as you meant?"
            )
        return super().execute(*args, **options)
