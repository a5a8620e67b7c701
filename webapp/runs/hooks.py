"""Where other apps take part in a refit. They add their functions in `AppConfig.ready`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from webapp.projects.models import Project
from webapp.runs.models import Fit

if TYPE_CHECKING:
    from matching import Scores

# Called between scoring and clustering, outside any transaction.
revisers: list[Callable[[Project, "Scores"], "Scores"]] = []

# Called inside the transaction that makes the fit the current one.
after_fit: list[Callable[[Project, Fit], object]] = []
