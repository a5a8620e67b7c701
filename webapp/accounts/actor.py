from dataclasses import dataclass

from django.db import models
from django.http import HttpRequest

from webapp.accounts.models import User


class Interface(models.TextChoices):
    BROWSER = "browser"
    API = "api", "API"
    COMMAND_LINE = "command line"
    SYSTEM = "system"


@dataclass(frozen=True)
class Actor:
    """Who does something, and through which interface."""

    user: User | None
    interface: Interface

    @classmethod
    def of(cls, request: HttpRequest) -> "Actor":
        user = request.user
        return cls(user if isinstance(user, User) else None, Interface.BROWSER)


SYSTEM = Actor(None, Interface.SYSTEM)
OPERATOR = Actor(None, Interface.COMMAND_LINE)
