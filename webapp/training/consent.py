"""An admin consents to one server, one model and certain columns. If any changes, it lapses."""

import hashlib
import json
from collections.abc import Iterable, Mapping

from matching.augment.policy import Policy
from matching.augment.privacy import impersonal_columns
from matching.augment.server import Server
from webapp.projects.models import Project
from webapp.runs.inputs import tables
from webapp.tables import records
from webapp.tables.models import Record
from webapp.training.models import Training, Wording

SAMPLE_ROWS = 500


def terms(server: Server, policy: Policy) -> str:
    columns = {source: sorted(names) for source, names in policy.columns.items() if names}
    stated = json.dumps([server.url, server.model, columns], sort_keys=True)
    return hashlib.sha256(stated.encode()).hexdigest()


def saved_policy(project: Project) -> Policy:
    """A table that no admin has seen sends nothing."""
    wordings = Wording.objects.filter(source__project=project).exclude(sent_columns__isnull=True)
    return Policy(
        columns={str(wording.pk): wording.sent_columns or [] for wording in wordings},
        attributes={str(wording.pk): wording.attributes for wording in wordings},
        threshold=Training.of(project).threshold,
    )


def proposed_policy(project: Project) -> Policy:
    """The saved one, with the impersonal columns of any table that has no choice yet."""
    policy = saved_policy(project)
    proposed = {
        str(source.pk): impersonal_columns(records.sample(source, SAMPLE_ROWS))
        for source in tables(project)
        if str(source.pk) not in policy.columns
    }
    return Policy({**policy.columns, **proposed}, policy.attributes, policy.threshold)


def approved_server(project: Project) -> Server | None:
    consent = Training.of(project).consent
    server = Server.from_environment() if consent else None
    return server if server and consent == terms(server, saved_policy(project)) else None


def fetch_records(keys: Iterable[int]) -> dict[int, tuple[str, Mapping[str, str]]]:
    """As `Records.fetch`, from the database, for pages."""
    cells = records.values(set(keys))
    sources = Record.objects.filter(pk__in=list(cells)).values_list("pk", "source")
    return {key: (str(source), cells[key]) for key, source in sources}
