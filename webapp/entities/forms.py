from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import QueryDict

from webapp.entities.models import Cause
from webapp.tables.models import Source
from webapp.ui.forms import FilterForm, id_field, search_field


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [id_field().clean(text) for text in value or []]


class EntityFilters(FilterForm):
    q = search_field("Search by value or entity id")
    size = forms.ChoiceField(
        label="Size",
        choices=[("", "Any size"), ("1", "One record"), ("2", "2 or more"), ("5", "5 or more")],
    )
    source = forms.ChoiceField(label="Tables")
    order = forms.ChoiceField(
        label="Order", choices=[("", "Doubtful first"), ("size", "Largest first"), ("id", "By id")]
    )

    def __init__(self, data: QueryDict, sources: Iterable[Source]) -> None:
        super().__init__(data)
        only = [(str(source.pk), f"Only in {source}") for source in sources]
        choices = [("", "In any table"), ("several", "In several tables"), *only]
        self.fields["source"].choices = choices  # type: ignore[attr-defined]
        if len(only) < 2:
            del self.fields["source"]


class ChangeFilters(FilterForm):
    cause = forms.ChoiceField(label="Cause", choices=[("", "Any cause"), *Cause.choices])


class MoveFilters(FilterForm):
    kind = forms.ChoiceField(
        label="Kind of change",
        choices=[
            ("", "All changes"),
            ("joined", "New records that joined an entity"),
            ("begun", "New records in new entities"),
            ("moved", "Records that changed entity"),
            ("removed", "Removed records"),
        ],
    )


class SplitForm(forms.Form):
    record = IdsField(label="Records", required=False)


class MergeForm(forms.Form):
    entity = IdsField(label="Entity id", required=False)


class ConfirmForm(forms.Form):
    size = id_field()


class ValueForm(forms.Form):
    field = forms.CharField(strip=False)
    value = forms.CharField(required=False)
    clear = forms.BooleanField(required=False)
