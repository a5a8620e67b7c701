from contextlib import suppress

import polars as pl
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from core.errors import InputError
from webapp.projects.models import Project
from webapp.review import cards, reasons
from webapp.review.models import Question
from webapp.runs import results
from webapp.runs.access import result_view
from webapp.runs.layout import Layout
from webapp.runs.models import Fit


@result_view()
def pair(request: HttpRequest, project: Project, fit: Fit, left: int, right: int) -> HttpResponse:
    layout = Layout(fit.run)
    left, right = sorted([left, right])
    if left == right or right >= 2**63 or not cards.brief(layout, [(left, right)]):
        raise Http404
    question = Question(left_id=left, right_id=right)
    scored = results.scored_pairs(fit).filter(left=left, right=right).head(1).collect()
    question.probability = scored["probability"].item() if scored.height else None
    with suppress(FileNotFoundError, InputError):
        wanted = pl.DataFrame({"left": [left], "right": [right]})
        question.reasons = reasons.explain(results.load_run(fit.run), wanted).item()
    [card] = cards.full(layout, [question])
    cards.add_decisions({card.pair: card})
    entities = project.entity_members.filter(record__in=card.pair).values_list("entity", flat=True)
    context = {
        "card": card,
        "seen": max((decision.pk for decision in card.decisions), default=0),
        "entities": sorted(set(entities)),
    }
    return render(request, "review/pair.html", context)
