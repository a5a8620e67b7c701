"""What admins do with the LLM: choose what it may see, and turn it on and off."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from core.errors import InputError
from matching.augment.requests import MOST_ATTRIBUTES
from matching.augment.server import Server
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job
from webapp.jobs.services import enqueue
from webapp.projects.models import Project
from webapp.tables.models import Source
from webapp.training import consent
from webapp.training.models import Training, Wording

LONGEST_ATTRIBUTE = 60


@transaction.atomic
def set_limits(actor: Actor, project: Project, budget: int, threshold: float) -> None:
    training = Training.lock(project)
    if budget > training.budget:
        _require_site_admin(actor, "raise the budget")
    before = {"budget": training.budget, "threshold": training.threshold}
    after = {"budget": budget, "threshold": threshold}
    if after != before:
        Training.objects.filter(project=project).update(**after)
        audit.record(actor, "llm.limits_changed", project=project, before=before, after=after)


@transaction.atomic
def set_questions(actor: Actor, source: Source, **choices: Sequence[str]) -> None:
    """Set a table's `sent_columns`, its `attributes`, or both."""
    attributes = choices.get("attributes", ())
    if len(attributes) > MOST_ATTRIBUTES or any(len(a) > LONGEST_ATTRIBUTE for a in attributes):
        raise InputError(
            f"Ask for {MOST_ATTRIBUTES} attributes at most, "
            f"each of {LONGEST_ATTRIBUTE} characters or fewer."
        )
    wording, _ = Wording.objects.get_or_create(source=source)
    after: Mapping[str, list[str]] = {
        name: list(dict.fromkeys(names))
        for name, names in choices.items()
        if list(names) != getattr(wording, name)
    }
    if after:
        before = {name: getattr(wording, name) for name in after}
        Wording.objects.filter(source=source).update(**after)
        action, project = "llm.questions_changed", source.project
        audit.record(actor, action, project=project, subject=source, before=before, after=after)


@transaction.atomic
def turn_on(actor: Actor, project: Project, seen: str) -> None:
    """`seen` is the `consent.terms` of the preview that the admin had before them."""
    _require_site_admin(actor, "turn the LLM on")
    training, policy = Training.lock(project), consent.proposed_policy(project)
    if (server := Server.from_environment()) is None:
        raise InputError("No LLM is configured on this installation.")
    if seen != consent.terms(server, policy):
        raise InputError("What would be sent has changed since you saw it. Look again.")
    if not any(policy.columns.values()):
        raise InputError("Every column is withheld, so there is nothing to send.")
    for source, columns in policy.columns.items():
        Wording.objects.update_or_create(source_id=int(source), defaults={"sent_columns": columns})
    training.consent = seen
    training.save()
    after = {"host": server.host, "model": server.model, "columns": policy.columns}
    audit.record(actor, "llm.turned_on", project=project, after=after)


@transaction.atomic
def turn_off(actor: Actor, project: Project) -> None:
    """A job that is under way sends no further request."""
    Training.objects.filter(project=project).update(consent="")
    audit.record(actor, "llm.turned_off", project=project)


@transaction.atomic
def ask_llm(actor: Actor, source: Source, kind: str) -> Job:
    """Start "training.draft" or "training.suggest". Either sends column names, and no values."""
    if not consent.approved_server(source.project):
        raise InputError("The LLM is off for this project.")
    if not consent.saved_policy(source.project).columns.get(str(source.pk)):
        raise InputError("Every column of this table is withheld from the LLM.")
    job = enqueue(actor, kind, source.project, {"source": source.pk}, merge=True)
    audit.record(actor, "llm.asked", project=source.project, subject=source, after={"kind": kind})
    return job


def _require_site_admin(actor: Actor, action: str) -> None:
    """Anyone can create a project and be its admin, but the key is the installation's."""
    if actor.user and not actor.user.is_admin:
        raise InputError(f"Only a site admin can {action}, since this installation pays for it.")
