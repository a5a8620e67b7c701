"""What the lists and a pair's own page post."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from webapp.accounts.actor import Actor
from webapp.middleware import is_htmx, redirect_back
from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.review import services
from webapp.review.forms import CommentForm, DecideForm, UndoForm
from webapp.review.labels import disagreements
from webapp.review.notices import report
from webapp.ui.forms import cleaned


@project_view()
@require_POST
def decide(request: HttpRequest, project: Project) -> HttpResponse:
    form = cleaned(DecideForm(request.POST))
    pairs = set(form["pair"])
    answers = [(left, right, form["verdict"]) for left, right in pairs]
    batch = services.decide(Actor.of(request), project, answers, overrule_through=form["seen"] or 0)
    report(request, project, f"{len(pairs)} answer{pluralize(len(pairs))} saved.", batch)
    if disputed := len(pairs & {(d["left"], d["right"]) for d in disagreements(project)}):
        messages.warning(
            request,
            f"Someone else answered {disputed} of them differently. Both answers are kept, "
            "under Disagreements.",
        )
    return redirect_back(request)


@project_view()
@require_POST
def undo(request: HttpRequest, project: Project) -> HttpResponse:
    count = services.undo(Actor.of(request), project, cleaned(UndoForm(request.POST))["batch"])
    if is_htmx(request):
        return HttpResponse(status=204)
    messages.success(request, f"{count} answer{pluralize(count)} undone. The entities will follow.")
    return redirect_back(request)


@project_view()
@require_POST
def comment(request: HttpRequest, project: Project) -> HttpResponse:
    form = cleaned(CommentForm(request.POST))
    made = services.comment(Actor.of(request), project, form["pair"], form["text"])
    if is_htmx(request):
        return render(request, "review/_comment.html", {"comment": made})
    return redirect_back(request)
