from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from core.errors import InputError
from webapp.accounts.access import View
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.runs.models import Matching


def result_view(needed: Role = Role.VIEWER) -> Callable[[View], View]:
    """A `project_view` that is also given the current fit, and says so if there is none yet."""

    def decorate(view: View) -> View:
        @project_view(needed)
        @wraps(view)
        def guarded(request: HttpRequest, project: Project, **kwargs: Any) -> HttpResponseBase:
            if fit := Matching.of(project).fit:
                return view(request, project, fit, **kwargs)
            if request.method == "POST":
                raise InputError("The tables have not been matched yet.")
            job = project.jobs.active().filter(kind="runs.match").last()
            return render(request, "runs/no_result.html", {"job": job})

        return guarded

    return decorate
