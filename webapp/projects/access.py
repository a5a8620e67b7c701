"""Who may do what in a project."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from webapp.accounts.access import View, user_of
from webapp.accounts.models import User
from webapp.projects.models import Project, Role


def visible_projects(user: User) -> QuerySet[Project]:
    projects = Project.objects.filter(erasing=False)
    return projects if user.is_admin else projects.filter(memberships__user=user)


def role_of(user: User, project: Project) -> Role | None:
    if project.erasing:
        return None
    if user.is_admin:
        return Role.ADMIN
    membership = project.memberships.filter(user=user).first()
    return Role(membership.role) if membership else None


def require_role(user: User, project: Project, needed: Role) -> Role:
    role = role_of(user, project)
    if role is None:
        raise Http404  # an outsider does not learn that the project exists
    if role < needed:
        raise PermissionDenied(f"This needs the {needed.label.lower()} role in the project.")
    return role


def project_view(needed: Role = Role.VIEWER) -> Callable[[View], View]:
    """Turn the URL's `project_id` into a `project`, for members with the role.

    Whatever the role named, only stewards and admins may send requests that change something.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, project_id: int, **kwargs: Any) -> HttpResponseBase:
            project = get_object_or_404(Project, pk=project_id)
            floor = Role.VIEWER if request.method in ("GET", "HEAD") else Role.STEWARD
            role = require_role(user_of(request), project, max(needed, floor))
            vars(request).update(project=project, role=role)
            return view(request, project, **kwargs)

        return guarded

    return decorate


def template_context(request: HttpRequest) -> dict[str, Any]:
    role = getattr(request, "role", None)
    if role is None:
        return {}
    return {
        "project": vars(request)["project"],
        "can_edit": role >= Role.STEWARD,
        "can_admin": role >= Role.ADMIN,
    }
