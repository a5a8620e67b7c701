from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest
from django.template.loader import render_to_string

from webapp.projects.models import Project


def report(request: HttpRequest, project: Project, text: str, batch: UUID) -> None:
    """Say what was done on the next page, beside a button that undoes it."""
    context = {"project": project, "text": text, "batch": batch}
    messages.success(request, render_to_string("review/_undoable.html", context, request))
