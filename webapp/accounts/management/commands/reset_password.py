from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from core.errors import InputError
from webapp.accounts import services
from webapp.accounts.actor import OPERATOR
from webapp.accounts.models import User
from webapp.command import InstallationCommand


class Command(InstallationCommand):
    help = "End a user's password and sessions, and print a one-time link that sets a new one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> str:
        user = User.objects.filter(username=User.normalize_username(username)).first()
        if user is None:
            raise InputError(f"There is no user called {username}.")
        path = services.reset_password(OPERATOR, user)
        return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + path
