from django.db import transaction

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.accounts.models import User
from webapp.audit import log as audit
from webapp.jobs.models import Job
from webapp.jobs.services import cancel, enqueue
from webapp.projects.models import Project, Role


@transaction.atomic
def create_project(actor: Actor, name: str) -> Project:
    """Whoever creates a project is its first admin."""
    project = Project.objects.create(name=name)
    if actor.user:
        project.memberships.create(user=actor.user, role=Role.ADMIN)
    audit.record(actor, "project.created", project=project, subject=project, after={"name": name})
    return project


@transaction.atomic
def rename_project(actor: Actor, project: Project, name: str) -> None:
    before, after = {"name": project.name}, {"name": name}
    project.name = name
    project.save(update_fields=["name"])
    audit.record(
        actor, "project.renamed", project=project, subject=project, before=before, after=after
    )


@transaction.atomic
def erase_project(actor: Actor, project: Project) -> Job:
    """Close the project at once, and have a worker remove all of it but its audit rows."""
    Project.objects.filter(pk=project.pk).update(erasing=True)
    for job in project.jobs.active().filter(cancellable=True):
        cancel(actor, job)
    audit.record(actor, "project.closed", project=project, subject=project)
    return enqueue(actor, "projects.erase", None, {"project_id": project.pk})


@transaction.atomic
def set_role(actor: Actor, project: Project, user: User, role: Role | None) -> None:
    """Add a member, change their role or, with no role, remove them."""
    members = project.memberships.select_for_update()
    roles = {member.user_id: Role(member.role) for member in members}
    previous = roles.pop(user.pk, None)
    if previous == role:
        return
    if previous == Role.ADMIN and Role.ADMIN not in roles.values():
        raise InputError(f"{user} is the project's only admin. Appoint another first.")
    if role is None:
        project.memberships.filter(user=user).delete()
    else:
        project.memberships.update_or_create(user=user, defaults={"role": role})
    audit.record(
        actor,
        "role.changed",
        project=project,
        subject=user,
        before={"username": user.username, "role": previous and previous.label},
        after={"username": user.username, "role": role and role.label},
    )
