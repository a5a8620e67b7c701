"""An admin withdraws all that one steward decided in a period."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from webapp.accounts.actor import Actor
from webapp.accounts.models import User
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.review import services


def _minute(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(label=label, widget=forms.DateTimeInput({"type": "datetime-local"}))


class PeriodForm(forms.Form):
    steward = forms.ModelChoiceField(User.objects.all(), empty_label="Choose a person")
    since = _minute("From")
    until = _minute("Up to and including")


@project_view(Role.ADMIN)
def revert(request: HttpRequest, project: Project) -> HttpResponse:
    """A GET with the form filled in counts the decisions, and a POST to the same URL reverts."""
    form = PeriodForm(request.GET or None)
    if not form.is_valid():
        return render(request, "review/revert.html", {"form": form})
    steward, since, until = (form.cleaned_data[name] for name in form.fields)
    until += timedelta(minutes=1, microseconds=-1)
    if request.method == "POST":
        count = services.revert(Actor.of(request), project, steward, since, until)
        messages.success(request, f"Reverted {count:,} decision{pluralize(count)} of {steward}.")
        return redirect("audit:project", project.pk)
    count = services.in_force(project, steward, since, until).count()
    return render(request, "review/revert.html", {"form": form, "count": count})
