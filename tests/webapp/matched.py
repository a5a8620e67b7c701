"""Fixtures for a project that has been matched. The conftest files that need them import them."""

from dataclasses import dataclass
from functools import cache

import polars as pl
import pytest

from core.synthetic import people
from webapp.accounts.actor import Actor, Interface
from webapp.accounts.models import User
from webapp.entities.selectors import crosswalk, living
from webapp.projects.models import Project, Role
from webapp.runs.services import start_match

__all__ = ["colleague", "match", "matched", "refit"]


@cache
def customers():
    """240 messy rows with an `id`, and each row's true entity."""
    sample = people(240, seed=1)
    ids = pl.Series("id", [f"C{row:04}" for row in range(240)])
    return sample.frame.insert_column(0, ids), sample.entity


@dataclass
class Result:
    project: Project

    @property
    def homes(self):
        """The entity of each record."""
        return dict(crosswalk(self.project).iter_rows())

    def members(self, number):
        return sorted(key for key, home in self.homes.items() if home == number)

    def entities(self, size):
        """The numbers of those with at least this many records, surest first."""
        found = living(self.project).filter(size__gte=size).order_by("doubt", "size", "number")
        return list(found.values_list("number", flat=True))

    def strangers(self, count):
        """Records that match nothing."""
        alone = living(self.project).filter(size=1).order_by("doubt", "number")[:count]
        return sorted(entity.anchor for entity in alone)


@pytest.fixture
def refit(run_jobs):
    return lambda: run_jobs("runs.match", "runs.refit")


@pytest.fixture
def match(actor, project, refit):
    def run(**options):
        job = start_match(actor, project, **options)
        refit()
        job.refresh_from_db()
        assert job.state == "done", job.error
        return job

    return run


@pytest.fixture
def matched(project, import_table, match):
    import_table(customers()[0])
    match()
    return Result(project)


@pytest.fixture
def colleague(project):
    """A second steward, as an actor."""
    user = User.objects.create(username="colleague")
    project.memberships.create(user=user, role=Role.STEWARD)
    return Actor(user, Interface.BROWSER)
