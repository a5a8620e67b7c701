import pytest

from webapp.mappings import services
from webapp.mappings.models import Mapping

PEOPLE = """\
cust_no,Vorname,surname,e-mail,zq_7,fax
C001,Maria,Okafor,maria@example.com,gold,555-0101
C002,James,Lindqvist,james@example.org,silver,555-0102
C003,Chen,Alvarez,chen@example.net,gold,555-0103
"""


@pytest.fixture(autouse=True)
def small_model(monkeypatch):
    monkeypatch.setenv("MATCHDESK_MAPPER_MODEL", "google/flan-t5-small")


@pytest.fixture
def people():
    return PEOPLE


@pytest.fixture
def upload(import_table, run_jobs):
    """Import a table and let its mapping be predicted. Returns the mapping."""

    def run(text=PEOPLE, **options):
        source = import_table(text, **options)
        run_jobs("mappings.predict")
        return Mapping.objects.get(source=source)

    return run


@pytest.fixture
def confirm(actor, run_jobs):
    def run(mapping, **corrections):
        if corrections:
            services.choose(actor, mapping.source, corrections)
        services.confirm(actor, mapping.source)
        run_jobs("mappings.learn")
        mapping.refresh_from_db()

    return run
