from django.db import transaction

from core.errors import InputError
from matching.golden import Strategy
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.entities import selectors
from webapp.entities.editing import confirm, merge, split
from webapp.projects.models import Project
from webapp.runs.results import current_fit

__all__ = ["confirm", "merge", "set_rule", "split", "type_value"]

LONGEST_VALUE = 10_000


@transaction.atomic
def set_rule(
    actor: Actor, project: Project, field: str, strategy: str, source_id: int | None = None
) -> None:
    """Say how a field's golden value is chosen. Only "preferred-source" takes a source."""
    _check_field(project, field)
    if strategy not in list(Strategy):
        raise InputError(f"A rule is one of {', '.join(Strategy)}.")
    if strategy != Strategy.PREFERRED_SOURCE:
        source_id = None
    elif not project.sources.filter(pk=source_id or 0).exists():
        raise InputError("Name one of this project's tables as the preferred one.")
    after = {"strategy": strategy, "source_id": source_id}
    before = project.field_rules.filter(field=field).values(*after).first()
    before = before or {"strategy": Strategy.MOST_FREQUENT, "source_id": None}
    if before != after:
        project.field_rules.update_or_create(field=field, defaults=after)
        subject = f"field:{field}"[:100]
        audit.record(
            actor, "golden.rule_set", project=project, subject=subject, before=before, after=after
        )


@transaction.atomic
def type_value(actor: Actor, project: Project, number: int, field: str, value: str | None) -> None:
    """Put a value in the golden record, whatever the members say. None goes back to the rule."""
    _check_field(project, field)
    if not selectors.living(project).filter(number=number).exists():
        raise InputError(f"Entity {number} does not exist, or has become part of another.")
    if value is not None and (len(value) > LONGEST_VALUE or "\0" in value):
        raise InputError(f"A value is text of at most {LONGEST_VALUE:,} characters.")
    project.typed_values.with_home().filter(home=number, field=field).delete()
    if value is not None:
        project.typed_values.create(entity=number, field=field, value=value, user=actor.user)
    audit.record(
        actor,
        "golden.value_cleared" if value is None else "golden.value_typed",
        project=project,
        subject=f"entity:{number}",
        after={"field": field},
        about=[f"entity:{number}"],
    )


def _check_field(project: Project, field: str) -> None:
    fit = current_fit(project)
    if not fit or all(field != known["name"] for known in fit.run.fields):
        raise InputError(f"The golden records have no field “{field}”.")
