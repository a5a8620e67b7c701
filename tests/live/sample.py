"""A matched project to break things around."""

import io

from core import synthetic
from webapp.tables.services import add_upload


def people_csv(rows, seed=1):
    return synthetic.people(rows, seed).frame.write_csv().encode()


def upload(actor, project, content, **options):
    return add_upload(actor, project, io.BytesIO(content), "people.csv", preview=False, **options)
