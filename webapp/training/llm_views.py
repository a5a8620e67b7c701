import json
from typing import Any

import polars as pl
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.augment.policy import Policy
from matching.augment.server import Server
from webapp.accounts.actor import Actor
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.review.labels import labels
from webapp.runs import results
from webapp.runs.inputs import tables
from webapp.training import consent, llm_services, selectors
from webapp.training.forms import LimitsForm, QuestionsForm
from webapp.training.models import Training

NO_PAIRS = pl.DataFrame(schema={"left": pl.Int64, "right": pl.Int64, "probability": pl.Float64})


@project_view(Role.ADMIN)
def llm(request: HttpRequest, project: Project) -> HttpResponse:
    training, policy = Training.of(project), consent.proposed_policy(project)
    data = request.POST or None
    limits = LimitsForm(data, initial={"budget": training.budget, "threshold": training.threshold})
    questions = [QuestionsForm(data, source, policy) for source in tables(project)]
    if all(form.is_valid() for form in [limits, *questions]):
        with transaction.atomic():
            llm_services.set_limits(Actor.of(request), project, **limits.cleaned_data)
            for form in questions:
                llm_services.set_questions(Actor.of(request), form.source, **form.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect("training:llm", project.pk)
    context = {
        "training": training,
        "limits": limits,
        "questions": questions,
        "is_on": consent.approved_server(project) is not None,
        "batches": project.llm_batches.all()[:50],
        "job": selectors.latest_job(project, "suggest"),
    }
    if server := Server.from_environment():
        context |= _what_is_sent(project, server, policy)
    return render(request, "training/llm.html", context)


@project_view(Role.ADMIN)
@require_POST
def turn_on(request: HttpRequest, project: Project) -> HttpResponse:
    llm_services.turn_on(Actor.of(request), project, request.POST.get("seen", ""))
    messages.success(request, "The LLM is on. The next training uses it.")
    return redirect("training:llm", project.pk)


@project_view(Role.ADMIN)
@require_POST
def turn_off(request: HttpRequest, project: Project) -> HttpResponse:
    llm_services.turn_off(Actor.of(request), project)
    messages.success(request, "The LLM is off. Nothing more is sent.")
    return redirect("training:llm", project.pk)


@project_view(Role.ADMIN)
@require_POST
def suggest(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    source = get_object_or_404(project.sources.imported(), pk=source_id)
    llm_services.ask_llm(Actor.of(request), source, "training.suggest")
    return redirect("training:llm", project.pk)


def _what_is_sent(project: Project, server: Server, policy: Policy) -> dict[str, Any]:
    """The server itself stays out of the template, and its key with it."""
    fit = results.current_fit(project)
    scored = results.likely_pairs(fit).collect() if fit else NO_PAIRS
    first = [source.records.current().order_by("pk")[0].pk for source in tables(project)]
    examples = policy.requests(consent.fetch_records, first, scored)
    records = fit.run.records if fit else 0
    forecast = policy.forecast(consent.fetch_records, labels(project), scored, records)
    return {
        "host": server.host,
        "model": server.model,
        "terms": consent.terms(server, policy),
        "examples": [
            {
                "messages": (body := server.body(example))["messages"],
                "whole": json.dumps(body, ensure_ascii=False, indent=2),
            }
            for example in examples
        ],
        "forecast": forecast,
        "cost": server.cost(forecast.sent, forecast.received),
    }
