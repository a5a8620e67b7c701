import socket
from typing import Any

from core.errors import InputError
from webapp.command import InstallationCommand
from webapp.jobs import presence


class Command(InstallationCommand):
    help = "List this machine's live workers, and fail if it has none. A container's health check."

    def handle(self, **options: Any) -> str:
        here = presence.alive().filter(name__contains=f"@{socket.gethostname()}:")
        if not here:
            raise InputError("No worker on this machine has been heard from lately.")
        return "\n".join(worker.name for worker in here)
