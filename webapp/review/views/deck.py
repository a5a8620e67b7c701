"""One pair at a time. static/js/review.js holds a few cards, and asks for more as it answers."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from webapp.accounts.access import user_of
from webapp.accounts.actor import Actor
from webapp.projects.access import role_of
from webapp.projects.models import Project, Role
from webapp.review import cards, queue, services
from webapp.review.forms import AnswerForm, CheckForm, DealForm
from webapp.review.labels import disagreements
from webapp.runs.access import result_view
from webapp.runs.layout import Layout
from webapp.runs.models import Fit
from webapp.ui.forms import cleaned

HAND = 3  # the pair on screen, and those that are ready behind it


@result_view()
def deck(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    user = user_of(request)
    if role_of(user, project) == Role.VIEWER:
        return redirect("review:pairs", project.pk)
    check_id = cleaned(CheckForm(request.GET))["check"]
    answers = project.decisions.filter(user=user, standing=True)
    if check_id:
        answers = answers.filter(check_id=check_id)
    return render(request, "review/deck.html", {"check": check_id, "answered": answers.count()})


@result_view(Role.STEWARD)
@require_POST
def deal(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    return JsonResponse(_next_cards(request, project, fit, cleaned(DealForm(request.POST))))


@result_view(Role.STEWARD)
@require_POST
def answer(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    form = cleaned(AnswerForm(request.POST))
    (left, right), verdict = form["pair"], form["verdict"]
    services.answer(
        Actor.of(request), project, (left, right), verdict, form["batch"], form["check"]
    )
    reply = _next_cards(request, project, fit, form)
    disputed = disagreements(project).filter(left=left, right=right).exists()
    return JsonResponse(reply | {"disputed": disputed})


def _next_cards(
    request: HttpRequest, project: Project, fit: Fit, form: dict[str, Any]
) -> dict[str, Any]:
    user, holding, check_id = user_of(request), form["holding"], form["check"]
    wanted = max(HAND - len(holding), 0)
    questions = queue.take(user, project, wanted, holding=holding, check_id=check_id)
    dealt = cards.full(Layout(fit.run), questions)
    reply: dict[str, Any] = {"cards": render_to_string("review/_cards.html", {"cards": dealt})}
    if check_id or not (dealt or holding):
        reply["waiting"] = queue.waiting_for(user, project, check_id).count()
        reply["learning"] = (
            not check_id and project.jobs.active().filter(kind="runs.refit").exists()
        )
    return reply
