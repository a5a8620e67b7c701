from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.errors import InputError
from matching.golden import Rule, Strategy
from webapp.accounts.actor import Actor
from webapp.entities import golden, selectors, services
from webapp.entities.forms import ConfirmForm, MergeForm, SplitForm, ValueForm
from webapp.entities.models import Entity
from webapp.projects.access import project_view
from webapp.projects.models import Project, Role
from webapp.review.notices import report
from webapp.runs.access import result_view
from webapp.runs.layout import Layout
from webapp.runs.models import Fit
from webapp.ui.forms import cleaned


@project_view()
@require_POST
def split(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    keys = cleaned(SplitForm(request.POST))["record"]
    edit = services.split(Actor.of(request), project, number, keys)
    leaving, staying = edit.entities
    text = f"Split into entities {staying.number} and {leaving.number}."
    report(request, project, text, edit.batch)
    return redirect(staying)


@result_view(Role.STEWARD)
def merge(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    """Shows what would be merged, and merges it when posted."""
    if request.method == "POST":
        numbers = cleaned(MergeForm(request.POST))["entity"]
        edit = services.merge(Actor.of(request), project, numbers)
        report(request, project, f"Merged into entity {edit.entities[0].number}.", edit.batch)
        return redirect(edit.entities[0])
    asked = cleaned(MergeForm(request.GET))["entity"][:50]
    numbers = sorted({_living(project, number).number for number in asked})
    if len(numbers) < 2:
        raise InputError("Choose at least two entities to merge.")
    layout = Layout(fit.run)
    members = selectors.member_rows(project, layout, numbers)
    values = golden.with_origins(project, layout.fields, members)
    lines = [(f, [values[number][f.name].text for number in numbers]) for f in layout.fields]
    context = {"members": members, "lines": [line for line in lines if any(line[1])]}
    return render(request, "entities/merge.html", context)


def _living(project: Project, number: int) -> Entity:
    found = selectors.resolve(project, number)
    if not found or not found.size:
        raise InputError(f"There is no entity {number}.")
    return found


@project_view()
@require_POST
def confirm(request: HttpRequest, project: Project, number: int) -> HttpResponse:
    size = cleaned(ConfirmForm(request.POST))["size"]
    edit = services.confirm(Actor.of(request), project, number, size)
    report(request, project, f"Entity {number} is confirmed.", edit.batch)
    return redirect(edit.entities[0])


@result_view(Role.STEWARD)
def value(request: HttpRequest, project: Project, fit: Fit, number: int) -> HttpResponse:
    entity = _living(project, number)
    if request.method == "POST":
        form = cleaned(ValueForm(request.POST))
        text = None if form["clear"] else form["value"]
        services.type_value(Actor.of(request), project, entity.number, form["field"], text)
        return redirect(entity)
    layout = Layout(fit.run)
    field = next((f for f in layout.fields if f.name == request.GET.get("field")), None)
    if field is None:
        raise Http404
    members = selectors.member_rows(project, layout, [entity.number])
    said = dict.fromkeys(row.values[field.name] for row in members[entity.number])
    context = {
        "entity": entity,
        "field": field,
        "value": golden.with_origins(project, [field], members)[entity.number][field.name],
        "others": list(filter(None, said))[:10],
    }
    return render(request, "entities/value.html", context)


@result_view()
def rules(request: HttpRequest, project: Project, fit: Fit) -> HttpResponse:
    layout = Layout(fit.run)
    options = {
        "Most frequent": Rule(),
        "Newest": Rule(Strategy.NEWEST),
        "Longest": Rule(Strategy.LONGEST),
    }
    if len(layout.sources) > 1:
        for key, source in layout.sources.items():
            options[f"Prefer {source}"] = Rule(Strategy.PREFERRED_SOURCE, str(key))
    if request.method == "POST":
        for field in layout.fields:
            if rule := options.get(request.POST.get(f"rule:{field.name}", "")):
                source_id = int(rule.source) if rule.source else None
                services.set_rule(Actor.of(request), project, field.name, rule.strategy, source_id)
        messages.success(request, "The rules are saved.")
        return redirect("entities:rules", project.pk)
    chosen = golden.rules(project)
    lines = [(field, chosen.get(field.name, Rule())) for field in layout.fields]
    return render(request, "entities/rules.html", {"lines": lines, "options": options})
