from itertools import pairwise
from typing import Literal

import polars as pl
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.projects.models import Project
from webapp.review import cards
from webapp.review.forms import AnswerFilters, PairFilters
from webapp.review.labels import disagreements, labels, stewards
from webapp.review.models import Need, Pair
from webapp.runs import results
from webapp.runs.access import result_view
from webapp.runs.layout import Layout
from webapp.runs.models import Fit
from webapp.runs.search import keys_matching
from webapp.ui.paging import page_of


@result_view()
def pairs(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    filters = PairFilters(request.GET)
    found = _filtered_pairs(project, fit, filters)
    page = page_of(request, range(found.height))
    rows = found[list(page)].select("left", "right", "probability").rows()
    shown = cards.scored(Layout(fit.run), rows)
    cards.add_decisions(shown)
    context = {"filters": filters, "page": page, "cards": shown.values()}
    return render(request, "review/pairs.html", context)


def _filtered_pairs(project: Project, fit: Fit, filters: PairFilters) -> pl.DataFrame:
    found, probability = results.likely_pairs(fit), pl.col("probability")
    if show := filters.chosen("show"):
        found = found.filter(match=show == "matches")
    if band := filters.chosen("band"):
        low, high = map(int, band.split("-"))
        found = found.filter(probability.is_between(low / 100, high / 100))
    if text := filters.chosen("q"):
        keys = keys_matching(project, text)
        found = found.filter(pl.col("left").is_in(keys) | pl.col("right").is_in(keys))
    if (answered := filters.chosen("answered")) != "any":
        how: Literal["semi", "anti"] = "semi" if answered else "anti"
        found = found.join(labels(project).lazy(), on=["left", "right"], how=how)
    orders = {None: (probability - fit.threshold).abs(), "high": -probability, "low": probability}
    return found.sort(orders[filters.chosen("order")], "left", "right").collect()


@result_view()
def answers(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    filters = AnswerFilters(request.GET, stewards(project))
    decisions = project.decisions.select_related("user").order_by("-pk")
    if not filters.chosen("state"):
        decisions = decisions.filter(standing=True)
    for name in ("user", "verdict"):
        if value := filters.chosen(name):
            decisions = decisions.filter(**{name: value})
    page = page_of(request, decisions)
    shown = cards.brief(Layout(fit.run), (decision.pair for decision in page))
    lines = [(decision, shown[decision.pair]) for decision in page if decision.pair in shown]
    return render(
        request, "review/answers.html", {"filters": filters, "page": page, "lines": lines}
    )


@result_view()
def conflicts(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    page = page_of(request, disagreements(project), 25)
    disputed = [(row["left"], row["right"]) for row in page]
    # A chain of matches, and last the "not a match" between its ends.
    chains = [
        [(min(step), max(step)) for step in [*pairwise(chain), (chain[0], chain[-1])]]
        for chain in fit.conflicts[:25]
    ]
    unsure = list(
        project.questions.filter(need=Need.SURER_STEWARD).values_list("left", "right")[:50]
    )
    shown = cards.brief(Layout(fit.run), [*disputed, *unsure, *(p for c in chains for p in c)])
    cards.add_decisions(shown)

    def listed(wanted: list[Pair]) -> list[cards.Card]:
        return [shown[pair] for pair in dict.fromkeys(wanted) if pair in shown]

    context = {
        "page": page,
        "disputed": listed(disputed),
        "chains": [listed(chain) for chain in chains],
        "chain_count": len(fit.conflicts),
        "unsure": listed(unsure),
    }
    return render(request, "review/conflicts.html", context)
