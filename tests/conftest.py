import io
import shutil

import pytest
from django.conf import settings
from django.test import Client

from webapp.accounts.actor import SYSTEM, Actor, Interface
from webapp.accounts.models import User
from webapp.jobs import runner
from webapp.jobs.models import Job, State
from webapp.projects.models import Role
from webapp.projects.services import create_project

pytest.register_assert_rewrite("tests.live")
pytest_plugins = ["tests.live.fixtures"]


@pytest.fixture
def project(db):
    yield create_project(SYSTEM, "Customers")
    # The next test's project may get the same id.
    shutil.rmtree(settings.DATA_DIR / "files" / "projects", ignore_errors=True)


def member(project, username, role):
    user = User.objects.create(username=username)
    project.memberships.create(user=user, role=role)
    return user


@pytest.fixture
def admin(db):
    """A site admin, and so an admin of every project."""
    return User.objects.create(username="admin", is_admin=True)


@pytest.fixture
def project_admin(project):
    return member(project, "owner", Role.ADMIN)


@pytest.fixture
def steward(project):
    return member(project, "steward", Role.STEWARD)


@pytest.fixture
def viewer(project):
    return member(project, "viewer", Role.VIEWER)


@pytest.fixture
def outsider(project):
    """The admin of another project."""
    return member(create_project(SYSTEM, "Suppliers"), "outsider", Role.ADMIN)


@pytest.fixture
def actor(steward):
    return Actor(steward, Interface.BROWSER)


@pytest.fixture
def sign_in(db):
    def signed_in(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def run_jobs(db):
    """Run queued jobs (of the kinds named, or all) in this process until none is left."""

    def run(*kinds):
        queued = Job.objects.filter(state=State.QUEUED).order_by("id")
        if kinds:
            queued = queued.filter(kind__in=kinds)
        while task := next(filter(None, (runner.claim(job.pk) for job in queued.all())), None):
            runner.perform(task)

    return run


@pytest.fixture
def import_table(project, actor, run_jobs):
    """Import CSV text or a frame as a new table, or into `source`. Returns the source."""
    from webapp.tables.services import add_upload

    def run(table, name="people.csv", **options):
        text = table if isinstance(table, str) else table.write_csv()
        content = io.BytesIO(text.encode())
        upload = add_upload(actor, project, content, name, preview=False, **options)
        run_jobs("tables.import")
        upload.refresh_from_db()
        assert upload.status == "imported", upload.job.error
        return upload.source

    return run


@pytest.fixture
def match_tables(project, actor, import_table, run_jobs):
    """Import tables by name, confirm them with no targets, and match. Returns the sources."""
    from webapp.jobs.services import cancel
    from webapp.mappings import services as mappings

    def run(key=("id",), **tables):
        sources = [import_table(table, f"{name}.csv") for name, table in tables.items()]
        for source in sources:
            cancel(actor, source.mapping.job)
            mappings.choose_key(actor, source, key)
            mappings.confirm(actor, source)
        run_jobs("runs.match", "runs.refit")
        return list(project.sources.all())

    return run
