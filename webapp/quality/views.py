from typing import Any

import polars as pl
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project
from webapp.quality import charts, checks, rounds, services, tradeoff
from webapp.review import cards
from webapp.review.labels import labels
from webapp.review.models import Need
from webapp.runs import results
from webapp.runs.access import result_view
from webapp.runs.layout import Layout
from webapp.runs.models import Fit, Matching
from webapp.runs.services import change_settings

CHECKS_SHOWN = 5


@result_view()
def home(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    threshold = Matching.of(project).threshold
    refits = project.jobs.active().filter(kind="runs.refit")
    decisions, recent = labels(project), rounds.recent_rounds(fit)
    questions = project.questions.filter(check_id=None, need__lt=Need.NOTHING)
    latest = project.quality_checks.select_related("fit")[:CHECKS_SHOWN]
    drawing = project.jobs.filter(kind="quality.draw").first()
    context = {
        "fit": fit,
        "advice": rounds.advise(recent, fit.matches, questions.exists()),
        "readings": [checks.read(check, decisions) for check in latest],
        "drawing": drawing,
        "sizes": services.SIZES,
        "scores": charts.score_chart(fit),
        "entities": charts.size_chart(fit),
        "movement": charts.round_chart(recent),
        "position": round(100 * threshold),
        "refitting": refits.last() if threshold != fit.threshold else None,
    }
    return render(request, "quality/home.html", context | _preview(fit, decisions, fit.threshold))


@result_view()
def preview(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    context = _preview(fit, labels(project), _threshold(request.GET))
    return render(request, "quality/preview.html", context)


@project_view()
@require_POST
def set_threshold(request: HttpRequest, project: Project) -> HttpResponse:
    threshold = _threshold(request.POST)
    change_settings(Actor.of(request), project, threshold=threshold)
    messages.success(request, f"The threshold is {threshold:.0%}.")
    return redirect("quality:home", project.pk)


@project_view()
@require_POST
def start_check(request: HttpRequest, project: Project) -> HttpResponse:
    size = request.POST.get("size", "")
    known = {str(size): size for size in services.SIZES}
    services.start_check(Actor.of(request), project, known.get(size, 0))
    return redirect("quality:home", project.pk)


def _threshold(data: QueryDict) -> float:
    try:
        return forms.IntegerField(min_value=5, max_value=99).clean(data.get("position")) / 100
    except forms.ValidationError:
        raise InputError("The threshold is a whole number from 5 to 99.") from None


def _preview(fit: Fit, decisions: pl.DataFrame, threshold: float) -> dict[str, Any]:
    pairs = results.likely_pairs(fit).collect()
    effect = tradeoff.effect(pairs, decisions, fit.threshold, threshold)
    shown = cards.scored(Layout(fit.run), effect.examples)
    return {"effect": effect, "examples": shown.values(), "unchanged": threshold == fit.threshold}
