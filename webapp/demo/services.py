import io

from django.db import transaction

from webapp.accounts.actor import Actor
from webapp.projects.models import Project
from webapp.projects.services import create_project
from webapp.runs.services import change_settings
from webapp.tables.services import add_upload

NAME = "Demo: two contact lists"


def create_demo(actor: Actor) -> Project:
    """The files go the way that a user's do: through import and mapping to a first result."""
    from webapp.demo.contacts import contact_exports  # the generator is slow to import

    files = contact_exports()
    with transaction.atomic():
        project = create_project(actor, NAME)
        change_settings(actor, project, within=True)  # each list has duplicates of its own
        for name, content in files.items():
            add_upload(actor, project, io.BytesIO(content), name, preview=False, match_at_once=True)
    return project
