"""The site admins' pages: object types and the example store."""

import json

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from schemamap.builtin import TYPE_NAMES
from schemamap.examples import dump_examples
from webapp.accounts.access import admin_view
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.mappings import forms, schemas, selectors, store
from webapp.mappings.models import CustomType, StoredExample
from webapp.middleware import redirect_back
from webapp.ui.forms import submitted
from webapp.ui.paging import page_of

PAGE_SIZE = 100
_MARKS = {
    "share": {"shared": True},
    "unshare": {"shared": False},
    "retire": {"retired": True},
    "restore": {"retired": False},
}


@admin_view
def types(request: HttpRequest) -> HttpResponse:
    form = forms.SchemaFileForm(*submitted(request))
    if form.is_valid():
        schema = form.cleaned_data["file"]
        schemas.save_types(Actor.of(request), schema)
        messages.success(request, f"Imported {', '.join(k.name for k in schema.object_types)}.")
        return redirect("catalog:types")
    custom = {custom.name: custom for custom in CustomType.objects.defer("definition")}
    rows = [
        {"kind": kind, "custom": custom.get(kind.name), "builtin": kind.name in TYPE_NAMES}
        for kind in selectors.site_schema().object_types
    ]
    return render(request, "mappings/types.html", {"rows": rows, "form": form})


@admin_view
def edit_type(request: HttpRequest) -> HttpResponse:
    kinds = {kind.name: kind for kind in selectors.site_schema().object_types}
    if "name" in request.GET and request.GET["name"] not in kinds:
        raise Http404
    form = forms.TypeForm(kinds.get(request.GET.get("name", "")), *submitted(request))
    if form.is_valid():
        schemas.save_types(Actor.of(request), form.schema)
        return redirect("catalog:types")
    return render(request, "mappings/type.html", {"form": form})


@admin_view
@require_POST
def delete_type(request: HttpRequest, type_id: int) -> HttpResponse:
    schemas.delete_type(Actor.of(request), get_object_or_404(CustomType, pk=type_id))
    return redirect("catalog:types")


@admin_view
def export_types(request: HttpRequest) -> HttpResponse:
    return _download("schema.json", json.dumps(selectors.site_schema().to_json(), indent=1))


@admin_view
def examples(request: HttpRequest) -> HttpResponse:
    form = forms.ExampleFileForm(*submitted(request))
    if form.is_valid():
        entered = form.cleaned_data
        count = store.import_examples(Actor.of(request), entered["project"], entered["file"])
        messages.success(request, f"Examples imported: {count:,}.")
        return redirect("catalog:examples")
    found = _search(request).select_related("project", "user").reverse()
    page = page_of(request, found, PAGE_SIZE)
    return render(request, "mappings/examples.html", {"page": page, "form": form})


@admin_view
def export_examples(request: HttpRequest) -> HttpResponse:
    found = [stored.example() for stored in _search(request).filter(retired=False)]
    audit.record(Actor.of(request), "examples.exported", after={"examples": len(found)})
    return _download("examples.json", dump_examples(found))


@admin_view
def edit_example(request: HttpRequest, example_id: int) -> HttpResponse:
    stored = get_object_or_404(StoredExample, pk=example_id)
    form = forms.ExampleForm(stored, *submitted(request))
    if form.is_valid():
        store.edit_example(Actor.of(request), stored, **form.cleaned_data)
        return redirect("catalog:examples")
    return render(request, "mappings/example.html", {"form": form, "example": stored})


@admin_view
@require_POST
def mark_examples(request: HttpRequest) -> HttpResponse:
    ids = [pk for pk in request.POST.getlist("example") if pk.isdecimal() and len(pk) < 18]
    chosen = list(StoredExample.objects.filter(pk__in=ids).select_related("project"))
    if not chosen:
        messages.info(request, "Tick some examples first.")
    store.mark_examples(Actor.of(request), chosen, **_MARKS.get(request.POST.get("mark", ""), {}))
    return redirect_back(request)


def _search(request: HttpRequest) -> QuerySet[StoredExample]:
    found = StoredExample.objects.exclude(project__erasing=True)
    for word in request.GET.get("q", "").replace("\0", " ").split()[:10]:
        found = found.filter(
            Q(header__icontains=word) | Q(target__icontains=word) | Q(project__name__icontains=word)
        )
    return found


def _download(name: str, text: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(text, "application/json", headers=headers)
