"""Makes `{{ form }}` and `{{ form.field }}` come out in the product's look."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from core.errors import InputError


class StyledField(forms.BoundField):
    def build_widget_attrs(
        self, attrs: dict[str, Any], widget: forms.Widget | None = None
    ) -> dict[str, Any]:
        widget = widget or self.field.widget
        classes = [_style(widget), widget.attrs.get("class"), "is-invalid" if self.errors else ""]
        return super().build_widget_attrs(attrs, widget) | {
            "class": " ".join(filter(None, classes))
        }


def _style(widget: forms.Widget) -> str:
    if isinstance(widget, forms.CheckboxInput):
        return "form-check-input"
    if isinstance(widget, forms.RadioSelect | forms.HiddenInput):
        return ""
    return "form-select" if isinstance(widget, forms.Select) else "form-control"


class Renderer(TemplatesSetting):
    field_template_name = "ui/field.html"
    bound_field_class = StyledField


class FilterForm(forms.Form):
    """The controls above a list. A value that is missing or makes no sense counts as not given."""

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data, auto_id=False)
        for field in self.fields.values():
            field.required = False
            field.widget.attrs["aria-label"] = field.label

    def chosen(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name) or None


def id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**63 - 1, **options)


def search_field(label: str) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": label})
    return forms.CharField(label=label, max_length=200, widget=widget)


def submitted(request: HttpRequest) -> tuple[Any, ...]:
    """What binds a form: the data and files of a POST, however empty, and otherwise nothing."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a form that has no page of its own on which to show errors."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise InputError(f"{form[name].label}: {errors[0]}" if name in form.fields else errors[0])
    return form.cleaned_data
