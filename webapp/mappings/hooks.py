"""What other apps do when mappings change. They add their functions in `AppConfig.ready`."""

from collections.abc import Callable

from webapp.accounts.actor import Actor
from webapp.projects.models import Project

# Called in the transaction of a confirmation or import that leaves every table confirmed.
when_ready: list[Callable[[Actor, Project], object]] = []
