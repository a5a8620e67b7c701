from dataclasses import dataclass
from typing import Any

import polars as pl
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.entities import golden, graph, selectors
from webapp.entities.models import Entity, Member, Move
from webapp.projects.models import Project
from webapp.review.models import Decision, Pair, Verdict
from webapp.runs import results
from webapp.runs.access import result_view
from webapp.runs.layout import Field, Layout, Row
from webapp.runs.models import Fit
from webapp.ui.paging import page_of

_MEMBERS_A_PAGE = 50
_FIELDS_IN_VIEW = 15  # past this, the telling ones go first
_NEAR_MISSES = 5
_HISTORY = 15


@dataclass(frozen=True)
class Line:
    field: Field
    golden: golden.Value
    origin: int  # the place of the member that the golden value came from
    cells: list[str]


@result_view()
def entity(request: HttpRequest, project: Project, fit: Fit, number: int) -> HttpResponse:
    found = selectors.resolve(project, number)
    if found is None:
        raise Http404
    if found.number != number:
        messages.info(request, f"Entity {number} is now part of entity {found.number}.")
        return redirect(found)
    layout = Layout(fit.run)
    rows = selectors.member_rows(project, layout, [number])[number]
    context = {
        "entity": found,
        "next_doubtful": selectors.next_doubtful(found),
        "history": _history(project, layout, number),
    }
    if rows:
        context |= _members(request, project, fit, layout, found, rows)
    return render(request, "entities/detail.html", context)


def _members(
    request: HttpRequest, project: Project, fit: Fit, layout: Layout, found: Entity, rows: list[Row]
) -> dict[str, Any]:
    places = {row.key: place for place, row in enumerate(rows, 1)}
    page = page_of(request, [(places[row.key], row) for row in rows], _MEMBERS_A_PAGE)
    shown = {row.key: place for place, row in page}
    values = golden.with_origins(project, layout.fields, {found.number: rows})[found.number]
    lines = [
        Line(
            field,
            value,
            places[value.row.key] if value.row else 0,
            [row.values[field.name] for _, row in page],
        )
        for field, value in zip(layout.fields, values.values(), strict=True)
        if value.text or value.typed or any(row.values[field.name] for row in rows)
    ]
    if len(layout.fields) > _FIELDS_IN_VIEW:
        lines.sort(key=lambda line: not line.field.prominent)
    scores, verdicts = _scores(fit, list(shown)), _verdicts(list(shown))
    titles = [values[field.name].text for field in layout.prominent]
    return {
        "title": " · ".join(filter(None, titles)),
        "page": page,
        "lines": lines,
        "stacked": [
            (*member, [(line.cells[n], line.cells[n] == line.golden.text) for line in lines])
            for n, member in enumerate(page)
        ],
        "blank_fields": [f for f in layout.fields if all(f != line.field for line in lines)],
        "graph": graph.draw(shown, scores, verdicts, fit.threshold),
        "near_misses": _near_misses(layout, found, scores, verdicts, shown),
    }


def _scores(fit: Fit, keys: list[int]) -> dict[Pair, float]:
    """Of the likely pairs that touch these records, highest first."""
    touching = results.likely_pairs(fit).filter(
        pl.col("left").is_in(keys) | pl.col("right").is_in(keys)
    )
    pairs = touching.select("left", "right", "probability").sort("probability", descending=True)
    return {(left, right): score for left, right, score in pairs.collect().iter_rows()}


def _verdicts(keys: list[int]) -> dict[Pair, str]:
    made = Decision.objects.filter(Q(left__in=keys) | Q(right__in=keys), standing=True)
    # In this order "not a match" comes last, and so holds.
    definite = made.exclude(verdict=Verdict.UNSURE).order_by("verdict")
    return {decision.pair: decision.verdict for decision in definite}


def _near_misses(
    layout: Layout,
    found: Entity,
    scores: dict[Pair, float],
    verdicts: dict[Pair, str],
    inside: dict[int, int],
) -> list[dict[str, Any]]:
    """The other entities that come closest, each by its closest record."""
    outside = {pair: key for pair in scores for key in pair if key not in inside}
    others = Member.objects.filter(record__in=set(outside.values())).exclude(entity=found.number)
    homes = dict(others.values_list("record", "entity"))
    closest: dict[int, Pair] = {}
    for pair, key in outside.items():
        if key in homes and len(closest) < _NEAR_MISSES:
            closest.setdefault(homes[key], pair)
    rows = layout.rows(outside[pair] for pair in closest.values())
    return [
        {
            "number": number,
            "pair": pair,
            "row": rows[outside[pair]],
            "probability": scores[pair],
            "refused": verdicts.get(pair) == Verdict.APART,
        }
        for number, pair in closest.items()
        if outside[pair] in rows
    ]


def _history(project: Project, layout: Layout, number: int) -> list[tuple[Move, Row | None]]:
    # A union, since SQLite would answer an OR by reading all of the project's moves.
    ours = project.moves.values_list("pk", flat=True)
    keys = sorted(ours.filter(before=number).union(ours.filter(after=number)))[-_HISTORY:]
    moves = list(Move.objects.filter(pk__in=keys).select_related("change__user").order_by("-pk"))
    rows = layout.rows(move.record for move in moves)
    return [(move, rows.get(move.record)) for move in moves]
