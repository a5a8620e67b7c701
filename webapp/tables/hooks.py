"""What other apps do when tables change. They add their functions in `AppConfig.ready`.

Each is called inside the transaction that makes the change.
"""

from collections.abc import Callable, Sequence

from webapp.accounts.actor import Actor
from webapp.projects.models import Project
from webapp.tables.models import Source, Upload

after_import: list[Callable[[Actor, Source, Upload], object]] = []

# Given the erased records' keys. Whatever holds their values must be deleted or rebuilt.
after_erasure: list[Callable[[Actor, Project, Sequence[int]], object]] = []
